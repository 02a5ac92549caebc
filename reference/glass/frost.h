// The passes of a panel's blur that are more than one kernel over the frame.
#pragma once

#include <cmath>
#include <numbers>
#include "reference/glass/blur_spec.h"

namespace reference {

// The pixels of `window`, and their mirror image all around it.
template <class Real>
Shader<Real> Inside(const Texture& source, const Region& window) {
  return [&source, window](int x, int y) {
    return Load<Real>(source, window.left + Folded(x - window.left, window.Width(), Border::Mirror),
                      window.top + Folded(y - window.top, window.Height(), Border::Mirror));
  };
}

// One axis of a progressive blur. Each pixel has the whole kernel, shrunk by its place on the ramp.
template <class Real>
Shader<Real> Ramp(const Texture& source, const BlurSpec& spec, Axis axis) {
  const Vec2<double> run = ToVec<double>(spec.ramp.from) - ToVec<double>(spec.ramp.to);
  const Vec2<Real> none = ToVec<Real>(spec.ramp.to),
                   slope = (run / run.square().sum()).cast<Real>();
  const double half_width = Min(spec.Radius(), 3 * spec.sigma) + 0.5;
  const double falloff = Min(Square(half_width / spec.sigma) / (2 * std::numbers::ln2), 1e4);
  return [=, &source, border = spec.border](int x, int y) -> Vec4<Real> {
    const Region& bounds = source.Bounds();
    const auto texel = [&](int tap) {
      return axis == Axis::Horizontal
                 ? Load<Real>(source,
                              bounds.left + Folded(x + tap - bounds.left, bounds.Width(), border),
                              y)
                 : Load<Real>(source, x,
                              bounds.top + Folded(y + tap - bounds.top, bounds.Height(), border));
    };
    const Vec2<Real> p = PixelCentre<Real>(x, y);
    const Real size =
        Saturate(Dot<Real>({Difference(p.x(), none.x()), Difference(p.y(), none.y())}, slope));
    const Real reach = Max(Real(half_width) * size, Real(0.5));
    const Real rate = Real(-falloff) / Square(reach);
    Vec4<Real> sum = texel(0);
    Real total = 1;
    for (int tap = 1; tap < Most(reach) + 0.5; ++tap) {
      const Real weight = Exp2(rate * Real(tap * tap)) * Saturate(reach + 0.5 - Real(tap));
      sum += (texel(-tap) + texel(tap)) * weight;
      total += 2 * weight;
    }
    if constexpr (kBounded<Real>) {  // far out in the tail, a product is flushed to zero
      for (Interval& channel : sum) channel = channel.Widened(2 * reach.hi * kDenormal);
    }
    return sum / total;
  };
}

// Either pass of any blur.
template <class Real>
Shader<Real> BlurAlong(const Texture& source, const BlurSpec& spec, Axis axis) {
  return spec.Ramps() ? Ramp<Real>(source, spec, axis)
                      : Blur<Real>(source, spec.Weights(), axis, spec.border);
}

// A whole blur within `region`, as the direct path makes it. `run(name, region, shader_of)` draws
// each pass, where `shader_of(Real())` is its shader.
Texture Frosted(const Texture& source, const BlurSpec& spec, const Region& region,
                const auto& run) {
  const int radius = static_cast<int>(std::ceil(spec.Radius()));
  const Texture inside =
      !spec.inside ? Texture{}
                   : run("inside", region.Grown(radius, radius) & source.Bounds(),
                         [&]<class Real>(Real) { return Inside<Real>(source, *spec.inside); });
  const auto pass = [&](const Texture& from, bool across, const Region& pixels) {
    const char* name =
        spec.Ramps() ? (across ? "ramp_h" : "ramp_v") : (across ? "blur_h" : "blur_v");
    return run(name, pixels, [&]<class Real>(Real) {
      return BlurAlong<Real>(from, spec, across ? Axis::Horizontal : Axis::Vertical);
    });
  };
  const bool across = spec.FirstAxis() == Axis::Horizontal;
  const Region wider = region.Grown(across ? 0 : radius, across ? radius : 0) & source.Bounds();
  return pass(pass(spec.inside ? inside : source, across, wider), !across, region);
}

}  // namespace reference
