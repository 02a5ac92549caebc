#include "device/rewording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdlib>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/source_text.h"
#include "io/text.h"

namespace glassproof {
namespace {

// Later versions took these words, which older shaders use as names. Those get the suffix.
constexpr std::string_view kLaterWords[] = {
    "active", "buffer",    "centroid", "coherent", "common",   "filter",
    "flat",   "partition", "patch",    "precise",  "resource", "restrict",
    "sample", "sampler",   "shared",   "smooth",   "texture"};
constexpr std::string_view kSuffix = "OfOldGlsl", kDot = "DotOfOldGlsl";

const std::map<std::string_view, std::string_view>& NewNames() {
  static const std::map<std::string_view, std::string_view> names{
      {"attribute", "in"},
      {"gl_FragColor", "FragColorOfOldGlsl"},
      {"gl_FragData", "FragDataOfOldGlsl"},
      {"gl_FragDepthEXT", "gl_FragDepth"},
      {"samplerExternalOES", "sampler2D"},
      {"shadow2D", "shadowOfOldGlsl"},
      {"shadow2DEXT", "texture"},
      {"texture1D", "texture"},
      {"texture2D", "texture"},
      {"texture2DGradEXT", "textureGrad"},
      {"texture2DLod", "textureLod"},
      {"texture2DLodEXT", "textureLod"},
      {"texture2DProj", "textureProj"},
      {"texture2DProjLod", "textureProjLod"},
      {"texture3D", "texture"},
      {"texture3DLod", "textureLod"},
      {"textureCube", "texture"},
      {"textureCubeGradEXT", "textureGrad"},
      {"textureCubeLod", "textureLod"},
      {"textureCubeLodEXT", "textureLod"}};
  return names;
}

constexpr std::pair<const char*, const char*> kToyUniforms[] = {
    {"vec3", "iResolution"}, {"float", "iTime"},       {"float", "iTimeDelta"},
    {"float", "iFrameRate"}, {"int", "iFrame"},        {"vec4", "iMouse"},
    {"vec4", "iDate"},       {"float", "iSampleRate"}, {"float[4]", "iChannelTime"}};

// Shadertoy counts rows from the bottom, in the picture and in its channels.
constexpr const char* kToyFunctions = R"(vec4 toyFragCoord;
vec2 toyUpright(vec2 p) { return vec2(p.x, 1.0 - p.y); }
vec3 toyUpright(vec3 p) { return p; }
vec4 toyFetch(sampler2D s, ivec2 p, int m) { return texelFetch(s, ivec2(p.x, textureSize(s, m).y - 1 - p.y), m); }
#define texelFetch toyFetch
#define texelFetchOffset(s, p, m, by) toyFetch(s, (p) + (by), m)
#define dFdy(x) (-dFdy(x))
#define toySize(s) vec3(textureSize(s, 0), 1))";
constexpr const char* kToyMain = R"(layout(location = 0) out vec4 toyColor;
void main() {
  toyFragCoord = vec4(gl_FragCoord.x, iResolution.y - gl_FragCoord.y, 0.5, 1.0);
  vec4 color = vec4(0.0, 0.0, 0.0, 1.0);
  mainImage(color, toyFragCoord.xy);
  toyColor = vec4(color.rgb, 1.0);
})";

bool IsName(std::string_view word) {
  return !word.empty() && (std::isalpha(static_cast<unsigned char>(word[0])) || word[0] == '_');
}

bool DeclaresUniform(GlslWords words, std::string_view name) {
  bool in_one = false;
  for (const std::string_view word : words) {
    if (in_one && word == name) return true;
    in_one = word == "uniform" || (in_one && word != ";");
  }
  return false;
}

using Replacements = std::map<std::size_t, std::string>;  // by the word's place

// SPIRV-Cross cannot have a sampler in a structure. Each becomes a uniform of its own, and leaves a
// number in its place.
Replacements HoistedSamplers(GlslWords words) {
  using Members = std::map<std::string_view, std::string_view>;  // their types
  std::map<std::string_view, Members> of_structure, of_uniform;
  Replacements changes;
  std::string_view structure;
  for (std::size_t at = 0; at + 3 < words.size(); ++at) {
    const std::string_view word = words[at], next = words[at + 1];
    if (word == "struct" || word == "}") structure = word == "struct" ? next : "";
    if (!structure.empty() && MatchesGlob("*sampler?*", word) && IsName(next)) {
      changes[at] = "int";
      for (std::size_t name = at + 1; name < words.size() && words[name] != ";"; ++name) {
        if (name == at + 1 || words[name - 1] == ",") of_structure[structure][words[name]] = word;
      }
    } else if (word == "uniform" && of_structure.contains(next) && words[at + 3] == ";") {
      std::string& declarations = changes[at + 3] = ";";
      for (const auto& [member, type] : of_uniform[words[at + 2]] = of_structure.at(next))
        declarations += fmt::format(" uniform {} {}{}{};", type, words[at + 2], kDot, member);
    } else if (next == "." && of_uniform.contains(word) &&
               of_uniform.at(word).contains(words[at + 2])) {
      changes[at] = fmt::format("{}{}{}", word, kDot, words[at + 2]);
      changes[at + 1] = changes[at + 2] = "";
    }
  }
  return changes;
}

// What goes before an argument of a call, in a Shadertoy shader. A bracket closes it.
const char* ToyWrapper(std::string_view function, int argument) {
  static const std::map<std::string_view, int> offsets{
      {"texture", -1},      {"textureLod", -1},      {"textureGrad", -1},
      {"textureOffset", 2}, {"textureLodOffset", 3}, {"textureGradOffset", 4}};
  const auto found = offsets.find(function);
  if (found == offsets.end()) return nullptr;
  return argument == 1 ? "toyUpright(" : argument == found->second ? "ivec2(1, -1) * (" : nullptr;
}

// Every word stays on its line.
std::string WithNewWords(std::string_view code, GlslWords words, dxbc::Stage stage,
                         Dialect dialect) {
  struct Call {
    std::string_view function;
    int argument = 0;
  };
  const bool toy = dialect == Dialect::Shadertoy;
  const Replacements hoisted = HoistedSamplers(words);
  std::vector<Call> calls;
  std::string text;
  std::size_t done = 0;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at], next = at + 1 < words.size() ? words[at + 1] : "";
    std::string now(word);
    const bool in_layout = !calls.empty() && calls.back().function == "layout";
    if (hoisted.contains(at)) {
      now = hoisted.at(at);
    } else if (const auto renamed = NewNames().find(word); renamed != NewNames().end()) {
      if (next == "(" || !word.starts_with("texture")) now = renamed->second;
    } else if (word == "varying") {
      now = stage == dxbc::Stage::Vertex ? "out" : "in";
    } else if (std::ranges::count(kLaterWords, word) > 0) {
      const bool keyword = IsName(next) || in_layout || (word == "texture" && next == "(");
      if (!keyword && dialect != Dialect::Vulkan) now += kSuffix;
    } else if (word == "gl_FragCoord" && toy) {
      now = "toyFragCoord";
    } else if (word == "(") {
      const auto old = NewNames().find(at > 0 ? words[at - 1] : "");
      calls.push_back({old != NewNames().end() ? old->second : at > 0 ? words[at - 1] : ""});
    } else if ((word == "," || word == ")") && !calls.empty()) {
      Call& call = calls.back();
      if (toy && ToyWrapper(call.function, call.argument)) now.insert(0, ")");
      const char* wrapper = ToyWrapper(call.function, ++call.argument);
      if (toy && wrapper && word == ",") now += wrapper;
      if (word == ")") calls.pop_back();
    }
    const auto start = static_cast<std::size_t>(word.data() - code.data());
    text.append(code.substr(done, start - done)).append(now);
    done = start + word.size();
  }
  return text.append(code.substr(done));
}

