// Adds the instructions that a machine runs to a graph, for each of its lanes.
#pragma once

#include <array>
#include <initializer_list>
#include <map>
#include <tuple>
#include <vector>

#include "reference/machine/pack.h"
#include "reference/refinement/graph.h"

namespace reference::dxbc {

class Machine;

class Recorder {
 public:
  // A component of one of the instruction's operands. The operand 0 stands for zero.
  struct Part {
    int operand = 0, component = 0;
  };

  Recorder(Machine& machine, Graph& graph) : machine_(machine), graph_(graph) {}

  // With the lanes that run now, and an empty graph.
  void Start();
  // When an instruction has its results, before they are written.
  void Record();
  // Before that, from one that can be repeated at a narrower address.
  void Offer(const std::array<Part, 4>& address, Reading reading);
  // Of a branch: the condition on which a lane jumps.
  Ref Jumps(int lane, bool when_nonzero);

 private:
  // What is the same for all lanes of a component of an operand, found once for each instruction.
  struct Fetched {
    Column offsets, values;
    Ref constant = 0;
  };

  void Forget();
  Column OffsetsOf(int operand);
  Ref Plain(int operand, int component, int lane);
  Ref Constant(const Operand& operand, int component, Word index, const Value& value);
  Ref Source(int operand, int component, int lane);
  Ref Step(Op op, std::initializer_list<Ref> operands);
  Ref Times(Ref a, Ref b);
  Ref Product(int component, int lane);
  Ref Computed(int component, int destination, int lane);
  std::array<Ref, 4> Fetches(int lane);
  void Write(int destination, int lane, const std::array<Ref, 4>& refs);

  Machine& machine_;
  Graph& graph_;
  std::vector<std::array<Fetched, 4>> fetched_;
  std::map<std::tuple<Word, Word, int>, Ref> constants_;  // those that are not exact
  std::array<Part, 4> address_;
  Reading reading_;
  Word reading_number_ = kNowhere;
};

}  // namespace reference::dxbc
