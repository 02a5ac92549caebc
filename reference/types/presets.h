// Materials that suit a panel of any size.
#pragma once

#include "reference/types/config.h"

namespace LiquidGlass {

enum class GlassPreset {
  Regular,   // frosted, for controls and sheets that carry text
  Clear,     // almost no frost or tint, for controls over pictures
  Lens,      // no frost, and it enlarges all that is under it: a selection, or a slider's thumb
  SoftEdge,  // a blur alone, whole at the top and none at the bottom, for a list to scroll under
};

// A preset's material for a panel in this place, both before any scale. Glass looks thicker as it
// gets larger. Each value is a smooth function of the shorter side, so a growing panel never jumps.
constexpr GlassConfig PresetConfig(GlassPreset preset, const Rect& rect,
                                   GlassAppearance appearance = GlassAppearance::Light) noexcept {
  const float shorter = rect.width < rect.height ? rect.width : rect.height;
  const float side = shorter > 0 ? shorter : 0;
  // From `least` at no size toward `most`, and half way there at the side `half_way`.
  const auto grown = [side](float least, float most, float half_way) {
    return most - (most - least) * half_way / (side + half_way);
  };
  const bool dark = appearance == GlassAppearance::Dark;

  GlassConfig config;
  config.appearance = appearance;
  config.edge = EdgeStyle::Crisp;
  config.darkening = 1;
  if (preset == GlassPreset::SoftEdge) {
    config.blur = 10;
    config.blur_ramp = {{0, rect.y}, {0, rect.y + rect.height}};
    config.blur_inside = true;  // a sidebar beside it does not bleed in
    config.radius = 0.0f;
    config.saturation = 1;
    config.refraction_amount = config.refraction_height = config.shadow.opacity = 0;
    return config;
  }

  config.blur_kernel = BlurKernel::Mirrored;
  config.radius = grown(28, 48, 600);
  config.corners = CornerStyle::Continuous;
  config.refraction_height = grown(0, preset == GlassPreset::Lens ? 20 : 34, 106);
  config.refraction_amount = -1.4f * config.refraction_height;
  config.dispersion = 0.15f;
  config.depth = false;
  config.highlight = dark ? 0.45f : 0.8f;
  config.highlight_width = grown(1.8f, 2.6f, 300);
  config.shadow = {{0, grown(1, 14, 400)}, grown(6, 56, 400), dark ? 0.3f : 0.18f};
  if (preset == GlassPreset::Lens) {
    config.blur = 0;
    config.saturation = 1;
    config.magnification = 1.15f;
    config.stacked = true;
    config.tint = dark ? Color{1, 1, 1, 0.1f} : Color{0, 0, 0, 0.05f};
  } else if (preset == GlassPreset::Clear) {
    config.blur = grown(0.4f, 2, 600);
    config.saturation = 1.1f;
    config.tint = dark ? Color{0, 0, 0, 0.16f} : Color{1, 1, 1, 0.04f};
  } else {
    config.blur = grown(3.7f, 30, 1150);
    config.saturation = 1.6f;
    config.tint = dark ? Color{0.13f, 0.13f, 0.15f, grown(0.57f, 0.85f, 400)}
                       : Color{1, 1, 1, grown(0.46f, 0.8f, 400)};
    config.shadow.opacity += grown(0.02f, 0.08f, 400);
  }
  return config;
}

// The same for a panel at the top of the frame. Only a SoftEdge minds where it lies.
constexpr GlassConfig PresetConfig(GlassPreset preset, float width, float height,
                                   GlassAppearance appearance = GlassAppearance::Light) noexcept {
  return PresetConfig(preset, {0, 0, width, height}, appearance);
}

}  // namespace LiquidGlass
