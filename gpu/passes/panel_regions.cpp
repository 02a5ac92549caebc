#include "gpu/passes/panel_regions.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "gpu/passes/geometry.h"

namespace LiquidGlass::detail {
namespace {

// How far the lens can look past the two sides that are `depth` apart and `length` long.
double LookPastSides(double depth, double length, double radius, const GlassConfig& material) {
  // Coverage ends a pixel outside the box. Dispersion adds to the offset in proportion to the
  // distance from the middle of a side, so it is greatest where a corner has begun to fall away.
  const double amount = std::abs(material.refraction_amount);
  const double slope = amount * std::abs(material.dispersion) * (1 + 2 / depth) * 2 / length;
  const double added = slope * (length / 2 + 1);
  if (material.refraction_amount < 0 && material.group == 0) {
    // It looks toward the centre, so only what goes past that, or is turned round, can get out.
    return (std::max)({amount + added - (std::min)(depth, length) / 2, added - amount, 0.0});
  }
  return amount + added - radius * (1 + slope - std::hypot(1, slope));
}

}  // namespace

Region NearPanel(const Rect& rect, Point shift, double margin, const Region& frame) {
  const double left = double{rect.x} + shift.x, top = double{rect.y} + shift.y;
  // Far from the origin, the shader's floats place an edge less finely than this.
  margin += 1e-6 * (std::abs(left) + std::abs(top) + rect.width + rect.height + margin);
  return Touching(frame, left, top, left + rect.width, top + rect.height, margin);
}

Region FootprintOf(const Rect& rect, const GlassConfig& material, double swell,
                   const Region& frame) {
  if (!HasArea(rect)) return {};
  const PanelShadow& shadow = material.shadow;
  Region both = NearPanel(rect, {}, swell + 1, frame);
  if (shadow.opacity > 0)
    both = both | NearPanel(rect, shadow.offset, swell + shadow.softness, frame);
  return both & ClipOf(material.clip, frame);
}

Region Reach(const Rect& rect, const GlassConfig& material, double swell, const Region& frame) {
  if (!HasArea(rect) || NearPanel(rect, {}, swell + 1, ClipOf(material.clip, frame)).Empty())
    return {};
  const bool round = material.corners == CornerStyle::Round && material.group == 0;
  const double radius = round ? (std::ranges::min)(RadiiOf({rect, material})) : 0;
  const auto near_by = [&](double past) { return NearPanel(rect, {}, swell + past + 2, frame); };
  const Region across = near_by(LookPastSides(rect.width, rect.height, radius, material));
  const Region down = near_by(LookPastSides(rect.height, rect.width, radius, material));
  return Region{across.left, down.top, across.right, down.bottom};
}

BlurKey BlurOf(const GlassConfig& material) {
  if (material.opaque) return {0, 15};
  return BlurKey::Of(material.blur, material.blur_kernel, 15);
}

}  // namespace LiquidGlass::detail
