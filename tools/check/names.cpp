#include "check/names.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.h"

namespace glassproof {
namespace {

bool HasAny(std::string_view name, std::initializer_list<std::string_view> parts) {
  std::string last = Lowercase(name.substr(name.rfind('.') + 1));
  std::erase(last, '_');
  return std::ranges::any_of(parts, [&](auto part) { return last.find(part) != last.npos; });
}

}  // namespace

std::string VariableOf(std::string_view name) {
  return std::string(name.substr(0, name.find_first_of(".[")));
}

std::string WithoutIndices(std::string_view name) {
  std::string plain;
  for (const char c : name) {
    if (c == ']' || !plain.ends_with('[')) plain += c;
  }
  return plain;
}

std::string UpToAnIndex(std::string_view name) {
  return std::string(name.substr(0, name.find('[')));
}

bool IsPartOf(std::string_view name, std::string_view whole) {
  return name.starts_with(whole) &&
         (name.size() == whole.size() || name[whole.size()] == '.' || name[whole.size()] == '[');
}

Use SuggestedUse(std::string_view name) {
  if (HasAny(name, {"texel", "pixelsize", "rcpframe"})) return Use::Texel;
  if (HasAny(name, {"inv", "rcp", "recip"}) &&
      HasAny(name, {"size", "res", "dim", "width", "height"}))
    return Use::Texel;
  const bool of_picture = HasAny(name, {"screen", "viewport", "tex", "image", "target", "output"});
  return HasAny(name, {"resolution", "dimensions"}) ||
                 (of_picture && HasAny(name, {"size", "width", "height"}))
             ? Use::Extent
             : Use::Any;
}

bool SuggestsUpperEnd(std::string_view name) {
  return HasAny(name, {"far", "max", "outer", "upper", "white"});
}

bool SuggestsColor(std::string_view name) {
  return HasAny(name,
                {"color", "colour", "tint", "albedo", "diffuse", "specular", "ambient", "emissi"});
}

bool SuggestsClock(std::string_view name) {
  return name == "t" || (HasAny(name, {"time", "second", "clock", "elapsed", "tick", "frame"}) &&
                         !HasAny(name, {"delta", "step", "scale", "rate", "life", "rcp", "size"}));
}

std::string_view SuggestedSemantic(std::string_view name) {
  if (HasAny(name, {"uv", "texc", "texturec", "texpos"})) return "TEXCOORD";
  if (HasAny(name, {"binormal", "bitangent"})) return "BINORMAL";
  if (HasAny(name, {"pos"})) return "POSITION";
  if (HasAny(name, {"tangent"})) return "TANGENT";
  if (HasAny(name, {"norm", "nrm"})) return "NORMAL";
  if (HasAny(name, {"col", "tint"})) return "COLOR";
  if (HasAny(name, {"weight"})) return "BLENDWEIGHT";
  return HasAny(name, {"joint", "bone"}) ? "BLENDINDICES" : "";
}

}  // namespace glassproof
