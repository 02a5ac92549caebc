#include "reference/texture/filter.h"

#include <algorithm>
#include <cmath>

#include "reference/texture/tolerance.h"

namespace reference {
namespace {

using Eigen::Array4f;

Array4f ErrorOf(const Filter& filter, const Reaches& reaches, const Texel& extremes) {
  const Array4f contrast = extremes.hi - extremes.lo;
  double drift = 0;
  int between = 0;  // the axes on which it lies between texels
  for (int axis = 0; axis < filter.axes; ++axis) {
    drift += reaches[axis].drift;
    between += reaches[axis].lo == reaches[axis].hi ? 0 : 1;
  }
  const Array4f drifted = contrast * static_cast<float>(drift);
  if (filter.exact) return drifted;

  // A rounded result is a texel's own value until it has drifted 0.4 of a step from that.
  const Array4f rounding = filter.Rounding(extremes.Magnitude());
  Array4f error = drifted +
                  (1.5f * drifted).min(rounding * static_cast<float>(filter.axes - between)) +
                  rounding * static_cast<float>(between);
  // All weights but one may lose to that one. Along a single axis, the reach has this already.
  if (between > 1) error += contrast * static_cast<float>(((1 << between) - 1) * kWeightError);
  if (between == 0 && filter.encoding == Encoding::Unorm8)
    error += extremes.hi * static_cast<float>(kCentreError);
  return error;
}

}  // namespace

Reach Filter::ReachOf(const Interval& position) const {
  Reach reach{std::clamp(position.value, position.lo, position.hi), position.lo, position.hi};
  double &lo = reach.lo, &hi = reach.hi;
  const double centre = std::floor(reach.nominal + 0.5), away = std::max(centre - lo, hi - centre);
  if (away < kSnapDistance) {
    // With more bits it is converted within 0.6 of a step, of which it is at least 0.4 away.
    reach.drift = exact ? away : 2.5 * away;
    lo = hi = centre;
  } else if (!exact) {
    lo = std::min(lo - kCoordinateError, std::floor(lo / kCoordinateStep) * kCoordinateStep);
    hi += kCoordinateError;
  }
  reach.first = FloorOf(linear ? lo - reach.drift : lo + 0.5);
  reach.last = linear ? -FloorOf(-hi - reach.drift) : FloorOf(hi + 0.5);
  if (!linear || reach.drift > 0) reach.nominal = centre;
  return reach;
}

Array4f Filter::Rounding(const Array4f& magnitude) const {
  if (compares) return Array4f::Constant(static_cast<float>(kFilterError));
  const Tolerance color = FilterRounding(encoding, 0);
  Array4f rounding = magnitude * color.relative + color.absolute;
  if (encoding == Encoding::Srgb8) rounding[3] = FilterRounding(encoding, 3).absolute;
  return rounding;
}

// However it rounds, the result stays among the texels (7.18.16.3). That leaves the rounding of
// their conversion to float, and of the interpolations.
void Filter::Widen(Texel& result, const Reaches& reaches, const Texel& extremes) const {
  const Array4f error = linear ? ErrorOf(*this, reaches, extremes) : Array4f::Constant(HUGE_VALF);
  const Array4f size = extremes.Magnitude() * static_cast<float>(6 * kUlp);
  result.lo = (result.lo - error).max(extremes.lo);
  result.hi = (result.hi + error).min(extremes.hi);
  if (IsUnorm(encoding) || compares) {
    Array4f loss = size;
    if (encoding == Encoding::Srgb8 && linear && !exact && !compares)
      loss.head<3>() += extremes.hi.head<3>().min(0.5f) * kSrgbMixingLoss;
    result.lo = (result.lo == 1).select(result.lo, (result.lo - loss).max(0));
    result.hi = (result.hi + size).min(1);
  } else if (linear || IsNormalized(encoding)) {
    result.lo -= size, result.hi += size;
  }
}

}  // namespace reference
