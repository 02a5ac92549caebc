#include "reference/dxbc/dataflow.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "reference/machine/resource.h"

namespace reference::dxbc {
namespace {

// Walks the code once. Only the end of a loop jumps backward, so all else that leads to an
// instruction has been seen before it.
class GraphBuilder {
 public:
  GraphBuilder(const Program& program, Dataflow& graph) : program_(program), graph_(graph) {
    held_.assign(std::size_t{4} * program.registers, Add({}));
    for (Word cell = 0; cell < 4 * program.first_output; ++cell)
      held_[cell] = Add({.kind = Node::Kind::Input, .number = cell / 4, .word = cell % 4});
    // The registers that are indexed at run time are the same from start to end.
    held_.resize(std::size_t{4} * ArraysStart());
  }

  void Build() {
    for (at_ = 0; at_ < program_.code.size(); ++at_) {
      Arrive();
      InfoOf(Now().op).unit == Unit::Flow ? Jump() : Compute();
    }
    Arrive();
    for (const Varying& output : program_.outputs) {
      const auto first = std::size_t{4} * (program_.first_output + output.number);
      const int shift = program_.stage == Stage::Vertex ? output.First() : 0;
      for (int c = 0; c < 4; ++c) {
        graph_.targets[output.slot][c] =
            output.mask >> (c + shift) & 1 ? held_[first + c + shift] : kUnwritten;
      }
    }
    for (const auto& [slot, binding] : program_.uavs) graph_.uavs[slot] = StoreOf(File::Uav, slot);
  }

 private:
  static constexpr int kUnwritten = 0;  // the first node
  using Role = Edge::Role;
  using Cells = std::vector<int>;

  // Where a jump leaves from.
  struct Departure {
    Cells held;
    int condition;  // -1 if nothing decides it
  };

  const Instruction& Now() const { return program_.code[at_]; }

  Word ArraysStart() const {
    Word start = program_.registers;
    for (const Instruction& instruction : program_.code) {
      for (const Operand& operand : instruction.operands) {
        if (operand.file == File::IndexableTemp) start = std::min(start, operand.first_register);
      }
    }
    return start;
  }

  int Add(Node node) {
    node.at = at_;
    graph_.nodes.push_back(std::move(node));
    return static_cast<int>(graph_.nodes.size()) - 1;
  }

  void Feed(int node, const Edge& edge) {
    std::vector<Edge>& sources = graph_.nodes[node].sources;
    if (sources.empty() || sources.back().from != edge.from) sources.push_back(edge);
  }

  const std::array<int, 4>& StoreOf(File file, Word number) {
    const auto [entry, is_new] = stores_.try_emplace({file, number});
    for (int c = 0; c < 4 && is_new; ++c) entry->second[c] = Add({});
    return entry->second;
  }

  int Read(const Operand& operand, int component) {
    const Word c = operand.swizzle[component];
    if (operand.file == File::Immediate)
      return Add({.kind = Node::Kind::Literal, .word = operand.literal[c]});
    if (operand.array_size > 0 && operand.file != File::IndexableTemp && operand.relative.empty())
      return held_[std::size_t{4} * (operand.first_register + operand.index) + c];

    Node node{.number = operand.number, .word = 4 * operand.index + c};
    if (!operand.relative.empty()) node.sources = {{Read(operand.relative[0], 0), Role::Index}};
    if (operand.file == File::IndexableTemp) {
      node.sources.push_back({StoreOf(operand.file, operand.number)[c]});
    } else if (operand.array_size > 0) {
      for (Word r = 0; r < operand.array_size; ++r)
        node.sources.push_back({held_[std::size_t{4} * (operand.first_register + r) + c]});
    } else {
      node.kind = operand.file == File::ConstantBuffer ? Node::Kind::Constant : Node::Kind::Table;
    }
    return Add(std::move(node));
  }

