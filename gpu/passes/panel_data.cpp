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

// By how much a colour is plainly light or dark. It is 0 for the grey that contrasts alike with
// black and white, and negative for an accent.
double Plainness(const Color& color) {
  const double luminance = Flared(color) - 0.05;
  const double grey =
      luminance < 0.0031308 ? 12.92 * luminance : 1.055 * std::pow(luminance, 1 / 2.4) - 0.055;
  const auto [least, most] = std::minmax({color.r, color.g, color.b});
  return std::abs(grey - 0.46) - 0.85 * grey * (double{most} - least);
}

// How far the glass takes the side opposite a colour's.
double Pull(const Color& color) { return SmoothStep(0, 0.12, Plainness(color)); }

// How far a tint has put the glass on its own side.
double Sway(const Color& tint) { return SmoothStep(0, 0.4, tint.a) * Pull(tint); }

// An opaque panel is its tint, at full strength, over a grey. That suits its text, or else a strong
// tint, or else its appearance.
Color TintOf(const GlassConfig& config) {
  const Color &tint = config.tint, &text = config.legible_for;
  if (!config.opaque) return tint;
  const auto grey_for = [](bool dark) { return dark ? 0.125 : 0.9375; };
  double grey = grey_for(config.appearance == GlassAppearance::Dark);
  grey = std::lerp(grey, grey_for(!NearerWhite(tint)), Sway(tint));
  grey = std::lerp(grey, grey_for(NearerWhite(text)), text.a * Pull(text));
  const auto over_grey = [&](double channel) {
    return static_cast<float>(std::lerp(grey, channel, tint.a));
  };
  return {over_grey(tint.r), over_grey(tint.g), over_grey(tint.b), config.presence};
}

// Light or dark text sends the glass to the other side. An accent leaves it on that of its tint.
void AddLegibility(const GlassConfig& config, PanelExtras& extras) {
  const Color &text = config.legible_for, &tint = config.tint;
  const bool accent = Plainness(text) < 0;
  const double strength =
      text.a * (accent ? SmoothStep(0, 0.1, -Plainness(text)) * Sway(tint) : Pull(text));
  if (strength <= 0) return;
  const double contrast = accent ? 3.05 : 4.56;  // with what a store to 8 bits can take from it
  const bool darken = accent ? !NearerWhite(tint) : NearerWhite(text);
  double room = darken ? Flared(text) / contrast - 0.05 : 1.05 - Flared(text) * contrast;
  room = (std::max)(room, !accent ? 1e-4 : darken ? 0.02 : 0.2);
  extras.text_pole = darken ? 0 : 1;
  extras.text_room = static_cast<float>(room);
  extras.text_knee = static_cast<float>((std::min)(room, darken ? room : 1.05 - room) / 5);
  extras.text_fade = static_cast<float>(1 - strength);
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
  const Point& offset = config.shadow.offset;
  // In a group, each member limits the height for itself.
  const float most = config.group != 0 ? kMaxLength : (std::min)(box.half_size.x, box.half_size.y);
  return {.centre = box.centre,
          .half_size = box.half_size,
          .radii = box.radii,
          .shadow_centre = config.group != 0 ? offset
                                             : Rounded(rect.x + 0.5 * rect.width + offset.x,
                                                       rect.y + 0.5 * rect.height + offset.y),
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
  extras.zoom = static_cast<float>(1.0 / panel.config.magnification - 1);
  if (panel.config.legible_for.a > 0) AddLegibility(panel.config, extras);
  return extras;
}

}  // namespace LiquidGlass::detail
