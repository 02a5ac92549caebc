// Memory that threads share: a UAV, or a variable in group memory. It notes who last read and
// wrote each element, and so finds accesses that nothing puts in order.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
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

// The writes that came after a read of their element, in no order with it. What that read gave
// cannot be trusted, so the dispatch must run again, knowing of them.
struct Races {
  void Add(std::size_t element, const Access& write);
  void Add(const Races& other);

  std::map<std::pair<std::size_t, Word>, Access> writes;  // by element, and then by barriers
  bool grown = false;
};

// The hidden counter of a structured UAV. A thread that may not use it takes a place all the same.
struct Counter {
  Word next = 0, nominal = 0;
  Word unsure = 0;  // of the places that were taken
};

class Memory {
 public:
  // `of_group` makes it group memory, which starts undefined.
  Memory(const Resource& initial, bool read, bool of_group, Races known);

  void Reset();

  Value Load(std::size_t element, int channel, const Access& access);
  // Of group memory that no thread has written since that barrier, the words for a kernel to
  // gather. Those that it may not are tainted. Otherwise it is null.
  const Pack* Cells(Word barriers) const;
  // A copy of those, which later writes leave as it is.
  std::shared_ptr<const std::vector<Pack>> Snapshot();
  // Gives room for the first word that each lane gathers, or kTrue. `parts` has a bit for each word
  // from there on. Only a write before the next barrier has these reads looked at.
  Word* NoteGather(const Access& access, unsigned parts, int lanes);
  // A store that is not `sure` may also not happen.
  void Store(std::size_t element, const Value* values, const Access& access, bool sure,
             bool nominal);
  // Returns what the element held. `op` is the integer instruction, or Op::Mov for an exchange.
  Value Atomic(std::size_t element, Op op, const Value& operand, const Value* expected,
               const Access& access, bool sure, bool nominal, bool returns);
  // After a write of the element. What it is sure to hold, whether that was made or not, is clean.
  void Spoil(std::size_t element, Taint why);
  // After a store to who knows where.
  void Forget(Taint why);

  Resource Finish(Word last_instruction, bool must_be_written) &&;

  const Resource& Shape() const { return initial_; }

  Races races;
  Counter counter;
  std::mutex mutex;

 private:
  // MaybeSet is MaybeStored, where all those stores were of one exact value.
  enum class State : unsigned char {
    Initial,
    MaybeSet,
    MaybeStored,
    NominallyStored,
    Stored,
    Atomic
  };

  // What has been done to an element. Atomics of one kind give the same in any order, and others
  // need not.
  struct History {
    Op last = Op::Nop;
    bool mixed = false, mixed_since_barrier = false;
  };

  bool RacesWithLaterWrite(std::size_t element, const Access& read) const;
  // Returns whether the result may depend on the order of the threads.
  bool NoteOperation(std::size_t element, Op op, const Access& access);
  bool IsSetTo(std::size_t element, const Value* values) const;
  Value Initial(std::size_t element, int channel) const;
  Value Current(std::size_t element, int channel) const;
  void NoteRead(std::size_t element, const Access& access);
  void NoteGathers();
  void NoteWrite(std::size_t element, const Access& access, State state);

  const Resource& initial_;
  bool of_group_;
  std::size_t width_;  // words in an element
  std::vector<Value> values_;
  std::vector<State> states_;
  std::vector<Access> writes_;
  std::vector<History> histories_;            // only if it is read, as by an atomic
  std::vector<std::array<Access, 2>> reads_;  // of two threads: any writer is not one of them

  struct Gather {
    Access access;
    unsigned parts;
    int lanes;
  };
  std::vector<Pack> cells_;
  std::shared_ptr<const std::vector<Pack>> snapshot_;
  std::vector<Gather> gathers_;
  std::vector<Word> gathered_;  // the starts of them all
  Word last_written_ = kTrue;   // after so many barriers
  bool forgotten_ = false;
  Taint why_forgotten_;
};

}  // namespace reference::dxbc
