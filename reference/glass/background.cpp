#include "reference/glass/background.h"

namespace reference {
namespace {

using Eigen::Array2d;
using Eigen::Array4d;

Array4d Premultiplied(const Rgba8& pixel) {
  return Array4d(pixel[0], pixel[1], pixel[2], 255) * (pixel[3] * (kLevel * kLevel));
}

// The mean of four boxes, a texel apart, each as large as a pixel.
template <class Real>
Vec4<Real> Shrunk(const Image8& picture, const Vec2<Real>& centre, double step) {
  const auto box = [&](double x, double y) {
    return BoxMean<Real>(picture, centre + Vec2<Real>(x, y),
                         Array2d::Constant(Min(step, kWidestBox)));
  };
  return (box(-0.5, -0.5) + box(0.5, -0.5) + box(-0.5, 0.5) + box(0.5, 0.5)) * Real(0.25);
}

}  // namespace

template <class Real>
Vec4<Real> BoxMean(const Image8& picture, const Vec2<Real>& centre, const Array2d& size) {
  Array2d doubt = Array2d::Zero();  // how far the GPU's box may be from ours
  if constexpr (kBounded<Real>) {
    for (int axis = 0; axis < 2; ++axis) {
      const Interval edge = centre[axis] + size[axis];
      doubt[axis] = Max(edge.hi - edge.value, edge.value - edge.lo);
    }
  }
  const Array2d from = Array2d(Value(centre.x()), Value(centre.y())) - size / 2, to = from + size;
  const Eigen::Array2i first = (from - doubt).floor().cast<int>();
  const Eigen::Array2i end = (to + doubt).ceil().cast<int>();
  const auto overlap = [&](int axis, int texel) {
    return Max(Min(texel + 1, to[axis]) - Max(texel, from[axis]), 0) / size[axis];
  };

  Array4d mean = Array4d::Zero(), darkest = Array4d::Ones(), brightest = Array4d::Zero();
  Region{first.x(), first.y(), end.x(), end.y()}.ForEach([&](int x, int y) {
    const Array4d texel = Premultiplied(picture.Clamped(x, y));
    mean += texel * (overlap(0, x) * overlap(1, y));
    darkest = darkest.min(texel);
    brightest = brightest.max(texel);
  });
  if constexpr (kBounded<Real>) {
    // Each edge of the box, moving, trades a sliver of one texel for a sliver of the mean.
    // Then come the sums of texels and of weights, the premultiplication and the division.
    const double rounding = (2 * (end - first).prod() + 6) * kUlp + kReciprocalError;
    return Between(mean, mean, mean,
                   2 * (doubt / size).sum() * (brightest - darkest) + rounding * mean);
  } else {
    return mean;
  }
}

template <class Real>
Shader<Real> Background(int width, int height, Color color, const Image8* picture) {
  const Vec4<Real> under = (Array4d(color.r, color.g, color.b, 1) * color.a).cast<Real>();
  if (!picture) return [under](int, int) { return under; };

  const Array2d frame(width, height), size(picture->Width(), picture->Height());
  const double scale = (frame / size).maxCoeff();
  const Vec2<Real> origin = ((size - frame / scale) / 2).cast<Real>();
  const auto step = static_cast<float>(size.cwiseQuotient(frame).minCoeff());  // texels for a pixel
  return [=](int x, int y) -> Vec4<Real> {
    const Vec2<Real> centre = origin + PixelCentre<Real>(x, y) * Real(1 / scale);
    const Vec4<Real> over =
        step > 2 ? Shrunk(*picture, centre, step) : BoxMean<Real>(*picture, centre, {1, 1});
    Vec4<Real> pixel = over + under * (1 - over[3]);
    if (color.a == 1) pixel[3] = 1;
    return pixel;
  };
}

template Vec4<double> BoxMean(const Image8&, const Vec2<double>&, const Array2d&);
template Vec4<Interval> BoxMean(const Image8&, const Vec2<Interval>&, const Array2d&);
template Shader<double> Background(int, int, Color, const Image8*);
template Shader<Interval> Background(int, int, Color, const Image8*);

}  // namespace reference
