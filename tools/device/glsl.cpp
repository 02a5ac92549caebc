#include "device/glsl.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "check/compiled_shader.h"
#include "io/text.h"

namespace glassproof {
namespace {

constexpr const char* kGivenFile = "given.glsl";

// Whether a layout gives a location to a variable that is `in`, or `out`.
bool Locates(GlslWords words, std::string_view direction) {
  bool located = false;
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (located && words[at] == direction) return true;
    const bool in_layout = words[at - 1] == "(" || words[at - 1] == ",";
    located =
        (words[at] == "location" && in_layout) || (located && words[at] != ";" && words[at] != "{");
  }
  return false;
}

// What follows "#version", which is taken out of the text; or nothing.
std::string TakeVersion(std::vector<std::string>& lines) {
  for (std::string& line : lines) {
    const std::size_t mark = line.find_first_not_of(" \t");
    if (mark == line.npos || line[mark] != '#') continue;
    std::istringstream words(line.substr(mark + 1));
    std::string directive, profile;
    int number = 0;
    if (!(words >> directive >> number) || directive != "version") continue;
    words >> profile;
    line.erase(0, line.find('/'));
    return fmt::format("{}{}", number, profile.starts_with("es") ? " es" : "");
  }
  return "";
}

// The stages that glslang knows by a file's name, as in "a.vert" or "a.vert.glsl".
std::string StageInName(const fs::path& file) {
  static const std::map<std::string, std::string> stages{
      {".vert", "vert"}, {".vs", "vert"},  {".vsh", "vert"},  {".frag", "frag"},
      {".fs", "frag"},   {".fsh", "frag"}, {".comp", "comp"}, {".geom", "geom"},
      {".tesc", "tesc"}, {".tese", "tese"}};
  const auto found = stages.find(Lowercase(
      ToUtf8((Lowercase(ToUtf8(file.extension())) == ".glsl" ? file.stem() : file).extension())));
  return found == stages.end() ? "" : found->second;
}

const char* StageWord(dxbc::Stage stage) {
  return stage == dxbc::Stage::Pixel ? "frag" : stage == dxbc::Stage::Vertex ? "vert" : "comp";
}

dxbc::Stage StageOf(const JobPass& pass, GlslWords words) {
  const std::string named = StageInName(pass.shader);
  const bool geometry = named == "geom" || SaysAny(words, {"EmitVertex"});
  if (geometry || named.starts_with("tes") ||
      SaysAny(words, {"gl_TessCoord", "gl_TessLevelOuter"})) {
    throw BeyondLimits(
        "{}: is a {} shader, and only vertex, pixel and compute shaders can be checked",
        pass.shader, geometry ? "geometry" : "tessellation");
  }
  if (pass.stage) return *pass.stage;
  if (named == "comp" || (named.empty() && SaysAny(words, {"local_size_x", "local_size_x_id",
                                                           "gl_GlobalInvocationID"})))
    return dxbc::Stage::Compute;
  return named == "vert" || (named.empty() && SaysAny(words, {"gl_Position"})) ? dxbc::Stage::Vertex
                                                                               : dxbc::Stage::Pixel;
}

Dialect DialectOf(GlslWords words) {
  if (SaysAny(words, {"mainImage"}) && !Says(words, {"void", "main", "("}))
    return Dialect::Shadertoy;
  const bool vulkan =
      SaysAny(words, {"push_constant", "gl_VertexIndex", "gl_InstanceIndex", "subpassInput"}) ||
      Says(words, {"(", "set", "="}) || Says(words, {",", "set", "="}) ||
      Says(words, {"uniform", "sampler"}) || Says(words, {"uniform", "texture2D"});
  return vulkan ? Dialect::Vulkan : Dialect::OpenGl;
}

// An included file is named without its folder, as one of HLSL is.
SourceLine InUsersTerms(const JobPass& pass, SourceLine place) {
  const std::string name = place.file.substr(place.file.find_last_of("/\\") + 1);
  place.file = name == kGivenFile || name.empty() ? ToUtf8(pass.shader) : name;
  return place;
}

// Its messages are such as "ERROR: file:7: 'x' : undeclared identifier".
[[noreturn]] void FailToCompile(const JobPass& pass, const std::string& said,
                                const auto& origin_of) {
  std::string errors;
  for (std::string line : LinesOf(said)) {
    if (!line.starts_with("ERROR: ") || line.find("compilation errors") != line.npos ||
        line.find("compilation terminated") != line.npos)
      continue;
    // A syntax error hides what follows it.
    if (!errors.empty() && line.find("Missing entry point") != line.npos) continue;
    line = BeforeRewording(line.substr(7));
    SourceLine place;
    const std::size_t end = line.find(": "), colon = line.rfind(':', end - 1);
    if (end != line.npos && colon < end) {
      place = origin_of(SourceLine{line.substr(0, colon), std::atoi(&line[colon + 1])});
      line.erase(0, end + 2);
    }
    errors += place.line > 0 ? fmt::format("\n{}({}): error: {}", place.file, place.line, line)
                             : fmt::format("\n{}: error: {}", pass.shader, line);
  }
  throw InputError("{} does not compile:{}", pass.shader, errors.empty() ? '\n' + said : errors);
}

// In its own version, which its macros may ask for.
Listing Preprocessed(const Workshop& workshop, const JobPass& pass, const std::string& text) {
  std::vector<std::string> lines = LinesOf(text);
  std::string version = TakeVersion(lines);
  const bool toy = Mentions(text, "mainImage");
  if (version.empty()) version = toy ? "300 es" : Mentions(text, "gl_FragColor") ? "100" : "450";
  // Before 3.30, a #line gave the number of its own line, and not of the next.
  const int number = std::atoi(version.c_str()), lag = number > 100 && number < 300 ? 1 : 0;
  std::string given =
      fmt::format("#version {}\n#extension GL_GOOGLE_include_directive : enable\n", version);
  std::map<std::string, std::string> defines = pass.defines;
  if (toy && !Mentions(text, "define HW_PERFORMANCE")) defines.try_emplace("HW_PERFORMANCE", "1");
  for (const auto& [name, value] : defines) given += fmt::format("#define {} {}\n", name, value);
  WriteFile(workshop.File(kGivenFile),
            fmt::format("{}#line {}\n{}\n", given, 1 - lag, fmt::join(lines, "\n")));

  std::vector<std::string> arguments{"-E", "-S", "frag", kGivenFile};
  std::vector<fs::path> folders{fs::absolute(pass.shader).parent_path()};
  folders.insert(folders.end(), pass.include_folders.begin(), pass.include_folders.end());
  for (const fs::path& folder : folders)
    arguments.push_back("-I" + Workshop::NameFor(Translator::Glslang, folder));
  const Translated result = workshop.Run(Translator::Glslang, arguments);
  if (!result.succeeded)
    FailToCompile(pass, result.errors,
                  [&](const SourceLine& at) { return InUsersTerms(pass, at); });

  Listing listing;
  SourceLine place;
  for (std::string line : LinesOf(result.output)) {
    if (ReadLineDirective(line, place)) {
      place.line += lag;
      continue;
    }
    // What a newer version has taken in, glslang may no longer know by name.
    if (line.starts_with("#extension") && line.ends_with("require"))
      line.replace(line.size() - 7, 7, "enable");
    if (!line.empty() && !line.starts_with("#version"))
      listing.lines.push_back({line, InUsersTerms(pass, place)});
    ++place.line;
  }
  return listing;
}

// Shadertoy's page knows a channel's kind, and the source does not. One on the line of a call that
// fits no function may be a cube map. False if there is none left to try.
bool GuessCube(const Listing& source, const std::string& said, Cubes& cubes) {
  const std::size_t cause = said.find("no matching overloaded function");
  const std::size_t place = said.rfind(kGlslFile, cause);
  if (cause == said.npos || place == said.npos) return false;
  const auto number = static_cast<std::size_t>(std::atoi(&said[said.find(':', place) + 1]));
  for (std::size_t i = 0; i < cubes.size() && number - 1 < source.lines.size(); ++i) {
    if (!cubes[i] && Mentions(source.lines[number - 1].text, fmt::format("iChannel{}", i)))
      return cubes[i] = true;
  }
  return false;
}

}  // namespace

