// What a panel's presence and its group make of its parameters. Like a preset, this only chooses
// numbers, so both sides start from its result.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/types/scene.h"

namespace LiquidGlass {

// The first eighth of a panel's presence, in which it also fades in, and a group's member grows.
inline float ArrivalOf(const GlassConfig& config) { return (std::min)(8 * config.presence, 1.0f); }

// What a member's material weighs against another's. One that is arriving barely thins the others.
inline float WeightOf(const GlassConfig& config) {
  return ArrivalOf(config) * config.presence * config.presence;
}

// The panel as it is drawn. `first` is the material of its group's first member, or else its own.
inline PanelElement AsDrawn(PanelElement panel, const GlassConfig& first) {
  auto& [rect, config] = panel;
  config.clip = first.clip;
  config.stacked = first.stacked;
  const float presence = config.presence, arrival = ArrivalOf(config);
  if (presence == 1) return panel;
  if (presence < std::numeric_limits<float>::epsilon()) return {{}, config};

  for (float* strength :
       {&config.blur, &config.refraction_amount, &config.tint.a, &config.highlight,
        &config.spotlight.intensity, &config.legible_for.a, &config.shadow.opacity})
    *strength *= presence;
  for (float* gain : {&config.saturation, &config.darkening, &config.magnification})
    *gain = std::lerp(1.0f, *gain, presence);
  config.opacity *= arrival;
  if (config.group != 0) {
    const Point inset{rect.width * (1 - arrival) / 2, rect.height * (1 - arrival) / 2};
    rect = {rect.x + inset.x, rect.y + inset.y, rect.width * arrival, rect.height * arrival};
  }
  return panel;
}

// A member's own shape and names, with the material of another.
inline GlassConfig WithMaterialOf(GlassConfig material, const GlassConfig& own) {
  material.radius = own.radius;
  material.corners = own.corners;
  material.group = own.group;
  material.merge = own.merge;
  material.text_probe = own.text_probe;
  return material;
}

// Whether one material cannot stand for both members of a group, or for one that is given twice.
// Some parameters refer to a member's own rectangle.
inline bool Mixes(const GlassConfig& first, const GlassConfig& member) {
  return first.group != 0 &&
         (WithMaterialOf(first, member) != member || first.magnification != 1 || first.blur_inside);
}

}  // namespace LiquidGlass
