// Branches, loops and discards.
#include <algorithm>
#include <cstdint>
#include <mutex>
#include <vector>

#include "reference/machine/machine.h"

namespace reference::dxbc {

// Returns the next instruction.
Word Machine::RunFlow() {
  // Bounds can keep a loop undecided for ever, though every device leaves it.
  constexpr int kMostUnsureTurns = 256;
  const Instruction& instruction = Now();
  switch (instruction.op) {
    case Op::If:
    case Op::Callc: Branch(!instruction.tests_nonzero); break;
    case Op::Breakc:
    case Op::Continuec:
    case Op::Retc: Branch(instruction.tests_nonzero); break;
    case Op::Else:
    case Op::Break:
    case Op::Continue:
    case Op::Ret:
      for (const int lane : lanes_.Running()) lanes_.Send(lane, instruction.target);
      break;
    case Op::Switch: Switch(); break;
    case Op::Discard: Discard(); break;
    case Op::EndLoop:
      if (lanes_.AllSure()) return instruction.target;
      for (const int lane : lanes_.Running()) {
        if (!lanes_.Nominal(lane) && ++unsure_turns_[lane] > kMostUnsureTurns) GiveUpLoop(lane);
      }
      lanes_.Regroup();
      return instruction.target;
    default: return at_ + 1;
  }
  lanes_.Regroup();
  return at_ + 1;
}

void Machine::Branch(bool when_nonzero) {
  const Column conditions = Source(0, 0, View::Integer);
  const auto jumps_in = [&](int lane) { return (conditions.Nominal(lane) != 0) == when_nonzero; };
  if (conditions.IsUniform() && conditions.IsCertain(0) && !jumps_in(0)) return;
  for (const int lane : lanes_.Running()) {
    const bool jumps = jumps_in(lane);
    if (!conditions.IsCertain(lane) && conditions[lane].MayBeZero() &&
        conditions[lane].MayBeNonzero()) {
      Recorder* recorder = refiner_.Recording();
      lanes_.Fork(lane, Now().target, jumps, conditions[lane].taint,
                  recorder ? recorder->Jumps(lane, when_nonzero) : 0);
    } else if (jumps) {
      lanes_.Send(lane, Now().target);
    }
  }
}

void Machine::Switch() {
  const Column selectors = Source(0, 0, View::Integer);
  std::vector<Word> cases;
  Word otherwise = 0;
  for (Word at = Now().target; otherwise == 0 || program_.code[at].op != Op::EndSwitch;) {
    const Instruction& label = program_.code[at];
    if (label.op == Op::Case) {
      cases.push_back(at);
    } else if (otherwise == 0) {
      otherwise = at;
    }
    if (label.op != Op::EndSwitch) at = label.target;
  }

  const auto literal = [this](Word at) { return program_.code[at].operands[0].literal[0]; };
  for (const int lane : lanes_.Running()) {
    const Value selector = selectors[lane];
    const auto taken = std::ranges::find(cases, selector.nominal, literal);
    const Word nominal = taken == cases.end() ? otherwise : *taken;
    if (!selector.IsExact()) {
      std::int64_t matched = 0;
      for (const Word at : cases) {
        if (!selector.Admits(literal(at))) continue;
        ++matched;
        if (at != nominal) lanes_.Fork(lane, at, false, selector.taint);
      }
      const std::int64_t possible =
          selector.kind == Value::Kind::Either ? 2 : selector.AsSigned().Count();
      if (matched < possible && nominal != otherwise)
        lanes_.Fork(lane, otherwise, false, selector.taint);
    }
    lanes_.Send(lane, nominal);
  }
}

// A discarded pixel runs on for as long as its quad may need it for a derivative.
void Machine::Discard() {
  const Column conditions = Source(0, 0, View::Integer);
  Component& discards = lanes_.At(Program::kDiscarded, 0);
  const Column yes = Constant(Value::Exactly(kTrue)), before = discards.View();
  const bool nonzero = Now().tests_nonzero;
  Map(Result(0), {Op::Movc}, {conditions, nonzero ? yes : before, nonzero ? before : yes});
  Assign(discards, Result(0));
  const Column discarded = discards.View();
  const auto gone = [&](int lane) { return !discarded[lane].MayBeZero(); };
  const auto for_good = [&](int lane) { return gone(lane) && !lanes_.Unsure(lane); };
  for (const int lane : lanes_.Running()) {
    if (gone(lane) && (!program_.takes_derivatives ||
                       (for_good(lane ^ 1) && for_good(lane ^ 2) && for_good(lane ^ 3))))
      lanes_.Send(lane, static_cast<Word>(program_.code.size()));
  }
}

// Leaves the loop that ends here, with anything at all in whatever the loop writes.
void Machine::GiveUpLoop(int lane) {
  std::vector<Word> other_exits;
  for (Word at = Now().target; at < at_; ++at) {
    const Instruction& instruction = program_.code[at];
    const int destinations = InfoOf(instruction.op).destinations;
    for (int i = 0; i < destinations; ++i) {
      const Operand& to = instruction.operands[i];
      const Word first = to.first_register + (to.relative.empty() ? to.index : 0);
      for (Word r = first; r < first + (to.relative.empty() ? 1 : to.array_size); ++r) {
        for (int c = 0; c < 4; ++c) {
          if (!(to.mask >> c & 1)) continue;
          lanes_.At(r, c).Set(lane, Value::Anything());
          if (refiner_.Recording()) lanes_.TrailOf(lane).refs[4 * r + c] = 0;
        }
      }
    }
    if (instruction.op == Op::Discard)
      lanes_.At(Program::kDiscarded, 0).Set(lane, Value::Truth(false, true, true));
    if (instruction.target > at_ + 1) other_exits.push_back(instruction.target);
    if (!WritesMemory(instruction.op)) continue;
    const Operand& resource = instruction.operands[destinations];
    auto& memories = resource.file == File::Uav ? shared_.uavs : group_memory_;
    if (const auto memory = memories.find(resource.number); memory != memories.end()) {
      const std::lock_guard lock(memory->second.mutex);
      memory->second.Forget({});
    }
  }
  for (const Word target : other_exits) lanes_.Fork(lane, target, false, {});
  lanes_.Send(lane, at_ + 1);
}

}  // namespace reference::dxbc