// Declares what the shader takes for granted.
std::string Prologue(GlslWords words, Dialect dialect, const Cubes& cubes) {
  std::string text = "#version 460\n";
  if (SaysAny(words, {"gl_FragColor"}))
    text += "layout(location = 0) out vec4 FragColorOfOldGlsl;\n";
  int targets = 0;
  for (std::size_t at = 0; at + 2 < words.size(); ++at) {
    if (words[at] == "gl_FragData")
      targets = std::max(targets, IsName(words[at + 2]) ? 8 : 1 + std::atoi(words[at + 2].data()));
  }
  if (targets > 0)
    text += fmt::format("layout(location = 0) out vec4 FragDataOfOldGlsl[{}];\n", targets);
  text += "#define shadowOfOldGlsl(s, p) vec4(texture(s, p))\n";
  if (dialect != Dialect::Shadertoy) return text;

  for (const auto& [type, name] : kToyUniforms) {
    if (!DeclaresUniform(words, name)) text += fmt::format("uniform {} {};\n", type, name);
  }
  for (std::size_t i = 0; i < cubes.size(); ++i) {
    if (!DeclaresUniform(words, fmt::format("iChannel{}", i)))
      text += fmt::format("uniform sampler{} iChannel{};\n", cubes[i] ? "Cube" : "2D", i);
  }
  if (!DeclaresUniform(words, "iChannelResolution")) {
    text +=
        "#define iChannelResolution vec3[](toySize(iChannel0), toySize(iChannel1), "
        "toySize(iChannel2), toySize(iChannel3))\n";
  }
  return text + kToyFunctions;
}

}  // namespace

bool Says(GlslWords words, std::initializer_list<std::string_view> phrase) {
  return !std::ranges::search(words, phrase).empty();
}

bool SaysAny(GlslWords words, std::initializer_list<std::string_view> any) {
  return std::ranges::find_first_of(words, any) != words.end();
}

Listing Reworded(const Listing& source, dxbc::Stage stage, Dialect dialect, const Cubes& cubes) {
  const std::string code = source.Text();
  const std::vector<std::string_view> words = TokensOf(code);
  Listing all;
  for (const std::string& line : LinesOf(Prologue(words, dialect, cubes)))
    all.lines.push_back({line});
  for (int number = 0; const std::string& line : LinesOf(WithNewWords(code, words, stage, dialect)))
    all.lines.push_back({line, source.OriginOf(++number)});
  for (const std::string& line : LinesOf(dialect == Dialect::Shadertoy ? kToyMain : ""))
    all.lines.push_back({line});
  return all;
}

std::string BeforeRewording(std::string text) {
  for (std::size_t at = 0; (at = text.find(kDot)) != text.npos;) text.replace(at, kDot.size(), ".");
  for (std::size_t at = 0; (at = text.find(kSuffix)) != text.npos;) text.erase(at, kSuffix.size());
  return text;
}

}  // namespace glassproof
