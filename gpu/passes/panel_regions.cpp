#include "gpu/passes/panel_regions.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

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

Region Reach(const Panel& panel, std::span<const Panel* const> members, double swell,
             const Region& frame) {
  const auto& [rect, material] = panel;
  if (!HasArea(rect) || NearPanel(rect, {}, swell + 1, ClipOf(material.clip, frame)).Empty())
    return {};
  const bool round = material.corners == CornerStyle::Round && material.group == 0;
  const double radius = round ? (std::ranges::min)(RadiiOf(panel)) : 0;
  GlassConfig lens = material;
  double shift = 0;
  // Near a neck, another member may shape the lens, and shift the view.
  const Panel* const alone[] = {&panel};
  for (const Panel* member : members.empty() ? alone : members) {
    const auto& [other, config] = *member;
    const double zoom = 1.0 / config.magnification - 1;
    const double half = (std::max)(other.width, other.height) / 2 + swell + 1;
    shift = (std::max)(shift, half * (members.empty() ? zoom : std::abs(zoom)));
    if (members.empty()) continue;
    const float spread = (1 + 2 / other.width) * (1 + 2 / other.height);
    lens.refraction_amount =
        (std::max)(std::abs(lens.refraction_amount), std::abs(config.refraction_amount));
    lens.dispersion = (std::max)(std::abs(lens.dispersion), std::abs(config.dispersion) * spread);
  }
  // A lens that looks inward starts from nearer the centre if it magnifies, so it may get out.
  if (material.magnification > 1) lens.refraction_amount = std::abs(lens.refraction_amount);
  const auto near_by = [&](double past) {
    return NearPanel(rect, {}, swell + shift + past + 2, frame);
  };
  const Region across = near_by(LookPastSides(rect.width, rect.height, radius, lens));
  const Region down = near_by(LookPastSides(rect.height, rect.width, radius, lens));
  return Region{across.left, down.top, across.right, down.bottom};
}

BlurKey BlurOf(const Panel& panel, const Region& frame) {
  const auto& [rect, material] = panel;
  if (material.opaque) return {0, 15};
  BlurKey blur = BlurKey::Of(material, 15, BlurKey::kGrown);
  const auto& [from, to] = material.blur_ramp;
  if (blur.sigma > 0 && std::hypot(double{from.x} - to.x, double{from.y} - to.y) >= kHairline)
    blur.ramp = material.blur_ramp;
  if (material.blur_inside) {
    // The pixels whose centres lie in it, but at least one.
    const auto pixel = [](double edge) {
      return static_cast<int>(std::ceil(std::clamp(edge - 0.5, -1e6, 1e6)));
    };
    const int left = pixel(rect.x), top = pixel(rect.y);
    blur.inside = Region{left, top, (std::max)(pixel(double{rect.x} + rect.width), left + 1),
                         (std::max)(pixel(double{rect.y} + rect.height), top + 1)}
                      .ClampedTo(frame);
  }
  return blur;
}

}  // namespace LiquidGlass::detail
