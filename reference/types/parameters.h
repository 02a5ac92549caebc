// The one table of parameters. It drives the reading and writing of scenes, the library's
// clamping, random scenes and their shrinking, the demo's controls and the tables in
// docs/scenes.md. A parameter's default is its field's initialiser in config.h.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "reference/types/config.h"
#include "reference/types/limits.h"
#include "reference/types/presets.h"
#include "reference/types/scene.h"

namespace LiquidGlass::detail {

// What a number may be. A length is multiplied by `scale` first.
struct Range {
  float low = 0, high = 1;
  bool is_length = false;
};

inline constexpr Range kUnit{0, 1};
inline constexpr Range kGain{0, kMaxGain};
inline constexpr Range kSignedGain{-kMaxGain, kMaxGain};
inline constexpr Range kAngle{-kMaxLength, kMaxLength};
inline constexpr Range kLength{0, kMaxLength, true};
inline constexpr Range kSignedLength{-kMaxLength, kMaxLength, true};
inline constexpr Range kFullSigma{0, kMaxFullSigma, true};
inline constexpr Range kWhiteLevel{1 / kMaxGain, 125};  // scRGB's 125 is 10,000 cd/m2

struct Parameter {
  std::string_view name;  // its key in a scene; a dot leads into an object
  // An int stands for a name. A scene spells it as a string, and 0 is no name.
  std::variant<float*, bool*, int*, Point*, Radii*, Color*, Gradient*, std::optional<Rect>*,
               BlurKernel*, CornerStyle*, EdgeStyle*, GlassAppearance*, ShadowKind*, BlendMode*,
               LayerOutline*>
      field;
  std::string_view meaning;
  Range range = kUnit;    // of each number in it
  Range typical = kUnit;  // what a slider spans, and where most random scenes lie
};

// An enumeration's values as a scene spells them, in order.
inline std::span<const std::string_view> ValueNames(BlurKernel) {
  static constexpr std::string_view kNames[] = {"auto", "full", "mirrored", "fixed"};
  return kNames;
}
inline std::span<const std::string_view> ValueNames(CornerStyle) {
  static constexpr std::string_view kNames[] = {"round", "continuous"};
  return kNames;
}
inline std::span<const std::string_view> ValueNames(EdgeStyle) {
  static constexpr std::string_view kNames[] = {"soft", "crisp"};
  return kNames;
}
inline std::span<const std::string_view> ValueNames(BlendMode) {
  static constexpr std::string_view kNames[] = {
      "normal",     "multiply",   "screen",       "overlay",     "darken",         "lighten",
      "hard-light", "soft-light", "plus-lighter", "plus-darker", "destination-out"};
  return kNames;
}
inline std::span<const std::string_view> ValueNames(LayerOutline) {
  static constexpr std::string_view kNames[] = {"half-alpha", "hard-edges"};
  return kNames;
}
inline std::span<const std::string_view> ValueNames(GlassPreset) {
  static constexpr std::string_view kNames[] = {"regular", "clear", "lens", "soft-edge"};
  return kNames;
}
inline std::span<const std::string_view> ValueNames(GlassAppearance) {
  static constexpr std::string_view kNames[] = {"light", "dark"};
  return kNames;
}
inline std::span<const std::string_view> ValueNames(TargetFormat) {
  static constexpr std::string_view kNames[] = {"rgba8", "srgb", "rgb10a2", "scrgb"};
  return kNames;
}
inline std::span<const std::string_view> ValueNames(ShadowKind) {
  static constexpr std::string_view kNames[] = {"neutral", "layer-color", "none"};
  return kNames;
}

constexpr bool IsFull(BlurKernel kernel) {
  return kernel == BlurKernel::Full || kernel == BlurKernel::Mirrored;
}

// clang-format off
// A row's range may depend on the rows above it.
inline auto Parameters(GlassConfig& c) {
  const bool full = IsFull(c.blur_kernel);
  return std::to_array<Parameter>({
      {"blur_kernel", &c.blur_kernel, "`auto` has 31 taps up to a `blur` of 12, and grows in proportion from there to 200. `full` is a whole Gaussian, and `mirrored` one with no extra weight on the frame's edge. `fixed` keeps 31 taps, which caps sigma below 9."},
      {"blur", &c.blur, "The sigma of the frosting", full ? kFullSigma : kLength, {0, full ? kMaxFullSigma : 60}},
      {"blur_ramp.from", &c.blur_ramp.from, "Where in the frame the blur is whole", kSignedLength, {0, 1000}},
      {"blur_ramp.to", &c.blur_ramp.to, "Where it has shrunk to none. Equal points are no ramp.", kSignedLength, {0, 1000}},
      {"blur_inside", &c.blur_inside, "Nothing outside the panel's rectangle shows in it."},
      {"radius", &c.radius, "One number, or four clockwise from the top left", kLength, {0, 80}},
      {"corners", &c.corners, "Arcs of a circle, or superellipses that look as round"},
      {"edge", &c.edge, "Fades over two pixels, or over one, which leaves no seam on a pixel boundary"},
      {"refraction_amount", &c.refraction_amount, "How far the rim looks outward", kSignedLength, {-60, 120}},
      {"refraction_height", &c.refraction_height, "How far in the lens reaches", kLength, {0, 60}},
      {"dispersion", &c.dispersion, "Colour fringes in the lens", kSignedGain},
      {"magnification", &c.magnification, "Enlarges what is behind, about the panel's centre", {kLeastMagnification, kMaxGain}, {0.5f, 3}},
      {"depth", &c.depth, "Bends the lens's direction away from the centre"},
      {"saturation", &c.saturation, "A gain on the backdrop's chroma", kGain, {0, 3}},
      {"darkening", &c.darkening, "A gain on the backdrop's colour", kGain, {0.5f, 1.2f}},
      {"tint", &c.tint, "Alpha is its strength."},
      {"opacity", &c.opacity, "Fades glass and shadow together"},
      {"presence", &c.presence, "From 0, the lens, frost and rim grow together out of nothing."},
      {"highlight", &c.highlight, "The strength of the rim light"},
      {"highlight_width", &c.highlight_width, "The width of its line; 0 lets it grow with the lens", kLength, {0, 9}},
      {"legible_for", &c.legible_for, "Keeps text of this colour [legible](library.md#legible-text). Alpha is how far."},
      {"opaque", &c.opaque, "Shows nothing of what is behind"},
      {"appearance", &c.appearance, "Of the grey under an opaque panel's tint"},
      {"text_probe", &c.text_probe, "Measures whether light or dark text suits the panel"},
      {"group", &c.group, "Up to 16 panels of one name are one piece of glass."},
      {"merge", &c.merge, "The gap at which a group's members begin to join", {0, kMaxMerge, true}, {0, 60}},
      {"clip", &c.clip, "Only pixels whose centres lie in it are drawn.", kSignedLength, {0, 1000}},
      {"stacked", &c.stacked, "Refracts all that is drawn before it, not the background alone"},
      {"shadow.offset", &c.shadow.offset, "Moves the shadow", kSignedLength, {-24, 24}},
      {"shadow.softness", &c.shadow.softness, "Half the width of its edge", kLength, {0, 60}},
      {"shadow.opacity", &c.shadow.opacity, "Its darkness"},
      {"spotlight.position", &c.spotlight.position, "The centre of a disc of light, in the frame", kSignedLength, {0, 1000}},
      {"spotlight.radius", &c.spotlight.radius, "Where it has faded out", kLength, {0, 300}},
      {"spotlight.intensity", &c.spotlight.intensity, "It is 0.35 in a `spotlight` that omits it."},
  });
}

inline auto Parameters(LayerConfig& c) {
  const bool full = IsFull(c.blur_kernel);
  return std::to_array<Parameter>({
      {"blur_kernel", &c.blur_kernel, "As for a panel, but `fixed` has 33 taps, and `auto` is `full` above a `blur` of 4."},
      {"blur", &c.blur, "The sigma of the frosting; 0 is clear glass", full ? kFullSigma : kLength, {0, 16}},
      {"refraction_amount", &c.refraction_amount, "How far the rim looks inward", kSignedLength, {-30, 60}},
      {"refraction_height", &c.refraction_height, "How far in the lens reaches", kLength, {0, 60}},
      {"dispersion", &c.dispersion, "Colour fringes in the lens", kSignedGain},
      {"saturation", &c.saturation, "A gain on the backdrop's chroma", kGain, {0, 3}},
      {"translucency", &c.translucency, "How much of the backdrop shows through"},
      {"translucency_ramp", &c.translucency_ramp, "It grows from none to all between these two depths below the top, if the second is the greater.", kSignedLength, {-20, 200}},
      {"blend", &c.blend, "How its colour meets the backdrop, as in CSS"},
      {"outline", &c.outline, "`hard-edges` has no rim or lens where alpha fades by under 16 levels a pixel."},
      {"highlight", &c.highlight, "The strength of the rim light"},
      {"highlight_width", &c.highlight_width, "The width of its line; 0 lets it grow with the lens", kLength, {0, 9}},
      {"opacity", &c.opacity, "Fades glass and shadow together"},
      {"tint", &c.tint, "Alpha is its strength. `angle` points at `to`, and is 180 unless given.", kAngle, {0, 360}},
      {"clip", &c.clip, "Only pixels whose centres lie in it are drawn.", kSignedLength, {0, 1000}},
      {"shadow.kind", &c.shadow.kind, "Black, in the layer's own colour, or absent"},
      {"shadow.offset", &c.shadow.offset, "Moves the shadow", kSignedLength, {-24, 24}},
      {"shadow.softness", &c.shadow.softness, "The sigma of its blur", kFullSigma, {0, 24}},
      {"shadow.opacity", &c.shadow.opacity, "Its strength"},
      {"shadow.multiply", &c.shadow.multiply, "Multiplies what is below, so a coloured shadow only darkens"},
      {"shadow.subtract", &c.shadow.subtract, "Subtracts instead, and from what the glass shows too"},
      {"band.width", &c.band.width, "How far in the rim has its own translucency; 0 is nowhere", kLength, {0, 60}},
      {"band.translucency", &c.band.translucency, "The translucency at the edge"},
      {"glint.strength", &c.glint.strength, "What a line of light adds, where it faces the light"},
      {"glint.inset", &c.glint.inset, "How far within the edge it begins", kLength, {0, 12}},
      {"glint.width", &c.glint.width, "Where it has faded out, from there", kLength, {0, 30}},
  });
}
// clang-format on

// Calls `visit(parameter, value, default_value)` for each parameter of `config` in turn, with
// `value` a reference to the field in its own type.
template <class Config, class Visit>
void ForEachParameter(Config& config, const Visit& visit) {
  Config usual;
  const auto defaults = Parameters(usual);
  auto table = Parameters(config);
  for (std::size_t row = 0; row < table.size(); ++row) {
    std::visit(
        [&]<class Field>(Field* field) {
          visit(table[row], *field, *std::get<Field*>(defaults[row].field));
          if constexpr (std::is_enum_v<Field>) table = Parameters(config);  // it may set a range
        },
        decltype(Parameter::field)(table[row].field));
  }
}

// The numbers of a value that a parameter's range applies to. A gradient's colours are apart.
inline auto NumbersOf(float& number) { return std::array{&number}; }
inline auto NumbersOf(Point& p) { return std::array{&p.x, &p.y}; }
inline auto NumbersOf(Rect& r) { return std::array{&r.x, &r.y, &r.width, &r.height}; }
inline auto NumbersOf(Color& c) { return std::array{&c.r, &c.g, &c.b, &c.a}; }
inline auto NumbersOf(Radii& r) {
  return std::array{&r.top_left, &r.top_right, &r.bottom_right, &r.bottom_left};
}

}  // namespace LiquidGlass::detail
