#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "glass/scene_file.h"
#include "io/image_file.h"
#include "reference/types/members.h"
#include "reference/types/parameters.h"

namespace glassproof {
namespace {

using Json = nlohmann::ordered_json;

// The shortest number that reads back the same by way of a double, as the reader takes it.
Json ToJson(float number) {
  if (!std::isfinite(number)) throw InputError("a scene cannot hold an infinite number or NaN");
  if (number == std::trunc(number) && std::abs(number) <= kMaxLength) return std::lround(number);
  const double shortest = std::strtod(fmt::format("{}", number).c_str(), nullptr);
  return static_cast<float>(shortest) == number ? shortest : double{number};
}

Json ToJson(std::initializer_list<float> numbers) {
  Json list;
  for (const float number : numbers) list.push_back(ToJson(number));
  return list;
}

Json ToJson(bool value) { return value; }
Json ToJson(int name) { return std::to_string(name); }
Json ToJson(const Point& p) { return ToJson({p.x, p.y}); }
Json ToJson(const std::optional<Rect>& r) { return ToJson({r->x, r->y, r->width, r->height}); }

template <class Enum>
requires std::is_enum_v<Enum> Json ToJson(Enum value) {
  return detail::ValueNames(value)[static_cast<std::size_t>(value)];
}

Json ToJson(const Radii& r) {
  if (r == Radii(r.top_left)) return ToJson(r.top_left);
  return ToJson({r.top_left, r.top_right, r.bottom_right, r.bottom_left});
}

Json ToJson(const Color& color) {
  const auto level = [](float channel) {
    return std::lround(std::clamp(channel, 0.0f, 1.0f) * 255) & 255;
  };
  const std::string rgb =
      fmt::format("#{:02x}{:02x}{:02x}", level(color.r), level(color.g), level(color.b));
  return level(color.a) == 255 ? rgb : fmt::format("{}{:02x}", rgb, level(color.a));
}

Json ToJson(const Gradient& gradient) {
  if (gradient == Gradient{gradient.from, gradient.from}) return ToJson(gradient.from);
  return {{"from", ToJson(gradient.from)},
          {"to", ToJson(gradient.to)},
          {"angle", ToJson(gradient.angle)}};
}

// Those that differ from what the reader would start with.
template <class Config>
void AddParameters(Json& element, Config config, Config start) {
  const auto rows = detail::Parameters(start);
  std::size_t row = 0;
  detail::ForEachParameter(
      config, [&]<class T>(const detail::Parameter& parameter, const T& value, const T&) {
        const T& usual = *std::get<T*>(rows[row++].field);
        std::string pointer = '/' + std::string(parameter.name);
        std::ranges::replace(pointer, '.', '/');
        if (value != usual) element[Json::json_pointer(pointer)] = ToJson(value);
      });
}

// Each once, in the order of their first use.
std::vector<const Image8*> ImagesOf(const Scene& scene) {
  std::vector<const Image8*> images;
  if (scene.background_image) images.push_back(scene.background_image.get());
  for (const SceneElement& element : scene.elements) {
    const auto* layer = std::get_if<LayerElement>(&element);
    if (layer && std::ranges::count(images, layer->image.get()) == 0)
      images.push_back(layer->image.get());
  }
  return images;
}

}  // namespace

NamedFiles EncodeScene(const fs::path& file, const Scene& scene) {
  const std::vector<const Image8*> images = ImagesOf(scene);
  const std::vector<fs::path> files = SceneFiles(file, scene);
  const auto name_of = [&](const std::shared_ptr<const Image8>& image) {
    if (!image) throw InputError("{}: a layer has no image", file);
    return ToUtf8(files[1 + (std::ranges::find(images, image.get()) - images.begin())].filename());
  };

  Json json{{"version", 1}, {"size", {scene.width, scene.height}}};
  if (const Color& c = scene.background; c != Scene{}.background)
    json["background"]["color"] = ToJson(scene.target ? c : Color{c.r, c.g, c.b});
  if (scene.background_image) json["background"]["image"] = name_of(scene.background_image);
  if (scene.light_angle != Scene{}.light_angle) json["light_angle"] = ToJson(scene.light_angle);
  if (const auto& target = scene.target) {
    json["target"]["format"] = ToJson(target->format);
    if (target->format == TargetFormat::ScRgb) {
      json["target"]["white_level"] = ToJson(target->white_level);
      json["target"]["range"] = ToJson(target->range);
    }
  }
  json["elements"] = Json::array();
  std::map<int, GlassConfig> groups;  // the material of each one's first member
  const auto add = [&]<class Element>(const Element& element) {
    constexpr bool kIsLayer = std::is_same_v<Element, LayerElement>;
    Json item{{"type", kIsLayer ? "layer" : "panel"},
              {"rect", ToJson(std::optional(element.rect))}};
    if constexpr (kIsLayer) {
      AddParameters(item, element.config, {});
      item["image"] = name_of(element.image);
    } else {
      const GlassConfig& config = element.config;
      const auto [first, is_first] = groups.try_emplace(config.group, config);
      GlassConfig start =
          is_first || config.group == 0 ? GlassConfig{} : WithMaterialOf(first->second, {});
      start.clip.reset();
      AddParameters(item, config, start);
      if (item.contains("spotlight"))
        item["spotlight"]["intensity"] = ToJson(config.spotlight.intensity);  // even if 0
    }
    json["elements"].push_back(std::move(item));
  };
  for (const SceneElement& element : scene.elements) std::visit(add, element);

  NamedFiles encoded;
  for (std::size_t i = 0; i < images.size(); ++i)
    encoded[ToUtf8(files[i + 1].filename())] = EncodePng(*images[i]);
  encoded[ToUtf8(file.filename())] =
      json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
  return encoded;
}

void WriteScene(const fs::path& file, const Scene& scene) {
  WriteTogether(file.parent_path(), EncodeScene(file, scene));
}

std::vector<fs::path> SceneFiles(const fs::path& file, const Scene& scene) {
  std::vector files(1 + ImagesOf(scene).size(), file);
  for (std::size_t number = 1; number < files.size(); ++number) {
    files[number].replace_filename(file.stem() += "-" + std::to_string(number) + ".png");
  }
  return files;
}

}  // namespace glassproof
