#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "reference/types/config.h"
#include "reference/types/image.h"

namespace LiquidGlass {

struct PanelElement {
  Rect rect;
  GlassConfig config;
  bool operator==(const PanelElement&) const = default;
};

struct LayerElement {
  Rect rect;
  LayerConfig config;
  std::shared_ptr<const Image8> image;
  bool operator==(const LayerElement&) const = default;
};

using SceneElement = std::variant<PanelElement, LayerElement>;

// Of a SceneElement, which may be const.
auto& RectOf(auto& element) {
  return std::visit(
      [](auto& one) -> auto& { return one.rect; }, element);
}

// 0 for an element that is in none.
inline int GroupOf(const SceneElement& element) {
  const auto* panel = std::get_if<PanelElement>(&element);
  return panel ? panel->config.group : 0;
}

enum class TargetFormat { Unorm8, Srgb, Rgb10A2, ScRgb };

// The back buffer of a host, which holds the scene's background before the glass is drawn.
struct HostTarget {
  TargetFormat format = TargetFormat::Unorm8;
  // These two are for scRGB, and in linear light.
  float white_level = 1;  // what the target holds for the white of the user interface
  Point range{0, 1};      // what the background's black and white become, in units of that white
  bool operator==(const HostTarget&) const = default;
};

// One frame, with every length in pixels of the output: a scene file's `scale` is already applied.
struct Scene {
  int width = 0, height = 0;
  Color background{1, 1, 1, 1};                    // opaque, unless there is a `target`
  std::shared_ptr<const Image8> background_image;  // may be null
  float light_angle = 315;  // where the light comes from, in degrees clockwise from the top
  std::vector<SceneElement> elements;
  std::optional<HostTarget> target;  // with none, the library draws the background itself

  Region Bounds() const { return Region::OfSize(width, height); }
  bool operator==(const Scene&) const = default;  // pictures are compared by their addresses
};

}  // namespace LiquidGlass
