#include "reference/texture/storage.h"

#include <algorithm>
#include <cmath>

#include "reference/texture/srgb.h"

namespace reference {

Interval StoredAsSrgb(const Interval& value) {
  const auto& levels = SrgbLevels();
  return {Min(Max(value.value, 0), 1), levels[LeastSrgbLevel(value.lo)],
          levels[MostSrgbLevel(value.hi)]};
}

// It is rounded toward zero (3.2.2), or to nearest, perhaps by way of float16.
Interval StoredAsSmallFloat(const Interval& value, int bits) {
  const auto rounded = [bits](double number, double up) {
    if (number <= 0 || number > kLargestHalf) return Max(number, 0);
    const double step = std::ldexp(1.0, std::max(std::ilogb(number), -14) - (bits - 5));
    return std::floor(number / step + up) * step;
  };
  if (value.lo == -HUGE_VAL && value.hi == HUGE_VAL) return value;  // which allows NaN
  return {Max(value.value, 0), rounded(Min(value.lo, kLargestHalf), 0),
          rounded(value.hi * (1 + kHalfUlp), 0.5)};
}

Interval KeptOrStored(const Interval& value, Encoding encoding) {
  const Interval kept = encoding < Encoding::Half ? Saturate(value) : value;
  const Interval stored = Stored(value, encoding);
  return {kept.value, Min(kept.lo, stored.lo), Max(kept.hi, stored.hi)};
}

}  // namespace reference
