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

  Word thread = 0;    // from 1, over the whole dispatch; 0 for no access
  Word barriers = 0;  // that its group had passed
  Word instruction : 30 = 0;
  Word shared : 2 = 0;  // of a write: whether others wrote too, in no order
};

// The writes that came after a read of their element, in no order with it. What that read gave
// cannot be trusted, so the dispatch must run again, knowing of them.
struct Races {
  void Add(std::size_t element, const Access& write, Word group_size);
  void Add(const Races& other, Word group_size);

  std::map<std::pair<std::size_t, Word>, Access> writes;  // by element, and then by barriers
  bool grown = false;
};

class Memory {
 public:
  // `of_group` makes it group memory, which starts undefined.
  Memory(const Resource& initial, bool read, bool of_group, Word group_size, Races known);

  void Reset();

  Value Load(std::size_t element, int channel, const Access& access);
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
  enum class State : unsigned char { Initial, Stored, Atomic };

  // What has been done to an element. Atomics of one kind give the same in any order, and others
  // need not.
  struct History {
    Op last = Op::Nop;
    bool mixed = false, mixed_since_barrier = false;
  };

  bool Ordered(const Access& earlier, const Access& later) const;
  bool InOneGroup(const Access& a, const Access& b) const;
  bool RacesWithLaterWrite(std::size_t element, const Access& read) const;
  // Returns whether the result may depend on the order of the threads.
  bool NoteOperation(std::size_t element, Op op, const Access& access);
  HazardKind KindOfRace(const Access& a, const Access& b) const;
  Value Current(std::size_t element, int channel) const;
  void NoteRead(std::size_t element, const Access& access);
  void NoteWrite(std::size_t element, const Access& access, State state);

  const Resource& initial_;
  bool of_group_;
  Word group_size_;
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
