// Brings a user's values within the ranges of reference/types/parameters.h. NaN becomes the
// default, lengths are multiplied by `scale`, and the result is clamped.
#pragma once

#include "reference/types/config.h"

namespace LiquidGlass::detail {

GlassConfig Sanitized(const GlassConfig& panel, float scale);
LayerConfig Sanitized(const LayerConfig& layer, float scale);
Color Sanitized(Color color, const Color& fallback);

// All zeros for a rectangle that is not finite or has no area.
Rect Sanitized(const Rect& rect, float scale, float max_side);

float SanitizedAngle(float degrees, float fallback);
float SanitizedWhiteLevel(float level);
float SanitizedScale(float scale);

}  // namespace LiquidGlass::detail
