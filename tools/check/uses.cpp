#include "check/uses.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/names.h"
#include "check/picture_kinds.h"

namespace glassproof {
namespace {

using dxbc::Edge, dxbc::Node, dxbc::Op;

// What a number is made of. Each of the first two has a bit for each axis.
enum Origin : unsigned {
  kPixels = 7,      // a position or a thread's id
  kUnits = 7 << 3,  // a coordinate from 0 to 1
  kTexels = 1 << 6,
  kCounter = 1 << 7,   // of a loop
  kMeasured = 1 << 8,  // a resource's own size
  kPlace = kPixels | kUnits,
};

// What a number goes into.
enum Sink : unsigned {
  kCoordinate = 1,  // of a sample
  kAddress = 2,     // of a load or a store
  kSnapped = 4,     // either, once it has been rounded
  kLoopExit = 8,
  kRounding = 16,  // anywhere, as in a pattern that repeats
};

bool IsAny(Op op, std::initializer_list<Op> ops) { return std::ranges::count(ops, op) > 0; }
bool Rounds(Op op) {
  return (op >= Op::RoundNe && op <= Op::RoundZ) || IsAny(op, {Op::Frc, Op::Ftoi, Op::Ftou});
}
bool Converts(Op op) { return IsAny(op, {Op::Mov, Op::Itof, Op::Utof, Op::Ftoi, Op::Ftou}); }
bool Scales(Op op) { return IsAny(op, {Op::Mul, Op::Mad, Op::Imul, Op::Imad, Op::Umad}); }
bool Adds(Op op) { return IsAny(op, {Op::Add, Op::Iadd, Op::Mad, Op::Imad, Op::Umad}); }
bool IsEquality(Op op) { return IsAny(op, {Op::Eq, Op::Ne, Op::Ieq, Op::Ine}); }

int AxisOf(unsigned origins) {
  const unsigned axes = (origins | origins >> 3) & 7;
  return axes == 1 ? 0 : axes == 2 ? 1 : axes == 4 ? 2 : kAllAxes;
}

class UseFinder {
 public:
  UseFinder(const dxbc::Program& program, const dxbc::Dataflow& flow, Uses& uses)
      : program_(program), flow_(flow), nodes_(flow.nodes), uses_(uses) {
    // The second round knows from the first which differences are between two places.
    origins_.resize(nodes_.size());
    for (int round = 0; round < 2; ++round) {
      origins_ = flow.Spread([this](const Node& node) { return OwnOrigins(node); },
                             [this](const Node& node, const Edge& edge, unsigned origins) {
                               return OriginsThrough(node, edge, origins);
                             });
    }
    FindSinks();
  }

