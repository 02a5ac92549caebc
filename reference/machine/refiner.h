// Runs threads whose results came out wide a second time, and narrows those results.
//
// The second run is the machine's own, but it is recorded as a graph. Whenever a wide value is
// about to decide something, or to be stored, a solver finds narrower bounds for it in that graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "reference/machine/recorder.h"
#include "reference/refinement/solver.h"

namespace reference::dxbc {

class Machine;

class Refiner {
 public:
  explicit Refiner(Machine& machine);

  // Runs the machine's batch.
  void Run();

  // Before an instruction. False if the batch is to stop here, and start again.
  bool Prepare() { return mode_ == Mode::Plain || Attend(); }
  // When it has its results, before they are written.
  void Record() {
    if (!lent_.empty() || mode_ == Mode::Recording) Conclude();
  }
  // Null unless this run is recorded.
  Recorder* Recording() { return mode_ == Mode::Recording ? &recorder_ : nullptr; }
  // The instruction that runs has made wide bounds of narrow ones.
  void NoteOpening(int lane);

 private:
  enum class Mode {
    Plain,
    Watching,  // for a wide store to a UAV, while the batch can still start again
    Recording,
  };
  // A register's value, while narrower bounds stand in for it.
  struct Loan {
    Word place;  // four to a register
    int lane;
    Value value;
  };
  // Goes up with each success and down with each failure, and stops work that is not paying.
  struct Credit {
    bool Allows() { return balance > 0 || ++refusals % 32 == 0; }
    void Note(bool success) { balance += success ? 4 : balance > 0 ? -1 : 0; }

    int balance = 6, refusals = 0;
  };

  void RunTogether();
  void RunApart();
  // Returns how many of them it made much narrower.
  std::size_t Retry(std::span<const int> lanes, std::vector<Component>& results);
  void Replay(std::span<const int> lanes);
  std::vector<Word> ResultPlaces() const;
  std::vector<int> LooseLanes() const;
  // Of its widest result that might be narrowed.
  double SpreadOfResults(int lane) const;

  bool Attend();
  bool Watch();
  void Conclude();
  void NarrowOperand(const Operand& operand, bool is_stored);
  void NarrowResults(int lane, std::span<const Word> places, Word site);
  void Adopt(int lane, std::span<const Word> places, std::span<const Value> bounds);
  std::vector<Ref> RefsOf(int lane, std::span<const Word> places) const;
  bool CanAfford(std::uint64_t steps_of_an_expression) const;
  void Blame(Ref ref);

  Component& At(Word place) const;
  Value ValueAt(Word place, int lane) const { return At(place).View()[lane]; }

  Machine& machine_;
  Mode mode_ = Mode::Plain;
  Graph graph_;
  Recorder recorder_;
  Solver solver_{graph_};

  // Of the batch, as it started.
  std::vector<LaneMask> started_;
  Component discarded_;
  std::vector<Component> inputs_;

  bool starts_again_ = false, replays_ = false;
  std::vector<Loan> lent_;
  std::map<Word, Credit> credit_, credit_for_cases_;  // by instruction
  std::uint64_t step_limit_ = 0;                      // before the graph's size is counted

  std::vector<std::pair<Word, int>> openings_;  // the first run's instructions, and their lanes
  int explained_ = 0, unexplained_ = 0;         // the results that stayed wide in a replay
};

}  // namespace reference::dxbc
