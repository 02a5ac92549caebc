// What the shaders are told of a panel, as in shaders/panel_data.hlsli.
#pragma once

#include <array>
#include <cstdint>

#include "gpu/passes/frame.h"

namespace LiquidGlass::detail {

// A superellipse of exponent 4 looks as round as a circle when it is this many times as long.
inline constexpr double kLongestCorner = 1.84;

// `Box` in shaders/sdf.hlsli. Its radii are already limited to the smaller half size.
struct BoxRecord {
  Point centre, half_size;
  std::array<float, 4> radii{}, exponents{};
};

struct PanelRecord {
  Point centre, half_size;
  std::array<float, 4> radii;
  Point shadow_centre;
  float shadow_softness, shadow_opacity;
  float amount, height, dispersion, depth;
  float saturation, darkening, highlight, opacity;
  Color tint;
  Point spot_centre;
  float spot_radius, spot_intensity;
};
static_assert(sizeof(PanelRecord) == sizeof(float[7][4]));

// All zero for a panel that the plain shaders can draw.
struct PanelExtras {
  std::array<float, 4> exponents{};
  float rim_width = 0, text_pole = 0, text_room = 0, text_knee = 0;
  float crisp = 0, text_fade = 0, zoom = 0, weight = 0;
  bool operator==(const PanelExtras&) const = default;
};

struct alignas(16) PanelConstants {
  PanelRecord lone_panel;
  Point texel_size, light;
  Region tiled;
  PanelExtras lone_extras;
  float cohesion;
  std::uint32_t members;
  float blending;
};

BoxRecord BoxOf(const Panel& panel);
PanelRecord RecordOf(const Panel& panel);
PanelExtras ExtrasOf(const Panel& panel);

}  // namespace LiquidGlass::detail
