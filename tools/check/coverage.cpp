#include "check/coverage.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "io/hash.h"

namespace glassproof {
namespace {

using dxbc::Activity, dxbc::Edge, dxbc::Node, dxbc::Op, dxbc::Signs;

Signs Missing(const CompiledShader& shader, const Activity& activity, Word at, int component) {
  return static_cast<Signs>(dxbc::PossibleSigns(shader.program.code[at], component) &
                            ~activity.steps[at].signs[component]);
}

// The results that ran and got to an output. With `strict`, nothing gets through a comparison that
// always went one way.
std::vector<bool> Reached(const CompiledShader& shader, const Activity& activity, bool strict) {
  const dxbc::Dataflow& flow = shader.flow;
  std::vector<int> ends = flow.conditions;
  for (const auto* outputs : {&flow.targets, &flow.uavs}) {
    for (const auto& [slot, channels] : *outputs)
      ends.insert(ends.end(), channels.begin(), channels.end());
  }
  std::vector<bool> reached = Bearing(shader, activity, std::move(ends), strict);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Node& node = flow.nodes[i];
    reached[i] = reached[i] && node.kind == Node::Kind::Result && activity.steps[node.at].ran;
  }
  return reached;
}

// What a node has yet to show, of all that some input could make it show.
Signs Idleness(const CompiledShader& shader, const Activity& activity, const Node& node) {
  if (node.kind != Node::Kind::Result || !activity.steps[node.at].ran) return 0;
  const Op op = shader.program.code[node.at].op;
  int missing = Missing(shader, activity, node.at, node.component);
  if (dxbc::DotLength(op) > 0 || dxbc::ResourceOperand(op) >= 0)
    missing &= dxbc::kWasClamped | dxbc::kWasUnclamped;
  for (const Edge& edge : node.sources) {
    const Node& from = shader.flow.nodes[edge.from];
    if ((op == Op::Mul || op == Op::Mad) && edge.operand < 3 && edge.operand > 0 &&
        from.kind == Node::Kind::Literal && from.word << 1 == 0)
      missing &= ~dxbc::Mattered(3 - edge.operand);
  }
  return static_cast<Signs>(missing);
}

// Tells computations apart by their shape, whatever registers they use.
class Signatures {
 public:
  explicit Signatures(const CompiledShader& shader) : shader_(shader) {
    for (const auto& [slot, buffer] : shader.program.constant_buffers) {
      for (const dxbc::Constant& constant : buffer.constants)
        constants_[{slot, constant.offset}] =
            HashOf(std::string_view(constant.name), constant.component);
    }
  }

  // Of a node, and of its sources to that depth.
  std::uint64_t Of(int number, int depth) const {
    const Node& node = shader_.flow.nodes[number];
    if (node.kind != Node::Kind::Result) return OfLeaf(node);
    const dxbc::Instruction& instruction = shader_.program.code[node.at];
    const Op op = instruction.op;
    Hash hash;
    hash.Add(HashOf(static_cast<int>(op), instruction.saturates, instruction.tests_nonzero));
    if (const dxbc::Binding* binding = dxbc::BindingOf(shader_.program, instruction)) {
      const int resource = dxbc::ResourceOperand(op);
      const auto [x, y, z] = instruction.texel_offset;
      hash.Add(
          HashOf(binding->name, x, y, z, instruction.operands[resource].swizzle[node.component]));
      if (dxbc::UsesSampler(op))
        hash.Add(shader_.program.samplers.at(instruction.operands[resource + 1].number).name);
    }
    std::uint64_t sources = 0;
    for (const Edge& edge : node.sources) {
      if (depth == 0 || edge.operand < 0) continue;
      const dxbc::Operand& operand = instruction.operands[edge.operand];
      const bool commutes = edge.operand < 3 && (op == Op::Add || op == Op::Mul || op == Op::Mad ||
                                                 op == Op::Min || op == Op::Max || op == Op::And);
      sources += HashOf(Of(edge.from, depth - 1), operand.negate, operand.absolute,
                        commutes ? 0 : edge.operand,
                        edge.role == Edge::Role::Address ? edge.component : 0);
    }
    return HashOf(hash.Value(), sources);
  }

