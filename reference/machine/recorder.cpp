#include "reference/machine/recorder.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <utility>

#include "reference/machine/machine.h"
#include "reference/refinement/bounds.h"

namespace reference::dxbc {

void Recorder::Start() {
  Lanes& lanes = machine_.lanes_;
  constants_.clear();
  reading_ = nullptr;
  lanes.Follow(&graph_);
  // An input is one number on both sides of a branch.
  for (Word place = 4 * Program::kFixedRegisters; place < 4 * machine_.program_.first_output;
       ++place) {
    const Column values = lanes.Read(place / 4, static_cast<int>(place % 4));
    for (const int lane : lanes.Running()) {
      if (!values.IsCertain(lane)) lanes.TrailOf(lane).refs[place] = graph_.Given(values[lane]);
    }
  }
}

void Recorder::Forget() { fetched_.assign(machine_.Now().operands.size(), {}); }

Column Recorder::OffsetsOf(int operand) {
  Column& offsets = fetched_[operand][0].offsets;
  if (!offsets.first) offsets = machine_.Fetch(machine_.Now().operands[operand].relative[0], 0);
  return offsets;
}

// A constant that has a range is still one number, wherever it is read.
Ref Recorder::Constant(const Operand& operand, int component, Word index, const Value& value) {
  if (value.IsExact() || operand.file != File::ConstantBuffer) return graph_.Given(value);
  Ref& ref = constants_[{operand.number, index, operand.swizzle[component]}];
  return ref != 0 ? ref : ref = graph_.Given(value);
}

// Without its modifiers.
Ref Recorder::Plain(int operand, int component, int lane) {
  const Operand& from = machine_.Now().operands[operand];
  Fetched& fetched = fetched_[operand][component];
  if (fetched.constant != 0) return fetched.constant;
  const bool indexed = !from.relative.empty() && from.file != File::Immediate;
  const Value offset = indexed ? OffsetsOf(operand)[lane] : Value();
  const Word index = from.index + offset.nominal;
  if (offset.IsExact() && index < from.array_size) {
    const Word number = from.first_register + index;
    const int c = from.swizzle[component];
    Ref& ref = machine_.lanes_.TrailOf(lane).refs[4 * number + c];
    return ref != 0 ? ref : ref = graph_.Given(machine_.lanes_.Read(number, c)[lane]);
  }

  if (!fetched.values.first) fetched.values = machine_.Fetch(from, component);
  if (offset.IsExact()) {
    const Ref ref = Constant(from, component, index, fetched.values[lane]);
    return indexed ? ref : fetched.constant = ref;
  }
  const Operand& by = from.relative[0];
  const Ref chooser =
      by.array_size > 0 && by.relative.empty()
          ? machine_.lanes_.TrailOf(lane).refs[4 * (by.first_register + by.index) + by.swizzle[0]]
          : 0;
  if (from.array_size > 0 || chooser == 0)
    return graph_.Given(fetched.values[lane], machine_.at_, chooser);
  const Word table =
      graph_.AddReading([this, &from, c = from.swizzle[component]](const Value4& at) {
        return Value4{machine_.Indexed(from, c, at[0], 0)};
      });
  return graph_.Lookup(table, {chooser, chooser, chooser, chooser}, machine_.at_)[0];
}

Ref Recorder::Step(Op op, std::initializer_list<Ref> operands) {
  return graph_.Computed(op, operands, machine_.at_);
}

Ref Recorder::Source(int operand, int component, int lane) {
  const Instruction& instruction = machine_.Now();
  const Operand& from = instruction.operands[operand];
  Ref ref = Plain(operand, component, lane);
  if (!from.negate && !from.absolute) return ref;
  if (InfoOf(instruction.op).unit != Unit::Float && !UsesSampler(instruction.op))
    return Step(Op::Ineg, {ref});
  if (from.absolute) ref = Step(Op::Absolute, {ref});
  return from.negate ? Step(Op::Negate, {ref}) : ref;
}

// Of a product that is not a result by itself, so that it need not flush a denormal.
Ref Recorder::Times(Ref a, Ref b) {
  const auto is_one = [this](Ref ref) {
    return graph_[ref].kind == Expression::Kind::Given &&
           graph_.BoundsOf(ref).SameAs(Value::Exactly(1.0f)) && graph_.BoundsOf(ref).terms == 1;
  };
  return is_one(b) ? a : is_one(a) ? b : Step(Op::Mul, {a, b});
}

// Of the first two sources.
Ref Recorder::Product(int component, int lane) {
  const auto& operands = machine_.Now().operands;
  const Ref a = Source(1, component, lane);
  if (operands[1].negate == operands[2].negate && operands[1].absolute == operands[2].absolute &&
      Plain(1, component, lane) == Plain(2, component, lane))
    return Step(Op::Square, {a});
  const Ref b = Source(2, component, lane);
  return machine_.Now().op == Op::Mul ? Step(Op::Mul, {a, b}) : Times(a, b);
}

// In the same steps as the arithmetic unit takes.
Ref Recorder::Computed(int c, int destination, int lane) {
  const Instruction& instruction = machine_.Now();
  const OpInfo& info = InfoOf(instruction.op);
  Rule rule{instruction.op, destination == 1};
  const int length = DotLength(rule.op);
  const bool precise = length > 0 ? instruction.precise != 0 : instruction.Precise(c);
  const Op add = precise ? Op::PreciseAdd : Op::Add;
  if (length > 0) {
    Ref sum = Product(0, lane);
    for (int i = 1; i < length; ++i) sum = Step(add, {Product(i, lane), sum});
    return sum;
  }
  if (rule.op == Op::Mul) return Product(c, lane);
  if (rule.op == Op::Mad) return Step(add, {Product(c, lane), Source(3, c, lane)});

  std::array<Ref, 4> sources{};
  const int count = info.operands - info.destinations;
  for (int i = 0; i < count; ++i) sources[i] = Source(info.destinations + i, c, lane);
  switch (rule.op) {
    case Op::Mov: return sources[0];
    case Op::Div: return Times(sources[0], Step(Op::Rcp, {sources[1]}));
    case Op::Add: rule.op = add; break;
    case Op::Swapc:
      if (!rule.second) std::swap(sources[1], sources[2]);
      rule = {Op::Movc};
      break;
    case Op::Sincos:
      if (machine_.invocation_.only_rounding) rule.op = Op::RoundedSincos;
      break;
    default: break;
  }
  return graph_.Computed(rule, std::span(sources).first(count), machine_.at_);
}

void Recorder::Offer(const std::array<Part, 4>& address, Reading reading) {
  if (machine_.invocation_.observer) return;
  address_ = address, reading_ = std::move(reading), reading_number_ = kNowhere;
}

// The results of an instruction that does not compute them from its operands alone.
std::array<Ref, 4> Recorder::Fetches(int lane) {
  const Instruction& instruction = machine_.Now();
  Ref askew = 0;
  for (std::size_t i = 1; i < instruction.operands.size(); ++i) {
    const Operand& from = instruction.operands[i];
    for (int c = 0; c < 4 && from.array_size > 0 && from.relative.empty(); ++c) {
      const Column values = machine_.Fetch(from, c);
      if (values.IsCertain(lane)) continue;
      const bool floats = values[lane].kind == Value::Kind::Floats;
      if (SpreadOf(values[lane]) > (floats ? kAskew : 0))
        askew = Plain(static_cast<int>(i), c, lane);
    }
  }

  std::array<Ref, 4> refs{}, channels{};
  const int resource = ResourceOperand(instruction.op);
  if (reading_ && askew != 0) {
    if (reading_number_ == kNowhere) reading_number_ = graph_.AddReading(reading_);
    std::array<Ref, 4> address{};
    for (int i = 0; const auto& [operand, c] : address_)
      address[i++] = operand == 0 ? graph_.Given({}) : Source(operand, c, lane);
    channels = graph_.Lookup(reading_number_, address, machine_.at_);
  }
  // What is wide in group memory was so when it was stored.
  const bool passes_on = resource >= 0 &&
                         instruction.operands[resource].file == File::GroupMemory &&
                         !WritesMemory(instruction.op) && askew == 0;
  for (int c = 0; c < 4; ++c) {
    const Column values = machine_.Result(c).View();
    if (!machine_.Writes(c) || values.IsCertain(lane)) continue;
    refs[c] = channels[0] != 0
                  ? channels[instruction.operands[resource].swizzle[c]]
                  : graph_.Given(values[lane], passes_on ? kNowhere : machine_.at_, askew);
  }
  return refs;
}

void Recorder::Write(int destination, int lane, const std::array<Ref, 4>& refs) {
  const Instruction& instruction = machine_.Now();
  const Operand& to = instruction.operands[destination];
  Trail& trail = machine_.lanes_.TrailOf(lane);
  const Value offset = to.relative.empty() ? Value() : OffsetsOf(destination)[lane];
  const Word index = to.index + offset.nominal;
  for (int c = 0; c < 4; ++c) {
    if (!machine_.Writes(c, destination)) continue;
    if (offset.IsExact() && index < to.array_size) {
      trail.refs[4 * (to.first_register + index) + c] =
          instruction.saturates && refs[c] != 0 ? Step(Op::Saturate, {refs[c]}) : refs[c];
      continue;
    }
    for (Word i = 0; i < to.array_size; ++i) trail.refs[4 * (to.first_register + i) + c] = 0;
  }
}

void Recorder::Record() {
  const Op op = machine_.Now().op;
  const OpInfo& info = InfoOf(op);
  const bool computes = info.unit == Unit::Float || info.unit == Unit::Integer;
  if (info.destinations == 0) return;
  Forget();
  for (const int lane : machine_.lanes_.Running()) {
    std::array<std::array<Ref, 4>, 2> refs{};
    if (!computes) refs[0] = Fetches(lane);
    Ref dot = 0;
    for (int slot = 0; slot < 4 * info.destinations && computes; ++slot) {
      const int c = slot % 4, destination = slot / 4;
      if (!machine_.Writes(c, destination) ||
          machine_.Result(c, destination).View().IsCertain(lane))
        continue;
      refs[destination][c] = dot != 0 ? dot : Computed(c, destination, lane);
      if (DotLength(op) > 0) dot = refs[destination][c];
    }
    for (int destination = 0; destination < info.destinations; ++destination)
      Write(destination, lane, refs[destination]);
  }
  reading_ = nullptr;
}

Ref Recorder::Jumps(int lane, bool when_nonzero) {
  Forget();
  const Ref nonzero = graph_.Tested(Source(0, 0, lane), machine_.at_);
  return when_nonzero ? nonzero : Step(Op::Not, {nonzero});
}

}  // namespace reference::dxbc
