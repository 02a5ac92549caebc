#include "reference/machine/leaning.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "reference/machine/machine.h"

namespace reference::dxbc {
namespace {

// Only an end of an interval that a real device may reach will do. Those of the order of threads
// are not, and those of filters and of the level of detail stand for our ignorance more than for
// any device. So a lookup moves only by its conversion to float, or to the next texel.
float ReachOf(const Instruction& instruction, const Invocation& invocation) {
  const Op op = instruction.op;
  const Unit unit = InfoOf(op).unit;
  if (unit == Unit::Memory || unit == Unit::Input || op == Op::Lod) return 0;
  if (op == Op::Ld || op == Op::LdMs) return static_cast<float>(2 * kUlp);
  if (!UsesSampler(op)) return kInfinity;
  const int resource = ResourceOperand(op);
  const auto texture = invocation.resources.find(instruction.operands[resource].number);
  const auto sampler = invocation.samplers.find(instruction.operands[resource + 1].number);
  if (texture == invocation.resources.end() || sampler == invocation.samplers.end()) return 0;
  const bool gathers = op == Op::Gather4 || op == Op::Gather4Po;
  const Sampler& state = sampler->second;
  const bool picks = !state.linear && !state.linear_min && state.anisotropy == 1 &&
                     (texture->second->mips == 1 || op == Op::SampleL) && !ComparesDepth(op);
  const bool exact_texels =
      texture->second->values.empty() && !texture->second->format.IsCompressed();
  return (gathers || picks) && exact_texels ? kInfinity : 0;
}

void Collapse(Component& component, const Lanes& lanes, Lean lean, float reach) {
  const auto collapsed = [&](const Value& value) {
    Word bits = value.nominal;
    const Floats range = value.AsFloats();
    const bool moves = lean != Lean::Nearest && reach > 0;
    if (moves && value.kind == Value::Kind::Floats && range.Finite()) {
      const float number = value.Nominal(), most = reach * std::max(std::abs(number), kLeastNormal);
      bits = AsWord(lean == Lean::Down ? std::max(range.lo, number - most)
                                       : std::min(range.hi, number + most));
    } else if (moves && value.kind == Value::Kind::Integers && value.high - value.low == 1) {
      bits = lean == Lean::Down ? value.low : value.high;
    }
    return Value::Exactly(bits);
  };
  const Column values = component.View();
  const auto stays = [](const Value& value) {
    return value.taint.Level() > Effect::Possible || (value.IsExact() && value.terms == 1);
  };
  if (values.IsUniform()) {
    if (!stays(values[0])) component.Fill(collapsed(values[0]));
    return;
  }
  for (const int lane : lanes.Running()) {
    if (const Value value = values[lane]; !stays(value)) component.Set(lane, collapsed(value));
  }
}

}  // namespace

Leaning::Leaning(const Program& program, const Invocation& invocation, Lean lean,
                 std::vector<bool> only)
    : program_(program), lean_(lean), only_(std::move(only)) {
  for (const Instruction& instruction : program.code)
    reaches_.push_back(ReachOf(instruction, invocation));
}

// Vertices stay where they are, so an input is only rounded.
void Leaning::Begin(Machine& machine) {
  Lanes& lanes = machine.Threads();
  for (Word input = program_.first_input; input < program_.first_output && only_.empty(); ++input) {
    for (int c = 0; c < 4; ++c)
      Collapse(lanes.At(input, c), lanes, lean_, static_cast<float>(kInterpolationError / 2));
  }
}

void Leaning::See(Machine& machine) {
  if (!only_.empty() && !only_[machine.At()]) return;
  const Instruction& instruction = machine.Now();
  for (int destination = 0; destination < InfoOf(instruction.op).destinations; ++destination) {
    for (int c = 0; c < 4; ++c) {
      if (machine.Writes(c, destination))
        Collapse(machine.Result(c, destination), machine.Threads(), lean_, reaches_[machine.At()]);
    }
  }
}

}  // namespace reference::dxbc
