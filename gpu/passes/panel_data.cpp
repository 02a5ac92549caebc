#include "gpu/passes/panel_data.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gpu/passes/geometry.h"
#include "reference/types/limits.h"

namespace LiquidGlass::detail {
namespace {

// WCAG's relative luminance, plus the 0.05 of flare. A contrast is the ratio of two of these.
double Flared(const Color& color) {
  const auto light = [](double v) {
    return v < 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
  };
  return 0.05 + 0.2126 * light(color.r) + 0.7152 * light(color.g) + 0.0722 * light(color.b);
}

bool NearerWhite(const Color& color) { return Flared(color) / 0.05 > 1.05 / Flared(color); }

// An opaque panel is its tint, at full strength, over a grey that suits its text or else its tint.
Color TintOf(const GlassConfig& config) {
  const Color &tint = config.tint, &text = config.legible_for;
  if (!config.opaque) return tint;
  const bool dark = text.a > 0 ? NearerWhite(text) : tint.a > 0 && !NearerWhite(tint);
  const auto over_grey = [&](double channel) {
    return static_cast<float>(std::lerp(dark ? 0.125 : 0.9375, channel, tint.a));
  };
  return {over_grey(tint.r), over_grey(tint.g), over_grey(tint.b), 1};
}

}  // namespace

BoxRecord BoxOf(const Panel& panel) {
  const auto& [rect, config] = panel;
  BoxRecord box{Rounded(rect.x + 0.5 * rect.width, rect.y + 0.5 * rect.height),
                {rect.width / 2, rect.height / 2},
                RadiiOf(panel)};
  if (config.corners == CornerStyle::Round) return box;

  // Whatever room a corner has, its exponent takes it through the middle of the circle's arc.
  const double room = (std::min)(box.half_size.x, box.half_size.y);
  for (int i = 0; i < 4; ++i) {
    const double circle = box.radii[i];
    const double stretch = kLongestCorner * circle <= room ? kLongestCorner : room / circle;
    box.radii[i] = static_cast<float>(circle * stretch);
    box.exponents[i] =
        static_cast<float>(std::log(0.5) / std::log1p((1 / std::numbers::sqrt2 - 1) / stretch));
  }
  return box;
}

PanelRecord RecordOf(const Panel& panel) {
  const auto& [rect, config] = panel;
  const BoxRecord box = BoxOf(panel);
  // In a group, each member limits the height for itself.
  const float most = config.group != 0 ? kMaxLength : (std::min)(box.half_size.x, box.half_size.y);
  return {.centre = box.centre,
          .half_size = box.half_size,
          .radii = box.radii,
          .shadow_centre = Rounded(rect.x + 0.5 * rect.width + config.shadow.offset.x,
                                   rect.y + 0.5 * rect.height + config.shadow.offset.y),
          .shadow_softness = (std::max)(config.shadow.softness, kHairline),
          .shadow_opacity = config.shadow.opacity,
          .amount = config.refraction_amount,
          .height = ZeroBelowHairline((std::min)(config.refraction_height, most)),
          .dispersion = config.dispersion,
          .depth = config.depth ? 1.0f : 0.0f,
          .saturation = config.saturation,
          .darkening = config.darkening,
          .highlight = config.highlight,
          .opacity = config.opacity,
          .tint = TintOf(config),
          .spot_centre = config.spotlight.position,
          .spot_radius = (std::max)(config.spotlight.radius, kHairline),
          .spot_intensity = config.spotlight.intensity};
}

PanelExtras ExtrasOf(const Panel& panel) {
  PanelExtras extras{BoxOf(panel).exponents, ZeroBelowHairline(panel.config.highlight_width)};
  extras.crisp = panel.config.edge == EdgeStyle::Crisp ? 1 : 0;
  if (const Color& text = panel.config.legible_for; text.a > 0) {
    constexpr double kContrast = 4.56;  // 4.5, and what a store to 8 bits can take from it
    const bool darken = NearerWhite(text);
    const double limit = darken ? Flared(text) / kContrast : Flared(text) * kContrast;
    const double room = darken ? limit - 0.05 : 1.05 - limit;
    extras.text_pole = darken ? 0 : 1;
    extras.text_room = static_cast<float>(room);
    extras.text_knee = static_cast<float>((std::min)(room, limit) / 5);
  }
  return extras;
}

}  // namespace LiquidGlass::detail
