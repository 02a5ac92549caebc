// What is drawn, as plain data. Lengths are in pixels; colours are display-encoded, 0..1.
#pragma once

#include <optional>

namespace LiquidGlass {

struct Point {
  float x = 0, y = 0;
  bool operator==(const Point&) const = default;
};

struct Rect {
  float x = 0, y = 0, width = 0, height = 0;
  bool operator==(const Rect&) const = default;
};

struct Color {
  float r = 0, g = 0, b = 0, a = 1;
  bool operator==(const Color&) const = default;
};

struct Radii {
  constexpr Radii(float all) : Radii(all, all, all, all) {}  // NOLINT(*-explicit-*)
  constexpr Radii(float tl, float tr, float br, float bl)
      : top_left(tl), top_right(tr), bottom_right(br), bottom_left(bl) {}
  bool operator==(const Radii&) const = default;

  float top_left, top_right, bottom_right, bottom_left;
};

enum class BlurKernel {
  Auto,      // Fixed up to the default blur, and above that as much longer as the blur is larger
  Full,      // carried to 4 sigma, for sigma up to 200
  Mirrored,  // Full, over the frame's mirror image where the others repeat its outermost pixels
  Fixed,     // 31 taps (a layer's 33) whatever the sigma, so it never blurs by more than sigma 9
};

enum class CornerStyle {
  Round,       // arcs of a circle
  Continuous,  // superellipses, which leave the sides without a jump in curvature
};

enum class GlassAppearance { Light, Dark };

enum class EdgeStyle {
  Soft,   // fades over two pixels
  Crisp,  // fades over one, so an edge on a pixel boundary has no seam
};

struct PanelShadow {
  Point offset{0, 6};
  float softness = 20;
  float opacity = 0.3f;
  bool operator==(const PanelShadow&) const = default;
};

// A progressive blur: whole at `from` and none at `to`, both in the frame. Equal points are no
// ramp.
struct BlurRamp {
  Point from, to;
  bool operator==(const BlurRamp&) const = default;
};

// A soft disc of light, clipped to the glass. Its position is in the frame, like a pointer's.
struct Spotlight {
  Point position;
  float radius = 80;
  float intensity = 0;
  bool operator==(const Spotlight&) const = default;
};

// A panel: a frosted rounded rectangle.
struct GlassConfig {
  float blur = 12;  // sigma
  Radii radius = 40.0f;
  float saturation = 1.5f;
  float refraction_amount = 50;  // how far the rim looks outward; negative looks inward
  float refraction_height = 30;  // how far in from the rim the lens reaches
  float dispersion = 1;
  bool depth = true;  // bends the lens's direction away from the centre
  float darkening = 0.92f;
  Color tint{0, 0, 0, 0};  // alpha is its strength
  PanelShadow shadow;
  BlurKernel blur_kernel = BlurKernel::Auto;
  bool stacked = false;  // refracts everything drawn before it, not the background alone
  float opacity = 1;
  float highlight = 0;
  Spotlight spotlight;
  CornerStyle corners = CornerStyle::Round;
  float highlight_width = 0;      // of the rim light's line; 0 lets it grow with the lens
  Color legible_for{0, 0, 0, 0};  // a text colour to keep readable; alpha is how far
  bool opaque = false;            // shows nothing of what is behind
  std::optional<Rect> clip;       // nothing is drawn outside it
  int group = 0;                  // panels that share a number other than 0 are one piece of glass
  float merge = 0;                // the gap at which a group's members begin to join
  int text_probe = 0;             // a number other than 0, for Renderer::TextToneOf
  EdgeStyle edge = EdgeStyle::Soft;
  float magnification = 1;  // of what is behind, about the panel's centre
  float presence = 1;       // from 0, the lens, frost and rim grow out of nothing
  BlurRamp blur_ramp;
  bool blur_inside = false;  // nothing outside the panel's rectangle shows in it
  GlassAppearance appearance = GlassAppearance::Light;  // of the grey under an opaque panel's tint
  bool operator==(const GlassConfig&) const = default;
};

enum class ShadowKind { Neutral, LayerColor, None };

struct LayerShadow {
  ShadowKind kind = ShadowKind::Neutral;
  Point offset{0, 6};
  float softness = 8;  // sigma, up to 200
  float opacity = 0.5f;
  bool multiply = false;  // so that a coloured shadow only darkens
  bool subtract = false;  // takes its darkness off what is below, and off what the glass shows
  bool operator==(const LayerShadow&) const = default;
};

// A strip along a layer's rim, which has a translucency of its own.
struct Band {
  float width = 0;  // 0 is none
  float translucency = 0.5f;
  bool operator==(const Band&) const = default;
};

// A line of light within a layer's rim. It begins sharply and fades inward.
struct Glint {
  float strength = 0;
  float inset = 2;  // from the edge to the line
  float width = 6;
  bool operator==(const Glint&) const = default;
};

// Laid over a layer's own colour, across its rectangle. Alpha is its strength.
struct Gradient {
  Color from{0, 0, 0, 0}, to{0, 0, 0, 0};
  float angle = 180;  // where `to` lies, in degrees clockwise from the top
  bool operator==(const Gradient&) const = default;
};

// How a layer's colour meets what is behind it, as in CSS. DestinationOut erases what is behind.
enum class BlendMode {
  Normal,
  Multiply,
  Screen,
  Overlay,
  Darken,
  Lighten,
  HardLight,
  SoftLight,
  PlusLighter,
  PlusDarker,
  DestinationOut,
};

// Where a layer has a rim and a lens.
enum class LayerOutline {
  HalfAlpha,  // wherever its alpha crosses one half
  HardEdges,  // only where it does so steeply, and not in a fade
};

// A layer: glass in the shape of an image's alpha, tinted by its colour.
struct LayerConfig {
  float blur = 4;  // sigma of the frosting; 0 is clear glass
  float refraction_amount = 12;
  float refraction_height = 16;
  float translucency = 0.5f;
  float highlight = 0.6f;
  float opacity = 1;
  Gradient tint;
  LayerShadow shadow;
  float saturation = 1;
  float dispersion = 0;
  std::optional<Rect> clip;  // nothing is drawn outside it
  BlurKernel blur_kernel = BlurKernel::Auto;
  float highlight_width = 0;  // of the rim light's line; 0 lets it grow with the lens
  BlendMode blend = BlendMode::Normal;
  LayerOutline outline = LayerOutline::HalfAlpha;
  Point translucency_ramp;  // translucency grows from none at depth x below the top to all at y
  Band band;
  Glint glint;
  bool operator==(const LayerConfig&) const = default;
};

// Which text has the more contrast with a panel.
enum class TextTone { Unknown, Light, Dark };

// How the GPU draws. All paths draw the same effect.
enum class Path {
  Auto,     // the faster of Pixel and Compute on the device
  Direct,   // the textbook passes over the whole frame: the baseline
  Pixel,    // tuned pixel shaders
  Compute,  // tuned compute shaders; fastest on a target with unordered access
};

}  // namespace LiquidGlass
