#include <cfloat>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "glass/scene_file.h"
#include "io/image_file.h"
#include "io/json_file.h"
#include "io/text.h"
#include "reference/types/members.h"
#include "reference/types/parameters.h"

namespace glassproof {
namespace {

using detail::kAngle, detail::kLength, detail::kSignedLength, detail::Parameter, detail::Range;

std::vector<JsonValue> Tuple(const JsonValue& value, std::size_t size, const char* expected) {
  if (!value.Is(JsonType::Array)) value.FailExpecting(expected);
  std::vector<JsonValue> items = value.Items();
  if (items.size() != size) value.FailExpecting(expected);
  return items;
}

Color ReadColor(const JsonValue& value) {
  constexpr const char* kExpected = R"(a colour, "#rrggbb" or "#rrggbbaa")";
  if (!value.Is(JsonType::String)) value.FailExpecting(kExpected);
  std::string hex = Lowercase(value.String());
  if (!hex.starts_with('#') || hex.find_first_not_of("0123456789abcdef", 1) != std::string::npos) {
    value.FailExpecting(kExpected);
  }
  hex.erase(0, 1);
  if (hex.size() == 3 || hex.size() == 4) {
    for (std::size_t at = 0; at < hex.size(); at += 2) hex.insert(at, 1, hex[at]);
  }
  if (hex.size() == 6) hex += "ff";
  if (hex.size() != 8) value.FailExpecting(kExpected);
  const auto channel = [&](std::size_t i) {
    return static_cast<float>(std::stoi(hex.substr(2 * i, 2), nullptr, 16)) / 255;
  };
  return {channel(0), channel(1), channel(2), channel(3)};
}

void CheckVersion(const JsonValue& root) {
  const auto version = root.Find("version");
  if (!version || version->Number() == 1) return;
  if (version->Number() < 1) version->FailExpecting("version 1");
  version->Fail("version {:.7g} is newer than this program, which reads version 1",
                version->Number());
}

// A parameter's name is a key of its element, or such a key, a dot and a key within it.
std::pair<std::string_view, std::string_view> OuterAndInner(std::string_view name) {
  return {name.substr(0, name.find('.')), name.substr(name.find('.') + 1)};
}

void CheckKeys(const JsonValue& element, std::vector<std::string_view> keys,
               std::span<const Parameter> parameters) {
  std::map<std::string_view, std::vector<std::string_view>> sections;
  for (const Parameter& parameter : parameters) {
    const auto [outer, inner] = OuterAndInner(parameter.name);
    if (keys.back() != outer) keys.push_back(outer);
    if (outer != parameter.name) sections[outer].push_back(inner);
  }
  element.AllowKeys(keys);
  for (const auto& [section, inner] : sections) element.Section(section).AllowKeys(inner);
}

class SceneReader {
 public:
  SceneReader(fs::path folder, std::vector<fs::path>* read)
      : folder_(std::move(folder)), read_(read) {}

  Scene Read(const JsonValue& root) {
    CheckVersion(root);
    root.AllowKeys({"version", "size", "scale", "appearance", "background", "light_angle", "target",
                    "elements"});
    if (const auto scale = root.Find("scale")) {
      scale_ = scale->Number();
      if (scale_ <= 0) scale->FailExpecting("a number above 0");
    }

    if (const auto appearance = root.Find("appearance")) ReadValue(*appearance, {}, appearance_);

    Scene scene;
    const auto size = Tuple(root.Require("size"), 2, "[width, height]");
    scene.width = Side(size[0]);
    scene.height = Side(size[1]);
    if (const auto angle = root.Find("light_angle")) scene.light_angle = Number(*angle, kAngle);
    if (const auto target = root.Find("target")) scene.target = ReadTarget(*target);
    if (const auto background = root.Find("background")) ReadBackground(*background, scene);
    if (const auto elements = root.Find("elements")) {
      const std::vector<JsonValue> items = elements->Items();
      if (items.size() > kMaxElements) {
        elements->Fail("{} elements are over the limit of {}", items.size(), kMaxElements);
      }
      for (const JsonValue& item : items) scene.elements.push_back(ReadElement(item));
    }
    return scene;
  }

 private:
  struct Group {
    GlassConfig material;  // of its first member
    int size = 0;
  };

  // `subject` says which number is meant, where `place` is not the number itself.
  float Checked(double number, Range range, const JsonValue& place,
                const std::string& subject = "") const {
    const double scaled = range.is_length ? number * scale_ : number;
    // The ends are floats, so it is compared as one.
    const float stored = std::abs(scaled) <= FLT_MAX ? static_cast<float>(scaled) : NAN;
    if (stored >= range.low && stored <= range.high) return stored;
    if (number < 0 && range.low == 0) place.Fail("must not be negative, but is {:.7g}", number);
    place.Fail("{}must be from {:.7g} to {:.7g}, but is {:.7g}{}", subject, range.low, range.high,
               scaled, scaled != number ? " after scaling" : "");
  }