  void Find() {
    const std::vector<bool> steering =
        flow_.Behind(Conditions(), [](auto&, auto&) { return true; });
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      if (nodes_[i].kind != Node::Kind::Constant) continue;
      ForEachUse(i, [&](ConstantUse& use) { use.steers |= steering[i]; });
    }
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      NoteAccesses(i);
      if (nodes_[i].kind == Node::Kind::Result) NoteTypes(i), NoteConditions(i), NoteProducts(i);
    }
    // An offset has one factor that is a texel's size, which may be known by now.
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      if (nodes_[i].kind == Node::Kind::Result) NoteSums(i);
    }
  }

 private:
  // Op::Nop unless the node is a result.
  Op OpOf(int node) const {
    return nodes_[node].kind == Node::Kind::Result ? program_.code[nodes_[node].at].op : Op::Nop;
  }
  Op OpOf(const Node& node) const { return OpOf(static_cast<int>(&node - nodes_.data())); }
  int Source(int node, int index) const { return nodes_[node].sources[index].from; }
  bool IsLiteral(int node) const { return nodes_[node].kind == Node::Kind::Literal; }
  bool Negates(const Node& node, int source) const {
    return program_.code[node.at].operands[node.sources[source].operand].negate;
  }
  bool Accesses(const Node& node) const { return dxbc::ResourceOperand(OpOf(node)) >= 0; }

  unsigned OwnOrigins(const Node& node) const {
    if (node.kind == Node::Kind::Carried) return kCounter;
    if (IsAny(OpOf(node), {Op::Resinfo, Op::Bufinfo})) return kMeasured;
    if (Accesses(node)) return kTexels;
    if (node.kind != Node::Kind::Input) return 0;
    if (node.number <= dxbc::Program::kGroupId) return 1u << node.word & kPixels;
    for (const dxbc::Varying& input : program_.inputs) {
      if (program_.first_input + input.number != node.number || !(input.mask >> node.word & 1))
        continue;
      if (input.IsCoordinate()) return 8u << node.word % 2;
      if (input.semantic == "SV_POSITION0" && node.word < 2) return 1u << node.word;
    }
    return 0;
  }

  // Rounding makes pixels of a scaled coordinate, and scaling makes a coordinate of pixels.
  unsigned OriginsThrough(const Node& node, const Edge& edge, unsigned origins) const {
    const Op op = OpOf(node);
    if (edge.role != Edge::Role::Data || Accesses(node) || dxbc::Compares(op)) return 0;
    const unsigned rounded = (origins & ~kUnits) | (origins & kUnits) >> 3;
    if (IsAny(op, {Op::Frc, Op::Sincos, Op::Exp, Op::Log})) return origins & ~kPlace;
    if (Rounds(op)) return rounded;
    if (op == Op::Add && Negates(node, 0) != Negates(node, 1)) {
      const int taken = node.sources[Negates(node, 1)].from,
                from = node.sources[Negates(node, 0)].from;
      if (OpOf(taken) == Op::Frc) return rounded;
      if ((origins_[taken] & kPlace) && (origins_[from] & kPlace)) return origins & ~kPlace;
    }
    if (!IsAny(op, {Op::Mul, Op::Mad, Op::Div}) || edge.operand == 3) return origins;
    const Node& factor = nodes_[node.sources[2 - edge.operand].from];
    const bool keeps =
        factor.kind == Node::Kind::Literal && std::abs(dxbc::AsFloat(factor.word)) > 0.1f;
    return keeps ? origins : (origins & ~kPixels) | (origins & kPixels) << 3;
  }

  void FindSinks() {
    sinks_.resize(nodes_.size());
    for (const int condition : flow_.conditions) {
      const Word at = nodes_[condition].at;
      const bool leaves = OpOf(condition) == Op::Breakc ||
                          (OpOf(condition) == Op::If && program_.code[at + 1].op == Op::Break);
      if (leaves) sinks_[condition] = kLoopExit;
    }
    for (bool grown = true; std::exchange(grown, false);) {
      for (std::size_t i = nodes_.size(); i-- > 0;) {
        const Op op = OpOf(nodes_[i]);
        unsigned onward = Accesses(nodes_[i]) ? 0 : sinks_[i];
        if (dxbc::Compares(op)) onward = 0;
        if (Rounds(op) && (onward & (kCoordinate | kAddress))) onward |= kSnapped;
        if (Rounds(op)) onward |= kRounding;
        for (const Edge& edge : nodes_[i].sources) {
          unsigned sinks = edge.role == Edge::Role::Data ? onward : 0;
          if (edge.role == Edge::Role::Address || edge.role == Edge::Role::Index)
            sinks = dxbc::UsesSampler(op) ? kCoordinate : kAddress;
          // What is multiplied by a size to be rounded is a coordinate.
          if ((sinks & kSnapped) && IsAny(op, {Op::Mul, Op::Mad}) && edge.operand < 3 &&
              (origins_[edge.from] & kUnits) &&
              !IsLiteral(nodes_[i].sources[2 - edge.operand].from))
            sinks = kCoordinate;
          grown |= (sinks & ~sinks_[edge.from]) != 0;
          sinks_[edge.from] |= sinks;
        }
      }
    }
  }

  std::vector<int> Conditions() const {
    std::vector<int> conditions = flow_.conditions;
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      if (dxbc::Compares(OpOf(i))) conditions.push_back(i);
      if (OpOf(i) == Op::Movc) conditions.push_back(Source(i, 0));
    }
    return conditions;
  }

  void ForEachUse(int node, const auto& visit) {
    if (nodes_[node].kind != Node::Kind::Constant) return;
    for (const auto& place : Uses::WordsOf(program_, nodes_[node])) visit(uses_.constants[place]);
  }

  // Back through moves, and through conversions if the type is of no account.
  int Plain(int node, bool of_any_type) const {
    while (OpOf(node) == Op::Mov || (of_any_type && Converts(OpOf(node)))) node = Source(node, 0);
    return node;
  }

  // How likely it is that a size stands behind this factor of a product.
  int Likelihood(int node, int depth) const {
    const Node& factor = nodes_[node];
    if (origins_[node] & kMeasured) return 5;
    if (factor.kind == Node::Kind::Constant) {
      const auto known = uses_.constants.find({factor.number, factor.word});
      const Use use = known == uses_.constants.end() ? Use::Any : known->second.use;
      if (use >= Use::Texel) return use <= Use::Bound ? 4 : 0;
      const auto& all = program_.constant_buffers.at(factor.number).constants;
      const auto constant = std::ranges::find(all, factor.word, &dxbc::Constant::offset);
      if (constant == all.end()) return 0;
      return SuggestedUse(constant->name) != Use::Any ? 3 : constant->columns > 1 ? 2 : 1;
    }
    int most = 0;
    if (depth == 0 || OpOf(node) == Op::Nop || Accesses(factor)) return most;
    for (const Edge& edge : factor.sources) most = std::max(most, Likelihood(edge.from, depth - 1));
    return most;
  }

  // The number at `node` has this use. So has one factor of each of its terms.
  void Mark(int node, Use use, int axis, int depth = 5) {
    ForEachUse(node, [&](ConstantUse& known) {
      if (use > known.use) known.use = use, known.axis = axis;
    });
    const Op op = OpOf(node);
    if (depth-- == 0 || op == Op::Nop || Accesses(nodes_[node]) || dxbc::Compares(op)) return;
    const Use inverse = use == Use::Texel                           ? Use::Extent
                        : use == Use::Extent || use == Use::Bound   ? Use::Texel
                        : use == Use::Scale || use == Use::Exponent ? use
                                                                    : Use::Any;
    const auto mark = [&](int index, Use as) { Mark(Source(node, index), as, axis, depth); };
    if (op == Op::Rcp) return mark(0, inverse);
    if (Scales(op) || op == Op::Div) {
      if (Adds(op)) mark(2, use);
      const int first = Likelihood(Source(node, 0), 3), second = Likelihood(Source(node, 1), 3);
      if (use == Use::Bound && axis == kAllAxes && op != Op::Div && first > 0 && second > 0) {
        for (const int i : {0, 1}) Mark(Source(node, i), Use::Extent, i, depth);
      } else if (const int i = second > first; !(origins_[Source(node, 1 - i)] & kPlace)) {
        mark(i, op == Op::Div && i == 1 ? inverse : use);
      }
    } else if (Adds(op) || Converts(op) || Rounds(op) ||
               IsAny(op, {Op::Ineg, Op::Min, Op::Max, Op::Imin, Op::Imax, Op::Umin, Op::Umax})) {
      for (int i = 0; i < std::ssize(nodes_[node].sources); ++i) {
        if (!(origins_[Source(node, i)] & kPlace)) mark(i, use);
      }
    } else if (IsAny(op, {Op::Ishl, Op::Ishr, Op::Ushr, Op::Udiv})) {
      mark(0, use);
    }
  }

  void NoteAccesses(int node) {
    for (const Edge& edge : nodes_[node].sources) {
      const Node& from = nodes_[edge.from];
      if (from.kind == Node::Kind::Input && from.number <= dxbc::Program::kGroupId && from.word < 3)
        uses_.group_axes[from.word] = true;
      if (edge.role == Edge::Role::Index) {
        Mark(edge.from, Use::Index, 0);
        ForEachUse(Plain(edge.from, false), [](ConstantUse& use) { use.as_float = false; });
      }
      if (const Node& plain = nodes_[Plain(edge.from, false)]; plain.kind == Node::Kind::Input &&
                                                               edge.role == Edge::Role::Address &&
                                                               dxbc::UsesSampler(OpOf(node)))
        uses_.coordinates[plain.number] |= 1 << plain.word;
      if (edge.role == Edge::Role::Level) Mark(edge.from, Use::Level, 0);
    }
  }

  void NoteTypes(int node) {
    const Op op = OpOf(node);
    const dxbc::Unit unit = dxbc::InfoOf(op).unit;
    for (const Edge& edge : nodes_[node].sources) {
      const bool computes = (unit == dxbc::Unit::Float || unit == dxbc::Unit::Integer) &&
                            !IsAny(op, {Op::Mov, Op::Movc, Op::Swapc});
      const bool offsets = IsAny(op, {Op::Gather4Po, Op::Gather4PoC}) && edge.operand == 2;
      const bool locates = edge.role != Edge::Role::Data || offsets || op == Op::Switch;
      const int from = Plain(edge.from, false);
      // A comparison's result chooses a float by its bits.
      const bool masks = op == Op::And && !IsLiteral(Source(node, edge.operand == 1 ? 1 : 0));
      if ((!computes && !locates) || masks) continue;
      const bool as_float = locates ? dxbc::UsesSampler(op) && !offsets : unit == dxbc::Unit::Float;
      ForEachUse(from, [&](ConstantUse& use) { use.as_float = use.as_float.value_or(as_float); });
      if (computes && !dxbc::Compares(op) && !Converts(op))
        ForEachUse(Plain(from, true), [](ConstantUse& use) { use.computes = true; });
      if (!as_float && IsAny(OpOf(from), {Op::LdRaw, Op::LdStructured})) NoteInteger(from);
    }
  }

  void NoteInteger(int load) {
    const dxbc::Instruction& instruction = program_.code[nodes_[load].at];
    const dxbc::Operand& offset = instruction.operands[2];
    const Word word = instruction.op == Op::LdRaw
                          ? 0
                          : offset.literal[offset.swizzle[0]] / 4 +
                                instruction.operands.back().swizzle[nodes_[load].component];
    if (const dxbc::Operand& from = instruction.operands.back();
        from.file != dxbc::File::GroupMemory)
      return void(uses_.integers[{from.file, from.number}].insert(word));
    // What is staged in group memory was loaded from elsewhere.
    for (const Edge& store : nodes_[nodes_[load].sources.back().from].sources) {
      const int stored = Plain(nodes_[store.from].sources.back().from, false);
      if (IsAny(OpOf(stored), {Op::LdRaw, Op::LdStructured}) &&
          program_.code[nodes_[stored].at].operands.back().file != dxbc::File::GroupMemory)
        NoteInteger(stored);
    }
  }

  void AddCases(int node, std::initializer_list<double> cases, bool selects) {
    if (const Node& tested = nodes_[Plain(node, true)]; selects && tested.kind == Node::Kind::Input)
      uses_.input_cases[tested.number].insert(cases);
    ForEachUse(Plain(node, true), [&](ConstantUse& use) {
      use.selects |= selects;
      use.cases.insert(cases);
    });
  }

  void NoteLiteralTest(Op op, int tested, Word bits) {
    const bool floats = dxbc::InfoOf(op).unit == dxbc::Unit::Float;
    const double number = floats ? dxbc::AsFloat(bits) : 1.0 * static_cast<std::int32_t>(bits);
    const double step = floats ? (number == 0 ? 0.25 : std::abs(number) / 4) : 1;
    if (!std::isfinite(number)) return;
    if (IsEquality(op)) return AddCases(tested, {number, number + 1}, true);
    // Nothing below zero is tried where zero itself turns it.
    AddCases(tested, {number == 0 ? 0 : number - step, number, number + step}, false);
  }

  void NoteConditions(int node) {
    const Op op = OpOf(node);
    const dxbc::Instruction& instruction = program_.code[nodes_[node].at];
    if (op == Op::Switch) {
      for (Word at = instruction.target; program_.code[at].op != Op::EndSwitch;
           at = program_.code[at].target) {
        if (program_.code[at].op == Op::Case)
          NoteLiteralTest(Op::Ieq, Source(node, 0), program_.code[at].operands[0].literal[0]);
      }
    } else if (dxbc::InfoOf(op).unit == dxbc::Unit::Flow || op == Op::Movc) {
      AddCases(Source(node, 0), {0, 1}, true);
    } else if (op == Op::And && IsLiteral(Source(node, 1)) &&
               nodes_[Source(node, 1)].word < 1 << 24) {
      ForEachUse(Plain(Source(node, 0), false), [&](ConstantUse& use) {
        const Word mask = nodes_[Source(node, 1)].word;
        const Word others =
            use.cases.empty() ? 0 : static_cast<Word>(std::max(*use.cases.rbegin(), 0.0));
        use.cases.insert({0.0, 1.0 * mask, 1.0 * (mask | others)});
      });
    }
    const bool limits = IsAny(op, {Op::Min, Op::Imin, Op::Umin});
    if (!dxbc::Compares(op) && !limits && op != Op::Max) return;
    for (const int i : {0, 1}) {
      const int other = Source(node, 1 - i), tested = Source(node, i);
      const unsigned origins = origins_[other];
      if (IsLiteral(other)) {
        NoteLiteralTest(op, tested, nodes_[other].word);
      } else if (op == Op::Max || IsEquality(op) || (origins_[tested] & kPlace)) {
        continue;
      } else if ((origins & kPixels) && !(origins & kTexels)) {
        Mark(tested, Use::Bound, AxisOf(origins & kPixels));
      } else if ((origins & kCounter) && (sinks_[node] & kLoopExit) && !(origins & kTexels)) {
        Mark(tested, Use::Count, 0);
      }
    }
  }

  void NoteProducts(int node) {
    const Op op = OpOf(node);
    const unsigned sinks = sinks_[node];
    for (const Edge& edge : nodes_[node].sources) {
      if (dxbc::DotLength(op) > 0 && (origins_[node] & kTexels)) Mark(edge.from, Use::Weight, 0, 1);
    }
    if (!Scales(op) && op != Op::Div && op != Op::Udiv) return;
    for (int i = op == Op::Div || op == Op::Udiv; i < 2; ++i) {
      const int factor = Source(node, i), other = Source(node, 1 - i);
      const unsigned origins = origins_[other];
      const int axis = AxisOf(origins) % kAllAxes;
      if (origins_[factor] & (kPlace | kTexels)) continue;
      if (OpOf(other) == Op::Log) {
        Mark(factor, Use::Exponent, 0);
      } else if (dxbc::InfoOf(op).unit == dxbc::Unit::Integer) {
        // Rows are as far apart as the picture is wide.
        const bool is_pitch = (origins & kPixels) == (op == Op::Udiv ? 1 : 2);
        if (origins & kPixels) Mark(factor, is_pitch ? Use::Extent : Use::Scale, 0);
      } else if ((origins & kPixels) && (sinks & ~kLoopExit) == kRounding) {
        Mark(factor, op == Op::Div ? Use::Period : Use::Weight, axis);
      } else if ((origins & kPixels) && !(sinks & (kSnapped | kAddress))) {
        Mark(factor, op == Op::Div ? Use::Extent : Use::Texel, axis);
      } else if ((origins & kUnits) && (sinks & kSnapped)) {
        Mark(factor, op == Op::Div ? Use::Texel : Use::Extent, axis);
      } else if ((origins & kPlace) && !(origins & kTexels) && (sinks & (kCoordinate | kAddress))) {
        Mark(factor, Use::Scale, axis);
      } else if ((origins & kTexels) && !nodes_[factor].sources.empty()) {
        Mark(factor, Use::Weight, 0, 0);
      }
    }
  }

  void NoteSums(int node) {
    const Op op = OpOf(node);
    if (!Adds(op)) return;
    const int last = static_cast<int>(nodes_[node].sources.size()) - 1;
    for (const int base : {0, last}) {
      // The product of a mad is one term.
      const auto origins_of = [&](int term) {
        return origins_[Source(node, term)] |
               (last == 2 && term == 0 ? origins_[Source(node, 1)] : 0);
      };
      const unsigned origins = last == 2 && base == 0 ? origins_[node] : origins_of(base);
      const int term = last - base;
      if (!(origins & kPlace) || (origins_of(term) & kPlace)) continue;
      const bool in_units =
          (origins & kUnits) && (sinks_[node] & (kCoordinate | kAddress | kSnapped)) == kCoordinate;
      if (!in_units && !(origins & kPixels)) continue;
      const bool second =
          last == 2 && term == 0 && Likelihood(Source(node, 1), 3) > Likelihood(Source(node, 0), 3);
      if (!(origins_of(term) & kMeasured))
        Mark(Source(node, second ? 1 : term), in_units ? Use::Texel : Use::Offset,
             AxisOf(origins) % kAllAxes);
    }
  }

  const dxbc::Program& program_;
  const dxbc::Dataflow& flow_;
  const std::vector<Node>& nodes_;
  Uses& uses_;
  std::vector<unsigned> origins_, sinks_;
};

