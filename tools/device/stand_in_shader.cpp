#include "device/stand_in_shader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace glassproof {
namespace {

using dxbc::Varying;

// What the rasteriser makes keeps its place under another name.
std::string Declaration(const Varying& varying, int number) {
  constexpr const char* kModes[] = {"",          "nointerpolation ",     "",
                                    "centroid ", "noperspective ",       "centroid noperspective ",
                                    "sample ",   "sample noperspective "};
  if (varying.IsPosition()) return fmt::format("float4 m{} : SV_Position", number);
  const bool made = varying.semantic.starts_with("SV_") && varying.scalar != dxbc::Scalar::Float;
  return fmt::format(
      "{}{}{} m{} : {}",
      varying.scalar == dxbc::Scalar::Float ? kModes[static_cast<int>(varying.interpolation)] : "",
      varying.scalar == dxbc::Scalar::Float ? "float" : "nointerpolation uint", varying.Count(),
      number, made ? varying.semantic.substr(3) : varying.semantic);
}

// Stages are linked by register, and two compilers need not pack the registers alike.
void CheckLink(const std::vector<Varying>& outputs, const std::vector<Varying>& inputs) {
  for (const Varying& input : inputs) {
    if (!input.IsRead() || input.semantic.starts_with("SV_")) continue;
    const auto output = std::ranges::find(outputs, input.semantic, &Varying::semantic);
    if (output == outputs.end() || output->number != input.number ||
        output->First() != input.First())
      throw InputError(
          "this compiler cannot put {} where the shader reads it; try --compiler microsoft",
          input.semantic);
  }
}

std::vector<Word> WordsOf(const Varying& varying, const dxbc::Invocation& invocation) {
  std::vector<Word> words;
  if (invocation.geometry) {
    const dxbc::ShadedMesh& vertices = *invocation.geometry->vertices;
    const std::vector<Word>& ids = vertices.mesh->ids;
    words.resize(4 * (std::size_t{ids.back() + vertices.mesh->Base()} + 1));
    const auto found = vertices.varyings.find(varying.semantic);
    for (std::size_t i = 0; found != vertices.varyings.end() && i < 4 * ids.size(); ++i)
      words[4 * std::size_t{ids[i / 4] + vertices.mesh->Base()} + i % 4] =
          found->second.values[i].nominal;
    return words;
  }
  const dxbc::Planes planes = varying.IsPosition() ? dxbc::Planes{{{-1, 2, 0}, {1, 0, -2}, {}, {1}}}
                                                   : invocation.PlanesOf(varying);
  for (int vertex = 0; vertex < 3; ++vertex) {
    for (const auto& [corner, across, down] : planes)
      words.push_back(dxbc::Plane{corner + (vertex == 1   ? 2 * across
                                            : vertex == 2 ? 2 * down
                                                          : 0)}
                          .Bits(varying.scalar));
  }
  return words;
}

}  // namespace

StandIn StandInFor(const SharedCompiler& compiler, const dxbc::Program& pixel_shader,
                   const dxbc::Invocation& invocation) {
  std::vector<Varying> varyings = pixel_shader.inputs;
  while (!varyings.empty() && varyings.back().semantic.starts_with("SV_") &&
         varyings.back().scalar != dxbc::Scalar::Float)
    varyings.pop_back();
  if (std::ranges::none_of(varyings, &Varying::IsPosition))
    varyings.push_back({"SV_POSITION0", {}, 0, 15});

  StandIn stand_in{
      "", invocation.geometry ? *invocation.geometry->vertices->mesh : dxbc::Mesh{.call = {3}}};
  std::string members, parameters, body;
  for (int number = 0; const Varying& varying : varyings) {
    const std::string semantic = fmt::format("WORDS{}", number);
    stand_in.mesh.attributes.push_back(
        {semantic, std::make_shared<std::vector<Word>>(WordsOf(varying, invocation)),
         FormatNamed("rgba32u"), 0, 16});
    members += Declaration(varying, number) + ";\n";
    parameters += fmt::format("{}uint4 w{} : {}", number > 0 ? ", " : "", number, semantic);
    body += fmt::format("vertex.m{0} = {1}(w{0}.{2});\n", number++,
                        varying.scalar == dxbc::Scalar::Float ? "asfloat" : "",
                        std::string("xyzw", varying.IsPosition() ? 4 : varying.Count()));
  }
  stand_in.bytecode = CompileOwn(
      compiler,
      fmt::format(
          "struct Vertex {{\n{}}};\nVertex main({}) {{\nVertex vertex;\n{}return vertex;\n}}\n",
          members, parameters, body),
      "vs_5_0");
  CheckLink(dxbc::ReadProgram(stand_in.bytecode).outputs, pixel_shader.inputs);
  return stand_in;
}

}  // namespace glassproof
