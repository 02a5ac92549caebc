// The library has no dependency, so it writes this JSON itself. It holds numbers and fixed names.
#include "gpu/capture.h"

#include <charconv>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <ios>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <type_traits>
#include <variant>

#include "gpu/pixels.h"
#include "reference/types/parameters.h"

namespace LiquidGlass::detail {
namespace {

std::string JsonOf(float number) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), double{number}).ptr};
}

std::string JsonOf(std::initializer_list<float> numbers) {
  std::string text;
  for (const float number : numbers) text += (text.empty() ? "[" : ", ") + JsonOf(number);
  return text + ']';
}

std::string JsonOf(bool value) { return value ? "true" : "false"; }
std::string JsonOf(const Point& p) { return JsonOf({p.x, p.y}); }
std::string JsonOf(int name) { return '"' + std::to_string(name) + '"'; }
std::string JsonOf(const std::optional<Rect>& r) {
  return JsonOf({r->x, r->y, r->width, r->height});
}
std::string JsonOf(const Radii& r) {
  return JsonOf({r.top_left, r.top_right, r.bottom_right, r.bottom_left});
}

template <class Enum>
requires std::is_enum_v<Enum> std::string JsonOf(Enum value) {
  return '"' + std::string(ValueNames(value)[static_cast<std::size_t>(value)]) + '"';
}

std::string JsonOf(const Color& color) {
  char text[16];
  const auto level = [](float channel) {
    return static_cast<unsigned>(std::lround(channel * 255) & 255);
  };
  std::snprintf(text, sizeof text, "\"#%02x%02x%02x%02x\"", level(color.r), level(color.g),
                level(color.b), level(color.a));
  return text;
}

std::string JsonOf(const Gradient& gradient) {
  return "{\"from\": " + JsonOf(gradient.from) + ", \"to\": " + JsonOf(gradient.to) +
         ", \"angle\": " + JsonOf(gradient.angle) + '}';
}

// Every parameter, each after a comma, but for a name or a clip that is not there.
std::string MembersOf(auto config) {
  std::map<std::string, std::string> objects;
  ForEachParameter(config, [&]<class T>(const Parameter& parameter, const T& value, const T&) {
    if constexpr (std::is_same_v<T, int> || std::is_same_v<T, std::optional<Rect>>) {
      if (!value) return;
    }
    const std::string name(parameter.name);
    const std::size_t dot = name.find('.');
    objects[dot == name.npos ? "" : name.substr(0, dot)] +=
        ", \"" + name.substr(dot + 1) + "\": " + JsonOf(value);
  });
  std::string text;
  for (const auto& [name, members] : objects)
    text += name.empty() ? members : ", \"" + name + "\": {" + members.substr(2) + '}';
  return text;
}

void SaveScene(const std::filesystem::path& folder, const std::string& name, const Scene& scene) {
  std::map<SharedPixels, std::string> saved;
  const auto image = [&](const SharedPixels& pixels) {
    const auto [entry, is_new] =
        saved.try_emplace(pixels, name + "-" + std::to_string(saved.size() + 1) + ".png");
    if (is_new) EncodeWithWic(folder / entry->second, *pixels);
    return ", \"image\": \"" + entry->second + '"';
  };

  std::string text = "{\n  \"version\": 1,\n  \"size\": [" + std::to_string(scene.width) + ", " +
                     std::to_string(scene.height) +
                     "],\n  \"light_angle\": " + JsonOf(scene.light_angle) +
                     ",\n  \"background\": {\"color\": " + JsonOf(scene.background);
  if (scene.background_image) text += image(scene.background_image);
  text += "},\n  \"elements\": [";
  for (const SceneElement& element : scene.elements) {
    const auto* layer = std::get_if<LayerElement>(&element);
    text += text.back() == '[' ? "\n    {\"type\": " : ",\n    {\"type\": ";
    text += layer ? "\"layer\"" + image(layer->image) : "\"panel\"";
    text += ", \"rect\": " + JsonOf(std::optional(RectOf(element)));
    text += (layer ? MembersOf(layer->config) : MembersOf(std::get<PanelElement>(element).config)) +
            '}';
  }
  const std::filesystem::path file = folder / (name + ".json");
  if (!(std::ofstream(file, std::ios::binary) << text << "\n  ]\n}\n").flush())
    throw Failure(Utf8Of(file) + ": cannot be written");
}

}  // namespace

void CreateCaptureFolder(const std::filesystem::path& folder) {
  if (folder.empty()) throw Failure("the capture's folder has no name");
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!std::filesystem::is_directory(folder, error))
    throw Failure(Utf8Of(folder) + ": the folder cannot be created");
}

void SaveScenes(const std::filesystem::path& folder, std::span<const Scene> scenes) {
  const auto name_of = [](std::size_t number) { return "flush-" + std::to_string(number); };
  std::size_t number = 1;
  for (; number < scenes.size(); ++number) SaveScene(folder, name_of(number), scenes[number - 1]);
  SaveScene(folder, "scene", scenes.back());
  // Those of an earlier capture would pass for a part of this one.
  for (; std::filesystem::remove(folder / (name_of(number) + ".json")); ++number) {
    const std::string stem = name_of(number) + '-';
    for (int i = 1; std::filesystem::remove(folder / (stem + std::to_string(i) + ".png"));) ++i;
  }
}

}  // namespace LiquidGlass::detail
