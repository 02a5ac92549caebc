// Small pixel shaders without a compiler, and a simulated device that runs them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "check/check.h"
#include "tests/devices/units.h"

namespace simulated {

using glassproof::dxbc::Instruction, glassproof::dxbc::Op, glassproof::dxbc::Operand;
namespace dxbc = glassproof::dxbc;

// Each instruction writes the x of a new temporary. The last is the colour.
class Assembler {
 public:
  Assembler() {
    program_.inputs = {
        {"SV_POSITION0", dxbc::Scalar::Float, 0, 15, dxbc::Interpolation::Linear, 15}};
    program_.outputs = {{"SV_TARGET0", dxbc::Scalar::Float, 0, 15}};
    program_.first_input = dxbc::Program::kFixedRegisters;
    program_.first_output = program_.first_input + 1;
    program_.registers = program_.first_temp = program_.first_output + 1;
  }

  Operand Position(int axis) const {
    Operand position = Register(dxbc::File::Input, program_.first_input);
    position.swizzle.fill(static_cast<std::uint8_t>(axis));
    return position;
  }
  static Operand Literal(float number) {
    return {.file = dxbc::File::Immediate, .swizzle = {}, .literal = {dxbc::AsWord(number)}};
  }

  Operand operator()(Op op, std::vector<Operand> operands) {
    const Operand result = Register(dxbc::File::Temp, program_.registers++);
    operands.insert(operands.begin(), result);
    operands[0].mask = 1;
    Append(op, operands);
    return result;
  }

  // The red of the texture "picture", at a place along its diagonal.
  Operand Sample(const Operand& at) {
    program_.resources[0] = {.name = "picture", .read = true, .loaded = true};
    program_.samplers[0] = {"s"};
    return (*this)(Op::SampleL, {at, {dxbc::File::Resource}, {dxbc::File::Sampler}, Literal(0)});
  }

  glassproof::CompiledShader Finish(const Operand& color) {
    Append(Op::Mov, {Register(dxbc::File::Output, program_.first_output), color});
    return {"", program_};
  }

 private:
  static Operand Register(dxbc::File file, dxbc::Word number) {
    return {.file = file, .swizzle = {}, .first_register = number, .array_size = 1};
  }
  void Append(Op op, const std::vector<Operand>& operands) {
    program_.code.push_back(
        {.op = op, .operands = operands, .number = static_cast<dxbc::Word>(program_.code.size())});
  }

  dxbc::Program program_;
};

// Sums, products, quotients, roots, powers and samples of a pixel's place, all of them finite.
inline glassproof::CompiledShader RandomShader(unsigned seed, bool samples) {
  std::mt19937 random(seed);
  Assembler code;
  std::vector known{
      code(Op::Mul, {code.Position(0), Assembler::Literal(0.043f)}),
      code(Op::Mad, {code.Position(1), Assembler::Literal(-0.031f), Assembler::Literal(0.7f)})};
  const auto any = [&] {
    if (random() % 5 == 0) return Assembler::Literal(static_cast<float>(random() % 1000) / 613);
    Operand operand = known[known.size() - 1 - random() % std::min<std::size_t>(known.size(), 4)];
    operand.negate = random() % 3 == 0;
    return operand;
  };
  const auto positive = [&] {
    Operand size = known.back();
    size.absolute = true;
    return code(Op::Add, {size, Assembler::Literal(0.3f)});
  };
  const auto step = [&] {
    switch (random() % (samples ? 10 : 9)) {
      case 0:
      case 1: return code(Op::Add, {known.back(), any()});
      case 2: return code(Op::Mul, {known.back(), any()});
      case 3: return code(Op::Mad, {any(), any(), known.back()});
      case 4: return code(Op::Div, {any(), positive()});
      case 5: return code(Op::Sqrt, {positive()});
      case 6: return code(Op::Log, {positive()});
      case 7: return code(Op::Exp, {code(Op::Min, {known.back(), Assembler::Literal(1.5f)})});
      case 8: return code(Op::Max, {known.back(), any()});
      default: return code.Sample(known.back());
    }
  };
  while (known.size() < 9) known.push_back(step());
  return code.Finish(code(Op::Mad, {known.back(), Assembler::Literal(0.3f), known[0]}));
}

// In any of the number types that the formulas take.
template <class Real>
Real Evaluate(const dxbc::Program& program, const Texture& picture, int x, int y) {
  using namespace reference;  // NOLINT(google-build-using-namespace)
  std::vector<Real> registers(program.registers);
  for (const Instruction& instruction : program.code) {
    const auto source = [&](std::size_t i) -> Real {
      if (i >= instruction.operands.size()) return 0;
      const Operand& from = instruction.operands[i];
      Real value = from.file == dxbc::File::Immediate ? Real(AsFloat(from.literal[0]))
                   : from.file == dxbc::File::Input   ? Real((from.swizzle[0] == 0 ? x : y) + 0.5)
                   : from.file == dxbc::File::Temp    ? registers[from.first_register]
                                                      : Real(0);
      if (from.absolute) value = Abs(value);
      return from.negate ? -value : value;
    };
    const Real a = source(1), b = source(2);
    Real& result = registers[instruction.operands[0].first_register];
    switch (instruction.op) {
      case Op::Add: result = a + b; break;
      case Op::Mul: result = a * b; break;
      case Op::Mad: result = a * b + source(3); break;
      case Op::Div: result = a / b; break;
      case Op::Sqrt: result = Sqrt(a); break;
      case Op::Log: result = Log2(a); break;
      case Op::Exp: result = Exp2(a); break;
      case Op::Min: result = Min(a, b); break;
      case Op::Max: result = Max(a, b); break;
      case Op::SampleL:
        result = Sample(picture,
                        Vec2<Real>(a * picture.Bounds().Width(), a * picture.Bounds().Height()))[0];
        break;
      default: result = a;
    }
  }
  return registers[program.first_output];
}

inline Texture PictureIn(const glassproof::BoundPass& bound) {
  if (bound.invocation.resources.empty()) return {};
  const dxbc::Resource& picture = *bound.invocation.resources.at(0);
  return {.encoding = picture.format.encoding, .raw = picture.Texels()};
}

// It takes the liberties of `device`, and leaves out the pixels for which `skips`.
inline glassproof::Device DeviceFor(const Device& one, bool (*skips)(int x, int y) = nullptr) {
  device = one;
  const auto prepare = [skips](const glassproof::CompiledShader& shader,
                               const glassproof::BoundPass& bound) {
    return [&shader, skips, picture = PictureIn(bound)](std::span<dxbc::Resource> outputs) {
      dxbc::Resource& target = outputs[0];
      target.Bounds().ForEach([&](int x, int y) {
        if (skips && skips(x, y)) return;
        const double color = Value(Evaluate<Number>(shader.program, picture, x, y));
        target.SetTexel(target.ElementAt(x, y),
                        Eigen::Array4d::Constant(Stored(color, target.format.encoding)));
      });
    };
  };
  return {prepare, [name = one.name] { return glassproof::DeviceInfo{name}; }};
}

}  // namespace simulated
