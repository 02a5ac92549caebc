// The bilinear filter, and how far a conforming one may stray.
#include <algorithm>
#include <cmath>
#include "reference/texture/texture.h"

namespace reference {
namespace {

using Eigen::Array4d;

enum class Bound { Low, High };

// Texel (i, j), moved by `share` of the way to its right neighbour.
EIGEN_ALWAYS_INLINE Array4d AlongRow(const Texture& texture, Bound bound, int i, int j,
                                     double share) {
  const bool high = bound == Bound::High && !texture.Known();
  const Array4d left = (high ? texture.high(i, j) : texture.Texel(i, j)).cast<double>();
  if (!(share > 0)) return left;
  const Array4d right = (high ? texture.high(i + 1, j) : texture.Texel(i + 1, j)).cast<double>();
  return left + (right - left) * share;
}

// Coordinates in this file put texel i's centre at i.
template <Bound kBound>
Array4d Bilinear(const Texture& texture, double x, double y) {
  const Region& bounds = texture.Bounds();
  x = std::clamp<double>(x, bounds.left, bounds.right - 1);
  y = std::clamp<double>(y, bounds.top, bounds.bottom - 1);
  const int i = bounds.left + static_cast<int>(x - bounds.left);
  const int j = bounds.top + static_cast<int>(y - bounds.top);
  const Array4d top = AlongRow(texture, kBound, i, j, x - i);
  return y > j ? top + (AlongRow(texture, kBound, i, j + 1, x - i) - top) * (y - j) : top;
}

// Where along one axis the filter may really look.
struct Span {
  Span(const Interval& position, int begin, int end) {
    // On its way to 0..1 and back the position is rounded three times, by half an ULP each.
    const Interval texel =
        Interval{position.value - 0.5, position.lo - 0.5, position.hi - 0.5}.Widened(
            1.5 * kUlp * position.Magnitude());
    const double truncated = std::floor(texel.lo / kCoordinateStep) * kCoordinateStep;
    lo = std::clamp<double>(std::min(texel.lo - kCoordinateError, truncated), begin, end - 1);
    hi = std::clamp<double>(texel.hi + kCoordinateError, begin, end - 1);
    first = static_cast<int>(std::floor(lo));
    last = static_cast<int>(std::ceil(hi));
  }

  double Clamp(int texel) const { return std::clamp<double>(texel, lo, hi); }

  double lo, hi;
  int first, last;  // the texels that can contribute
};

// What one axis's interpolation may lose, on texels of up to this magnitude.
Array4d FilterError(Encoding encoding, const Array4d& magnitude) {
  if (encoding == Encoding::Half) return kHalfUlp * magnitude + kHalfDenormal;
  return Array4d::Constant(encoding == Encoding::Unorm16 ? kStoreError / 65535 : kFilterError);
}

}  // namespace

Vec4<double> Sample(const Texture& texture, const Vec2<double>& position) {
  return Bilinear<Bound::Low>(texture, position.x() - 0.5, position.y() - 0.5);
}

Vec4<Interval> Sample(const Texture& texture, const Vec2<Interval>& position) {
  const Region& bounds = texture.Bounds();
  const Span across(position.x(), bounds.left, bounds.right);
  const Span down(position.y(), bounds.top, bounds.bottom);
  const bool known = texture.Known();

  const double at_x = position.x().value - 0.5, at_y = position.y().value - 0.5;
  Array4d value = Bilinear<Bound::Low>(texture, at_x, at_y);
  if (!known) value = (value + Bilinear<Bound::High>(texture, at_x, at_y)) / 2;

  // A position this uncertain is not worth a search. The pixel will count as unconstrained.
  constexpr int kMostTexels = 64 * 64;
  if ((across.last - across.first) * (down.last - down.first) > kMostTexels) {
    const double beyond = texture.encoding < Encoding::Half ? 0 : kLargestHalf;
    return Between(value, Array4d::Zero(), Array4d::Ones(), Array4d::Constant(beyond));
  }

  // The filter is linear between texel centres, so its extremes lie on them or at a span's ends.
  Array4d low = Array4d::Constant(kUnbounded), high = -low, darkest = low, brightest = high;
  Region{across.first, down.first, across.last + 1, down.last + 1}.ForEach([&](int i, int j) {
    const Array4d least = texture.Low(i, j), most = known ? least : texture.High(i, j);
    const double x = across.Clamp(i), y = down.Clamp(j);
    const bool centred = x == i && y == j;
    const Array4d at_least = centred ? least : Bilinear<Bound::Low>(texture, x, y);
    low = low.min(at_least);
    high = high.max(centred ? most : known ? at_least : Bilinear<Bound::High>(texture, x, y));
    darkest = darkest.min(least);
    brightest = brightest.max(most);
  });

  // Three weights may each lose to the fourth, since they sum to one. There are four at a clamped
  // edge too. However it rounds, the result stays among the texels (7.18.16.3).
  const Array4d magnitude = brightest.max(-darkest);
  const Array4d rounding =
      2 * FilterError(texture.encoding, magnitude) + 3 * kWeightError * (brightest - darkest);
  return Between(value, (low - rounding).max(darkest), (high + rounding).min(brightest),
                 6 * kUlp * magnitude);  // a Load's rounding, and two interpolations in float
}

}  // namespace reference
