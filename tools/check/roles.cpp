#include "check/roles.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

using dxbc::Edge, dxbc::Node, dxbc::Op;

// The three components of each vector that is normalised, measured, or looked up in a cube.
std::vector<int> Vectors(const CompiledShader& shader) {
  std::vector<int> components;
  for (const Node& node : shader.flow.nodes) {
    if (node.kind != Node::Kind::Result) continue;
    const dxbc::Instruction& instruction = shader.program.code[node.at];
    const dxbc::Binding* binding = dxbc::BindingOf(shader.program, instruction);
    const bool of_cube = binding && dxbc::Resource{binding->dimension}.IsCube();
    for (const Edge& edge : node.sources) {
      const bool squared =
          instruction.op == Op::Dp3 && std::ranges::count(node.sources, edge.from, &Edge::from) > 1;
      if (squared || (of_cube && edge.role == Edge::Role::Address)) components.push_back(edge.from);
    }
  }
  return components;
}

Role RoleByUse(const CompiledShader& shader, const dxbc::Varying& input) {
  const dxbc::Dataflow& flow = shader.flow;
  const auto op = [&](const Node& node) {
    return node.kind == Node::Kind::Result ? shader.program.code[node.at].op : Op::Mov;
  };
  const std::vector<bool> behind =
      flow.Behind(Vectors(shader), [&](const Node& node, const Edge& edge) {
        return edge.role == Edge::Role::Data && (op(node) == Op::Mov || op(node) == Op::Add ||
                                                 op(node) == Op::Mul || op(node) == Op::Mad);
      });
  const auto is_input = [&](const Edge& edge) {
    const Node& from = flow.nodes[edge.from];
    return from.kind == Node::Kind::Input &&
           from.number == shader.program.first_input + input.number &&
           (input.mask >> from.word & 1);
  };
  int components = 0;
  for (int i = 0; i < std::ssize(behind); ++i) components += behind[i] && is_input({i});
  if (components < 3) return Role::Plain;

  // A position is taken from another, such as the eye's.
  const auto is_constant = [&](const Edge& edge) {
    return flow.nodes[edge.from].kind == Node::Kind::Constant;
  };
  for (std::size_t i = 0; i < behind.size(); ++i) {
    const Node& node = flow.nodes[i];
    if (behind[i] && op(node) == Op::Add && std::ranges::any_of(node.sources, is_input) &&
        std::ranges::any_of(node.sources, is_constant))
      return Role::Position;
  }
  return Role::Direction;
}

}  // namespace

Role RoleOf(const CompiledShader& shader, const dxbc::Varying& input) {
  constexpr std::pair<std::string_view, Role> kNames[] = {
      {"BINORM", Role::Bitangent}, {"BITAN", Role::Bitangent}, {"TANGENT", Role::Tangent},
      {"NORM", Role::Normal},      {"POS", Role::Position},    {"VIEW", Role::View},
      {"EYE", Role::View},         {"WORLD", Role::Position}};
  if (input.scalar != dxbc::Scalar::Float || input.Count() < 3 || input.IsColor())
    return Role::Plain;
  for (const auto& [name, role] : kNames) {
    if (input.semantic.find(name) != std::string::npos) return role;
  }
  return RoleByUse(shader, input);
}

}  // namespace glassproof