  // Of a comparison: what it tests, and where it divides the numbers, whichever side is true.
  std::pair<std::uint64_t, std::uint64_t> OfThreshold(int number, bool is_uniform) const {
    const std::vector<Node>& nodes = shader_.flow.nodes;
    const Op op = shader_.program.code[nodes[number].at].op;
    const int left = nodes[number].sources[0].from, right = nodes[number].sources[1].from;
    const bool floats = dxbc::InfoOf(op).unit == dxbc::Unit::Float;
    const bool equality = op == Op::Eq || op == Op::Ne || op == Op::Ieq || op == Op::Ine;
    // A constant or a texel may be exactly at a threshold. For a computed float that is rounding.
    const auto is_texel = [&](int node) {
      return nodes[node].kind == Node::Kind::Result &&
             dxbc::BindingOf(shader_.program, shader_.program.code[nodes[node].at]) != nullptr;
    };
    const bool has_side = !equality && (!floats || is_uniform || is_texel(left) || is_texel(right));
    const bool on_left = nodes[left].kind == Node::Kind::Literal;
    if (!on_left && nodes[right].kind != Node::Kind::Literal) {
      const std::uint64_t a = Of(left, 2), b = Of(right, 2);
      return {a + b, HashOf(equality, has_side && a < b)};
    }
    const std::uint64_t tested = Of(on_left ? right : left, 2);
    const Word at = nodes[on_left ? left : right].word + (!floats && has_side && on_left);
    if ((op == Op::Ult || op == Op::Uge) && at == 1) return {tested, HashOf(true, 0, false)};
    return {tested, HashOf(equality, at, floats && has_side && on_left)};
  }

  // Of a clamp, a choice or a comparison that was idle: the same, whatever it was given to work on.
  std::uint64_t OfGuard(int number, Signs idleness) const {
    const Node& node = shader_.flow.nodes[number];
    if (idleness >= dxbc::kWasClamped && idleness % dxbc::kWasClamped == 0) return idleness;
    std::uint64_t sum = HashOf(static_cast<int>(shader_.program.code[node.at].op));
    for (const Edge& edge : node.sources) {
      const Node& from = shader_.flow.nodes[edge.from];
      if (from.kind == Node::Kind::Literal || from.kind == Node::Kind::Constant)
        sum += OfLeaf(from);
    }
    return sum;
  }

 private:
  std::uint64_t OfLeaf(const Node& node) const {
    if (const auto constant = constants_.find({node.number, node.word});
        node.kind == Node::Kind::Constant && constant != constants_.end())
      return constant->second;
    const bool merges = node.kind == Node::Kind::Merge || node.kind == Node::Kind::Carried;
    return merges ? 0 : HashOf(static_cast<int>(node.kind), node.number, node.word);
  }

  const CompiledShader& shader_;
  std::map<std::pair<Word, Word>, std::uint64_t> constants_;
};

// What a shader's runs left untested.
struct Untested {
  Untested(const CompiledShader& shader, const Activity& activity) {
    const Signatures signatures(shader);
    const std::vector<bool> reached = Reached(shader, activity, true);
    // What no input could bring to an output is of no account.
    Activity all(shader.program);
    for (Activity::Step& step : all.steps) step.ran = true, step.signs.fill(0xffff);
    const std::vector<bool> live = Reached(shader, all, true);
    const std::vector<unsigned> varies = shader.flow.Spread(
        [&](const Node& node) -> unsigned {
          return node.kind == Node::Kind::Input ||
                 (node.kind == Node::Kind::Result &&
                  dxbc::BindingOf(shader.program, shader.program.code[node.at]));
        },
        [](auto&, auto&, unsigned bits) { return bits; });
    for (int i = 0; i < std::ssize(reached); ++i) {
      const Node& node = shader.flow.nodes[i];
      if (!live[i]) continue;
      // A loop's counter goes through every value, so no bound on it moves unseen.
      const bool counts = std::ranges::any_of(node.sources, [&](const Edge& edge) {
        return shader.flow.nodes[edge.from].kind == Node::Kind::Carried && !varies[edge.from];
      });
      if (dxbc::Compares(shader.program.code[node.at].op) && !counts) {
        const auto [tested, cut] = signatures.OfThreshold(i, !varies[i]);
        thresholds[tested][cut] = node.at;
      }
      const Signs idleness = Idleness(shader, activity, node);
      if (!reached[i]) {
        parts.push_back({node.at, signatures.Of(i, 2)});
      } else if (idleness != 0 &&
                 dxbc::InfoOf(shader.program.code[node.at].op).unit != dxbc::Unit::Flow) {
        parts.push_back(
            {node.at, HashOf(signatures.Of(i, 1), idleness), signatures.OfGuard(i, idleness)});
        guards.insert(parts.back().guard);
      }
    }
    for (const Part& part : parts) shapes.insert(part.shape);
  }

