// Runs batches of threads through a program, one instruction for all of them at a time. A batch is
// a tile of pixels, or a thread group. Each unit's instructions have a file of their own.
//
// What is the same in all lanes is computed once. Otherwise a kernel does the lanes that it can,
// and the scalar rule does those that are left.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "reference/machine/activity.h"
#include "reference/machine/invocation.h"
#include "reference/machine/lanes.h"
#include "reference/machine/memory.h"
#include "reference/machine/refiner.h"
#include "reference/machine/vector/kernels.h"

namespace reference::dxbc {

// What all the batches of an invocation share.
struct Shared {
  const Program& program;
  const Invocation& invocation;
  const std::map<Word, Races>& group_races;  // that earlier runs found
  std::map<Word, Memory> uavs;
};

// Where in its pixel an input is interpolated anew.
struct Evaluation {
  enum class At { Centroid, Sample, Offset } at;
  Value x, y;  // the sample's index, or whole offsets in 16ths of a pixel
};

class Machine {
 public:
  Machine(Shared& shared, int lanes);
  Machine(const Machine&) = delete;

  // `batch` numbers them from 0. The caller fills in the inputs between these two.
  void Start(Word batch);
  void Run();
  Lanes& Threads() { return lanes_; }
  const Lanes& Threads() const { return lanes_; }
  Word Batch() const { return batch_; }

  // These add what all its batches have shown.
  void Report(std::map<Word, Races>& group_races) const;
  void Report(Activity& activity) const { activity.Add(activity_); }

  // For the eval instructions, with the number of an input's register as its signature has it.
  // Without this they read the input as it stands.
  std::function<Value(int lane, Word input_register, int component, const Evaluation& where)>
      evaluate;

  // For an observer. A lane's place is its pixel, its thread's id, or its vertex.
  std::function<Int3(int lane)> locate;
  Word At() const { return at_; }
  const Instruction& Now() const { return program_.code[at_]; }
  bool Writes(int component, int destination = 0) const {
    return (Now().operands[destination].mask >> component & 1) != 0;
  }
  Component& Result(int component, int destination = 0) {
    return results_[4 * destination + component];
  }
  Column OperandOf(int number, int component) {
    return Source(number, component,
                  InfoOf(Now().op).unit == Unit::Integer ? View::Integer : View::Float);
  }
  Column IndexOf(const Operand& operand) { return Fetch(operand.relative[0], 0); }

 private:
  friend class Recorder;
  friend class Refiner;
  enum class View { Float, Integer };  // what negating an operand means

  // machine.cpp
  void Interpret();
  Component& NewColumn();
  // The running lanes, for a kernel to strike out those that it has done.
  std::span<LaneMask> Pending();
  Value Literal(Word bits) const;
  Value Element(const Operand& operand, int component, Word index) const;
  Value Indexed(const Operand& operand, int component, const Value& offset, int lane) const;
  Column Constant(const Value& value);
  Column Fetch(const Operand& operand, int component);
  Column Modified(const Operand& operand, Column column, View view);
  Column AtItsPrecision(int number, Column column);
  Column EachLane(const Column& column, const auto& change);
  Column Source(int number, int component, View view = View::Float);
  void RunEvaluation();
  void Commit();
  void Assign(Component& to, Component& from);
  void WriteIndexed(const Operand& to, int component, const Column& values);
  Taint Undefined(HazardKind kind) const { return {Effect::Undefined, kind, at_}; }

  // flow_unit.cpp
  Word RunFlow();
  void Branch(bool when_nonzero);
  void Switch();
  void Discard();
  void GiveUpLoop(int lane);

  // arithmetic_unit.cpp
  void RunArithmetic();
  void RunComponent(int component, int destination);
  void RunDotProduct(int length);
  Column Product(Component& to, int component);
  Column ProductPlus(Component& to, int component, const Column& addend, bool precise);
  Column Map(Component& to, Rule rule, const Columns& operands);
  Value InLane(Rule rule, const Columns& operands, int lane) const;
  Value Settled(Rule rule, std::span<const Value> operands) const;
  void Settle(Value& result, bool gives_float, bool of_infinity = false) const;
  HazardKind KindOfNan(Taint operand) const;

  // texture_unit.cpp
  void RunTexture();
  void RunDerivative(bool across, bool fine);
  Column Derivative(Component& to, const Column& of, bool defined_anywhere, bool across, bool fine);
  void RunSample();
  Taint TaintOfLoneLane(int lane) const;
  void RunLoad();
  void RunQuery();
  void Swizzle(const Operand& resource, const Channels& channels);
  Channels ChannelsOf(const Operand& resource);

  // memory_unit.cpp
  struct Place;
  void RunMemory();
  void RunCounter();
  Place PlaceOf(const Resource& shape, const Columns& address, int lane) const;
  Columns AddressOf(const Resource& shape, int operand);
  void LoadMemory(Memory* memory, const Resource& shape, const Operand& resource);
  void OfferLoad(Memory* memory, const Resource& shape);
  void StoreMemory(Memory& memory, const Operand& resource);
  void WriteOutside(Memory& memory, const Operand& resource, std::int64_t element, bool sure);
  void RunAtomic(Memory& memory, const Operand& resource);
  Access AccessOf(const Operand& resource, int lane) const;
  const Resource& ShapeOf(const Operand& resource) const;

  // activity.cpp
  void Observe();
  // Whether it draws, and is on the way that its nominal values take.
  bool Counts(int lane) const;
  bool AnyCounts(const Column& a, const Column& b, const auto& test) const;
  Signs SignsOf(int component, Signs sought);
  void ObserveWidths();

  Shared& shared_;
  const Program& program_;
  const Invocation& invocation_;
  const Kernels& kernels_ = BestKernels();
  Lanes lanes_;
  Word at_ = 0;  // the instruction that runs
  Word batch_ = 0;
  bool narrows_ = false;                   // some operand has a minimum precision
  Precision precision_ = Precision::Full;  // while arithmetic on floats runs, its own
  std::vector<int> unsure_turns_;          // of loops, by lane, off its nominal way

  Activity activity_;
  std::vector<std::array<Signs, 4>> possible_signs_;  // of each instruction

  std::vector<Component> results_;
  std::deque<Component> scratch_;  // for operands that are not a register as it stands
  std::size_t scratch_used_ = 0;
  std::vector<LaneMask> pending_;

  // Each constant is made once. An instruction finds its own by operand and component.
  std::map<std::tuple<Word, Word, Word, Taint>, Pack> constants_;
  std::vector<std::vector<const Pack*>> constants_of_;

  std::map<Word, Resource> group_shapes_;
  std::map<Word, Memory> group_memory_;
  Word group_barriers_ = 0, uav_barriers_ = 0;

  Refiner refiner_{*this};
};

}  // namespace reference::dxbc
