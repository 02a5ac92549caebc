// The registers of a batch of threads, and where each thread is in the code.
//
// The lanes that are furthest behind run, and the others wait for them, so lanes come together
// again at the end of each block. A lane that cannot decide a branch takes both sides: a copy of
// its registers waits at the other side, and the two are joined where they meet.
#pragma once

#include <span>
#include <vector>

#include "reference/machine/pack.h"
#include "reference/refinement/graph.h"

namespace reference::dxbc {

class Lanes {
 public:
  Lanes(int count, Word registers);

  // All lanes run, from the first instruction.
  void Restart();

  int Count() const { return count_; }
  int Packs() const { return static_cast<int>(masks_.size()); }
  Component& At(Word of_register, int c) { return components_[of_register * 4 + c]; }
  Column Read(Word of_register, int c) const { return components_[of_register * 4 + c].View(); }

  std::span<const int> Running() const { return running_; }
  std::span<const LaneMask> Masks() const { return masks_; }  // the same, by pack
  bool AllRun() const { return std::ssize(running_) == count_; }
  bool Runs(int lane) const { return waits_at_[lane] == kRuns; }
  // Whether it is on one side of a branch that it could not decide.
  bool Unsure(int lane) const { return unsure_ > 0 && !forks_[lane].copies.empty(); }
  bool AllSure() const { return unsure_ == 0; }
  // Whether it is on the side that its nominal values take.
  bool Nominal(int lane) const { return unsure_ == 0 || forks_[lane].nominal; }
  // Of an undefined condition, if that is why it is unsure.
  Taint TaintOfBranch(int lane) const { return forks_[lane].of_branch; }

  // These jump forward. Call Regroup before the next instruction.
  void Send(int lane, Word target);
  void Fork(int lane, Word target, bool nominal_jumps, Taint of_condition, Ref jumps = 0);
  void Regroup();

  // The first instruction at which a lane waits.
  Word NextWait() const { return next_wait_; }
  // Those that wait at this instruction run again.
  void Arrive(Word at);

  // Until they restart, the lanes that run keep trails in this graph. Null ends that.
  void Follow(Graph* graph);
  Trail& TrailOf(int lane) { return trails_[lane]; }
  const Trail& TrailOf(int lane) const { return trails_[lane]; }

 private:
  static constexpr Word kRuns = ~Word{0};

  struct Copy {
    Word waits_at;
    bool nominal;
    std::vector<Value> values;
    Trail trail;
  };
  struct Forks {
    bool nominal = true;
    Taint of_branch;  // an undefined condition makes undefined all that depends on the branch
    std::vector<Copy> copies;
  };

  void Resume(int lane, Word at);
  void MergeTrails(int lane, Trail& own, const Copy& other);

  int count_;
  std::vector<Component> components_;  // four for each register
  std::vector<Word> waits_at_;
  std::vector<Forks> forks_;
  int unsure_ = 0;  // the lanes that have copies
  std::vector<int> running_;
  std::vector<LaneMask> masks_;
  bool moved_ = true;  // since those two were made
  Word next_wait_ = kRuns;
  Graph* graph_ = nullptr;
  std::vector<Trail> trails_;
};

}  // namespace reference::dxbc