  float Number(const JsonValue& value, Range range) const {
    return Checked(value.Number(), range, value);
  }

  void ReadValue(const JsonValue& value, Range range, float& field) const {
    field = Number(value, range);
  }
  static void ReadValue(const JsonValue& value, Range, bool& field) { field = value.Boolean(); }
  static void ReadValue(const JsonValue& value, Range, Color& field) { field = ReadColor(value); }

  // Names are numbered from 1 as they come, for each key by itself.
  void ReadValue(const JsonValue& value, Range, int& field) {
    const std::string name =
        value.Is(JsonType::Number) ? fmt::format("{}", value.Number()) : value.String();
    auto& numbers = names_[std::string(value.Key())];
    field = numbers.try_emplace(name, static_cast<int>(numbers.size()) + 1).first->second;
  }

  void ReadValue(const JsonValue& value, Range, std::optional<Rect>& field) const {
    field = ReadRect(value, kLength);
  }

  template <class Enum>
  requires std::is_enum_v<Enum>
  static void ReadValue(const JsonValue& value, Range, Enum& field) {
    const auto names = detail::ValueNames(field);
    field = static_cast<Enum>(value.OneOf({names.begin(), names.end()}));
  }

  void ReadValue(const JsonValue& value, Range range, Point& field) const {
    const auto xy = Tuple(value, 2, "[x, y]");
    field = {Number(xy[0], range), Number(xy[1], range)};
  }

  void ReadValue(const JsonValue& value, Range range, Radii& field) const {
    const auto four = value.Is(JsonType::Number)
                          ? std::vector(4, value)
                          : Tuple(value, 4, "a number, or four clockwise from the top left");
    field = {Number(four[0], range), Number(four[1], range), Number(four[2], range),
             Number(four[3], range)};
  }

  void ReadValue(const JsonValue& value, Range range, Gradient& field) const {
    if (!value.Is(JsonType::Object)) {
      field.from = field.to = ReadColor(value);
      return;
    }
    value.AllowKeys({"from", "to", "angle"});
    field = {ReadColor(value.Require("from")), ReadColor(value.Require("to"))};
    if (const auto angle = value.Find("angle")) field.angle = Number(*angle, range);
  }

  // A parameter that is not given keeps its value in `config`, scaled unless it is already.
  template <class Config>
  Config ReadParameters(const JsonValue& element, Config config, bool scaled = false) {
    detail::ForEachParameter(config, [&]<class T>(const Parameter& parameter, T& field, const T&) {
      const auto [outer, inner] = OuterAndInner(parameter.name);
      const JsonValue object = outer == parameter.name ? element : element.Section(outer);
      if (const auto value = object.Find(inner)) return ReadValue(*value, parameter.range, field);
      if constexpr (requires { detail::NumbersOf(field); }) {
        for (float* number : detail::NumbersOf(field)) {
          const Range range{parameter.range.low, parameter.range.high,
                            parameter.range.is_length && !scaled};
          *number = Checked(*number, range, object, fmt::format("the default {} ", inner));
        }
      }
    });
    return config;
  }

  int Side(const JsonValue& value) const {
    const double side = value.Number();
    if (side < 0) value.Fail("must not be negative, but is {:.7g}", side);
    if (side != std::floor(side)) value.FailExpecting("a whole number of pixels");
    const double scaled = std::round(side * scale_);
    if (scaled < 1 || scaled > kMaxSide) {
      value.Fail("must be from 1 to {} pixels, but is {:.7g}{}", kMaxSide, scaled,
                 scaled != side ? " after scaling" : "");
    }
    return static_cast<int>(scaled);
  }

  Rect ReadRect(const JsonValue& value, Range side) const {
    const auto rect = Tuple(value, 4, "[x, y, width, height]");
    return {Number(rect[0], kSignedLength), Number(rect[1], kSignedLength), Number(rect[2], side),
            Number(rect[3], side)};
  }

  std::shared_ptr<const Image8> LoadPicture(const JsonValue& name) {
    if (name.String().empty() || name.String().find('\0') != std::string::npos) {
      name.FailExpecting("the name of an image file");
    }
    try {
      const fs::path file = ResolveName(folder_, name.String());
      std::shared_ptr<const Image8>& image = images_[file];
      if (!image) {
        if (read_) read_->push_back(file);
        image = std::make_shared<const Image8>(ReadImage(file, DecodeAsSrgb));
      }
      return image;
    } catch (const InputError& error) {
      name.Fail("{}", error.what());
    }
  }

