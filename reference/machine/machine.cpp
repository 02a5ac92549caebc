// The loop over a batch's instructions, and their operands.
#include "reference/machine/machine.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "reference/machine/narrowing.h"

namespace reference::dxbc {

Machine::Machine(Shared& shared, int lanes)
    : shared_(shared),
      program_(shared.program),
      invocation_(shared.invocation),
      lanes_(lanes, program_.registers),
      unsure_turns_(lanes),
      activity_(program_),
      results_(8, Component(lanes_.Packs())),
      pending_(lanes_.Packs()),
      constants_of_(program_.code.size()) {
  for (const Instruction& instruction : program_.code) {
    std::array<Signs, 4>& signs = possible_signs_.emplace_back();
    for (int c = 0; c < 4; ++c) signs[c] = PossibleSigns(instruction, c);
    for (const Operand& operand : instruction.operands)
      narrows_ |= operand.precision != Precision::Full;
  }
  for (const auto& [slot, binding] : program_.group_memory) {
    group_shapes_[slot] = {.dimension = binding.dimension,
                           .size = {static_cast<int>(binding.words), 1, 1},
                           .stride = binding.stride};
    group_memory_.try_emplace(slot, group_shapes_[slot], true, true, shared.group_races.at(slot));
  }
}

void Machine::Report(std::map<Word, Races>& group_races) const {
  for (const auto& [slot, memory] : group_memory_) group_races[slot].Add(memory.races);
}

void Machine::Start(Word batch) {
  batch_ = batch;
  at_ = group_barriers_ = uav_barriers_ = 0;
  lanes_.Restart();
  std::ranges::fill(unsure_turns_, 0);
  for (auto& [slot, memory] : group_memory_) memory.Reset();
  const auto fill = [&](Word first, Word end, const Value& value) {
    const Column initial = Constant(value);
    for (Word i = 4 * first; i < 4 * end; ++i)
      lanes_.At(i / 4, static_cast<int>(i % 4)).Copy(initial);
  };
  const auto last = static_cast<Word>(program_.code.size() - 1);
  fill(0, program_.first_output, {});
  fill(program_.first_output, program_.first_temp,
       Value::Anything({Effect::Undefined, HazardKind::UnwrittenOutput, last}));
  fill(program_.first_temp, program_.registers,
       Value::Anything({Effect::Undefined, HazardKind::UnwrittenRegister, last}));
}

void Machine::Run() {
  refiner_.Run();
  if (invocation_.observer) invocation_.observer->End(*this);
}

void Machine::Interpret() {
  const auto end = static_cast<Word>(program_.code.size());
  Observer* const observer = invocation_.observer;
  if (observer) observer->Begin(*this);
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
    if (!refiner_.Prepare()) return;
    switch (InfoOf(Now().op).unit) {
      case Unit::Float:
      case Unit::Integer: RunArithmetic(); break;
      case Unit::Texture: RunTexture(); break;
      case Unit::Memory: RunMemory(); break;
      case Unit::Input: RunEvaluation(); break;
      default:
        if (observer) observer->See(*this);
        Observe();
        at_ = RunFlow();
        continue;
    }
    if (observer) observer->See(*this);
    Observe();
    refiner_.Record();
    Commit();
    ++at_;
  }
}

Component& Machine::NewColumn() {
  if (scratch_used_ == scratch_.size()) scratch_.emplace_back(lanes_.Packs());
  return scratch_[scratch_used_++];
}

std::span<LaneMask> Machine::Pending() {
  std::ranges::copy(lanes_.Masks(), pending_.begin());
  return pending_;
}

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
  if (operand.file == File::ConstantBuffer && word < words->size()) {
    const auto ranged = invocation_.ranged.find({operand.number, static_cast<Word>(word)});
    if (ranged != invocation_.ranged.end()) return ranged->second;
  }
  if (word < words->size()) return Value::Exactly((*words)[word]);
  return operand.file == File::ConstantBuffer ? Value()
                                              : Value::Anything(Undefined(HazardKind::OutOfBounds));
}