  void Write(const Operand& to, int component, int node) {
    if (!to.relative.empty()) Feed(node, {Read(to.relative[0], 0), Role::Index});
    if (to.file == File::IndexableTemp) return Feed(StoreOf(to.file, to.number)[component], {node});
    const auto cell = [&](Word index) -> int& {
      return held_[std::size_t{4} * (to.first_register + index) + component];
    };
    if (to.relative.empty()) return void(cell(to.index) = node);
    for (Word r = 0; r < to.array_size; ++r) cell(r) = Add({.sources = {{cell(r)}, {node}}});
  }

  // One component of what the instruction makes.
  int Result(int component) {
    const Instruction& instruction = Now();
    const Op op = instruction.op;
    const OpInfo& info = InfoOf(op);
    std::vector<Edge> sources;
    const auto read = [&](int operand, int c, Role role = Role::Data) {
      sources.push_back({Read(instruction.operands[operand], c), role, operand, c});
    };
    const Binding* binding = BindingOf(program_, instruction);
    if (op == Op::SamplePos) {
      read(2, 0, Role::Level);
    } else if (op == Op::SampleInfo || UsesCounter(op)) {
      // It has no source.
    } else if (!binding) {
      for (int i = info.destinations; i < info.operands; ++i) {
        for (int c = 0; c < DotLength(op); ++c) read(i, c);
        if (DotLength(op) == 0) read(i, component);
      }
    } else if (op == Op::Resinfo) {
      read(1, 0, Role::Level);
    } else if (op != Op::Bufinfo) {
      const int resource = ResourceOperand(op), address = WritesMemory(op) ? resource + 1 : 1;
      const Resource shape{binding->dimension};
      const int axes = shape.Coordinates();
      for (int axis = 0; axis < axes; ++axis) read(address, axis, Role::Address);
      if (shape.dimension == Dimension::Structured && op >= Op::AtomicAnd)
        read(address, 1, Role::Index);
      if (shape.Layered() && shape.dimension != Dimension::TextureCube)
        read(address, axes, Role::Level);
      if (op == Op::Ld && !shape.IsBuffer()) read(address, 3, Role::Level);
      for (int i = address + 1; i < info.operands; ++i) {
        if (i == resource || (UsesSampler(op) && i == resource + 1)) continue;
        const bool stored = i + 1 == info.operands && WritesMemory(op) && op < Op::AtomicAnd;
        const bool is_offset = shape.dimension == Dimension::Structured && i == 2 &&
                               (op == Op::LdStructured || op == Op::StoreStructured);
        read(i, stored ? component : 0,
             is_offset                                                  ? Role::Index
             : op == Op::SampleL || op == Op::SampleB || op == Op::LdMs ? Role::Level
                                                                        : Role::Data);
        const bool by_axis = op == Op::SampleD || (UsesSampler(op) && i < resource);
        for (int axis = 1; by_axis && axis < axes; ++axis) read(i, axis);
      }
      const Operand& memory = instruction.operands[resource];
      if (memory.file != File::Resource && info.destinations > 0)
        sources.push_back(
            {StoreOf(memory.file, memory.number)[shape.Typed() ? memory.swizzle[component] : 0]});
    }
    return Add({.kind = Node::Kind::Result, .component = component, .sources = std::move(sources)});
  }

  void Compute() {
    const Instruction& instruction = Now();
    const OpInfo& info = InfoOf(instruction.op);
    if (WritesMemory(instruction.op)) {
      const Operand& memory = instruction.operands[info.destinations];
      const Binding& binding = *BindingOf(program_, instruction);
      const bool typed = Resource{binding.dimension}.Typed();
      const int mask = instruction.op >= Op::AtomicAnd ? 1
                       : typed                         ? (1 << binding.channels) - 1
                                                       : memory.mask;
      for (int c = 0; c < 4; ++c) {
        if (!(mask >> c & 1)) continue;
        const int stored = Result(c);
        Feed(StoreOf(memory.file, memory.number)[typed ? c : 0], {stored});
      }
    }
    // All is read before anything is written.
    std::array<int, 8> results{};
    const auto each = [&](const auto& visit) {
      for (int slot = 0; slot < 4 * info.destinations; ++slot) {
        if (instruction.operands[slot / 4].mask >> slot % 4 & 1) visit(slot);
      }
    };
    each([&](int slot) { results[slot] = Result(slot % 4); });
    each([&](int slot) { Write(instruction.operands[slot / 4], slot % 4, results[slot]); });
  }