  HostTarget ReadTarget(const JsonValue& value) const {
    value.AllowKeys({"format", "white_level", "range"});
    HostTarget target;
    if (const auto format = value.Find("format")) ReadValue(*format, {}, target.format);
    for (const JsonValue& member : value.Members()) {
      if (member.Key() == "format") continue;
      if (target.format != TargetFormat::ScRgb) member.Fail(R"(is only for the format "scrgb")");
      if (member.Key() == "range") {
        ReadValue(member, detail::kSignedGain, target.range);
      } else {
        target.white_level = Number(member, detail::kWhiteLevel);
      }
    }
    return target;
  }

  void ReadBackground(const JsonValue& background, Scene& scene) {
    background.AllowKeys({"color", "image"});
    if (const auto color = background.Find("color")) {
      scene.background = ReadColor(*color);
      if (scene.background.a != 1 && !scene.target) {
        color->FailExpecting(R"(an opaque colour, "#rrggbb")");
      }
    }
    if (const auto image = background.Find("image")) scene.background_image = LoadPicture(*image);
  }

  SceneElement ReadElement(const JsonValue& element) {
    for (const JsonValue& member : element.Members()) {
      // A misspelt "type" is better reported as such than as a missing one.
      constexpr std::string_view kType[] = {"type"};
      if (!Nearest(member.Key(), kType).empty() && !element.Find("type")) {
        member.Fail(R"(unknown key {}; did you mean "type"?)", Quoted(member.Key()));
      }
    }
    if (element.Require("type").OneOf({"panel", "layer"}) == 0) return ReadPanel(element);
    return ReadLayer(element);
  }

  // A group's later member starts from the material of its first, unless it names a preset.
  PanelElement ReadPanel(const JsonValue& panel) {
    GlassConfig config;
    CheckKeys(panel, {"type", "rect", "preset"}, detail::Parameters(config));
    const Rect rect = ReadRect(panel.Require("rect"), kLength);
    int group = 0;
    if (const auto name = panel.Find("group")) ReadValue(*name, {}, group);
    const auto first = groups_.find(group);
    const GlassConfig* inherited = first == groups_.end() ? nullptr : &first->second.material;
    config.appearance = appearance_;
    if (const auto own = panel.Find("appearance")) ReadValue(*own, {}, config.appearance);
    if (const auto name = panel.Find("preset")) {
      GlassPreset preset{};
      ReadValue(*name, {}, preset);
      Rect unscaled = rect;
      for (float* number : detail::NumbersOf(unscaled))
        *number = static_cast<float>(*number / scale_);
      config = PresetConfig(preset, unscaled, config.appearance);
      inherited = nullptr;
    }
    if (inherited)
      config = WithMaterialOf(*inherited,
                              {.radius = static_cast<float>(config.radius.top_left * scale_)});
    config.clip.reset();  // a group has its first member's in any case
    if (panel.Find("spotlight") && config.spotlight.intensity == 0)
      config.spotlight.intensity = kDefaultSpotlightIntensity;
    config = ReadParameters(panel, config, inherited != nullptr);
    if (group != 0 &&
        ++groups_.try_emplace(group, Group{config}).first->second.size > kMaxGroupMembers)
      panel.Require("group").Fail("a group takes at most {} panels", kMaxGroupMembers);
    return {rect, config};
  }

  LayerElement ReadLayer(const JsonValue& layer) {
    LayerConfig config;
    CheckKeys(layer, {"type", "rect", "image"}, detail::Parameters(config));
    const Rect rect = ReadRect(layer.Require("rect"), {0, kMaxLayerSide, true});
    config = ReadParameters(layer, config);
    return {rect, config, LoadPicture(layer.Require("image"))};
  }

  fs::path folder_;
  std::vector<fs::path>* read_;
  double scale_ = 1;
  std::map<fs::path, std::shared_ptr<const Image8>> images_;
  std::map<std::string, std::map<std::string, int>> names_;
  GlassAppearance appearance_ = GlassAppearance::Light;
  std::map<int, Group> groups_;
};

}  // namespace

Scene ParseScene(std::string_view bytes, const fs::path& file, std::vector<fs::path>* read) {
  const JsonFile json(bytes, ToUtf8(file));
  return SceneReader(file.parent_path(), read).Read(json.Root());
}

Scene ReadScene(const fs::path& file, std::vector<fs::path>* read) {
  if (read) read->push_back(file);
  return ParseScene(ReadFile(file, kMaxJsonBytes), file, read);
}

}  // namespace glassproof
