// The registers of a batch of threads, and where each thread is in the code.
//
// The lanes that are furthest behind run, and the others wait for them, so lanes come together
// again at the end of each block. A lane that cannot decide a branch takes both sides: a copy of
// its registers waits at the other side, and the two are joined where they meet.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "reference/machine/value.h"

namespace reference::dxbc {

// One component of an operand in every lane. A constant has one value for all.
struct Column {
  const Value& operator[](int lane) const { return first[lane * step]; }
  bool operator==(const Column&) const = default;
  const Value* first = nullptr;
  std::ptrdiff_t step = 0;
};

class Lanes {
 public:
  Lanes(int count, Word registers);

  // All lanes run, from the first instruction.
  void Restart();

  int Count() const { return count_; }
  Value* Component(Word of_register, int c) { return &values_[(of_register * 4 + c) * Size()]; }

  std::span<const int> Running() const { return running_; }
  bool Runs(int lane) const { return states_[lane].waits_at == kRuns; }
  // Whether it is on one side of a branch that it could not decide.
  bool Unsure(int lane) const { return !states_[lane].copies.empty(); }
  // Whether it is on the side that its nominal values take.
  bool Nominal(int lane) const { return states_[lane].nominal; }

  // These jump forward. Call Regroup before the next instruction.
  void Send(int lane, Word target);
  void Fork(int lane, Word target, bool nominal_jumps, Taint of_condition);
  void Regroup();

  // The first instruction at which a lane waits.
  Word NextWait() const { return next_wait_; }
  // Those that wait at this instruction run again.
  void Arrive(Word at);

 private:
  static constexpr Word kRuns = ~Word{0};

  struct Copy {
    Word waits_at;
    bool nominal;
    std::vector<Value> values;
  };
  struct State {
    Word waits_at = kRuns;
    bool nominal = true;
    Taint of_branch;  // an undefined condition makes undefined all that depends on the branch
    std::vector<Copy> copies;
  };

  std::size_t Size() const { return static_cast<std::size_t>(count_); }
  Value Joined(const State& state, const Value& own, const Value& other,
               bool other_is_nominal) const;
  void Resume(int lane, Word at);

  int count_;
  std::vector<Value> values_;  // register by register, then component, then lane
  std::vector<State> states_;
  std::vector<int> running_;
  Word next_wait_ = kRuns;
};

}  // namespace reference::dxbc
