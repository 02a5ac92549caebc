// How textures keep their numbers, and what storing one does to it.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "reference/numeric/maths.h"
#include "reference/texture/format.h"
#include "reference/types/image.h"

namespace reference {

// Texels as a GPU keeps them, row after row, in bytes that something else owns.
struct RawTexels {
  EIGEN_ALWAYS_INLINE const std::uint8_t* BytesAt(int x, int y) const {
    const std::ptrdiff_t index = std::ptrdiff_t{y - bounds.top} * bounds.Width() + x - bounds.left;
    return bytes + index * texel_bytes;
  }
  EIGEN_ALWAYS_INLINE Eigen::Array4f operator()(int x, int y) const {
    return format.Decode(BytesAt(x, y));
  }

  const std::uint8_t* bytes = nullptr;
  Region bounds;
  Format format;
  std::size_t texel_bytes = format.Bytes();
};

// The values that a UNORM format of `steps` steps may hold once `value` is written to it.
EIGEN_ALWAYS_INLINE Interval StoredAsUnorm(const Interval& value, double steps) {
  const auto saturated = [](double a) { return Min(Max(a, 0), 1); };
  const double low = saturated(value.lo);
  double least = low * steps - kStoreError;
  if (steps == 255 && low >= 0.5) {
    least = Min(least, std::floor(low / kExportStep) * kExportStep * steps - 0.5);
  }
  return {saturated(value.value), std::ceil(least) / steps,
          std::floor(saturated(value.hi) * steps + kStoreError) / steps};
}

inline Interval StoredAsSnorm(const Interval& value, double steps) {
  const auto clamped = [](double a) { return Min(Max(a, -1), 1); };
  return {clamped(value.value), std::ceil(clamped(value.lo) * steps - kStoreError) / steps,
          std::floor(clamped(value.hi) * steps + kStoreError) / steps};
}

inline Interval StoredAsHalf(const Interval& value) {
  return value.Rounded(kHalfUlp).Widened(kHalfDenormal);
}

Interval StoredAsSrgb(const Interval& value);
// In a float of 10 or 11 bits, which has no sign.
Interval StoredAsSmallFloat(const Interval& value, int bits);

// What a texture may hold once a value is written to that channel of it.
EIGEN_ALWAYS_INLINE Interval Stored(const Interval& value, Encoding encoding, int channel = 0) {
  if (encoding == Encoding::Float) return value.Widened(kDenormal);
  if (encoding == Encoding::Half) return StoredAsHalf(value);
  if (encoding == Encoding::Unorm8) return StoredAsUnorm(value, 255);
  if (encoding >= Encoding::Srgb8) {
    if (IsSnorm(encoding)) return StoredAsSnorm(value, StepsOf(encoding));
    if (encoding != Encoding::Srgb8) return StoredAsSmallFloat(value, channel < 2 ? 11 : 10);
    if (channel < 3) return StoredAsSrgb(value);
  }
  return StoredAsUnorm(value, StepsOf(encoding, channel));
}

// The same for a whole texel: its exact values, and its bounds.
struct Allowed {
  Eigen::Array4d value, lo, hi;
};
EIGEN_ALWAYS_INLINE Allowed Stored(const Vec4<Interval>& pixel, Encoding encoding) {
  const auto each = [&](const auto& stored) -> Allowed {
    const Interval r = stored(pixel[0], 0), g = stored(pixel[1], 1), b = stored(pixel[2], 2),
                   a = stored(pixel[3], 3);
    return {
        {r.value, g.value, b.value, a.value}, {r.lo, g.lo, b.lo, a.lo}, {r.hi, g.hi, b.hi, a.hi}};
  };
  if (encoding == Encoding::Float)
    return each([](const Interval& c, int) { return c.Widened(kDenormal); });
  if (encoding != Encoding::Unorm8)
    return each(
        [encoding](const Interval& c, int channel) { return Stored(c, encoding, channel); });
  // StoredAsUnorm, with no branch.
  const Allowed given = each([](const Interval& c, int) { return c; });
  const Eigen::Array4d low = given.lo.max(0).min(1), high = given.hi.max(0).min(1);
  const Eigen::Array4d exported = (low * (1 / kExportStep)).floor() * (kExportStep * 255) - 0.5;
  return {given.value.max(0).min(1),
          (low * 255 - kStoreError).min(exported + (0.5 - low).max(0) * 1e300).ceil() / 255,
          (high * 255 + kStoreError).floor() / 255};
}

// What no pass would write: NaN, or a green that is brighter than its alpha. A blur of float16 may
// fetch beyond its reach with a weight of zero, which NaN would outlast.
inline Eigen::Array4f PoisonFor(Encoding encoding) {
  if (encoding == Encoding::Float) return Eigen::Array4f::Constant(NAN);
  if (encoding == Encoding::Half) return {-9000, 20000, -3000, 7000};
  return {0.1f, 0.9f, 0.3f, 0.2f};
}

// A colour both as it is and as a target may store it: a path that fuses two passes stores nothing
// between them.
Interval KeptOrStored(const Interval& value, Encoding encoding);

}  // namespace reference
