#include "reference/glass/blur.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <numeric>

#include "reference/numeric/parallel.h"

namespace reference {
namespace {

using Eigen::Array4d;

// A row or a column of texels around one of them, clamped to the edge.
class Line {
 public:
  Line(const Texture::Texels& texels, Axis axis, int x, int y) {
    const Region& bounds = texels.Bounds();
    const bool across = axis == Axis::Horizontal;
    start_ = across ? &texels.Clamped(bounds.left, y) : &texels.Clamped(x, bounds.top);
    stride_ = across ? 1 : texels.Width();
    centre_ = across ? x - bounds.left : y - bounds.top;
    last_ = (across ? texels.Width() : texels.Height()) - 1;
  }

  Array4d operator[](int tap) const {
    return start_[std::clamp(centre_ + tap, 0, last_) * stride_].cast<double>();
  }

  Array4d WeightedMagnitude(const Kernel& kernel) const {
    const int radius = Radius(kernel);
    Array4d sum = Array4d::Zero();
    for (int i = -radius; i <= radius; ++i) sum += kernel[radius + i] * (*this)[i].abs();
    return sum;
  }

  Array4d Weighted(const Kernel& kernel) const {
    const int radius = Radius(kernel);
    Array4d sum = kernel[radius] * (*this)[0];
    for (int i = 1; i <= radius; ++i) sum += kernel[radius + i] * ((*this)[-i] + (*this)[i]);
    return sum;
  }

 private:
  const Eigen::Array4f* start_;
  std::ptrdiff_t stride_;
  int centre_, last_;
};

}  // namespace

Kernel Gaussian(double sigma, int radius) {
  Kernel kernel;
  for (int i = -radius; i <= radius; ++i) {
    kernel.push_back(i == 0 ? 1 : sigma == 0 ? 0 : std::exp(-i * i / (2 * sigma * sigma)));
  }
  const double sum = std::accumulate(kernel.begin(), kernel.end(), 0.0);
  for (double& weight : kernel) weight /= sum;
  return kernel;
}

template <class Real>
Shader<Real> Blur(const Texture& source, const Kernel& kernel, Axis axis) {
  return [=, &source](int x, int y) -> Vec4<Real> {
    const Line low(source.low, axis, x, y);
    const Array4d least = low.Weighted(kernel);
    if constexpr (kBounded<Real>) {
      // Weights are never negative, so the bounds blur like any image. A tap rounds the
      // running sum once; its texel, weight and product round by four ULPs of the term. Far out
      // in the tail, a weight or a product is flushed to zero.
      const Line high(source.High(), axis, x, y);
      const Array4d most = source.high.Empty() ? least : high.Weighted(kernel);
      const auto taps = static_cast<double>(kernel.size());
      Array4d magnitude = most;
      if (source.storage == Storage::Half) {  // whose texels may be negative, and cancel
        magnitude = low.WeightedMagnitude(kernel).max(high.WeightedMagnitude(kernel));
      }
      const Array4d error = (taps + 4) * kUlp * magnitude + taps * kDenormal;
      return Between((least + most) / 2, least, most, error);
    } else {
      return least;
    }
  };
}

Shader<Interval> BlurBothWays(const Texture& source, const Kernel& kernel, const Region& region) {
  const Region rows = region.Grown(0, Radius(kernel)) & source.Bounds();
  const auto rounded = std::make_shared<Texture>(Texture{Texture::Texels(rows), Texture::Texels(rows)});
  ForEachPixel(rows, [&, across = Blur<Interval>(source, kernel, Axis::Horizontal)](int x, int y) {
    const Vec4<Interval> levels = across(x, y) * Interval(255);
    for (int c = 0; c < 4; ++c) {
      rounded->low(x, y)[c] = static_cast<float>(std::ceil(levels[c].lo - 0.5) / 255);
      rounded->high(x, y)[c] = static_cast<float>(std::floor(levels[c].hi + 0.5) / 255);
    }
  });
  return [rounded, down = Blur<Interval>(*rounded, kernel, Axis::Vertical)](int x, int y) {
    return down(x, y);
  };
}

template Shader<double> Blur(const Texture&, const Kernel&, Axis);
template Shader<Interval> Blur(const Texture&, const Kernel&, Axis);

}  // namespace reference
