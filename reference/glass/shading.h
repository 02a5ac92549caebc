// The formulas that panels and layers share.
#pragma once

#include "reference/glass/color.h"
#include "reference/texture/texture.h"
#include "reference/types/limits.h"

namespace reference {

// The width of the rim light's line: the `given` one, or else one that suits the lens.
template <class Real>
Real RimWidth(float given, const Real& height) {
  return given < kHairline ? 1.5 + 0.12 * height : Real(given);
}

// How white the rim light makes a point that lies `inside` pixels within the edge, at strength 1:
// a thin line and a faint glow across the bevel, facing the light and, weaker, opposite it.
template <class Real>
Real RimLight(const Real& inside, const Vec2<Real>& normal, const Vec2<Real>& light,
              const Same<Real>& width, const Same<Real>& height) {
  const Real facing = Dot(normal, light);
  const Real lobes = Square(Max(facing, Real(0))) + 0.55 * Square(Min(facing, Real(0)));
  const Real line = Fade<Real>(0, width, inside);
  const Real glow = Square(Fade<Real>(0, width + height, inside));
  return Saturate(line * (0.25 + 1.2 * lobes) + 0.35 * glow * lobes);
}

// Seven samples along the offset, each for a part of the spectrum. Alpha is the middle one's.
template <class Real>
Vec4<Real> Disperse(const Texture& blurred, const Vec2<Real>& p, const Same<Vec2<Real>>& offset,
                    const Same<Real>& spread) {
  // The share of each channel in the samples at k = 1, 2/3, ..., -1.
  constexpr double kSpectrum[7][4] = {
      {2.0 / 7, 0, 0},       {2.0 / 7, 1.0 / 7, 0}, {2.0 / 7, 2.0 / 7, 0}, {0, 2.0 / 7, 0, 1},
      {0, 2.0 / 7, 1.0 / 3}, {0, 0, 1.0 / 3},       {1.0 / 7, 0, 1.0 / 3},
  };
  Vec4<Real> color(0, 0, 0, 0);
  for (int i = 0; i < 7; ++i) {
    const double k = (3 - i) / 3.0;
    const Vec4<Real> sample = Sample(blurred, Vec2<Real>(p + offset * (1 + k * spread)));
    for (int channel = 0; channel < 4; ++channel) {
      if (kSpectrum[i][channel] > 0) color[channel] += kSpectrum[i][channel] * sample[channel];
    }
  }
  return color;
}

// An element's body at one pixel. It takes the place of what is below as far as it covers the
// pixel, and passes on the transparency of what it shows.
template <class Real>
struct Glass {
  // From a colour and alpha that are both premultiplied by coverage. Alpha is raised to the
  // brightest channel, so the result is a valid premultiplied colour whatever the backdrop's was.
  static Glass Covering(Vec4<Real> shown, const Real& coverage) {
    const Real alpha = Max(shown[3], Brightest(shown));
    shown[3] = coverage;
    return {shown, Max(coverage - alpha, Real(0))};
  }

  Vec4<Real> color{0, 0, 0, 0};  // its alpha is the coverage
  Real transparency = 0;         // by how much its true alpha is less than that
  Real through = 0;  // how much of what is below shows as it is, where a member has its own opacity
};

// Glass over shadow over what is below, faded together. All three are premultiplied.
template <class Real>
Vec4<Real> Composite(const Vec4<Real>& below, const Vec4<Real>& shadow, const Glass<Real>& glass,
                     double opacity) {
  if (IsZero(glass.color[3]) && IsZero(shadow[3]) && IsZero(shadow[0] + shadow[1] + shadow[2])) {
    return below;
  }
  const Vec4<Real> shaded = shadow + below * (1 - shadow[3]);
  Vec4<Real> over = glass.color + shaded * (1 - glass.color[3]);
  over[3] = over[3] - glass.transparency;
  const Vec4<Real> faded = Lerp(below, over, opacity);
  return IsZero(glass.through) ? faded : faded + below * glass.through;
}

}  // namespace reference
