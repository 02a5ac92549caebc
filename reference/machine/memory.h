// Memory that threads share: a UAV, or a variable in group memory. It notes who last read and
// wrote each element, and so finds accesses that nothing puts in order.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "reference/machine/sampler.h"

namespace reference::dxbc {

struct Access {
  static constexpr Word kInGroup = 1, kByGroups = 2;

  bool SameThread(const Access& other) const { return group == other.group && lane == other.lane; }

  Word group = 0;     // from 1; 0 for no access
  Word barriers = 0;  // that its group had passed
  Word lane : 10 = 0;
  Word instruction : 20 = 0;
  Word shared : 2 = 0;  // of a write: whether others wrote too, in no order
};

inline bool InOneGroup(const Access& a, const Access& b) {
  return a.shared != Access::kByGroups && a.group == b.group;
}

inline bool Ordered(const Access& earlier, const Access& later) {
  if (earlier.group == 0 || (earlier.SameThread(later) && earlier.shared == 0)) return true;
  return earlier.barriers != later.barriers && InOneGroup(earlier, later);
}

// The writes that came after a read of their element, in no order with it. What that read gave
// cannot be trusted, so the dispatch must run again, knowing of them.
struct Races {
  void Add(std::size_t element, const Access& write);
  void Add(const Races& other);

  std::map<std::pair<std::size_t, Word>, Access> writes;  // by element, and then by barriers
  bool grown = false;
};

class Memory {
 public:
  // `of_group` makes it group memory, which starts undefined.
  Memory(const Resource& initial, bool read, bool of_group, Races known);

  void Reset();

  Value Load(std::size_t element, int channel, const Access& access);
  // The same for the usual load, of an untyped word that a thread has stored in good order. It gives
  // null for any other.
  const Value* LoadStored(std::size_t element, const Access& access) {
    if (states_[element] == State::Initial || forgotten_ || !races.writes.empty() ||
        !Ordered(writes_[element], access))
      return nullptr;
    NoteRead(element, access);
    return &values_[element];
  }
  // A store that is not `sure` may also not happen.
  void Store(std::size_t element, const Value* values, const Access& access, bool sure,
             bool nominal);
  // Returns what the element held. `op` is the integer instruction, or Op::Mov for an exchange.
  Value Atomic(std::size_t element, Op op, const Value& operand, const Value* expected,
               const Access& access, bool sure, bool nominal, bool returns);
  // After a store to who knows where.
  void Forget(Taint why);

  Resource Finish(Word last_instruction, bool must_be_written) &&;

  const Resource& Shape() const { return initial_; }

  Races races;
  std::mutex mutex;

 private:
  enum class State : unsigned char { Initial, MaybeStored, Stored, Atomic };

  // What has been done to an element. Atomics of one kind give the same in any order, and others
  // need not.
  struct History {
    Op last = Op::Nop;
    bool mixed = false, mixed_since_barrier = false;
  };

  bool RacesWithLaterWrite(std::size_t element, const Access& read) const;
  // Returns whether the result may depend on the order of the threads.
  bool NoteOperation(std::size_t element, Op op, const Access& access);
  Value Current(std::size_t element, int channel) const;
  void NoteRead(std::size_t element, const Access& access) {
    auto& [first, second] = reads_[element];
    if (Ordered(first, access)) {
      first = access;
    } else if (Ordered(second, access) || !InOneGroup(first, access)) {
      second = access;
    }
  }
  void NoteWrite(std::size_t element, const Access& access, State state);

  const Resource& initial_;
  bool of_group_;
  std::size_t width_;  // words in an element
  std::vector<Value> values_;
  std::vector<State> states_;
  std::vector<Access> writes_;
  std::vector<History> histories_;            // only if it is read, as by an atomic
  std::vector<std::array<Access, 2>> reads_;  // of two threads: any writer is not one of them
  bool forgotten_ = false;
  Taint why_forgotten_;
};

}  // namespace reference::dxbc
