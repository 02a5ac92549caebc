#include "device/stage_interface.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "check/names.h"
#include "io/errors.h"

namespace glassproof {
namespace {

// The lines between the braces of one of SPIRV-Cross's two structures.
std::span<Listing::Line> MembersOf(Listing& hlsl, const std::string& name) {
  const auto head = std::ranges::find(hlsl.lines, "struct " + name, &Listing::Line::text);
  if (hlsl.lines.end() - head < 3) return {};
  return {head + 2, std::ranges::find(head + 2, hlsl.lines.end(), "};", &Listing::Line::text)};
}

// Each is such as "nointerpolation int2 cells[2] : TEXCOORD3;".
std::vector<StageVariable> VariablesIn(std::span<const Listing::Line> members, bool located) {
  std::vector<StageVariable> variables;
  for (const auto& [text, origin] : members) {
    const std::size_t colon = text.rfind(" : "), name = text.rfind(' ', colon - 1) + 1;
    const std::size_t type = text.rfind(' ', name - 2) + 1;
    const std::size_t bracket = std::min(text.find('[', name), colon);
    StageVariable variable{text.substr(0, type), text.substr(type, name - 1 - type),
                           text.substr(name, bracket - name), text.substr(bracket, colon - bracket),
                           text.substr(colon + 3, text.size() - colon - 4)};
    if (located && variable.semantic.starts_with("TEXCOORD"))
      variable.location = std::atoi(&variable.semantic[8]);
    variables.push_back(variable);
  }
  return variables;
}

void Redeclare(std::span<Listing::Line> members, const std::vector<StageVariable>& variables) {
  for (std::size_t i = 0; const StageVariable& one : variables) {
    members[i++].text = fmt::format("{}{} {}{} : {};", one.qualifiers, one.type, one.name,
                                    one.extents, one.semantic);
  }
}

bool IsBuiltIn(const StageVariable& variable) { return variable.name.starts_with("gl_"); }

// A matrix or an array takes several indices of its semantic.
int IndicesOf(const StageVariable& variable) {
  const std::size_t times = variable.type.find('x');
  const int rows = times == variable.type.npos ? 1 : variable.type[times - 1] - '0';
  return rows * (variable.extents.empty() ? 1 : std::atoi(&variable.extents[1]));
}

// DXC names a variable after the semantic that it had.
std::string SemanticInName(const std::string& name) {
  for (const std::string prefix : {"in_var_", "out_var_"}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return "";
}

// Gives each of `unnamed` the next free index of a semantic that suits it.
void GiveSemantics(std::span<StageVariable> unnamed, std::span<const StageVariable> named,
                   bool needs_position) {
  std::map<std::string, int> next;
  for (const StageVariable& one : named) {
    const std::size_t digits = one.semantic.find_last_not_of("0123456789") + 1;
    int& index = next[one.semantic.substr(0, digits)];
    index = std::max(index, std::atoi(&one.semantic[digits]) + IndicesOf(one));
  }
  const auto give = [&](StageVariable& to, const std::string& semantic) {
    to.semantic = semantic + std::to_string(next[semantic]);
    next[semantic] += IndicesOf(to);
  };
  std::vector<StageVariable*> rest;
  for (StageVariable& one : unnamed) {
    if (IsBuiltIn(one)) continue;
    const std::string own = SemanticInName(one.name), suggested(SuggestedSemantic(one.name));
    if (!own.empty()) {
      one.semantic = own;
      needs_position = false;
    } else if (!suggested.empty() && one.type.find('x') == one.type.npos) {
      give(one, suggested);
    } else {
      rest.push_back(&one);
    }
  }
  const auto position = std::ranges::find_if(rest, [](const StageVariable* one) {
    return one->type == "float2" || one->type == "float3" || one->type == "float4";
  });
  if (needs_position && next["POSITION"] == 0 && position != rest.end()) {
    give(**position, "POSITION");
    rest.erase(position);
  }
  // TEXCOORD0 is the one that spans the picture.
  std::ranges::stable_partition(rest,
                                [](const StageVariable* one) { return one->type == "float2"; });
  for (StageVariable* one : rest) give(*one, "TEXCOORD");
}

// GLSL may declare an input that nothing feeds, if it never uses it. Such a one is only named where
// it is declared, twice, and where it is copied from the one to the other.
void DropUnusedInputs(Listing& hlsl) {
  for (const StageVariable& input : VariablesIn(MembersOf(hlsl, "SPIRV_Cross_Input"), false)) {
    const auto names_it = [&](const Listing::Line& line) {
      return Mentions(line.text, input.name);
    };
    const std::string copy = fmt::format("    {0} = stage_input.{0};", input.name);
    if (!IsBuiltIn(input) && std::ranges::count_if(hlsl.lines, names_it) == 3 &&
        std::ranges::count(hlsl.lines, copy, &Listing::Line::text) == 1)
      std::erase_if(hlsl.lines, names_it);
  }
}

}  // namespace

std::vector<StageVariable> NameInputs(Listing& hlsl, dxbc::Stage stage, bool located) {
  DropUnusedInputs(hlsl);
  const std::span<Listing::Line> members = MembersOf(hlsl, "SPIRV_Cross_Input");
  std::vector<StageVariable> inputs = VariablesIn(members, located);
  GiveSemantics(inputs, {}, stage == dxbc::Stage::Vertex);
  Redeclare(members, inputs);
  std::erase_if(inputs, IsBuiltIn);
  return inputs;
}

void LinkOutputs(Listing& hlsl, bool located, const std::vector<StageVariable>& inputs) {
  const std::span<Listing::Line> members = MembersOf(hlsl, "SPIRV_Cross_Output");
  std::vector<StageVariable> outputs = VariablesIn(members, located);
  auto rest = outputs.begin();
  for (const StageVariable& input : inputs) {
    const auto source = std::find_if(rest, outputs.end(), [&](const StageVariable& output) {
      return input.location >= 0 && output.location >= 0 ? output.location == input.location
                                                         : output.name == input.name;
    });
    if (source == outputs.end())
      throw InputError("it does not write {}, which the fragment shader reads", input.name);
    if (source->type != input.type || source->extents != input.extents)
      throw InputError("its {} is not of the type that the fragment shader reads", source->name);
    source->qualifiers = input.qualifiers, source->semantic = input.semantic;
    std::rotate(rest++, source, source + 1);
  }
  // The pixel shader has its position right after its own inputs.
  std::stable_partition(rest, outputs.end(), IsBuiltIn);
  GiveSemantics({rest, outputs.end()}, inputs, false);
  Redeclare(members, outputs);
}

}  // namespace glassproof
