#include "import/icon_document.h"
#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "import/color.h"
#include "io/json_file.h"
#include "io/text.h"
#include "reference/types/parameters.h"

namespace glassproof {
namespace {

constexpr std::string_view kSpecializations = "-specializations";
constexpr double kFar = 1e6;
constexpr int kOwnAppearance = 4;  // a specificity that outweighs any idiom

double NumberWithin(const JsonValue& value, double low, double high) {
  if (value.Number() < low || value.Number() > high) {
    value.FailExpecting(fmt::format("a number from {:.7g} to {:.7g}", low, high));
  }
  return value.Number();
}

float Share(const JsonValue& value) { return static_cast<float>(NumberWithin(value, 0, 1)); }

Point ReadPoint(const JsonValue& point) {
  return {static_cast<float>(NumberWithin(point.Require("x"), -kFar, kFar)),
          static_cast<float>(NumberWithin(point.Require("y"), -kFar, kFar))};
}

// The format has no specification and grows with each release. So what is unknown gets a warning,
// and only a known key with an impossible value is refused.
class DocumentReader {
 public:
  DocumentReader(bool dark, Warnings& warnings) : dark_(dark), warnings_(warnings) {}

  IconDocument Read(const JsonValue& root) {
    KnownKeys(root, {"fill", "groups", "supported-platforms"});
    // Only a fill that is meant for the dark appearance takes the place of the system's.
    const bool own = !dark_ || HasDarkVariant(root, "fill");
    IconDocument document{(own ? ReadFill(root, false) : std::nullopt).value_or(SystemFill(dark_))};
    if (document.background.from.a < 1 || document.background.to.a < 1) {
      Warn(*Get(root, "fill"), "a scene's background is opaque, so the fill's alpha is dropped");
      document.background.from.a = document.background.to.a = 1;
    }
    for (const JsonValue& group : root.Require("groups").Items()) ReadGroup(group, document.layers);
    std::ranges::reverse(document.layers);
    return document;
  }

 private:
  void Warn(const JsonValue& place, const std::string& message) {
    if (warnings_.Open()) warnings_.Add(place.Place() + ": " + message);
  }

  void KnownKeys(const JsonValue& object, std::initializer_list<std::string_view> keys) {
    for (const JsonValue& member : object.Members()) {
      std::string_view key = member.Key();
      if (key.ends_with(kSpecializations)) key.remove_suffix(kSpecializations.size());
      if (std::ranges::find(keys, key) == keys.end()) {
        Warn(member, Quoted(member.Key()) + " is not supported, and is ignored");
      }
    }
  }

  // How closely a specialization fits a square icon in our appearance; negative if not at all.
  int Specificity(const JsonValue& entry) {
    KnownKeys(entry, {"appearance", "idiom", "value"});
    int specificity = 0;
    if (const auto appearance = entry.Find("appearance")) {
      const std::string name = Lowercase(appearance->String());
      if (name == (dark_ ? "dark" : "light")) {
        specificity += kOwnAppearance;
      } else if (name != "base") {
        return -1;
      }
    }
    if (const auto idiom = entry.Find("idiom")) {
      const std::string name = Lowercase(idiom->String());
      if (name != "square" && name != "macos") {
        Warn(*idiom, "the variant for " + Quoted(idiom->String()) + " is not used");
        return -1;
      }
      specificity += name == "square" ? 1 : 2;
    }
    return specificity;
  }

  bool HasDarkVariant(const JsonValue& object, const std::string& key) {
    const auto list = object.Find(key + std::string(kSpecializations));
    return list && std::ranges::any_of(list->Items(), [&](const JsonValue& entry) {
             return Specificity(entry) >= kOwnAppearance;
           });
  }

