#include "check/source_text.h"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.h"

namespace glassproof {
namespace {

using Tokens = std::span<const std::string_view>;

bool InWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

// Visits each declaration that has a body in braces: what stands before that, and what in it.
void ForEachBlock(Tokens tokens, const auto& visit) {
  std::size_t head = 0, body = 0;
  for (std::size_t at = 0, depth = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "{" && depth++ == 0) body = at + 1;
    if (tokens[at] == "}" && depth > 0 && --depth == 0)
      visit(tokens.subspan(head, body - 1 - head), tokens.subspan(body, at - body));
    if (depth == 0 && (tokens[at] == ";" || tokens[at] == "}")) head = at + 1;
  }
}

bool Has(Tokens tokens, std::string_view word) {
  return std::ranges::any_of(tokens, [word](auto token) { return Lowercase(token) == word; });
}

template <class Enum>
bool Choose(Enum& to, const std::string& value, std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find(names, value);
  if (found != names.end()) to = static_cast<Enum>(found - names.begin());
  return found != names.end();
}

// False unless the tokens spell a number from `least` to `most`.
bool ReadNumber(float& to, Tokens tokens, float least, float most) {
  std::string text;
  for (const std::string_view token : tokens) text += token;
  char* end = nullptr;
  const float number = std::strtof(text.c_str(), &end);
  const bool valid = end != text.c_str() && (*end == 0 || Lowercase(end) == "f") &&
                     number >= least && number <= most;
  if (valid) to = number;
  return valid;
}

// A block's settings may come in any order.
struct SamplerSettings {
  dxbc::Sampler Finished() const {
    dxbc::Sampler finished = sampler;
    if (!anisotropic) return finished;
    finished.linear = finished.linear_min = finished.linear_mips = true;
    finished.anisotropy = static_cast<int>(most_anisotropy);
    return finished;
  }

  dxbc::Sampler sampler;
  bool anisotropic = false;
  float most_anisotropy = 16;
};

// Direct3D 10 names the three filters together, and Direct3D 9 one by one.
bool ApplyFilter(const std::string& key, std::string value, SamplerSettings& to) {
  dxbc::Sampler& sampler = to.sampler;
  if (value.starts_with("comparison_")) value.erase(0, value.find('_') + 1);
  if (value == "anisotropic") return to.anisotropic = true;
  if (key == "minfilter") return Choose(sampler.linear_min, value, {"point", "linear"});
  if (key == "magfilter") return Choose(sampler.linear, value, {"point", "linear"});
  if (key == "mipfilter") return Choose(sampler.linear_mips, value, {"point", "linear"});
  int bits = 0;
  if (key != "filter" || !Choose(bits, value,
                                 {"min_mag_mip_point", "min_mag_point_mip_linear",
                                  "min_point_mag_linear_mip_point", "min_point_mag_mip_linear",
                                  "min_linear_mag_mip_point", "min_linear_mag_point_mip_linear",
                                  "min_mag_linear_mip_point", "min_mag_mip_linear"}))
    return false;
  sampler.linear_min = bits & 4, sampler.linear = bits & 2, sampler.linear_mips = bits & 1;
  return true;
}

// False if it cannot be followed.
bool Apply(const std::string& key, Tokens values, SamplerSettings& to) {
  constexpr float kMost = std::numeric_limits<float>::max();
  dxbc::Sampler& sampler = to.sampler;
  const std::string value = values.empty() ? "" : Lowercase(values[0]);
  if (key.ends_with("filter")) return ApplyFilter(key, value, to);
  if (key == "maxanisotropy") return ReadNumber(to.most_anisotropy, values, 1, 16);
  if (key == "miplodbias") return ReadNumber(sampler.lod_bias, values, -16, 15.99f);
  if (key == "minlod") return ReadNumber(sampler.min_lod, values, -kMost, kMost);
  if (key == "maxlod") return ReadNumber(sampler.max_lod, values, -kMost, kMost);
  if (key.size() == 8 && key.starts_with("address") && key[7] >= 'u' && key[7] <= 'w') {
    return Choose(sampler.address[key[7] - 'u'], value,
                  {"wrap", "mirror", "clamp", "border", "mirror_once"});
  }
  if (key == "comparisonfunc") {
    return Choose(sampler.comparison, value,
                  {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal",
                   "always"});
  }
  if (key != "bordercolor" || value != "float4" || values.size() != 10) return false;
  for (std::size_t c = 0; c < 4; ++c)
    sampler.border[c] = std::strtof(std::string(values[2 + 2 * c]).c_str(), nullptr);
  return true;
}

// In small letters and without their indices.
using Semantics = std::set<std::string>;
using Structures = std::map<std::string_view, Semantics>;

// Those that are written there, and those of the structures that are named there.
void AddSemantics(Tokens tokens, const Structures& structures, Semantics& to) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (const auto found = structures.find(tokens[at]); found != structures.end()) {
      to.insert(found->second.begin(), found->second.end());
    } else if (at > 0 && tokens[at - 1] == ":") {
      to.insert(Lowercase(tokens[at].substr(0, tokens[at].find_last_not_of("0123456789") + 1)));
    }
  }
}

