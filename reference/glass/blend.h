// The separable blend modes of the W3C's Compositing and Blending, and the two plus operators.
#pragma once

#include "reference/numeric/maths.h"

namespace reference {

// One channel: `s` is the layer's, premultiplied by `a` as the result is, and `b` the backdrop's.
// Each mode's two cases are written with Min and Max, so that an interval may lie across them.
template <class Real>
Real Blended(BlendMode mode, const Real& s, const Real& a, const Real& b) {
  const Real zero(0), contrast = 2 * s - a;
  switch (mode) {
    case BlendMode::Normal: return s;
    case BlendMode::Multiply: return s * b;
    case BlendMode::Screen: return s + (a - s) * b;
    case BlendMode::Overlay: return 2 * (s * Min(b, Real(0.5)) + (a - s) * Max(b - 0.5, zero));
    case BlendMode::Darken: return Min(s, a * b);
    case BlendMode::Lighten: return Max(s, a * b);
    case BlendMode::HardLight: return (a + Min(contrast, zero)) * b + Max(contrast, zero) * (1 - b);
    case BlendMode::SoftLight: {
      const Real dark = Min(b, Real(0.25));
      const Real lifted = ((16 * dark - 12) * dark + 4) * dark + Sqrt(Max(b, Real(0.25))) - 0.5;
      return (a + Min(contrast, zero) * (1 - b)) * b + Max(contrast, zero) * (lifted - b);
    }
    case BlendMode::PlusLighter: return Min(s + a * b, a);
    case BlendMode::PlusDarker: return Max(s + a * b - a, zero);
    case BlendMode::DestinationOut: break;
  }
  return zero;
}

template <class Real>
Vec4<Real> Blended(BlendMode mode, Vec4<Real> paint, const Vec4<Real>& backdrop) {
  for (int c = 0; c < 3; ++c) paint[c] = Blended(mode, paint[c], paint[3], Saturate(backdrop[c]));
  if (mode == BlendMode::DestinationOut) paint[3] = 0;
  return paint;
}

}  // namespace reference