Value Machine::Indexed(const Operand& operand, int component, const Value& offset, int lane) const {
  const auto at = [&](std::int64_t by) {
    const Word index = operand.index + static_cast<Word>(by);
    // Any finite number stands for what lies beyond, so that a weight of zero still hides it.
    if (operand.file == File::ConstantBuffer && !operand.Reaches(index)) {
      Value beyond = Join(Element(operand, component, index), Value::Of(0.0f, {-1e30f, 1e30f}));
      return beyond.taint = Undefined(HazardKind::OutOfBounds), beyond;
    }
    if (operand.array_size == 0) return Element(operand, component, index);
    return index < operand.array_size ? lanes_.Read(operand.first_register + index, component)[lane]
                                      : Value::Anything(Undefined(HazardKind::OutOfBounds));
  };
  Value value = at(offset.nominal);
  if (offset.IsExact()) return value;
  constexpr std::int64_t kMostIndices = 4096;
  const Integers range = offset.AsSigned();
  if (range.Count() > kMostIndices) {
    value = Join(value, Value::Anything());
  } else {
    for (std::int64_t i = range.lo; i <= range.hi; ++i) value = Join(value, at(i));
  }
  value.taint = std::max(value.taint, offset.taint);
  return value;
}

Column Machine::Constant(const Value& value) {
  const auto [entry, is_new] =
      constants_.try_emplace({value.nominal, value.low, value.high, value.taint});
  if (is_new) entry->second.Fill(value);
  return {&entry->second, 0};
}

Column Machine::Fetch(const Operand& operand, int component) {
  const int c = operand.swizzle[component];
  const bool own = operand.array_size > 0;
  if (operand.relative.empty() || operand.file == File::Immediate) {
    if (own) return lanes_.Read(operand.first_register + operand.index, c);
    return Constant(operand.file == File::Immediate ? Literal(operand.literal[c])
                                                    : Element(operand, c, operand.index));
  }

  const Column offsets = Fetch(operand.relative[0], 0);
  const Word index = operand.index + offsets.Nominal(0);
  if (offsets.IsUniform() && offsets.IsCertain(0) && index < operand.array_size)
    return lanes_.Read(operand.first_register + index, c);
  Component& values = NewColumn();
  if (offsets.IsUniform() && !own) {
    values.Fill(Indexed(operand, c, offsets[0], 0));
  } else {
    values.Overwrite();
    for (const int lane : lanes_.Running())
      values.Set(lane, Indexed(operand, c, offsets[lane], lane));
  }
  return values.View();
}

Column Machine::Modified(const Operand& operand, Column column, View view) {
  if (view == View::Integer && (operand.negate || operand.absolute))
    return Map(NewColumn(), {Op::Ineg}, {column});
  if (operand.absolute) column = Map(NewColumn(), {Op::Absolute}, {column});
  return operand.negate ? Map(NewColumn(), {Op::Negate}, {column}) : column;
}

Column Machine::EachLane(const Column& column, const auto& change) {
  Component& changed = NewColumn();
  if (column.IsUniform()) {
    changed.Fill(change(column[0]));
  } else {
    changed.Overwrite();
    for (const int lane : lanes_.Running()) changed.Set(lane, change(column[lane]));
  }
  return changed.View();
}

// A temporary was narrowed when it was written.
Column Machine::AtItsPrecision(int number, Column column) {
  const Operand& operand = Now().operands[number];
  const bool given = operand.file == File::Input || operand.file == File::ConstantBuffer;
  const auto convert = [&](Precision to) {
    if (to == Precision::Full) return;
    column =
        EachLane(column, [&](const Value& one) { return Demoted(one, operand.file, to, at_); });
  };
  if (given) convert(operand.precision);
  const Precision used = PrecisionOfUse(Now(), number);
  if (used != operand.precision || operand.file == File::Immediate) convert(used);
  return column;
}

Column Machine::Source(int number, int component, View view) {
  const Operand& operand = Now().operands[number];
  const auto read = [&] {
    const Column column = Modified(operand, Fetch(operand, component), view);
    return narrows_ ? AtItsPrecision(number, column) : column;
  };
  if (operand.array_size > 0 || !operand.relative.empty()) return read();

  std::vector<const Pack*>& constants = constants_of_[at_];
  constants.resize(4 * Now().operands.size());
  const Pack*& constant = constants[4 * number + component];
  if (!constant) constant = Constant(read()[0]).first;
  return {constant, 0};
}