  // The value of `key`, or of its most specific specialization. Null counts as absent.
  std::optional<JsonValue> Get(const JsonValue& object, const std::string& key) {
    std::optional<JsonValue> value = object.Find(key);
    if (const auto list = object.Find(key + std::string(kSpecializations))) {
      int best = -1;
      for (const JsonValue& entry : list->Items()) {
        const int specificity = Specificity(entry);
        if (specificity <= best) continue;
        best = specificity;
        value = entry.Find("value");
      }
    }
    return value && !value->Is(JsonType::Null) ? value : std::nullopt;
  }

  std::optional<Color> ReadColor(const JsonValue& value) {
    const std::optional<Color> color = ParseIconColor(value.String());
    if (!color) Warn(value, "the colour " + Quoted(value.String()) + " is not understood");
    return color;
  }

  static Fill Oriented(Fill gradient, const JsonValue& fill) {
    const auto way = fill.Find("orientation");
    if (!way) return gradient;
    return {gradient.from, gradient.to, ReadPoint(way->Require("start")),
            ReadPoint(way->Require("stop"))};
  }

  // Empty where the fill is left to the artwork or the system. Icon Composer saves an
  // orientation with any gradient, but draws by it only a layer's linear one.
  std::optional<Fill> ReadFill(const JsonValue& owner, bool of_layer) {
    const auto fill = Get(owner, "fill");
    if (!fill) return {};
    if (fill->Is(JsonType::String)) {
      const std::string name = Lowercase(fill->String());
      if (name == "system-light" || name == "system-dark") return SystemFill(name == "system-dark");
      if (name != "none" && name != "automatic") {
        Warn(*fill, "the fill " + Quoted(name) + " is not supported, and is ignored");
      }
      return {};
    }
    KnownKeys(*fill, {"solid", "linear-gradient", "automatic-gradient", "orientation"});
    if (const auto gradient = fill->Find("linear-gradient")) {
      const std::vector<JsonValue> stops = gradient->Items();
      if (stops.empty()) gradient->FailExpecting("a list of colours");
      if (stops.size() > 2) Warn(*gradient, "only the first and the last colour are used");
      const auto from = ReadColor(stops.front()), to = ReadColor(stops.back());
      if (from && to) return of_layer ? Oriented({*from, *to}, *fill) : Fill{*from, *to};
    } else if (const auto solid = fill->Find("solid")) {
      if (const auto color = ReadColor(*solid)) return Fill{*color, *color};
    } else if (const auto base = fill->Find("automatic-gradient")) {
      if (const auto color = ReadColor(*base)) return AutomaticGradient(*color);
    }
    return {};
  }

  // A layer's "normal" leaves it with its group's mode.
  void ReadBlendMode(const JsonValue& mode, IconLayer& layer) {
    const auto names = detail::ValueNames(layer.blend);
    const auto found = std::ranges::find(names, Lowercase(mode.String()));
    if (found == names.end()) {
      Warn(mode, "blend-mode " + Quoted(mode.String()) + " is not supported; drawn as normal");
    } else if (found != names.begin()) {
      layer.blend = static_cast<BlendMode>(found - names.begin());
    }
  }

  // Folds in what groups and layers both have. False if nothing of it shows.
  bool ReadCommon(const JsonValue& object, IconLayer& layer) {
    if (const auto hidden = Get(object, "hidden"); hidden && hidden->Boolean()) return false;
    if (const auto opacity = Get(object, "opacity")) layer.opacity *= Share(*opacity);
    if (layer.opacity == 0) return false;
    if (const auto mode = Get(object, "blend-mode")) ReadBlendMode(*mode, layer);
    const auto position = Get(object, "position");
    if (!position) return true;
    KnownKeys(*position, {"scale", "translation-in-points"});
    if (const auto translation = Get(*position, "translation-in-points")) {
      const std::vector<JsonValue> xy = translation->Items();
      if (xy.size() != 2) translation->FailExpecting("[x, y]");
      layer.x += layer.scale * NumberWithin(xy[0], -kFar, kFar);
      layer.y += layer.scale * NumberWithin(xy[1], -kFar, kFar);
    }
    if (const auto scale = Get(*position, "scale")) layer.scale *= NumberWithin(*scale, 0, 1000);
    return true;
  }

