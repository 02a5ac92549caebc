#include "reference/glass/blur.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <numeric>

#include "reference/numeric/parallel.h"

namespace reference {
namespace {

using Eigen::Array4d;

EIGEN_ALWAYS_INLINE Array4d Widen(const Eigen::Array4f& texel) { return texel.cast<double>(); }
EIGEN_ALWAYS_INLINE Array4d Widen(const Rgba8& levels) {
  return Format::LevelsOf(levels.data()).cast<double>();
}

struct Taps {
  const Kernel& kernel;
  Axis axis;
  Border border;
};

// The sum of the texels of a row or a column around one of them, each times its weight. The
// texels are those of `bounds`, row by row.
template <class Texel>
Array4d Weighted(const Texel* texels, const Region& bounds, const Taps& taps, int x, int y,
                 const auto& value_of) {
  const Kernel& kernel = taps.kernel;
  const bool across = taps.axis == Axis::Horizontal;
  const std::ptrdiff_t width = bounds.Width(), stride = across ? 1 : width;
  const Texel* line = texels + (across ? std::clamp(y - bounds.top, 0, bounds.Height() - 1) * width
                                       : std::clamp(x - bounds.left, 0, bounds.Width() - 1));
  const int centre = across ? x - bounds.left : y - bounds.top;
  const int last = (across ? bounds.Width() : bounds.Height()) - 1, radius = Radius(kernel);
  const auto sum = [&](const auto& index_of) {
    const auto at = [&](int tap) -> Array4d {
      return value_of(line[index_of(centre + tap) * stride]);
    };
    Array4d total = kernel[radius] * at(0);
    for (int i = 1; i <= radius; ++i) total += kernel[radius + i] * (at(-i) + at(i));
    return total;
  };
  if (centre >= radius && centre + radius <= last) return sum(std::identity{});
  return sum([&](int index) { return Folded(index, last + 1, taps.border); });
}

Array4d Weighted(const Texture::Texels& texels, const Taps& taps, int x, int y) {
  return Weighted(texels.Pixels().data(), texels.Bounds(), taps, x, y,
                  [](const Eigen::Array4f& texel) { return Widen(texel); });
}

Array4d Weighted(const RawTexels& levels, const Taps& taps, int x, int y) {
  return kLevel * Weighted(reinterpret_cast<const Rgba8*>(levels.bytes), levels.bounds, taps, x, y,
                           [](const Rgba8& texel) { return Widen(texel); });
}

Array4d WeightedMagnitude(const Texture::Texels& texels, const Taps& taps, int x, int y) {
  return Weighted(texels.Pixels().data(), texels.Bounds(), taps, x, y,
                  [](const Eigen::Array4f& texel) -> Array4d { return Widen(texel).abs(); });
}

}  // namespace

Kernel Gaussian(double sigma, double radius) {
  Kernel kernel;
  for (int last = static_cast<int>(std::ceil(radius)), i = -last; i <= last; ++i) {
    const double weight = i == 0 ? 1 : sigma == 0 ? 0 : std::exp(-i * i / (2 * sigma * sigma));
    kernel.push_back(weight * Saturate(radius + 1 - std::abs(i)));
  }
  const double sum = std::accumulate(kernel.begin(), kernel.end(), 0.0);
  for (double& weight : kernel) weight /= sum;
  return kernel;
}

double SigmaOf(const Kernel& kernel) {
  double variance = 0;
  for (int i = -Radius(kernel); i <= Radius(kernel); ++i)
    variance += kernel[Radius(kernel) + i] * i * i;
  return std::sqrt(variance);
}

template <class Real>
Shader<Real> Blur(const Texture& source, const Kernel& kernel, Axis axis, Border border) {
  if (source.raw.bytes && source.encoding != Encoding::Unorm8) {  // converted once, not at each tap
    const auto floats = std::make_shared<const Texture>(Drawn<double>(
        source.Bounds(), [&](int x, int y) { return source.Low(x, y); }, source.encoding));
    return [floats, blur = Blur<Real>(*floats, kernel, axis, border)](int x, int y) {
      return blur(x, y);
    };
  }
  return [=, &source](int x, int y) -> Vec4<Real> {
    const Taps taps{kernel, axis, border};
    const Array4d least =
        source.raw.bytes ? Weighted(source.raw, taps, x, y) : Weighted(source.low, taps, x, y);
    if constexpr (kBounded<Real>) {
      // Weights are never negative, so the bounds blur like any image. A tap rounds the
      // running sum once; its texel, weight and product round by four ULPs of the term. Far out
      // in the tail, a weight or a product is flushed to zero.
      const Array4d most = source.Known() ? least : Weighted(source.high, taps, x, y);
      const auto count = static_cast<double>(kernel.size());
      Array4d magnitude = most;
      if (source.encoding == Encoding::Half) {  // whose texels may be negative, and cancel
        magnitude = WeightedMagnitude(source.low, taps, x, y);
        if (!source.Known()) magnitude = magnitude.max(WeightedMagnitude(source.high, taps, x, y));
      }
      const Array4d error = (count + 4) * kUlp * magnitude + count * kDenormal;
      return Between((least + most) / 2, least, most, error);
    } else {
      return least;
    }
  };
}

Shader<Interval> BlurBothWays(const Texture& source, const Kernel& kernel, Border border,
                              const Region& region, bool in_levels) {
  const Region rows = region.Grown(0, Radius(kernel)) & source.Bounds();
  const auto between = std::make_shared<Texture>(
      Texture{Texture::Texels(rows), Texture::Texels(rows), source.encoding});
  const Shader<Interval> across = Blur<Interval>(source, kernel, Axis::Horizontal, border);
  ForEachPixel(rows, [&](int x, int y) {
    const Vec4<Interval> sums = across(x, y);
    for (int c = 0; c < 4; ++c) {
      const Interval levels = sums[c] * Interval(255), kept = sums[c].Rounded(kUlp);
      between->low(x, y)[c] =
          static_cast<float>(in_levels ? std::ceil(levels.lo - 0.5) / 255 : kept.lo);
      between->high(x, y)[c] =
          static_cast<float>(in_levels ? std::floor(levels.hi + 0.5) / 255 : kept.hi);
    }
  });
  return [between, down = Blur<Interval>(*between, kernel, Axis::Vertical, border)](int x, int y) {
    return down(x, y);
  };
}

template Shader<double> Blur(const Texture&, const Kernel&, Axis, Border);
template Shader<Interval> Blur(const Texture&, const Kernel&, Axis, Border);

}  // namespace reference