Word ShortestArray(const dxbc::Program& program, const dxbc::Dataflow& flow, Word shortest) {
  for (const dxbc::Instruction& instruction : program.code) {
    for (const dxbc::Operand& operand : instruction.operands) {
      if (operand.relative.empty()) continue;
      if (operand.array_size > 0) shortest = std::min(shortest, operand.array_size);
      if (operand.file == dxbc::File::ImmediateBuffer)
        shortest = std::min(shortest, static_cast<Word>(program.immediate_buffer.size() / 4));
    }
  }
  for (const Node& node : flow.nodes) {
    if (node.kind == Node::Kind::Constant && !node.sources.empty())
      shortest = std::min(shortest, static_cast<Word>(Uses::WordsOf(program, node).size()));
  }
  return std::max(shortest, 1u);
}

}  // namespace

Uses::Uses(const dxbc::Program& program, const dxbc::Dataflow& flow) {
  UseFinder(program, flow, *this).Find();
  pictures = KindsOfPictures(program, flow);
  shortest_array = ShortestArray(program, flow, shortest_array);
}

// An index leads to the same part of any element of the array.
std::vector<std::pair<Word, Word>> Uses::WordsOf(const dxbc::Program& program, const Node& node) {
  std::vector<std::pair<Word, Word>> words;
  const std::vector<dxbc::Constant>& all = program.constant_buffers.at(node.number).constants;
  const auto first =
      node.sources.empty() ? all.end() : std::ranges::find(all, node.word, &dxbc::Constant::offset);
  if (first == all.end()) return {{node.number, node.word}};
  const std::string name = WithoutIndices(first->name);
  for (auto other = first->stripped ? first : all.begin(); other != all.end(); ++other) {
    const bool alike = first->OfMatrix() && name == first->name
                           ? other->offset % 4 == first->offset % 4
                           : other->component == first->component;
    if (alike && WithoutIndices(other->name) == name)
      words.emplace_back(node.number, other->offset);
  }
  return words;
}

}  // namespace glassproof