  void ReadShadow(const JsonValue& shadow, IconLayer& layer) {
    KnownKeys(shadow, {"kind", "opacity"});
    if (const auto opacity = Get(shadow, "opacity")) layer.shadow_opacity = Share(*opacity);
    const auto kind = Get(shadow, "kind");
    if (!kind) return;
    const std::string name = Lowercase(kind->String());
    if (name == "layer-color") {
      layer.shadow = ShadowKind::LayerColor;
    } else if (name == "none") {
      layer.shadow = ShadowKind::None;
    } else if (name != "neutral") {
      Warn(*kind, "the shadow " + Quoted(name) + " is not supported; drawn as neutral");
    }
  }

  void ReadMaterial(const JsonValue& group, IconLayer& layer) {
    if (const auto shadow = Get(group, "shadow")) ReadShadow(*shadow, layer);
    if (const auto frost = Get(group, "blur-material")) layer.frost = Share(*frost);
    if (const auto translucency = Get(group, "translucency")) {
      KnownKeys(*translucency, {"enabled", "value"});
      const auto enabled = Get(*translucency, "enabled"), value = Get(*translucency, "value");
      if (!enabled || enabled->Boolean()) layer.translucency = value ? Share(*value) : 0.5f;
    }
    if (const auto specular = Get(group, "specular")) {
      if (specular->Is(JsonType::String)) {
        const std::string name = Lowercase(specular->String());
        layer.specular = name != "none" && name != "off";
        if (layer.specular) Warn(*specular, "specular " + Quoted(name) + " is drawn as plain");
      } else {
        layer.specular = specular->Boolean();
      }
    }
    const auto lighting = Get(group, "lighting");
    layer.combined_lighting = lighting && Lowercase(lighting->String()) == "combined";
    if (lighting && !layer.combined_lighting && Lowercase(lighting->String()) != "individual") {
      Warn(*lighting, "lighting " + Quoted(lighting->String()) +
                          " is not supported; each layer is lit by itself");
    }
  }

  void ReadGroup(const JsonValue& group, std::vector<IconLayer>& layers) {
    KnownKeys(group, {"name", "layers", "hidden", "opacity", "blend-mode", "position", "shadow",
                      "translucency", "blur-material", "specular", "lighting"});
    IconLayer shared;
    shared.group = static_cast<int>(layers.size());
    if (!ReadCommon(group, shared)) return;
    ReadMaterial(group, shared);
    for (const JsonValue& item : group.Require("layers").Items()) {
      KnownKeys(item, {"name", "image-name", "hidden", "opacity", "blend-mode", "position", "glass",
                       "fill"});
      IconLayer layer = shared;
      if (!ReadCommon(item, layer)) continue;
      const auto image = Get(item, "image-name");
      if (!image) {
        Warn(item, "the layer has no image-name in this appearance, and is left out");
        continue;
      }
      layer.image_name = image->String();
      if (layer.image_name.empty() || layer.image_name.find('\0') != std::string::npos) {
        image->FailExpecting("the name of a file in Assets");
      }
      layer.place = image->Place();
      layer.fill = ReadFill(item, true);
      if (const auto glass = Get(item, "glass")) layer.glass = glass->Boolean();
      if (layers.size() == kMaxElements) item.Fail("more than {} layers", kMaxElements);
      layers.push_back(std::move(layer));
    }
  }

  bool dark_;
  Warnings& warnings_;
};

}  // namespace

IconDocument ParseIconDocument(std::string_view bytes, const std::string& name, bool dark,
                               Warnings& warnings) {
  const JsonFile json(bytes, name);
  return DocumentReader(dark, warnings).Read(json.Root());
}

}  // namespace glassproof
