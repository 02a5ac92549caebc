#include "reference/machine/memory.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "reference/machine/integer_ops.h"
#include "reference/numeric/parallel.h"

namespace reference::dxbc {

namespace {

bool InOneGroup(const Access& a, const Access& b) {
  return a.shared != Access::kByGroups && a.group == b.group;
}

bool Ordered(const Access& earlier, const Access& later) {
  if (earlier.group == 0 || (earlier.SameThread(later) && earlier.shared == 0)) return true;
  return earlier.barriers != later.barriers && InOneGroup(earlier, later);
}

HazardKind KindOfRace(const Access& a, const Access& b) {
  return InOneGroup(a, b) ? HazardKind::MissingBarrier : HazardKind::Race;
}

}  // namespace

void Races::Add(std::size_t element, const Access& write) {
  const auto [entry, is_new] = writes.try_emplace({element, write.barriers}, write);
  Access& known = entry->second;
  const Word sharing = known.SameThread(write)      ? 0
                       : known.group == write.group ? Access::kInGroup
                                                    : Access::kByGroups;
  const Word shared = std::max({sharing, Word{known.shared}, Word{write.shared}});
  grown |= is_new || shared != known.shared;
  known.shared = shared;
}

void Races::Add(const Races& other) {
  for (const auto& [place, write] : other.writes) Add(place.first, write);
}

Memory::Memory(const Resource& initial, bool read, bool of_group, Races known)
    : races(std::move(known)),
      initial_(initial),
      of_group_(of_group),
      width_(initial.WordsPerElement()),
      values_(initial.StartOf(1) * width_),
      states_(initial.StartOf(1)),
      writes_(states_.size()),
      histories_(read ? states_.size() : 0),
      reads_(read ? states_.size() : 0),
      cells_(of_group ? states_.size() / kPackLanes + 1 : 0) {}

void Memory::Reset() {
  std::ranges::fill(states_, State::Initial);
  std::ranges::fill(writes_, Access{});
  std::ranges::fill(histories_, History{});
  std::ranges::fill(reads_, std::array<Access, 2>{});
  for (Pack& pack : cells_) std::ranges::fill(pack.tag, Pack::kTainted);
  gathers_.clear(), gathered_.clear();
  snapshot_.reset();
  last_written_ = kTrue;
  forgotten_ = false;
  why_forgotten_ = {};
}

bool Memory::RacesWithLaterWrite(std::size_t element, const Access& read) const {
  for (auto write = races.writes.lower_bound({element, 0});
       write != races.writes.end() && write->first.first == element; ++write) {
    if (!Ordered(write->second, read)) return true;
  }
  return false;
}

bool Memory::NoteOperation(std::size_t element, Op op, const Access& access) {
  if (histories_.empty()) return false;
  History& history = histories_[element];
  const Access& last = writes_[element];
  const bool differs = history.last != Op::Nop && history.last != op;
  history = {op, history.mixed || differs,
             last.barriers == access.barriers && (history.mixed_since_barrier || differs)};
  if (Ordered(last, access)) return false;
  return InOneGroup(last, access) ? history.mixed_since_barrier : history.mixed;
}

Value Memory::Current(std::size_t element, int channel) const {
  if (states_[element] == State::Initial) return Initial(element, channel);
  const std::size_t word = element * width_ + channel;
  return initial_.Typed() ? StoredAs(initial_.format, channel, values_[word]) : values_[word];
}

// Whether the stores that may have been made were all of these same bits. The element then holds
// either those or what it started with.
bool Memory::IsSetTo(std::size_t element, const Value* values) const {
  bool same = states_[element] == State::MaybeSet;
  for (std::size_t c = 0; c < width_ && same; ++c) {
    const Value &held = values_[element * width_ + c],
                first = Initial(element, static_cast<int>(c));
    same = values[c].IsExact() && held.Admits(values[c].low) &&
           held.IsExact() == (values[c].low == first.low);
  }
  return same;
}

Value Memory::Initial(std::size_t element, int channel) const {
  if (initial_.HasContents()) return initial_.Load(element * width_ + channel);
  return Value::Exactly(initial_.Typed() && channel >= initial_.format.channels
                            ? initial_.format.Absent(channel)
                            : 0);
}

void Memory::NoteRead(std::size_t element, const Access& access) {
  auto& [first, second] = reads_[element];
  if (Ordered(first, access)) {
    first = access;
  } else if (Ordered(second, access) || !InOneGroup(first, access)) {
    second = access;
  }
}

const Pack* Memory::Cells(Word barriers) const {
  return of_group_ && !forgotten_ && races.writes.empty() && last_written_ != barriers
             ? cells_.data()
             : nullptr;
}

std::shared_ptr<const std::vector<Pack>> Memory::Snapshot() {
  if (!snapshot_) snapshot_ = std::make_shared<std::vector<Pack>>(cells_);
  return snapshot_;
}

Word* Memory::NoteGather(const Access& access, unsigned parts, int lanes) {
  constexpr std::size_t kMostKept = 1 << 18;
  if (!gathers_.empty() && gathers_[0].access.barriers != access.barriers)
    gathers_.clear(), gathered_.clear();
  if (gathered_.size() > kMostKept) NoteGathers();
  gathers_.push_back({access, parts, lanes});
  gathered_.resize(gathered_.size() + lanes, kTrue);
  return &gathered_[gathered_.size() - lanes];
}

void Memory::NoteGathers() {
  const Word* start = gathered_.data();
  for (auto [access, parts, lanes] : gathers_) {
    for (int lane = 0; lane < lanes; ++lane, ++start) {
      access.lane = lane;
      for (Word part = 0; part < 4 && *start != kTrue; ++part) {
        if (parts >> part & 1) NoteRead(*start + part, access);
      }
    }
  }
  gathers_.clear(), gathered_.clear();
}

void Memory::NoteWrite(std::size_t element, const Access& access, State state) {
  if (of_group_) {
    if (!gathers_.empty() && gathers_[0].access.barriers == access.barriers) NoteGathers();
    cells_[element / kPackLanes].Set(static_cast<int>(element % kPackLanes), values_[element]);
    last_written_ = access.barriers;
    if (snapshot_) snapshot_.reset();
  }
  if (!reads_.empty()) {
    for (const Access& read : reads_[element]) {
      if (!Ordered(read, access)) races.Add(element, access);
    }
  }
  states_[element] = state;
  // While two threads' writes are unordered, neither may count on reading its own.
  const bool shared = !Ordered(writes_[element], access);
  const bool across_groups = shared && !InOneGroup(writes_[element], access);
  writes_[element] = access;
  writes_[element].shared = across_groups ? Access::kByGroups : shared ? Access::kInGroup : 0;
}

Value Memory::Load(std::size_t element, int channel, const Access& access) {
  const auto undefined = [&](HazardKind kind) {
    return Value::Anything({Effect::Undefined, kind, access.instruction});
  };
  if (forgotten_) return Value::Anything(why_forgotten_);
  if (!Ordered(writes_[element], access)) return undefined(KindOfRace(writes_[element], access));
  if (RacesWithLaterWrite(element, access))
    return undefined(of_group_ ? HazardKind::MissingBarrier : HazardKind::Race);
  NoteRead(element, access);
  if (of_group_ && states_[element] == State::Initial)
    return undefined(HazardKind::UnwrittenGroupMemory);
  return Current(element, channel);
}

void Memory::Store(std::size_t element, const Value* values, const Access& access, bool sure,
                   bool nominal) {
  // Stores of one value give the same in any order.
  const bool repeats = IsSetTo(element, values),
             ordered = repeats || Ordered(writes_[element], access);
  const bool written = states_[element] != State::Initial,
             was_stored = states_[element] >= State::NominallyStored;
  bool changes = !written || (repeats && sure), sets = repeats || (!written && !of_group_);
  for (std::size_t c = 0; c < width_; ++c) {
    Value& held = values_[element * width_ + c];
    if (!written) {
      held = of_group_ ? Value::Anything({Effect::Possible, HazardKind::UnwrittenGroupMemory,
                                          access.instruction})
             : sure    ? Value()
                       : Current(element, static_cast<int>(c));
      sets = sets && held.IsExact() && values[c].IsExact();
    } else if (held.SameAs(values[c])) {
      continue;
    }
    changes = true;
    const Taint before = held.taint;
    held = sure && ordered ? values[c] : nominal ? Join(values[c], held) : Join(held, values[c]);
    if (!ordered) {
      const Taint race(sure && was_stored ? Effect::Undefined : Effect::Possible,
                       of_group_ ? HazardKind::MissingBarrier : HazardKind::Race,
                       access.instruction);
      held.taint = std::max({before, held.taint, race});
    }
  }
  if (!repeats && states_[element] == State::MaybeSet) states_[element] = State::MaybeStored;
  if (!changes) return;
  NoteOperation(element, Op::StoreRaw, access);
  NoteWrite(element, access,
            sure                    ? State::Stored
            : sets                  ? State::MaybeSet
            : nominal || was_stored ? State::NominallyStored
                                    : State::MaybeStored);
}

Value Memory::Atomic(std::size_t element, Op op, const Value& operand, const Value* expected,
                     const Access& access, bool sure, bool nominal, bool returns) {
  const bool ordered = Ordered(writes_[element], access);
  Value old = Current(element, 0);
  if (forgotten_) {
    old = Value::Anything(why_forgotten_);
  } else if (!ordered && states_[element] != State::Atomic) {
    old = Value::Anything(
        {Effect::Undefined, KindOfRace(writes_[element], access), access.instruction});
  } else if (of_group_ && states_[element] == State::Initial) {
    old =
        Value::Anything({Effect::Undefined, HazardKind::UnwrittenGroupMemory, access.instruction});
  }

  // The other operations give the same in any order, but of two exchanges either may be the last.
  Value result = op == Op::Mov ? operand : Compute(op, old, operand);
  if (op == Op::Mov && !ordered) {
    result = Join(result, old);
  } else if (expected) {
    result = Select(Compute(Op::Ieq, old, *expected), result, old);
  }
  if (!sure) result = nominal ? Join(result, old) : Join(old, result);
  if (NoteOperation(element, op, access)) {
    result = Value::Anything(
        std::max(result.taint, Taint(Effect::Possible, HazardKind::Race, access.instruction)));
  }
  for (std::size_t c = 1; c < width_; ++c)
    values_[element * width_ + c] = Current(element, static_cast<int>(c));
  values_[element * width_] = result;
  NoteWrite(element, access, State::Atomic);
  if (!returns) return old;
  // What it returns may depend on the order of the threads, which is no fault of the shader's.
  if (!ordered || RacesWithLaterWrite(element, access)) return Value::Anything(old.taint);
  NoteRead(element, access);
  return old;
}

void Memory::Spoil(std::size_t element, Taint why) {
  for (Value& held : std::span(values_).subspan(element * width_, width_)) {
    if (!held.IsExact()) held.taint = std::max(held.taint, why);
  }
  if (of_group_)
    cells_[element / kPackLanes].Set(static_cast<int>(element % kPackLanes), values_[element]);
}

void Memory::Forget(Taint why) {
  forgotten_ = true;
  why_forgotten_ = std::max(why_forgotten_, why);
}

Resource Memory::Finish(Word last_instruction, bool must_be_written) && {
  Resource output{initial_.dimension, initial_.format, initial_.size, 1, initial_.stride};
  output.written.resize(states_.size());
  ForEachRun(states_.size(), [&](std::size_t first, std::size_t end) {
    for (std::size_t element = first; element < end; ++element) {
      const State state = forgotten_ ? State::MaybeStored : states_[element];
      output.written[element] = state == State::Initial  ? Written::No
                                : state == State::Stored ? Written::Surely
                                                         : Written::Nominally;
      for (std::size_t c = 0; c < width_ && (forgotten_ || state == State::Initial); ++c) {
        Value& value = values_[element * width_ + c];
        value =
            forgotten_ ? Value::Anything(why_forgotten_) : Current(element, static_cast<int>(c));
        if (must_be_written && !forgotten_)
          value.taint = {Effect::Undefined, HazardKind::UnwrittenOutput, last_instruction};
      }
    }
  });
  output.values = std::move(values_);
  return output;
}

}  // namespace reference::dxbc
