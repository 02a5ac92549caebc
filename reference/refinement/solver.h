// Finds narrow bounds for expressions of a graph. It works out only what it is asked for.
//
// What holds on every device is worked out once. A case adds facts, such as that a condition is
// true, and then all that depends on those is worked out anew.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "reference/refinement/known.h"

namespace reference::dxbc {

class Solver {
 public:
  explicit Solver(Graph& graph) : graph_(graph) {}
  // When its graph has been cleared.
  void Clear();

  // The bounds on the devices that take a path.
  std::vector<Value> Bounds(std::span<const Ref> targets, Word path);
  // Narrows such bounds by going through cases. It gives up, and returns false, once it is plain
  // that they will stay wide.
  bool NarrowByCases(std::span<const Ref> targets, Word path, std::vector<Value>& bounds);
  // The instruction at which the bounds of a wide expression opened, or kNowhere.
  Word Culprit(Ref ref);

  std::size_t Kept() const { return general_.Size(); }
  std::uint64_t Steps() const { return steps_; }  // of all time

 private:
  struct Fact {
    Ref ref;
    Value bounds;
  };
  struct Exploration;

  class Pool {
   public:
    Known* Add(const Known& known);
    std::size_t Size() const { return size_; }
    void Clear() { size_ = 0; }

   private:
    static constexpr std::size_t kBlock = 256;
    std::vector<std::unique_ptr<std::array<Known, kBlock>>> blocks_;
    std::size_t size_ = 0;
  };
  struct Slot {
    const Known *general = nullptr, *in_case = nullptr;
    Word round = 0;  // in which `in_case` was found
    bool exact = false;
  };

  // solver.cpp
  const Known* Found(Ref ref) const;
  const Known& At(Ref ref);
  Ref FirstMissing(Ref ref) const;
  bool IsUntouched(Ref ref) const;
  Known WorkOut(Ref ref);
  Known Choose(Ref ref);
  void NarrowBySides(Known& either, Ref ref);
  void Divide(Known& quotient, Ref ref, const Known& numerator, const Known& reciprocal);

  // facts.cpp
  // Starts a case. False if no device can be in it.
  bool Suppose(std::span<const Fact> facts);
  void EndCase() { in_case_ = false; }
  const Fact* FactOn(Ref ref) const;
  Value Latest(Ref ref);
  void Learn(Ref ref, const Value& bounds, int depth);
  void LearnOfMask(const Expression& mask, bool truth, int depth);
  void LearnOfFloats(Op op, Ref a, Ref b, bool truth, int depth);
  void LearnOfIntegers(Op op, Ref a, Ref b, bool truth, int depth);
  void LearnOfNumber(Ref ref, const Value& result, int depth);

  // cases.cpp
  std::vector<Fact> FactsOf(Word path);
  Ref CauseOf(Ref ref, const Known& known);
  std::array<Fact, 2> CasesOf(Ref cause);
  void Explore(Exploration& exploration);

  Graph& graph_;
  std::vector<Slot> slots_;
  Pool general_, of_case_;
  std::vector<Ref> stack_;
  std::uint64_t steps_ = 0;

  bool in_case_ = false, impossible_ = false;
  Word round_ = 0;
  std::vector<Fact> facts_, news_;  // those that this round goes by, and those for the next
  Ref first_with_fact_ = 0;
  int lessons_left_ = 0;
  bool learnt_ = false;
};

}  // namespace reference::dxbc