void Machine::RunEvaluation() {
  const Op op = Now().op;
  const Operand& input = Now().operands[1];
  const auto at = op == Op::EvalCentroid      ? Evaluation::At::Centroid
                  : op == Op::EvalSampleIndex ? Evaluation::At::Sample
                                              : Evaluation::At::Offset;
  const Column zero = Constant({});
  const Column x = op == Op::EvalCentroid ? zero : Source(2, 0, View::Integer);
  const Column y = op == Op::EvalSnapped ? Source(2, 1, View::Integer) : zero;
  const Column offsets = input.relative.empty() ? zero : Fetch(input.relative[0], 0);
  for (int c = 0; c < 4; ++c) {
    if (!Writes(c)) continue;
    if (!evaluate) {
      Result(c).Copy(Source(1, c));
      continue;
    }
    Component& values = NewColumn();
    values.Overwrite();
    for (const int lane : lanes_.Running()) {
      const Value offset = offsets[lane];
      const auto of = [&](Word index) {
        return evaluate(lane, index, input.swizzle[c], {at, x[lane], y[lane]});
      };
      const Word nominal = input.index + offset.nominal;
      Value value = nominal < input.array_size
                        ? of(nominal)
                        : Value::Anything(Undefined(HazardKind::OutOfBounds));
      for (Word index = 0; index < input.array_size && !offset.IsExact(); ++index) {
        if (offset.Admits(index - input.index)) value = Join(value, of(index));
      }
      values.Set(lane, value);
    }
    Result(c).Copy(Modified(input, values.View(), View::Float));
  }
}

// Results are written only now, since an instruction may read the register that it writes.
void Machine::Commit() {
  const Instruction& instruction = Now();
  for (int destination = 0; destination < InfoOf(instruction.op).destinations; ++destination) {
    const Operand& to = instruction.operands[destination];
    for (int c = 0; c < 4; ++c) {
      if (!Writes(c, destination)) continue;
      Component* values = &Result(c, destination);
      // Arithmetic on floats has rounded each of its steps.
      if (to.precision != Precision::Full &&
          !(IsOfFloats(to.precision) && InfoOf(instruction.op).unit == Unit::Float)) {
        values->Copy(EachLane(values->View(),
                              [&](const Value& one) { return Narrowed(one, to.precision, at_); }));
      }
      if (instruction.saturates) {
        const Column unclamped = values->View();
        Map(*(values = &NewColumn()), {Op::Saturate}, {unclamped});
      }
      const Column offsets = to.relative.empty() ? Column{} : Fetch(to.relative[0], 0);
      const Word index = to.index + (offsets.first ? offsets.Nominal(0) : 0);
      if (!offsets.first ||
          (offsets.IsUniform() && offsets.IsCertain(0) && index < to.array_size)) {
        Assign(lanes_.At(to.first_register + index, c), *values);
      } else {
        WriteIndexed(to, c, values->View());
      }
    }
  }
}

// In the lanes that run. It may leave anything in `from`.
void Machine::Assign(Component& to, Component& from) {
  if (lanes_.AllRun()) return std::swap(to, from);
  const Column values = from.View();
  kernels_.copy(values, to.Edit(), Pending());
  ForEachLane(pending_, [&](int lane) { to.Set(lane, values[lane]); });
}

void Machine::WriteIndexed(const Operand& to, int component, const Column& values) {
  const Column offsets = Fetch(to.relative[0], 0);
  const auto element = [&](Word index) -> Component& {
    return lanes_.At(to.first_register + index, component);
  };
  for (const int lane : lanes_.Running()) {
    const Value offset = offsets[lane], value = values[lane];
    const Word nominal = to.index + offset.nominal;
    if (offset.IsExact() && nominal < to.array_size) {
      element(nominal).Set(lane, value);
      continue;
    }
    for (Word index = 0; index < to.array_size; ++index) {
      const Value held = element(index).View()[lane];
      if (nominal >= to.array_size) {  // which leaves the whole array undefined
        element(index).Set(lane, Value::Anything(Undefined(HazardKind::OutOfBounds)));
      } else if (offset.Admits(index - to.index)) {
        element(index).Set(lane, index == nominal ? Join(value, held) : Join(held, value));
      }
    }
  }
}

}  // namespace reference::dxbc
