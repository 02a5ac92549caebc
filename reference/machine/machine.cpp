// A batch's inputs and outputs, and the operands of its instructions.
#include "reference/machine/machine.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "reference/machine/float_ops.h"
#include "reference/machine/integer_ops.h"

namespace reference::dxbc {
namespace {

// Enough for the operands of any instruction, and the indices within them.
constexpr int kScratchColumns = 160;

int LanesFor(const Program& program) {
  const auto [x, y, z] = program.group_size;
  return program.stage == Stage::Pixel ? Machine::kTileWidth * Machine::kTileHeight
                                       : static_cast<int>(x * y * z);
}

// A quad's lanes are its top left, top right, bottom left and bottom right.
int ColumnOf(int lane) { return lane / 4 * 2 + lane % 2; }
int RowOf(int lane) { return lane / 2 % 2; }

Value Interpolated(double ideal) {
  return Value::Of(static_cast<float>(ideal), {static_cast<float>(ideal - kInterpolationError),
                                               static_cast<float>(ideal + kInterpolationError)});
}

// What the full-screen triangle gives a pixel.
Value InputOf(const Varying& input, int component, const Plane& plane,
              const LiquidGlass::Region& viewport, int x, int y) {
  if (input.semantic == "SV_POSITION0") {
    const float centre = static_cast<float>(component == 0 ? x : y) + 0.5f;
    return component == 3 ? Interpolated(1) : Value::Exactly(component == 2 ? 0.0f : centre);
  }
  if (input.scalar != Scalar::Float)
    return Value::Exactly(input.semantic == "SV_ISFRONTFACE0" ? kTrue : 0);
  if (input.interpolation == kFlatInterpolation || plane == Plane{})
    return Value::Exactly(plane.corner);
  return Interpolated(plane.corner + plane.across * (x - viewport.left + 0.5) / viewport.Width() +
                      plane.down * (y - viewport.top + 0.5) / viewport.Height());
}

}  // namespace

Machine::Machine(Shared& shared)
    : shared_(shared),
      program_(shared.program),
      invocation_(shared.invocation),
      lanes_(LanesFor(program_), program_.registers),
      takes_derivatives_(std::ranges::any_of(program_.code, TakesDerivatives, &Instruction::op)),
      unsure_turns_(Offset(1)),
      activity_(program_),
      results_(Offset(8)),
      scratch_(Offset(kScratchColumns)) {
  for (const Instruction& instruction : program_.code) {
    std::array<Signs, 4>& signs = possible_signs_.emplace_back();
    for (int c = 0; c < 4; ++c) signs[c] = PossibleSigns(instruction, c);
  }
  for (const auto& [slot, binding] : program_.group_memory) {
    group_shapes_[slot] = {.dimension = binding.dimension,
                           .size = {static_cast<int>(binding.words), 1, 1},
                           .stride = binding.stride};
    group_memory_.try_emplace(slot, group_shapes_[slot], true, true, lanes_.Count(),
                              shared.group_races.at(slot));
  }
}

void Machine::Report(std::map<Word, Races>& group_races) const {
  for (const auto& [slot, memory] : group_memory_)
    group_races[slot].Add(memory.races, lanes_.Count());
}

void Machine::Start(Word batch) {
  batch_ = batch;
  at_ = group_barriers_ = uav_barriers_ = 0;
  lanes_.Restart();
  std::ranges::fill(unsure_turns_, 0);
  for (auto& [slot, memory] : group_memory_) memory.Reset();
  const auto last = static_cast<Word>(program_.code.size() - 1);
  for (Word r = 0; r < program_.registers; ++r) {
    const Value initial =
        r < program_.first_output ? Value()
        : r < program_.first_temp
            ? Value::Anything({Effect::Undefined, HazardKind::UnwrittenOutput, last})
            : Value::Anything({Effect::Undefined, HazardKind::UnwrittenRegister, last});
    std::fill_n(lanes_.Component(r, 0), Offset(4), initial);
  }
}

void Machine::RunTile(Word batch, int left, int top) {
  Start(batch);
  const LiquidGlass::Region& viewport = invocation_.viewport;
  for (const Varying& input : program_.inputs) {
    const int first = std::countr_zero(static_cast<unsigned>(input.mask));
    const Planes planes = invocation_.PlanesOf(input);
    for (int c = first; c < 4 && input.interpolation != 0 && (input.mask >> c & 1); ++c) {
      Value* values = lanes_.Component(program_.first_input + input.number, c);
      for (const int lane : lanes_.Running())
        values[lane] = InputOf(input, c - first, planes[c - first], viewport, left + ColumnOf(lane),
                               top + RowOf(lane));
    }
  }
  // A lane outside the viewport only helps its quad to take derivatives.
  const auto inside = [&](int lane) {
    return viewport.Contains(left + ColumnOf(lane), top + RowOf(lane));
  };
  for (const int lane : lanes_.Running()) {
    if (inside(lane)) continue;
    lanes_.Component(Program::kDiscarded, 0)[lane] = Value::Exactly(kTrue);
    const bool helps =
        takes_derivatives_ && (inside(lane ^ 1) || inside(lane ^ 2) || inside(lane ^ 3));
    if (!helps) lanes_.Send(lane, static_cast<Word>(program_.code.size()));
  }
  lanes_.Regroup();
  Run();
  WriteTargets(left, top);
}

void Machine::RunGroup(Word batch) {
  Start(batch);
  const auto split = [](Word number, const std::array<Word, 3>& size) {
    return std::array{number % size[0], number / size[0] % size[1], number / size[0] / size[1]};
  };
  const std::array group = split(batch, invocation_.groups);
  for (const int lane : lanes_.Running()) {
    const std::array within = split(lane, program_.group_size);
    for (int c = 0; c < 3; ++c) {
      lanes_.Component(Program::kGroupId, c)[lane] = Value::Exactly(group[c]);
      lanes_.Component(Program::kIdInGroup, c)[lane] = Value::Exactly(within[c]);
      lanes_.Component(Program::kThreadId, c)[lane] =
          Value::Exactly(group[c] * program_.group_size[c] + within[c]);
    }
    lanes_.Component(Program::kFlatIdInGroup, 0)[lane] = Value::Exactly(static_cast<Word>(lane));
  }
  Run();
}

void Machine::Run() {
  const auto end = static_cast<Word>(program_.code.size());
  for (Word steps = 0, turns = 0;; ++steps) {
    if (lanes_.Running().empty()) at_ = lanes_.NextWait();
    if (at_ == lanes_.NextWait()) lanes_.Arrive(at_);
    if (at_ == end) return;
    if (steps > invocation_.budget && Now().op == Op::EndLoop) {
      throw Refusal("the loop at instruction " +
                    std::to_string(program_.code[Now().target].number) +
                    " has not ended after a budget of " + std::to_string(invocation_.budget) +
                    " instructions, and may be endless");
    }
    if (Now().op == Op::EndLoop) activity_.most_turns = std::max(activity_.most_turns, ++turns);
    scratch_used_ = 0;
    switch (InfoOf(Now().op).unit) {
      case Unit::Float: RunFloat(); break;
      case Unit::Integer: RunInteger(); break;
      case Unit::Texture: RunTexture(); break;
      case Unit::Memory: RunMemory(); break;
      default:
        Observe();
        at_ = RunFlow();
        continue;
    }
    Observe();
    Commit();
    ++at_;
  }
}

void Machine::WriteTargets(int left, int top) {
  for (auto& [slot, target] : shared_.targets) {
    const Resource& before = *invocation_.targets.at(slot);
    for (int lane = 0; lane < lanes_.Count(); ++lane) {
      const int x = left + ColumnOf(lane), y = top + RowOf(lane);
      if (!(invocation_.viewport & target.Bounds()).Contains(x, y)) continue;
      const Value& discarded = lanes_.Component(Program::kDiscarded, 0)[lane];
      const std::size_t texel = 4 * (static_cast<std::size_t>(y) * target.size[0] + x);
      target.written[texel / 4] = discarded.nominal == 0;
      for (int c = 0; c < target.format.channels; ++c) {
        const Value& color = lanes_.Component(program_.first_output + slot, c)[lane];
        const bool blank = before.words.empty() && before.values.empty();
        target.values[texel + c] =
            !discarded.MayBeNonzero()
                ? color
                : Select(discarded, blank ? Value() : before.Load(texel + c), color);
      }
    }
  }
}

Value* Machine::NewColumn() { return &scratch_[Offset(scratch_used_++ % kScratchColumns)]; }

Value Machine::Literal(Word bits) const {
  constexpr float kMost = std::numeric_limits<float>::max();
  const Op op = Now().op;
  const float number = AsFloat(bits);
  const bool is_short = (bits & 0xff) == 0;
  if (!invocation_.only_rounding || is_short || !std::isnormal(number) ||
      InfoOf(op).unit != Unit::Float || op == Op::Mov || op == Op::Movc || op == Op::Swapc)
    return Value::Exactly(bits);
  return Value::Of(number, {std::nextafter(number, -kMost), std::nextafter(number, kMost)});
}

// Of a constant buffer, or of the immediate one. Beyond its end either reads as zero (7.5, 7.5.1).
// That it is a hazard in the immediate one is ours: compilers pack all of a shader's tables into
// it, so an index beyond one table reads the next.
Value Machine::Element(const Operand& operand, int component, Word index) const {
  const std::vector<Word>* words = &program_.immediate_buffer;
  if (operand.file == File::ConstantBuffer) {
    const auto bound = invocation_.constants.find(operand.number);
    if (bound == invocation_.constants.end()) return {};
    words = &bound->second;
  }
  const std::size_t word = std::size_t{4} * index + component;
  if (word < words->size()) return Value::Exactly((*words)[word]);
  return operand.file == File::ConstantBuffer ? Value()
                                              : Value::Anything(Undefined(HazardKind::OutOfBounds));
}

Column Machine::Fetch(const Operand& operand, int component) {
  const int c = operand.swizzle[component];
  const bool own = operand.array_size > 0;
  if (operand.relative.empty() || operand.file == File::Immediate) {
    if (own) return {lanes_.Component(operand.first_register + operand.index, c), 1};
    Value* constant = NewColumn();
    *constant = operand.file == File::Immediate ? Literal(operand.literal[c])
                                                : Element(operand, c, operand.index);
    return {constant, 0};
  }

  constexpr std::int64_t kMostIndices = 4096;
  const Column relative = Fetch(operand.relative[0], 0);
  Value* values = NewColumn();
  for (const int lane : lanes_.Running()) {
    const auto at = [&](std::int64_t offset) {
      const Word index = operand.index + static_cast<Word>(offset);
      if (!own) return Element(operand, c, index);
      return index < operand.array_size ? lanes_.Component(operand.first_register + index, c)[lane]
                                        : Value::Anything(Undefined(HazardKind::OutOfBounds));
    };
    const Value& offset = relative[lane];
    Value& value = values[lane] = at(offset.nominal);
    if (offset.IsExact()) continue;
    const Integers range = offset.AsSigned();
    if (range.Count() > kMostIndices) {
      value = Join(value, Value::Anything());
    } else {
      for (std::int64_t i = range.lo; i <= range.hi; ++i) value = Join(value, at(i));
    }
    value.taint = std::max(value.taint, offset.taint);
  }
  return {values, 1};
}

Column Machine::Source(int number, int component, View view) {
  const Operand& operand = Now().operands[number];
  const Column plain = Fetch(operand, component);
  if (!operand.negate && !operand.absolute) return plain;

  Value* values = NewColumn();
  const auto modified = [&](const Value& value) {
    if (view == View::Integer) return Compute(Op::Ineg, std::array{&value});
    if (!operand.absolute) return Negate(value);
    return operand.negate ? Negate(Absolute(value)) : Absolute(value);
  };
  if (plain.step == 0) {
    *values = modified(plain[0]);
  } else {
    for (const int lane : lanes_.Running()) values[lane] = modified(plain[lane]);
  }
  return {values, plain.step};
}

// Results are written only now, since an instruction may read the register that it writes.
void Machine::Commit() {
  const Instruction& instruction = Now();
  for (int destination = 0; destination < InfoOf(instruction.op).destinations; ++destination) {
    for (int c = 0; c < 4; ++c) {
      if (!Writes(c, destination)) continue;
      Value* values = Result(c, destination);
      if (instruction.Saturates()) {
        for (const int lane : lanes_.Running()) {
          const Taint taint = values[lane].taint;
          values[lane] = Saturate(values[lane]);
          if (taint) values[lane].taint = taint.Absorbed();
        }
      }
      Write(instruction.operands[destination], c, values);
    }
  }
}

void Machine::Write(const Operand& to, int component, const Value* values) {
  if (to.relative.empty()) {
    Value* held = lanes_.Component(to.first_register + to.index, component);
    for (const int lane : lanes_.Running()) held[lane] = values[lane];
    return;
  }
  const Column relative = Fetch(to.relative[0], 0);
  for (const int lane : lanes_.Running()) {
    const Value offset = relative[lane];
    const auto held = [&](Word index) -> Value& {
      return lanes_.Component(to.first_register + index, component)[lane];
    };
    const Word nominal = to.index + offset.nominal;
    if (offset.IsExact() && nominal < to.array_size) {
      held(nominal) = values[lane];
      continue;
    }
    for (Word index = 0; index < to.array_size; ++index) {
      if (nominal >= to.array_size) {  // which leaves the whole array undefined
        held(index) = Value::Anything(Undefined(HazardKind::OutOfBounds));
      } else if (offset.Admits(index - to.index)) {
        held(index) =
            index == nominal ? Join(values[lane], held(index)) : Join(held(index), values[lane]);
      }
    }
  }
}

}  // namespace reference::dxbc