  void Leave(Word target, int condition) { waiting_[target].push_back({held_, condition}); }

  void Arrive() {
    const auto waiting = waiting_.extract(at_);
    if (!waiting) return;
    if (!std::exchange(reachable_, true)) held_ = waiting.mapped()[0].held;
    for (std::size_t cell = 0; cell < held_.size(); ++cell) {
      const auto differs = [&](const Departure& from) { return from.held[cell] != held_[cell]; };
      if (std::ranges::none_of(waiting.mapped(), differs)) continue;
      const int merged = held_[cell] = Add({.sources = {{held_[cell]}}});
      for (const Departure& from : waiting.mapped()) Feed(merged, {from.held[cell]});
      for (const Departure& from : waiting.mapped()) {
        if (from.condition >= 0) Feed(merged, {from.condition, Role::Control});
      }
    }
  }

  int Condition() {
    const Edge tested{Read(Now().operands[0], 0), Role::Data, 0};
    return graph_.conditions.emplace_back(Add({.kind = Node::Kind::Result, .sources = {tested}}));
  }

  void Jump() {
    const Instruction& instruction = Now();
    switch (instruction.op) {
      case Op::If: return Leave(instruction.target, open_.emplace_back(Condition()));
      case Op::Callc:
      case Op::Breakc:
      case Op::Continuec:
      case Op::Retc: return Leave(instruction.target, Condition());
      case Op::Discard: return void(Condition());
      case Op::Switch:
        open_.push_back(Condition());
        for (Word label = at_; program_.code[label].op != Op::EndSwitch;)
          Leave(label = program_.code[label].target, open_.back());
        return;
      case Op::EndIf:
      case Op::EndSwitch: return open_.pop_back();
      case Op::Else:
      case Op::Break:
      case Op::Continue:
      case Op::Ret:
        if (std::exchange(reachable_, false))
          Leave(instruction.target, open_.empty() ? -1 : open_.back());
        return;
      case Op::Loop: return EnterLoop();
      case Op::EndLoop:
        for (const auto& [cell, carried] : loops_.back()) Feed(carried, {held_[cell]});
        loops_.pop_back();
        reachable_ = false;
        return;
      default: return;
    }
  }

  void EnterLoop() {
    std::map<std::size_t, int>& carried = loops_.emplace_back();
    for (Word at = at_; program_.code[at].op != Op::EndLoop || program_.code[at].target != at_;) {
      const Instruction& instruction = program_.code[++at];
      for (int slot = 0; slot < 4 * InfoOf(instruction.op).destinations; ++slot) {
        const Operand& to = instruction.operands[slot / 4];
        const std::size_t cell = std::size_t{4} * (to.first_register + to.index) + slot % 4;
        if (!(to.mask >> slot % 4 & 1) || cell >= held_.size() || carried.contains(cell)) continue;
        held_[cell] = carried[cell] =
            Add({.kind = Node::Kind::Carried, .sources = {{held_[cell]}}});
      }
    }
  }

  const Program& program_;
  Dataflow& graph_;
  Word at_ = 0;
  Cells held_;  // the node in each component of each register
  bool reachable_ = true;
  std::map<Word, std::vector<Departure>> waiting_;  // by the instruction that they jump to
  std::vector<int> open_;                           // the conditions of the blocks around
  std::vector<std::map<std::size_t, int>> loops_;   // the cells that each loop around writes
  std::map<std::pair<File, Word>, std::array<int, 4>> stores_;
};

}  // namespace

Dataflow::Dataflow(const Program& program) { GraphBuilder(program, *this).Build(); }

const Binding* BindingOf(const Program& program, const Instruction& instruction) {
  const int resource = ResourceOperand(instruction.op);
  if (resource < 0) return nullptr;
  const Operand& operand = instruction.operands[resource];
  if (operand.file == File::Rasteriser) return nullptr;
  return &(operand.file == File::Uav           ? program.uavs
           : operand.file == File::GroupMemory ? program.group_memory
                                               : program.resources)
              .at(operand.number);
}

}  // namespace reference::dxbc