bool IsGlsl(const fs::path& file, std::string_view text) {
  const std::string extension = Lowercase(ToUtf8(file.extension()));
  if (extension == ".hlsl" || extension == ".fx") return false;
  if (extension == ".glsl") return true;
  std::vector<std::string> lines = LinesOf(text);
  if (!TakeVersion(lines).empty()) return true;
  if (Mentions(text, "float4")) return false;
  return !StageInName(file).empty() || Mentions(text, "mainImage") ||
         Mentions(text, "gl_FragColor");
}

GlslModule CompileGlsl(const Workshop& workshop, const JobPass& pass, const std::string& text) {
  const Listing body = Preprocessed(workshop, pass, text);
  const std::string code = body.Text();
  const std::vector<std::string_view> words = TokensOf(code);
  GlslModule module{.stage = StageOf(pass, words), .dialect = DialectOf(words)};
  module.locates_varyings = Locates(words, module.stage == dxbc::Stage::Vertex ? "out" : "in");
  const bool toy = module.dialect == Dialect::Shadertoy;
  if (!toy && !Says(words, {"main", "("}))
    throw InputError(
        "{}: has neither main nor mainImage. If a macro chooses its stage, give that with -D.",
        pass.shader);
  if (pass.entry != "main" && !(toy && pass.entry == "mainImage"))
    throw InputError("{}: GLSL begins at main or mainImage, and not at {}", pass.shader,
                     Quoted(pass.entry));

  Cubes cubes{};
  std::string said;
  do {
    module.source = Reworded(body, module.stage, module.dialect, cubes);
    WriteFile(workshop.File(kGlslFile), module.source.Text());
    const Translated result =
        workshop.Run(Translator::Glslang, {module.dialect == Dialect::Vulkan ? "-V" : "-G", "-g",
                                           "-S", StageWord(module.stage), "--auto-map-locations",
                                           "--auto-map-bindings", "-o", kSpirvFile, kGlslFile});
    if (result.succeeded) return module;
    said = result.output + result.errors;
  } while (toy && GuessCube(module.source, said, cubes));
  FailToCompile(pass, said, [&](const SourceLine& at) { return module.source.OriginOf(at.line); });
}

}  // namespace glassproof
