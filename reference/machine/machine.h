// Runs batches of threads through a program, one instruction for all of them at a time. A batch is
// a tile of 2 x 2 quads, or a thread group. Each unit's instructions have a file of their own.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "reference/pipeline/execute.h"
#include "reference/machine/lanes.h"
#include "reference/machine/memory.h"

namespace reference::dxbc {

// What all the batches of an invocation share.
struct Shared {
  const Program& program;
  const Invocation& invocation;
  const std::map<Word, Races>& group_races;  // that earlier runs found
  std::map<Word, Memory> uavs;
  std::map<Word, Resource> targets;
};

class Machine {
 public:
  static constexpr int kTileWidth = 32, kTileHeight = 2;

  explicit Machine(Shared& shared);
  Machine(const Machine&) = delete;

  // `batch` numbers them from 0. A tile's corner has even coordinates.
  void RunTile(Word batch, int left, int top);
  void RunGroup(Word batch);

  // These add what all its batches have shown.
  void Report(std::map<Word, Races>& group_races) const;
  void Report(Activity& activity) const { activity.Add(activity_); }

 private:
  using Columns = std::array<Column, 4>;
  enum class View { Float, Integer };  // what negating an operand means

  // machine.cpp
  void Start(Word batch);
  void Run();
  void WriteTargets(int left, int top);
  Value* NewColumn();
  Column Fetch(const Operand& operand, int component);
  Value Literal(Word bits) const;
  Value Element(const Operand& operand, int component, Word index) const;
  Column Source(int number, int component, View view = View::Float);
  Value* Result(int component, int destination = 0) {
    return &results_[Offset(4 * destination + component)];
  }
  bool Writes(int component, int destination = 0) const {
    return (Now().operands[destination].mask >> component & 1) != 0;
  }
  void Commit();
  void Write(const Operand& to, int component, const Value* values);
  std::size_t Offset(int column) const { return static_cast<std::size_t>(column) * lanes_.Count(); }
  const Instruction& Now() const { return program_.code[at_]; }
  Taint Undefined(HazardKind kind) const { return {Effect::Undefined, kind, at_}; }

  // flow_unit.cpp
  Word RunFlow();
  void Branch(bool when_nonzero);
  void Switch();
  void Discard();
  void GiveUpLoop(int lane);

  // arithmetic_unit.cpp
  void RunFloat();
  void RunInteger();
  void RunDotProduct(int length);
  template <class... Columns>
  void Map(Value* results, bool gives_float, const auto& function, const Columns&... columns);
  void Settle(Value& result, bool gives_float, bool of_infinity = false) const;
  HazardKind KindOfNan(Taint operand) const;

  // texture_unit.cpp
  void RunTexture();
  void RunDerivative(bool across, bool fine);
  Value Derivative(const Column& column, bool defined_anywhere, int lane, bool across,
                   bool fine) const;
  void RunSample();
  void RunLoad();
  void RunQuery();
  void WriteTexel(int lane, const Operand& resource, const Value4& texel, Taint taint);

  // memory_unit.cpp
  struct Place;
  void RunMemory();
  Place PlaceOf(const Resource& shape, const Columns& address, int lane) const;
  Columns AddressOf(const Resource& shape, int operand);
  void LoadMemory(Memory* memory, const Resource& shape, const Operand& resource);
  void StoreMemory(Memory& memory, const Operand& resource);
  void WriteOutside(Memory& memory, const Operand& resource, std::int64_t element, bool sure);
  void RunAtomic(Memory& memory, const Operand& resource);
  Access AccessOf(const Operand& resource, int lane) const;
  const Resource& ShapeOf(const Operand& resource) const;

  // activity.cpp
  void Observe();
  // Whether it draws, and is on the way that its nominal values take.
  bool Counts(int lane);
  Signs SignsOf(int component, Signs sought);
  void ObserveWidths();

  Shared& shared_;
  const Program& program_;
  const Invocation& invocation_;
  Lanes lanes_;
  Word at_ = 0;  // the instruction that runs
  Word batch_ = 0;
  bool takes_derivatives_;
  std::vector<int> unsure_turns_;  // of loops, by lane, off its nominal way

  Activity activity_;
  std::vector<std::array<Signs, 4>> possible_signs_;  // of each instruction

  std::vector<Value> results_;
  std::vector<Value> scratch_;  // for operands that are not a register as it stands
  int scratch_used_ = 0;

  std::map<Word, Resource> group_shapes_;
  std::map<Word, Memory> group_memory_;
  Word group_barriers_ = 0, uav_barriers_ = 0;
};

}  // namespace reference::dxbc
