// Arithmetic on positions that the passes share.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "gpu/d3d11/surface.h"
#include "reference/types/limits.h"
#include "reference/types/scene.h"

namespace LiquidGlass::detail {

inline Point Rounded(double x, double y) { return {static_cast<float>(x), static_cast<float>(y)}; }

inline Point TexelSize(const Surface& surface) {
  return Rounded(1.0 / surface.width, 1.0 / surface.height);
}

inline float ZeroBelowHairline(float length) { return length < kHairline ? 0 : length; }

inline double SmoothStep(double from, double to, double x) {
  const double t = std::clamp((x - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

inline double Radians(float degrees) {
  return std::fmod(degrees, 360.0) * (std::numbers::pi / 180);
}

// The pixels of `frame` that touch a rectangle, given by its edges, once it is grown by `margin`.
inline Region Touching(const Region& frame, double left, double top, double right, double bottom,
                       double margin) {
  const auto pixel = [](double edge) { return static_cast<int>(std::clamp(edge, -1e6, 1e6)); };
  return frame & Region{pixel(std::floor(left - margin)), pixel(std::floor(top - margin)),
                        pixel(std::ceil(right + margin)), pixel(std::ceil(bottom + margin))};
}

// The pixels of `frame` whose centres lie in a rectangle. With none, all of them.
inline Region ClipOf(const std::optional<Rect>& rect, const Region& frame) {
  if (!rect) return frame;
  const double left = rect->x - 0.5, top = rect->y - 0.5;
  return Touching(frame, std::ceil(left), std::ceil(top), left + rect->width, top + rect->height,
                  0);
}

// Clockwise from the top left, and none more than half the shorter side.
inline std::array<float, 4> RadiiOf(const PanelElement& panel) {
  const Radii& given = panel.config.radius;
  std::array radii{given.top_left, given.top_right, given.bottom_right, given.bottom_left};
  for (float& radius : radii)
    radius = (std::min)({radius, panel.rect.width / 2, panel.rect.height / 2});
  return radii;
}

}  // namespace LiquidGlass::detail