  struct Part {
    Word at;
    std::uint64_t shape, guard = 0;
  };
  std::vector<Part> parts;
  std::set<std::uint64_t> shapes;
  std::multiset<std::uint64_t> guards;
  std::map<std::uint64_t, std::map<std::uint64_t, Word>> thresholds;  // by what they test
};

}  // namespace

std::vector<bool> Bearing(const CompiledShader& shader, const Activity& activity,
                          std::vector<int> ends, bool strict) {
  return shader.flow.Behind(std::move(ends), [&](const Node& node, const Edge& edge) {
    if (node.kind != Node::Kind::Result) return true;
    const Op op = shader.program.code[node.at].op;
    const Signs of_result = Missing(shader, activity, node.at, node.component);
    const Signs of_operands =
        dxbc::DotLength(op) > 0 ? Missing(shader, activity, node.at, edge.component) : of_result;
    return activity.steps[node.at].ran && !(of_result & dxbc::kWasUnclamped) &&
           !(edge.operand > 0 && (of_operands & dxbc::Mattered(edge.operand))) &&
           !(strict && dxbc::Compares(op) && (of_result & (dxbc::kWasTrue | dxbc::kWasFalse)));
  });
}

Coverage::Coverage(const CompiledShader& shader, const Activity& activity) {
  const std::vector<bool> reached = Reached(shader, activity, false);
  std::map<Word, bool> instructions;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Node& node = shader.flow.nodes[i];
    if (node.kind == Node::Kind::Result) instructions[node.at] |= reached[i];
  }
  counted = instructions.size();
  for (const auto& [at, any] : instructions) {
    if (!any) missed.push_back(at);
  }
}

std::vector<int> IdleNodes(const CompiledShader& shader, const Activity& activity) {
  std::vector<int> idle;
  for (int i = 0; i < std::ssize(shader.flow.nodes); ++i) {
    const Node& node = shader.flow.nodes[i];
    const bool switches = node.kind == Node::Kind::Result && activity.steps[node.at].ran &&
                          shader.program.code[node.at].op == Op::Switch;
    if (switches || Idleness(shader, activity, node) != 0) idle.push_back(i);
  }
  return idle;
}

std::vector<Word> UntestedDifferences(const CompiledShader& shader, const Activity& activity,
                                      const CompiledShader& other, const Activity& of_other) {
  const Untested own(shader, activity), others(other, of_other);
  std::set<Word> instructions;
  for (const auto& [at, shape, guard] : own.parts) {
    const bool as_many = guard != 0 && own.guards.count(guard) == others.guards.count(guard);
    if (!as_many && !others.shapes.contains(shape)) instructions.insert(at);
  }
  // A threshold that moved has gone both ways in each, but nothing fell between the two.
  for (const auto& [tested, cuts] : own.thresholds) {
    const auto theirs = others.thresholds.find(tested);
    if (theirs == others.thresholds.end()) continue;
    const bool has_own = std::ranges::any_of(
        theirs->second, [&mine = cuts](auto& cut) { return !mine.contains(cut.first); });
    for (const auto& [cut, at] : cuts) {
      if (has_own && !theirs->second.contains(cut)) instructions.insert(at);
    }
  }
  return {instructions.begin(), instructions.end()};
}

}  // namespace glassproof
