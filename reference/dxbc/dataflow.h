// Where each number of a program comes from: a graph over single components, in static single
// assignment form. An indexed array, a UAV and a variable in group memory are one node each, which
// holds all that is ever stored in them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "reference/dxbc/program.h"

namespace reference::dxbc {

struct Edge {
  enum class Role : std::uint8_t {
    Data,
    Index,    // into an array of registers or of constants
    Address,  // in a texture or a buffer; `component` is the axis
    Level,    // a mip, or an array's layer
    Control,  // a condition that chooses among the other sources
  };

  int from = 0;
  Role role = Role::Data;
  int operand = -1, component = 0;  // of the instruction, if it is one that reads
};

struct Node {
  enum class Kind : std::uint8_t {
    Result,    // a component that an instruction writes or stores, or a condition that it tests
    Merge,     // any of its sources
    Carried,   // the same, from one turn of a loop to the next
    Literal,   // `word` is its bits
    Constant,  // `number` is the buffer's slot, and `word` the offset. An indexed one has an edge.
    Table,     // from the immediate constant buffer
    Input,     // `number` is the register, and `word` the component
  };

  Kind kind = Kind::Merge;
  Word at = 0;        // the instruction that makes or reads it
  int component = 0;  // of a result
  Word number = 0, word = 0;
  std::vector<Edge> sources;
};

struct Dataflow {
  explicit Dataflow(const Program& program);

  // Marks `from`, and all that it depends on through the edges that `follows` lets pass.
  std::vector<bool> Behind(std::vector<int> from, const auto& follows) const {
    std::vector<bool> marked(nodes.size());
    while (!from.empty()) {
      const int node = from.back();
      from.pop_back();
      if (marked[node]) continue;
      marked[node] = true;
      for (const Edge& edge : nodes[node].sources) {
        if (follows(nodes[node], edge)) from.push_back(edge.from);
      }
    }
    return marked;
  }

  // Gives each node the bits that `own` gives it, and those that `through` makes of its sources'.
  std::vector<unsigned> Spread(const auto& own, const auto& through) const {
    std::vector<unsigned> bits;
    for (const Node& node : nodes) bits.push_back(own(node));
    for (bool grown = true; grown;) {
      grown = false;
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        const unsigned before = bits[i];
        for (const Edge& edge : nodes[i].sources)
          bits[i] |= through(nodes[i], edge, bits[edge.from]);
        grown |= bits[i] != before;
      }
    }
    return bits;
  }

  std::vector<Node> nodes;
  // By slot, what each channel ends up with. A raw or structured buffer has the first alone.
  std::map<Word, std::array<int, 4>> targets, uavs;
  std::vector<int> conditions;  // of branches and discards
};

// The declaration of the resource or memory that an instruction works on, if there is one.
const Binding* BindingOf(const Program& program, const Instruction& instruction);

}  // namespace reference::dxbc
