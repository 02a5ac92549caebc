#include "reference/glass/field.h"
#include <cmath>
#include <cstdlib>
#include <memory>

#include "reference/glass/background.h"

namespace reference {
namespace {

using Eigen::Array2d;
using Eigen::Array2i;

// A mask is an 8-bit texture, so what its levels decide is exact.
int Level(const Texture& mask, int x, int y) {
  return static_cast<int>(std::lround(mask.Low(x, y)[3] * 255));
}
bool Inside(int level) { return level > 127; }

// Eight times the slope of `at(dx, dy)`.
template <class Real, class Function>
Vec2<Real> Sobel(const Function& at) {
  return {Sum<Real>({at(1, -1), -at(-1, -1), 2 * at(1, 0), -2 * at(-1, 0), at(1, 1), -at(-1, 1)}),
          Sum<Real>({at(-1, 1), -at(-1, -1), 2 * at(0, 1), -2 * at(0, -1), at(1, 1), -at(1, -1)})};
}

}  // namespace

template <class Real>
Shader<Real> Mask(const Image8& picture, const Placement& placement) {
  const Array2d ratio = Array2d(picture.Width(), picture.Height()) / placement.size;
  const Array2d box = ratio.max(1).min(kWidestBox);
  return [=, &picture](int x, int y) -> Vec4<Real> {
    // The part of this pixel that the rectangle covers, measured from the rectangle's corner.
    const Array2d pixel = Array2d(x, y) - placement.corner;
    const Vec2<Real> from = pixel.max(0).min(placement.size).cast<Real>();
    const Vec2<Real> to = (pixel + 1).max(0).min(placement.size).cast<Real>();
    const Real coverage = Difference(to.x(), from.x()) * Difference(to.y(), from.y());
    if (IsZero(coverage)) return {0, 0, 0, 0};
    return BoxMean<Real>(picture, (from + to) * Real(0.5) * ratio.cast<Real>(), box) * coverage;
  };
}

template <class Real>
Shader<Real> Seed(const Texture& mask, LayerOutline outline) {
  const int least_contrast = outline == LayerOutline::HardEdges ? 16 : 1;
  return [&mask, least_contrast](int x, int y) -> Vec4<Real> {
    const auto level = [&](int dx, int dy) { return Level(mask, x + dx, y + dy); };
    const int own = level(0, 0);

    // The edge crosses the way to the neighbour that is most unlike this pixel.
    Array2d way(0, 0);
    int contrast = 0;
    for (const Array2i& step : {Array2i(1, 0), Array2i(-1, 0), Array2i(0, 1), Array2i(0, -1)}) {
      const int other = level(step.x(), step.y());
      if (Inside(other) != Inside(own) && std::abs(other - own) > contrast) {
        way = step.cast<double>();
        contrast = std::abs(other - own);
      }
    }
    if (contrast < least_contrast) return {kNoSeed, kNoSeed, 0, 1};
    const Real crossing = Real(Abs(own - 127.5)) / Real(contrast);

    // Where the slope is within 60 degrees of that way, the nearest point lies along the slope.
    const Array2d slope = Sobel<double>([&](int dx, int dy) -> double { return level(dx, dy); });
    const double along = Dot(slope, way), squared = Dot(slope, slope);
    Vec2<Real> toward = way.cast<Real>();
    if (4 * along * along > squared) toward = slope.cast<Real>() * (Real(along) / Real(squared));
    const Vec2<Real> seed = PixelCentre<Real>(x, y) + toward * crossing;
    return {seed.x(), seed.y(), 0, 1};
  };
}

template <class Real>
Shader<Real> Distance(const Texture& nearest, const Texture& mask, int reach) {
  return [&, reach](int x, int y) -> Vec4<Real> {
    const Eigen::Array4d seed = nearest.Low(x, y);
    const Vec2<Real> to_seed(Difference(Real(seed.x()), Real(x + 0.5)),
                             Difference(Real(seed.y()), Real(y + 0.5)));
    const Real distance = Min(Length(to_seed), Real(reach));
    return {Inside(Level(mask, x, y)) ? -distance : distance, 0, 0, 1};
  };
}

template <class Real>
Shader<Real> Smooth(const Texture& distance, Axis axis) {
  const auto inside = std::make_shared<const Texture>(
      Drawn<double>(distance.Bounds(),
                    [&](int x, int y) -> Vec4<double> { return (-distance.Low(x, y)).max(0); }));
  return [inside, blur = Blur<Real>(*inside, Gaussian(2.5, 7), axis)](int x, int y) -> Vec4<Real> {
    return {-blur(x, y)[0], 0, 0, 1};
  };
}

template <class Real>
Shader<Real> Normal(const Texture& smooth, const Texture& distance) {
  return [&](int x, int y) -> Vec4<Real> {
    const Vec2<Real> uphill =
        Sobel<Real>([&](int dx, int dy) { return Real(smooth.Low(x + dx, y + dy)[0]); });
    constexpr double kRidge = 8 * 0.25;  // a slope under a quarter is no longer made a unit vector
    const Vec2<Real> normal = uphill / Max(Length(uphill), Real(kRidge));
    return {normal.x(), normal.y(), distance.Low(x, y)[0], 1};
  };
}

template Shader<double> Mask(const Image8&, const Placement&);
template Shader<Interval> Mask(const Image8&, const Placement&);
template Shader<double> Seed(const Texture&, LayerOutline);
template Shader<Interval> Seed(const Texture&, LayerOutline);
template Shader<double> Distance(const Texture&, const Texture&, int);
template Shader<Interval> Distance(const Texture&, const Texture&, int);
template Shader<double> Smooth(const Texture&, Axis);
template Shader<Interval> Smooth(const Texture&, Axis);
template Shader<double> Normal(const Texture&, const Texture&);
template Shader<Interval> Normal(const Texture&, const Texture&);

}  // namespace reference