// Where the declaration of a function has its name, or 0 if it is not one.
std::size_t PlaceOfName(Tokens head) {
  for (std::size_t at = 1, depth = head.empty() || head[0] != "[" ? 0 : 1; at < head.size(); ++at) {
    if (head[at] == "[") ++depth;
    if (head[at] == "]" && depth > 0) --depth;
    if (depth == 0 && (head[at] == "=" || head[at] == ":")) break;
    if (depth == 0 && head[at] == "(") return at - 1;
  }
  return 0;
}

// Of what a function returns, and of its out parameters.
Semantics OutputsOf(Tokens head, std::size_t name, const Structures& structures) {
  Semantics outputs;
  AddSemantics(head.subspan(name - 1, 1), structures, outputs);
  std::size_t start = name + 2;
  for (std::size_t at = start, depth = 1; at < head.size() && depth > 0; ++at) {
    if (head[at] == "(") ++depth;
    if (head[at] == ")") --depth;
    if (depth > 1 || (depth == 1 && head[at] != ",")) continue;
    const Tokens parameter = head.subspan(start, at - start);
    if (Has(parameter, "out") || Has(parameter, "inout"))
      AddSemantics(parameter, structures, outputs);
    start = at + 1;
  }
  AddSemantics(head.subspan(std::min(start, head.size())), structures, outputs);
  return outputs;
}

}  // namespace

std::vector<std::string> LinesOf(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string_view> TokensOf(std::string_view code) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0, end = 0; at < code.size(); at = end) {
    end = at + 1;
    if (code[at] == '#' || code[at] == '"') {
      end = std::min(code.find(code[at] == '#' ? '\n' : '"', end), code.size() - 1) + 1;
    } else if (static_cast<unsigned char>(code[at]) > ' ') {
      const bool number = std::isdigit(static_cast<unsigned char>(code[at])) || code[at] == '.';
      while (end < code.size() && (number || InWord(code[at])) &&
             (InWord(code[end]) || (number && code[end] == '.')))
        ++end;
      tokens.push_back(code.substr(at, end - at));
    }
  }
  return tokens;
}

