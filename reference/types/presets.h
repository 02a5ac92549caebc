// Materials that suit a panel of any size.
#pragma once

#include "reference/types/config.h"

namespace LiquidGlass {

enum class GlassPreset {
  Regular,  // frosted, for controls and sheets that carry text
  Clear,    // almost no frost or tint, for controls over pictures
};

// A preset's material for a panel of this size, both before any scale. Glass looks thicker as it
// gets larger. Each value is a smooth function of the shorter side, so a growing panel never jumps.
constexpr GlassConfig PresetConfig(GlassPreset preset, float width, float height) noexcept {
  const float shorter = width < height ? width : height, side = shorter > 0 ? shorter : 0;
  // From `least` at no size toward `most`, and half way there at the side `half_way`.
  const auto grown = [side](float least, float most, float half_way) {
    return most - (most - least) * half_way / (side + half_way);
  };
  const bool clear = preset == GlassPreset::Clear;
  GlassConfig config;
  config.blur_kernel = BlurKernel::Mirrored;
  config.blur = clear ? grown(0.4f, 2, 600) : grown(0, 30, 600);
  config.radius = grown(28, 48, 600);
  config.corners = CornerStyle::Continuous;
  config.edge = EdgeStyle::Crisp;
  config.refraction_height = grown(0, 34, 106);
  config.refraction_amount = -1.4f * config.refraction_height;
  config.dispersion = 0.15f;
  config.depth = false;
  config.saturation = clear ? 1.1f : 1.4f;
  config.darkening = 1;
  config.tint = {1, 1, 1, clear ? 0.04f : grown(0.1f, 0.4f, 380)};
  config.highlight = 0.8f;
  config.highlight_width = grown(1.8f, 2.6f, 300);
  config.shadow = {
      {0, grown(1, 14, 400)}, grown(6, 56, 400), clear ? 0.18f : grown(0.2f, 0.26f, 400)};
  return config;
}

}  // namespace LiquidGlass
