// What glass does to a colour. Colours are display-encoded and premultiplied, and in an scRGB frame
// they may lie beyond 0..1.
#pragma once

#include "reference/numeric/maths.h"

namespace reference {

inline constexpr double kLuma[] = {0.213, 0.715, 0.072};

// The sRGB curve and its inverse, carried on above 1 and mirrored below 0.
template <class Real>
Real ToLinear(const Real& encoded) {
  const auto curve = []<class T>(const T& v) -> T {
    const T a = Abs(v);
    const T out = IfNegative(a - 0.04045, a * (1 / 12.92), Pow<T>((a + 0.055) / 1.055, 2.4));
    return IfNegative(v, -out, out);
  };
  return Monotonic(curve, encoded);
}

template <class Real>
Real ToEncoded(const Real& linear) {
  const auto curve = []<class T>(const T& v) -> T {
    const T a = Abs(v);
    const T out = IfNegative(a - 0.0031308, a * 12.92, 1.055 * Pow(a, 1 / 2.4) - 0.055);
    return IfNegative(v, -out, out);
  };
  // A value on its way here may have been flushed to zero, which the curve's slope would magnify.
  if constexpr (kBounded<Real>) return Monotonic(curve, linear.Widened(2 * kDenormal));
  return Monotonic(curve, linear);
}

template <class Real>
Vec4<Real> ToLinear(const Vec4<Real>& color) {
  return {ToLinear(color[0]), ToLinear(color[1]), ToLinear(color[2]), color[3]};
}

// WCAG's relative luminance, of linear light.
template <class Real>
Real Luminance(const Vec4<Real>& light) {
  return 0.2126 * light[0] + 0.7152 * light[1] + 0.0722 * light[2];
}

// Whether a colour has more contrast with black than with white.
inline bool IsLight(const Color& color) {
  return Square(Luminance(ToLinear(ToVec<double>(color))) + 0.05) > 1.05 * 0.05;
}

// By how much a colour is plainly light or dark. It is 0 for the grey that contrasts alike with
// black and white, and negative for an accent.
inline double Plainness(const Color& color) {
  const Vec4<double> rgb = ToVec<double>(color);
  const double chroma = rgb.head<3>().maxCoeff() - rgb.head<3>().minCoeff();
  const double grey = ToEncoded(Luminance(ToLinear(rgb)));
  return Abs(grey - 0.46) - 0.85 * grey * chroma;
}

// How far the glass takes the side opposite a colour's.
inline double Pull(const Color& color) { return Smoothstep<double>(0, 0.12, Plainness(color)); }

template <class Real>
Real Luma(const Vec4<Real>& color) {
  return kLuma[0] * color[0] + kLuma[1] * color[1] + kLuma[2] * color[2];
}

// From 0 on a light grey to 1 on white.
template <class Real>
Real Paleness(const Vec4<Real>& color) {
  return Smoothstep<Real>(0.8, 1, Luma(color));
}

template <class Real>
Vec4<Real> Dimmed(Vec4<Real> color, const Same<Real>& share) {
  for (int c = 0; c < 3 && !IsZero(share); ++c) color[c] = color[c] * (1 - share);
  return color;
}

template <class Real>
Real Brightest(const Vec4<Real>& color) {
  return Max(Max(color[0], color[1]), color[2]);
}

// A gain on chroma, and then one on the colour. The result goes no further beyond 0..1 than the
// colour did.
template <class Real>
Vec4<Real> Saturated(const Vec4<Real>& color, double gain, double darkening) {
  Vec4<Real> saturated = color;
  if constexpr (kBounded<Real>) {
    // A channel is part of the luma too, so lerp(luma, channel) would count its doubt twice. The
    // lerp on the colour's largest values gives the rounding, and a matrix gives the doubt.
    const Vec4<Real> largest =
        color.unaryExpr([](const Real& c) { return Real(c.hi, c.hi, c.hi); });
    const Real largest_luma = Luma(largest);
    for (int c = 0; c < 3; ++c) {
      Real& channel = saturated[c] = Lerp(largest_luma, largest[c], Real(gain));
      for (int i = 0; i < 3; ++i) {
        const double weight = (1 - gain) * kLuma[i] + (i == c ? gain : 0);
        channel.value += weight * (color[i].value - color[i].hi);
        (weight > 0 ? channel.lo : channel.hi) += weight * (color[i].lo - color[i].hi);
      }
    }
  } else {
    for (int c = 0; c < 3; ++c) saturated[c] = Lerp(Luma(color), color[c], Real(gain));
  }
  const Real floor = Min(-Brightest<Real>(-color), Real(0)),
             ceiling = Max(Brightest(color), Real(1));
  for (int c = 0; c < 3; ++c) saturated[c] = Clamp(saturated[c] * Real(darkening), floor, ceiling);
  return saturated;
}

// Toward `white` by a share. What is brighter already stays as it is.
template <class Real>
Vec4<Real> Whitened(const Vec4<Real>& color, const Same<Real>& share, const Same<Real>& white = 1) {
  return color.unaryExpr([&](const Real& c) { return Lerp(c, Max(c, white), share); });
}

// How far a tint has put the glass on its own side.
inline double Sway(const Color& tint) { return Smoothstep<double>(0, 0.4, tint.a) * Pull(tint); }

// Moves a colour's luminance toward black or white until it contrasts with a text colour. Light or
// dark text sends it to the other side. An accent leaves it on the side of the glass's tint.
class Legibility {
 public:
  explicit Legibility(const Color& text, const Color& tint = {0, 0, 0, 0}) {
    const double accent = Smoothstep<double>(0, 0.1, -Plainness(text));
    strength_ = text.a * (Pull(text) + accent * Sway(tint));
    pole_ = (accent > 0 ? IsLight(tint) : !IsLight(text)) ? 1 : 0;
    const double contrast = accent > 0 ? 3.05 : 4.56;  // with what a store to 8 bits can take
    const double flared = Luminance(ToLinear(ToVec<double>(text))) + 0.05;
    room_ = pole_ == 0 ? flared / contrast - 0.05 : 1.05 - flared * contrast;
    room_ = Max(room_, accent > 0 ? Lerp(0.02, 0.2, pole_) : 1e-4);
    knee_ = 0.2 * Min(room_, 0.05 + Abs(pole_ - room_));
  }

  // How much of the move is made.
  double Strength() const { return strength_; }

  template <class Real>
  Vec4<Real> operator()(const Vec4<Real>& color) const {
    const auto kept = [this]<class T>(const T& away) -> T {
      return SmoothMin(away, room_, knee_) / away;
    };
    const Vec4<Real> light = ToLinear(color);
    const Real away = pole_ == 0 ? Luminance(light) : 1 - Luminance(light);
    const Real share = Monotonic(kept, Max(away, Real(room_) - knee_));
    Vec4<Real> moved(0, 0, 0, 1);  // what lies behind a window is unknown, so none of it may show
    for (int c = 0; c < 3; ++c) moved[c] = ToEncoded(Lerp(Real(pole_), light[c], share));
    return moved;
  }

 private:
  double strength_;
  double pole_;  // 0 for black, 1 for white
  double room_;  // how far the luminance may be from the pole
  double knee_;  // how long before that it begins to give way
};

// Black text's share of the contrasts that black and white text have with a colour.
template <class Real>
Real VoteForDarkText(const Vec4<Real>& color) {
  const auto share = []<class T>(const T& luminance) -> T {
    const T squared = Square(luminance + 0.05);
    return squared / (squared + 1.05 * 0.05);
  };
  return Monotonic(share, Saturate(Luminance(ToLinear(color))));
}

}  // namespace reference