std::vector<UnsetVariable> UnsetVariablesOf(std::string_view code) {
  std::vector<UnsetVariable> found;
  const auto add = [&](std::string_view name) {
    const std::string_view before = code.substr(0, name.data() - code.data());
    UnsetVariable& variable = found.emplace_back(UnsetVariable{std::string(name)});
    const std::size_t directive = before.rfind("#line "), named = before.rfind("\"\n");
    const std::string_view since = before.substr(directive == before.npos ? 0 : directive);
    variable.line = static_cast<int>(std::ranges::count(since, '\n')) +
                    (directive == before.npos ? 1 : std::atoi(&code[directive + 6]) - 1);
    if (named == before.npos || named == 0) return;
    const std::size_t start = before.rfind('"', named - 1) + 1;
    variable.file = before.substr(start, named - start);
  };
  ForEachBlock(TokensOf(code), [&](Tokens head, Tokens body) {
    for (std::size_t at = 1; at + 1 < body.size() && PlaceOfName(head) != 0; ++at) {
      const std::string_view type = body[at - 1];
      const bool of_numbers = type.starts_with("float") || type.starts_with("half") ||
                              type.starts_with("min1") || type.starts_with("int") ||
                              type.starts_with("uint");
      if (!of_numbers || body[at + 1] != ";" || !InWord(body[at][0]) ||
          (at > 1 && body[at - 2] == "static"))
        continue;
      auto use =
          std::find(body.begin() + static_cast<std::ptrdiff_t>(at) + 1, body.end(), body[at]);
      if (body.end() - use < 4) continue;
      const auto sign = use + (use[1].starts_with('.') ? 2 : 1);
      if (sign[1] == "=" &&
          (*sign == "+" || *sign == "-" || *sign == "*" || *sign == "/" || *sign == "|"))
        add(*use);
    }
  });
  return found;
}

bool AllowsInComment(std::string_view line, std::string_view kind) {
  const std::size_t comment = std::min(line.find("//"), line.find("/*")),
                    mark = line.find("glassproof:", comment);
  if (mark == line.npos) return false;
  std::string words = Lowercase(line.substr(mark + std::strlen("glassproof:"))) + ' ';
  std::ranges::replace_if(
      words, [](char c) { return !InWord(c) && c != '-'; }, ' ');
  const std::size_t first = words.find_first_not_of(' ');
  return first != words.npos && words.substr(first).starts_with("allow ") &&
         words.find(' ' + std::string(kind) + ' ') != words.npos;
}

std::vector<FunctionText> FunctionsIn(Tokens tokens) {
  std::vector<FunctionText> functions;
  ForEachBlock(tokens, [&](Tokens head, Tokens body) {
    if (head.size() == 2 && head[0] == "namespace") {
      for (const FunctionText& inner : FunctionsIn(body))
        functions.emplace_back(inner).name = std::string(head[1]) + "::" + inner.name;
    } else if (const std::size_t name = PlaceOfName(head); name != 0) {
      functions.push_back(
          {std::string(head[name]), head.first(name), head.subspan(name + 1), body});
    }
  });
  return functions;
}

std::vector<EntryPoint> EntryPointsOf(std::string_view code) {
  std::vector<EntryPoint> entries;
  Structures structures;
  std::set<std::string_view> called;
  ForEachBlock(TokensOf(code), [&](Tokens head, Tokens body) {
    for (std::size_t at = 1; at < body.size(); ++at) {
      if (body[at] == "(") called.insert(body[at - 1]);
    }
    const std::size_t name = PlaceOfName(head);
    if (name == 0) {
      const auto keyword = std::ranges::find(head, "struct");
      if (head.end() - keyword < 2) return;
      Semantics semantics;
      AddSemantics({keyword + 2, head.end()}, structures, semantics);  // of its base
      AddSemantics(body, structures, semantics);
      structures[keyword[1]] = semantics;
      return;
    }
    const Tokens attributes = head.first(name - 1);
    const Semantics outputs = OutputsOf(head, name, structures);
    EntryPoint entry{std::string(head[name])};
    if (Has(attributes, "numthreads")) {
      entry.stage = dxbc::Stage::Compute;
    } else if (Has(attributes, "maxvertexcount")) {
      entry.other_stage = "geometry";
    } else if (Has(attributes, "domain")) {
      entry.other_stage = Has(attributes, "patchconstantfunc") ? "hull" : "domain";
    } else if (outputs.contains("sv_tessfactor")) {
      return;  // a part of a hull shader
    } else if (outputs.empty() && !Has(head.subspan(name), ":")) {
      return;
    } else if ((outputs.contains("sv_position") || outputs.contains("position")) &&
               !outputs.contains("sv_target") && !outputs.contains("sv_depth")) {
      entry.stage = dxbc::Stage::Vertex;
    }
    entries.push_back(entry);
  });
  for (EntryPoint& entry : entries) entry.is_called = called.contains(entry.name);
  return entries;
}

