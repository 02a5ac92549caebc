#include "device/translation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/names.h"
#include "device/glsl.h"
#include "device/listing.h"
#include "device/stage_interface.h"
#include "device/workshop.h"
#include "gpu/d3d11/d3d.h"
#include "io/json_file.h"
#include "io/text.h"

namespace glassproof {
namespace {

// What is known of the SPIR-V in a workshop.
struct SpirvModule {
  dxbc::Stage stage = dxbc::Stage::Pixel;
  bool locates_varyings = true;
  std::vector<std::string> options;  // of SPIRV-Cross
  std::string text;                  // which mentions every name of the user's
  std::function<SourceLine(const SourceLine&)> origin_of = std::identity();
};

std::string RunSpirvCross(const Workshop& workshop, const JobPass& pass,
                          std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), kSpirvFile);
  const Translated result = workshop.Run(Translator::SpirvCross, arguments);
  if (result.succeeded) return result.output;
  const std::vector<std::string> said = LinesOf(result.errors);
  const std::string cause = said.empty() ? "it is damaged" : said.back();
  const std::size_t colon = cause.find("exception: ");
  throw InputError("{}: SPIRV-Cross cannot translate it for Direct3D 11: {}", pass.shader,
                   colon == cause.npos ? cause : cause.substr(colon + 11));
}

// A line comes from where the last #line says, up to the end of its function.
Listing HlslOf(const Workshop& workshop, const JobPass& pass, const SpirvModule& module) {
  std::vector<std::string> options = module.options;
  options.insert(options.end(), {"--hlsl", "--shader-model", "50", "--hlsl-enable-compat",
                                 "--hlsl-auto-binding", "all", "--emit-line-directives"});
  Listing hlsl;
  SourceLine place, origin;
  for (const std::string& line : LinesOf(RunSpirvCross(workshop, pass, options))) {
    if (ReadLineDirective(line, place)) {
      origin = module.origin_of(place);
      continue;
    }
    hlsl.lines.push_back({line, origin});
    if (line == "}") origin = {};
  }
  // As a macro, the hazards of `mod` are at the line that uses it.
  auto last = std::ranges::find(hlsl.lines, "float4 mod(float4 x, float4 y)", &Listing::Line::text);
  last = std::ranges::find(last, hlsl.lines.end(), "}", &Listing::Line::text);
  if (last != hlsl.lines.end())
    hlsl.lines.insert(last + 1, {"#define mod(x, y) ((x) - (y) * floor((x) / (y)))"});
  return hlsl;
}

// Undoes what SPIRV-Cross does to names.
struct UsersNames {
  bool Knows(const std::string& name) const { return Mentions(text, name); }

  // A keyword of HLSL gets an underscore before it.
  std::string Of(const std::string& path) const {
    std::string restored;
    for (std::size_t at = 0, end = 0; at < path.size(); at = end + 1) {
      end = std::min(path.find_first_of(".[", at), path.size());
      std::string word = path.substr(at, end - at);
      if (word.starts_with('_') && !Knows(word) && Knows(word.substr(1))) word.erase(0, 1);
      restored += BeforeRewording(word) + path.substr(end, 1);
    }
    return restored;
  }

  // A combined sampler is named as its texture is, which it was one with.
  std::string OfSampler(const std::string& name) const {
    const std::string variable = VariableOf(name);
    if (Knows(variable) || !MatchesGlob("_*_sampler", variable)) return Of(name);
    return Of(variable.substr(1, variable.size() - 9) + name.substr(variable.size()));
  }

  // A block's members begin with its instance's name or number, and an underscore.
  void Restore(dxbc::ConstantBuffer& buffer) const {
    if (buffer.name == "SPIRV_Cross_NumWorkgroups") {
      for (dxbc::Constant& constant : buffer.constants) constant.name = "gl_NumWorkGroups";
      return;
    }
    const std::string prefix = buffer.name == "$Globals" ? "" : PrefixIn(buffer);
    // DXC names an instance after its cbuffer, whose members HLSL names alone.
    const bool alone =
        prefix.find_first_not_of("_0123456789") == prefix.npos ||
        (buffer.name.starts_with("type_") && !buffer.name.starts_with("type_ConstantBuffer"));
    const std::string instance = alone ? "" : Of(prefix.substr(0, prefix.size() - 1)) + '.';
    for (dxbc::Constant& constant : buffer.constants)
      constant.name = instance + Of(constant.name.substr(prefix.size()));
  }

