#include "reference/machine/activity.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iterator>

#include "reference/machine/machine.h"

namespace reference::dxbc {
namespace {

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

// It keeps the low bits of a number, and so is a clamp of a kind. Narrower ones wrap on purpose.
bool Truncates(const Instruction& instruction, int component) {
  if (instruction.op != Op::And || instruction.operands[2].file != File::Immediate) return false;
  const Operand& literal = instruction.operands[2];
  const Word mask = literal.literal[literal.swizzle[component]];
  return mask >= 15 && mask != kTrue && (mask & (mask + 1)) == 0;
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
  int signs = written && instruction.saturates ? kWasClamped | kWasUnclamped : 0;
  if (DotLength(op) > 0 ? component >= DotLength(op) : !written) return static_cast<Signs>(signs);
  if (Multiplies(op) || TakesExtreme(op) || op == Op::And) signs |= Mattered(1) | Mattered(2);
  if (Truncates(instruction, component)) signs |= kWasClamped;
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
  work += other.work, refining += other.refining;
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
  if (InfoOf(Now().op).destinations > 0) ObserveWidths();
}

bool Machine::Counts(int lane) const {
  return lanes_.Nominal(lane) && lanes_.Read(Program::kDiscarded, 0).Nominal(lane) == 0;
}

// Whether a lane that counts passes a test of its nominal values in two columns.
bool Machine::AnyCounts(const Column& a, const Column& b, const auto& test) const {
  if (a.IsUniform() && b.IsUniform() && !test(a.Nominal(0), b.Nominal(0))) return false;
  for (int p = 0; p < lanes_.Packs(); ++p) {
    const Word *first = a.PackAt(p).nominal, *second = b.PackAt(p).nominal;
    Word passes = 0;  // most packs have none, which this loop finds in vectors
    for (int i = 0; i < kPackLanes; ++i) passes |= test(first[i], second[i]) ? 1 : 0;
    for (int i = 0; i < kPackLanes && passes != 0; ++i) {
      if ((lanes_.Masks()[p] >> i & 1) && test(first[i], second[i]) && Counts(p * kPackLanes + i))
        return true;
    }
  }
  return false;
}

Signs Machine::SignsOf(int component, Signs sought) {
  const Instruction& instruction = Now();
  const Op op = instruction.op;
  const Column results = Result(component).View();
  Signs seen = 0;
  const auto look = [&](Signs sign, const Column& in, const auto& test) {
    if ((sought & sign) != 0 && AnyCounts(in, in, [&](Word bits, Word) { return test(bits); }))
      seen |= sign;
  };
  const auto plain = [&](int operand) { return Fetch(instruction.operands[operand], component); };
  const auto is_true = [](Word bits) { return bits != 0; };
  const auto is_false = [](Word bits) { return bits == 0; };
  const auto has_size = [](Word bits) { return bits << 1 != 0; };
  const auto inside = [](Word bits) { return (bits <= AsWord(1)) != (bits == kSignBit); };
  // A computed number that gets through only as zero shows nothing of its factors.
  const auto gets_through = [&](int operand, int gate, const auto& opens) {
    if ((sought & Mattered(operand)) == 0) return;
    const Word given = instruction.operands[operand].array_size == 0 ? kTrue : 0;
    const auto test = [&](Word value, Word of_gate) {
      return has_size(value | given) && opens(of_gate);
    };
    if (AnyCounts(plain(operand), plain(gate), test)) seen |= Mattered(operand);
  };

  look(kWasUnclamped, results, inside);
  if (op != Op::And) look(kWasClamped, results, [&](Word bits) { return !inside(bits); });
  for (int i = 1; i < std::ssize(instruction.operands) && (sought & kWasNegative) != 0; ++i) {
    if (instruction.operands[i].absolute)
      look(kWasNegative, plain(i), [](Word bits) { return AsFloat(bits) < 0; });
  }

  if (HasCondition(op) || Compares(op)) {
    const Column truth = Compares(op) ? results : plain(0);
    look(kWasTrue, truth, is_true);
    look(kWasFalse, truth, is_false);
  } else if (op == Op::Movc) {
    for (const int i : {2, 3})
      gets_through(i, 1, [i](Word truth) { return (truth != 0) == (i == 2); });
  } else if (op == Op::And) {
    for (const int i : {1, 2}) gets_through(i, 3 - i, is_true);
    if ((sought & kWasClamped) != 0 && AnyCounts(results, plain(1), std::not_equal_to()))
      seen |= kWasClamped;
  } else if (Multiplies(op)) {
    for (const int i : {1, 2}) gets_through(i, 3 - i, has_size);
  } else if (TakesExtreme(op)) {
    const View view = InfoOf(op).unit == Unit::Float ? View::Float : View::Integer;
    for (const int i : {1, 2}) {
      if ((sought & Mattered(i)) != 0 &&
          AnyCounts(results, Source(3 - i, component, view), std::not_equal_to()))
        seen |= Mattered(i);
    }
  } else if (MaySwallow(op)) {
    const auto shows = [&](int lane) {
      return (has_size(results.Nominal(lane)) || !results[lane].IsExact()) && Counts(lane);
    };
    if (std::ranges::any_of(lanes_.Running(), shows)) seen |= Mattered(1);
  } else if (UsesSampler(op)) {
    // Beyond a clamped edge, one coordinate is as good as another.
    const auto state =
        invocation_.samplers.find(instruction.operands[ResourceOperand(op) + 1].number);
    const bool wraps =
        state != invocation_.samplers.end() && state->second.address[0] <= AddressMode::Mirror;
    look(Mattered(1), Source(1, 0), [&](Word bits) { return wraps || inside(bits); });
  }
  return seen;
}

// It looks at one pack in 13, a number that no usual width shares, and at fewer in a large frame.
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
  const auto packs = static_cast<Word>(lanes_.Packs());
  const auto [x, y, z] = invocation_.groups;
  const bool large =
      invocation_.viewport.Area() + std::size_t{x} * y * z * lanes_.Count() > 1 << 17;
  const Word step = large ? 13 * 17 : 13;
  for (Word p = (step - batch_ * packs % step) % step; p < packs; p += step) {
    const auto pack = static_cast<int>(p);
    for (int slot = 0; slot < 4 * destinations; ++slot) {
      if (!Writes(slot % 4, slot / 4)) continue;
      const Pack& results = Result(slot % 4, slot / 4).View().PackAt(pack);
      ForEachLane(lanes_.Masks().subspan(p, 1), [&](int i) {
        if (IsWide(results.Get(i)) && !inherited(pack * kPackLanes + i))
          refiner_.NoteOpening(pack * kPackLanes + i);
      });
    }
  }
}

}  // namespace reference::dxbc