std::map<std::string, SamplerState> SamplerStatesOf(std::string_view code) {
  std::map<std::string, SamplerState> states;
  ForEachBlock(TokensOf(code), [&](Tokens head, Tokens body) {
    while (!head.empty() && (head[0] == "uniform" || head[0] == "shared" || head[0] == "const"))
      head = head.subspan(1);
    if (head.size() < 2 || !Lowercase(head[0]).starts_with("sampler")) return;
    if (head.size() > 2 && head[2] == "(") return;  // a function that returns one
    SamplerState& state = states[std::string(head[1])];
    SamplerSettings settings;
    while (body.size() > 2) {
      const Tokens setting(body.begin(), std::ranges::find(body, ";"));
      if (setting.size() > 2 && !Apply(Lowercase(setting[0]), setting.subspan(2), settings)) {
        std::string& text = state.ignored.emplace_back();
        for (const std::string_view token : setting) text += token == "=" ? " = " : token;
      }
      body = body.subspan(std::min(setting.size() + 1, body.size()));
    }
    state.sampler = settings.Finished();
  });
  return states;
}

std::string NeedOfDxc(std::string_view code) {
  static constexpr const char* kWords[] = {"template",
                                           "operator",
                                           "ResourceDescriptorHeap",
                                           "SamplerDescriptorHeap",
                                           "NonUniformResourceIndex",
                                           "RayQuery",
                                           "RaytracingAccelerationStructure",
                                           "SV_Barycentrics",
                                           "SV_ViewID",
                                           "SV_ShadingRate",
                                           "float16_t*",
                                           "float32_t*",
                                           "int16_t*",
                                           "uint16_t*",
                                           "int32_t*",
                                           "uint32_t*",
                                           "int64_t*",
                                           "uint64_t*",
                                           "enum",
                                           "using",
                                           "sizeof"};
  static constexpr const char* kCalls[] = {"WaveActive*", "WaveGetLane*",  "WaveIsFirstLane",
                                           "WavePrefix*", "WaveReadLane*", "QuadRead*",
                                           "select",      "and",           "or"};
  const std::vector<std::string_view> tokens = TokensOf(code);
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    const std::string_view token = tokens[at], next = tokens[at + 1], third = tokens[at + 2];
    const std::string_view before = at > 0 ? tokens[at - 1] : ";";
    const auto matches = [token](const char* pattern) { return MatchesGlob(pattern, token); };
    const bool called = next == "(" && std::ranges::any_of(kCalls, matches);
    // A shader may define such a function for itself.
    if (called && InWord(before[0]) && before != "return") return "";
    if (called || std::ranges::any_of(kWords, matches)) return std::string(token);
    if (token == "[" && next == "[") return "attributes in [[ ]]";
    if (next == "<" && (token == "ConstantBuffer" || (token == "Load" && before == ".")))
      return std::string(token) + "<T>";
    if (token == "," && MatchesGlob("space?*", next) && !InWord(third[0]) &&
        std::isdigit(static_cast<unsigned char>(next[5])))
      return "register spaces";
  }
  return "";
}

bool Mentions(std::string_view source, std::string_view name) {
  for (std::size_t at = 0; !name.empty() && (at = source.find(name, at)) != source.npos; ++at) {
    const std::size_t end = at + name.size();
    if ((at == 0 || !InWord(source[at - 1])) && (end == source.size() || !InWord(source[end])))
      return true;
  }
  return false;
}

}  // namespace glassproof