  std::string PrefixIn(const dxbc::ConstantBuffer& buffer) const {
    std::set<std::string> variables;
    for (const dxbc::Constant& constant : buffer.constants)
      variables.insert(VariableOf(constant.name));
    const std::string first = variables.empty() ? "" : *variables.begin();
    for (std::size_t end = 0; (end = first.find('_', end + 1)) != first.npos;) {
      const std::string prefix = first.substr(0, end + 1);
      if (std::ranges::all_of(variables, [&](const std::string& one) {
            return one.starts_with(prefix) && Knows(one.substr(prefix.size()));
          }))
        return prefix;
    }
    return "";
  }

  std::string_view text;
};

void RestoreNames(dxbc::Program& program, const UsersNames& names) {
  for (auto& [slot, buffer] : program.constant_buffers) names.Restore(buffer);
  for (auto& [slot, resource] : program.resources) resource.name = names.Of(resource.name);
  for (auto& [slot, uav] : program.uavs) uav.name = names.Of(uav.name);
  for (auto& [slot, sampler] : program.samplers) sampler.name = names.OfSampler(sampler.name);
}

// A message of the HLSL compiler, such as "file(7,1-9): error X3511: ...", at the user's line.
std::string AtUsersLine(const JobPass& pass, const Listing& hlsl, const std::string& message) {
  const std::size_t end = std::min(message.find("): error"), message.find("): warning"));
  const std::size_t start = message.rfind('(', end);
  if (end == message.npos || start == message.npos) return message;
  const SourceLine origin = hlsl.OriginOf(std::atoi(&message[start + 1]));
  return (origin.line > 0 ? fmt::format("{}({})", origin.file, origin.line) : ToUtf8(pass.shader)) +
         message.substr(end + 1);
}

// An instruction of code that nobody wrote goes with the next that somebody did, or else the last.
std::map<Word, SourceLine> AtUsersLines(std::map<Word, SourceLine> lines, const Listing& hlsl) {
  SourceLine known;
  for (auto& [number, place] : lines) {
    const SourceLine origin = hlsl.OriginOf(place.line);
    place.file = origin.file, place.line = origin.line;
    if (place.line > 0) known = place;
  }
  if (known.line == 0) return {};
  for (auto entry = lines.rbegin(); entry != lines.rend(); ++entry)
    entry->second = known = entry->second.line > 0 ? entry->second : known;
  return lines;
}

CompiledShader CompileTranslation(const SharedCompiler& compiler, const JobPass& pass,
                                  dxbc::Stage stage, const Listing& hlsl) try {
  JobPass plain{.shader = pass.shader, .stage = stage, .flags = pass.flags};
  for (const auto& define : pass.defines) {
    if (define.first.starts_with("SPIRV_CROSS_CONSTANT_ID_")) plain.defines.insert(define);
  }
  return CompileShader(compiler, plain, hlsl.Text());
} catch (const detail::ShaderFailure& failure) {
  std::string said = fmt::format("{}: its translation to HLSL does not compile:", pass.shader);
  std::vector<std::string> lines = LinesOf(failure.what());
  for (std::size_t i = 1; i < lines.size(); ++i) said += '\n' + AtUsersLine(pass, hlsl, lines[i]);
  throw detail::ShaderFailure(said, failure.from_wines_compiler);
}

CompiledShader Translate(const SharedCompiler& compiler, const JobPass& pass,
                         const Workshop& workshop, const SpirvModule& module,
                         const CompiledShader* pixel_shader) {
  Listing hlsl = HlslOf(workshop, pass, module);
  const std::vector<StageVariable> inputs = NameInputs(hlsl, module.stage, module.locates_varyings);
  try {
    if (module.stage == dxbc::Stage::Vertex)
      LinkOutputs(hlsl, module.locates_varyings,
                  pixel_shader ? pixel_shader->stage_inputs : std::vector<StageVariable>());
  } catch (const InputError& error) {
    throw InputError("{}: {}", pass.shader, error.what());
  }

  CompiledShader shader = CompileTranslation(compiler, pass, module.stage, hlsl);
  const UsersNames names{module.text};
  RestoreNames(shader.program, names);
  shader.stage_inputs = inputs;
  std::vector<std::string> semantics;
  for (const StageVariable& input : inputs) {
    if (!input.name.starts_with("in_var_"))
      semantics.push_back(fmt::format("{} is {}", names.Of(input.name), input.semantic));
  }
  if (!semantics.empty())
    shader.notes.push_back(
        fmt::format("In {}, {}.", pass.shader.filename(), fmt::join(semantics, ", ")));
  for (const std::string& warning : std::exchange(shader.warnings, {}))
    AddOnce(shader.warnings, AtUsersLine(pass, hlsl, warning));
  for (UnsetVariable& variable : shader.unset_variables) {
    const SourceLine origin = hlsl.OriginOf(variable.line);
    variable.file = origin.file, variable.line = origin.line;
  }
  using Lines = std::map<Word, SourceLine>;
  shader.source_lines = [of_hlsl = shader.source_lines, hlsl,
                         lines = std::make_shared<std::optional<Lines>>()]() -> const Lines& {
    if (!*lines) *lines = AtUsersLines(of_hlsl(), hlsl);
    return **lines;
  };
  return shader;
}

