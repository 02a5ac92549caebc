#include "device/stand_in_shader.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <string>
#include <vector>

namespace glassproof {

std::string TriangleFor(const SharedCompiler& compiler, const dxbc::Program& pixel_shader,
                        const dxbc::Invocation& invocation) {
  constexpr const char* kModes[] = {"",          "nointerpolation ",     "",
                                    "centroid ", "noperspective ",       "centroid noperspective ",
                                    "sample ",   "sample noperspective "};
  std::vector<dxbc::Varying> varyings = pixel_shader.inputs;
  std::erase_if(varyings, [](const dxbc::Varying& one) {
    return one.semantic.starts_with("SV_") && one.semantic != "SV_POSITION0";
  });
  const std::size_t taken = varyings.size();
  if (std::ranges::count(varyings, "SV_POSITION0", &dxbc::Varying::semantic) == 0)
    varyings.push_back({"SV_POSITION0", {}, 0, 15});

  std::string members, body;
  for (int number = 0; const dxbc::Varying& varying : varyings) {
    const bool position = varying.semantic == "SV_POSITION0";
    const int count = position ? 4 : std::popcount(static_cast<unsigned>(varying.mask));
    members += fmt::format("  {}{}{} m{} : {};\n",
                           position ? "" : kModes[static_cast<int>(varying.interpolation)],
                           varying.scalar == dxbc::Scalar::Float ? "float" : "nointerpolation uint",
                           count, number, varying.semantic);
    std::vector<std::string> parts;
    for (const auto& [corner, across, down] : invocation.PlanesOf(varying))
      parts.push_back(fmt::format("{:.9f} + {:.9f} * uv.x + {:.9f} * uv.y", corner, across, down));
    const std::string value =
        position ? "2 * uv.x - 1, 1 - 2 * uv.y, 0, 1" : fmt::to_string(fmt::join(parts, ", "));
    body +=
        fmt::format("  vertex.m{} = float4({}).{};\n", number++, value, std::string("xyzw", count));
  }
  const std::string text =
      "struct Vertex {\n" + members +
      "};\nVertex main(uint id : SV_VertexID) {\n"
      "  float2 uv = float2(id == 1 ? 2 : 0, id == 2 ? 2 : 0);\n  Vertex vertex;\n" +
      body + "  return vertex;\n}\n";
  const std::string bytecode = CompileOwn(compiler, text, "vs_5_0");

  // Stages are linked by register, and two compilers need not pack the registers alike.
  const std::vector<dxbc::Varying> outputs = dxbc::ReadProgram(bytecode).outputs;
  for (std::size_t i = 0; i < taken; ++i) {
    const dxbc::Varying& input = varyings[i];
    const auto output = std::ranges::find(outputs, input.semantic, &dxbc::Varying::semantic);
    const bool linked = output != outputs.end() && output->number == input.number &&
                        std::countr_zero(static_cast<unsigned>(output->mask)) ==
                            std::countr_zero(static_cast<unsigned>(input.mask));
    if (!linked && input.IsRead() && input.semantic != "SV_POSITION0")
      throw InputError(
          "this compiler cannot put {} where the shader reads it; try --compiler microsoft",
          input.semantic);
  }
  return bytecode;
}

}  // namespace glassproof
