#include "reference/machine/activity.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>

#include "reference/machine/machine.h"

namespace reference::dxbc {
namespace {

bool Multiplies(Op op) { return op == Op::Mul || op == Op::Mad || DotLength(op) > 0; }

bool TakesExtreme(Op op) {
  return op == Op::Min || op == Op::Max || op == Op::Imin || op == Op::Imax || op == Op::Umin ||
         op == Op::Umax;
}

// A result of zero from one of these says nothing of its first operand, which may be a fraction or
// an address beyond the end.
bool MaySwallow(Op op) {
  return (op >= Op::RoundNe && op <= Op::RoundZ) || op == Op::Ftoi || op == Op::Ftou ||
         op == Op::Ushr || op == Op::Ishr || op == Op::Ld || op == Op::LdUavTyped ||
         op == Op::LdRaw || op == Op::LdStructured;
}

bool HasCondition(Op op) {
  return op == Op::If || op == Op::Breakc || op == Op::Continuec || op == Op::Retc ||
         op == Op::Callc || op == Op::Discard;
}

bool IsWide(const Value& value) {
  if (value.kind != Value::Kind::Floats) return !value.IsExact();
  const Floats range = value.AsFloats();
  return !(range.hi - range.lo < std::max(1.0f, std::abs(value.Nominal())) / 16);
}

}  // namespace

Signs PossibleSigns(const Instruction& instruction, int component) {
  const Op op = instruction.op;
  const OpInfo& info = InfoOf(op);
  if (HasCondition(op)) {
    const bool decided = instruction.operands[0].file == File::Immediate;
    return component == 0 && !decided ? kWasTrue | kWasFalse : 0;
  }
  if (info.destinations != 1) return 0;

  const bool written = (instruction.operands[0].mask >> component & 1) != 0;
  int signs = written && instruction.Saturates() ? kWasClamped | kWasUnclamped : 0;
  if (DotLength(op) > 0 ? component >= DotLength(op) : !written) return static_cast<Signs>(signs);
  if (Multiplies(op) || TakesExtreme(op) || op == Op::And) signs |= Mattered(1) | Mattered(2);
  if (op == Op::Movc) signs |= Mattered(2) | Mattered(3);
  if (MaySwallow(op) || UsesSampler(op)) signs |= Mattered(1);
  if (Compares(op)) signs |= kWasTrue | kWasFalse;
  if (info.unit == Unit::Float && std::ranges::any_of(instruction.operands, &Operand::absolute))
    signs |= kWasNegative;
  return static_cast<Signs>(signs);
}

void Activity::Add(const Activity& other) {
  steps.resize(other.steps.size());
  for (std::size_t at = 0; at < steps.size(); ++at) {
    steps[at].ran |= other.steps[at].ran;
    steps[at].widened += other.steps[at].widened;
    for (int c = 0; c < 4; ++c) steps[at].signs[c] |= other.steps[at].signs[c];
  }
  work += other.work;
  most_turns = std::max(most_turns, other.most_turns);
}

// Before the instruction's results are written, or before it jumps.
void Machine::Observe() {
  Activity::Step& step = activity_.steps[at_];
  activity_.work += lanes_.Running().size();
  step.ran = step.ran || std::ranges::any_of(lanes_.Running(), [&](int i) { return Counts(i); });
  for (int c = 0; c < 4; ++c) {
    const auto sought = static_cast<Signs>(possible_signs_[at_][c] & ~step.signs[c]);
    if (sought != 0) step.signs[c] |= SignsOf(c, sought);
  }
  if (batch_ % 13 == 0 && InfoOf(Now().op).destinations > 0) ObserveWidths();
}

bool Machine::Counts(int lane) {
  return lanes_.Nominal(lane) && lanes_.Component(Program::kDiscarded, 0)[lane].nominal == 0;
}

Signs Machine::SignsOf(int component, Signs sought) {
  const Instruction& instruction = Now();
  const Op op = instruction.op;
  const Value* results = Result(component);
  Signs seen = 0;
  const auto look = [&](Signs sign, const auto& test) {
    if ((sought & sign) != 0 &&
        std::ranges::any_of(lanes_.Running(), [&](int lane) { return test(lane) && Counts(lane); }))
      seen |= sign;
  };
  const auto plain = [&](int operand) { return Fetch(instruction.operands[operand], component); };

  const auto inside = [&](int lane) {
    return results[lane].Nominal() >= 0 && results[lane].Nominal() <= 1;
  };
  look(kWasUnclamped, inside);
  look(kWasClamped, [&](int lane) { return !inside(lane); });
  for (int i = 1; i < std::ssize(instruction.operands) && (sought & kWasNegative) != 0; ++i) {
    if (instruction.operands[i].absolute)
      look(kWasNegative, [values = plain(i)](int lane) { return values[lane].Nominal() < 0; });
  }

  if (HasCondition(op) || Compares(op)) {
    const Column truth = Compares(op) ? Column{results, 1} : plain(0);
    look(kWasTrue, [&](int lane) { return truth[lane].nominal != 0; });
    look(kWasFalse, [&](int lane) { return truth[lane].nominal == 0; });
  } else if (op == Op::Movc) {
    const Column truth = plain(1);
    look(Mattered(2), [&](int lane) { return truth[lane].nominal != 0; });
    look(Mattered(3), [&](int lane) { return truth[lane].nominal == 0; });
  } else if (Multiplies(op) || op == Op::And) {
    const Word bits = op == Op::And ? kTrue : ~kSignBit;
    for (const int i : {1, 2})
      look(Mattered(i), [&, other = plain(3 - i)](int lane) { return other[lane].nominal & bits; });
  } else if (TakesExtreme(op)) {
    const View view = InfoOf(op).unit == Unit::Float ? View::Float : View::Integer;
    const Column both[] = {Source(1, component, view), Source(2, component, view)};
    for (const int i : {1, 2})
      look(Mattered(i),
           [&](int lane) { return results[lane].nominal != both[2 - i][lane].nominal; });
  } else if (MaySwallow(op)) {
    look(Mattered(1),
         [&](int lane) { return !results[lane].IsExact() || results[lane].nominal << 1 != 0; });
  } else if (UsesSampler(op)) {
    // Beyond a clamped edge, one coordinate is as good as another.
    const auto state =
        invocation_.samplers.find(instruction.operands[ResourceOperand(op) + 1].number);
    const bool wraps =
        state != invocation_.samplers.end() && state->second.address[0] <= AddressMode::Mirror;
    const Column u = Source(1, 0);
    look(Mattered(1),
         [&](int lane) { return wraps || std::abs(u[lane].Nominal() - 0.5f) <= 0.5f; });
  }
  return seen;
}

void Machine::ObserveWidths() {
  const Instruction& instruction = Now();
  const int destinations = InfoOf(instruction.op).destinations;
  const auto inherited = [&](int lane) {
    for (int i = destinations; i < std::ssize(instruction.operands); ++i) {
      const Operand& from = instruction.operands[i];
      for (int c = 0; c < 4 && from.array_size > 0; ++c) {
        if (!from.relative.empty() || IsWide(Fetch(from, c)[lane])) return true;
      }
    }
    return false;
  };
  for (int slot = 0; slot < 4 * destinations; ++slot) {
    if (!Writes(slot % 4, slot / 4)) continue;
    for (const int lane : lanes_.Running()) {
      if (IsWide(Result(slot % 4, slot / 4)[lane]) && !inherited(lane))
        ++activity_.steps[at_].widened;
    }
  }
}

}  // namespace reference::dxbc