void NoteTranslation(CompiledShader& shader, const JobPass& pass, const char* by) {
  shader.notes.insert(shader.notes.begin(),
                      fmt::format("The verdict is for the translation of {} to HLSL by {}, as "
                                  "Direct3D 11 runs it, and not for OpenGL or Vulkan.",
                                  pass.shader.filename(), by));
}

}  // namespace

bool IsSpirv(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

CompiledShader TranslateGlsl(const SharedCompiler& compiler, const JobPass& pass,
                             const std::string& text, const CompiledShader* pixel_shader) {
  const Workshop workshop(pass.shader);
  const GlslModule glsl = CompileGlsl(workshop, pass, text);
  SpirvModule module{
      glsl.stage, glsl.locates_varyings, {}, glsl.source.Text(), [&](const SourceLine& place) {
        return glsl.source.OriginOf(place.line);
      }};
  // OpenGL's depths go from -1, and WebGL's variables start at zero.
  if (glsl.dialect == Dialect::OpenGl) module.options = {"--fixup-clipspace"};
  if (glsl.dialect == Dialect::Shadertoy) module.options = {"--force-zero-initialized-variables"};
  CompiledShader shader = Translate(compiler, pass, workshop, module, pixel_shader);
  NoteTranslation(shader, pass, "glslang and SPIRV-Cross");
  if (glsl.dialect == Dialect::Shadertoy) shader.size_constant = "iResolution";
  for (const auto& [name, value] : pass.defines) {
    if (!Mentions(text, name) && !Mentions(text, "include") && !name.starts_with("SPIRV_CROSS_"))
      shader.unused_defines.push_back(name);
  }
  return shader;
}

CompiledShader TranslateSpirv(const SharedCompiler& compiler, const JobPass& pass,
                              const std::string& bytes, const CompiledShader* pixel_shader) {
  static const std::map<std::string, dxbc::Stage> stages{
      {"frag", dxbc::Stage::Pixel}, {"vert", dxbc::Stage::Vertex}, {"comp", dxbc::Stage::Compute}};
  const Workshop workshop(pass.shader);
  WriteFile(workshop.File(kSpirvFile), bytes);
  SpirvModule module{.text = RunSpirvCross(workshop, pass, {"--reflect"})};
  const JsonFile reflection(module.text, fmt::format("SPIRV-Cross's account of {}", pass.shader));
  const std::vector<JsonValue> entries = reflection.Root().Require("entryPoints").Items();
  std::vector<std::string> names;
  for (const JsonValue& entry : entries) {
    const std::string &name = entry.Require("name").String(),
                      &mode = entry.Require("mode").String();
    names.push_back(fmt::format("{} ({})", name, mode));
    const auto stage = stages.find(mode);
    if (stage == stages.end() || stage->second != pass.stage.value_or(stage->second) ||
        (name != pass.entry && (entries.size() > 1 || pass.entry != "main")))
      continue;
    module.stage = stage->second;
    module.options = {"--entry", name, "--stage", mode};
    CompiledShader shader = Translate(compiler, pass, workshop, module, pixel_shader);
    NoteTranslation(shader, pass, "SPIRV-Cross");
    return shader;
  }
  throw InputError("{}: has no vertex, pixel or compute shader named {}{}. It has: {}", pass.shader,
                   Quoted(pass.entry), pass.stage ? " of that stage" : "",
                   fmt::to_string(fmt::join(names, ", ")));
}

}  // namespace glassproof
