#include "device/hlsl.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/explain.h"
#include "device/glsl.h"
#include "device/hlsl_source.h"
#include "device/translation.h"
#include "gpu/d3d11/d3d.h"
#include "io/text.h"
#include "reference/dxbc/container.h"

namespace glassproof {
namespace {

const char* NameOf(dxbc::Stage stage) {
  return stage == dxbc::Stage::Pixel    ? "pixel"
         : stage == dxbc::Stage::Vertex ? "vertex"
                                        : "compute";
}

std::string AskForSpirv(const JobPass& pass, dxbc::Stage stage) {
  return fmt::format(
      "DXC's -spirv output is accepted, if it needs no feature that Direct3D 11 lacks: dxc -spirv "
      "-Zi -T {}_6_0 -E {} SOURCE -Fo shader.spv",
      CompilerFlags().ProfileFor(stage).substr(0, 2), pass.entry);
}

CompiledShader Read(const JobPass& pass, std::string bytecode) try {
  if (dxbc::HasChunk(bytecode, "DXIL"))
    throw dxbc::NotModelled(
        fmt::format("it is of shader model 6 (DXIL). {}",
                    AskForSpirv(pass, pass.stage.value_or(dxbc::Stage::Pixel))));
  dxbc::Program program = dxbc::ReadProgram(bytecode);
  if (pass.stage && pass.stage != program.stage)
    throw dxbc::Refusal(fmt::format("it is a {} shader, and not a {} shader", NameOf(program.stage),
                                    NameOf(*pass.stage)));
  CompiledShader shader{std::move(bytecode), std::move(program)};
  if (dxbc::HasChunk(shader.bytecode, "Aon9")) {
    shader.notes.push_back(fmt::format(
        "{} is for feature level 9. Its code of shader model 4 is judged, which runs from level 10 "
        "up. Its code for Direct3D 9 hardware is not.",
        pass.shader.filename()));
  }
  return shader;
} catch (const dxbc::Refusal& refusal) {
  if (dynamic_cast<const dxbc::NotModelled*>(&refusal))
    throw BeyondLimits("{}: {}", pass.shader, refusal.what());
  throw InputError("{}: {}", pass.shader, refusal.what());
}

}  // namespace

CompiledShader LoadShader(const SharedCompiler& compiler, const JobPass& pass,
                          const CompiledShader* pixel_shader) {
  std::string bytes = ReadFile(pass.shader, kMostShaderBytes);
  if (bytes.starts_with("DXBC") || Lowercase(ToUtf8(pass.shader.extension())) == ".cso") {
    if (!pass.flags.empty())
      throw InputError("{}: is compiled already, and takes no flags of the compiler", pass.shader);
    return Read(pass, std::move(bytes));
  }
  if (IsSpirv(bytes)) return TranslateSpirv(compiler, pass, bytes, pixel_shader);
  if (Lowercase(ToUtf8(pass.shader.extension())) == ".spv")
    throw InputError("{}: is not SPIR-V", pass.shader);
  const std::string text = Decoded(pass.shader, bytes);
  return IsGlsl(pass.shader, text) ? TranslateGlsl(compiler, pass, text, pixel_shader)
                                   : CompileShader(compiler, pass, text);
}

CompiledShader CompileShader(const SharedCompiler& compiler, const JobPass& pass,
                             const std::string& text) {
  const HlslSource source{compiler, pass, text};
  const HlslSource::Product code = source.Preprocess();
  const std::vector<EntryPoint> entries = EntryPointsOf(code.bytes);
  const auto entry = std::ranges::find(entries, pass.entry, &EntryPoint::name);
  if (entry != entries.end() && !entry->other_stage.empty()) {
    throw BeyondLimits(
        "{}: {} is a {} shader, and only vertex, pixel and compute shaders can be checked",
        pass.shader, pass.entry, entry->other_stage);
  }
  const dxbc::Stage stage = pass.stage.value_or(
      source.flags.stage.value_or(entry == entries.end() ? dxbc::Stage::Pixel : entry->stage));
  const std::string profile = source.flags.ProfileFor(stage);
  std::vector<std::string> unused;
  for (const auto& [name, value] : pass.defines) {
    const auto in_value = [&macro = name](const auto& other) {
      return Mentions(other.second, macro);
    };
    if (!Mentions(text, name) && !Mentions(code.included, name) &&
        std::ranges::none_of(pass.defines, in_value))
      unused.push_back(name);
  }
  std::string hint;
  for (const std::string& name : unused) hint += '\n' + UnusedDefine(pass, name);
  HlslSource::Product compiled;
  try {
    compiled = source.Compile(profile);
  } catch (const detail::ShaderFailure& failure) {
    if (const std::string need = NeedOfDxc(code.bytes); !need.empty()) {
      throw BeyondLimits("{}\nIt uses {}, which only DXC compiles. {}", failure.what(), need,
                         AskForSpirv(pass, stage));
    }
    const std::string said = Lowercase(failure.what());
    if (entry != entries.end() ||
        (said.find("x3501") == said.npos && said.find("entry point") == said.npos))
      throw detail::ShaderFailure(failure.what() + hint, failure.from_wines_compiler);
    std::vector<std::string> names;
    for (const EntryPoint& other : entries) AddOnce(names, other.name);
    throw InputError(
        "{}: has no entry point named {}. {}{}", pass.shader, Quoted(pass.entry),
        names.empty() ? "It has none: no function has semantics or [numthreads]."
                      : fmt::format("Give one of these with --entry: {}", fmt::join(names, ", ")),
        hint);
  }

  CompiledShader shader = Read(pass, std::move(compiled.bytes));
  shader.warnings = source.Messages(compiled.messages);
  shader.sampler_states = SamplerStatesOf(code.bytes);
  shader.unused_defines = unused;
  shader.unset_variables = UnsetVariablesOf(code.bytes);
  for (UnsetVariable& variable : shader.unset_variables)
    variable.file = variable.file.empty() ? ToUtf8(pass.shader) : source.FileIn(variable.file);
  using Lines = std::map<Word, SourceLine>;
  shader.source_lines = [source, profile, bytecode = shader.bytecode,
                         lines = std::make_shared<std::optional<Lines>>()]() -> const Lines& {
    if (!*lines) *lines = source.Lines(profile, bytecode);
    return **lines;
  };
  return shader;
}

std::string CompileOwn(const SharedCompiler& compiler, const std::string& text,
                       const char* profile) {
  return HlslSource{compiler, {.shader = "a shader of glassproof's"}, text}.Compile(profile).bytes;
}

}  // namespace glassproof
