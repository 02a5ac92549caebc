// What each encoding may lose on a texel's way to a shader. The terms are in precision.h.
#pragma once

#include <algorithm>
#include <cmath>

#include "reference/numeric/precision.h"
#include "reference/texture/format.h"

namespace reference {

struct Tolerance {
  float At(float magnitude) const { return magnitude * relative + absolute; }
  float absolute = 0, relative = 0;
};

// Of one interpolation in a filter.
constexpr Tolerance FilterRounding(Encoding encoding, int channel) {
  const auto of = [](double absolute, double relative) {
    return Tolerance{static_cast<float>(absolute), static_cast<float>(relative)};
  };
  if (encoding == Encoding::Srgb8 && channel < 3) return of(kSrgbFilterError, kHalfUlp);
  if (IsNormalized(encoding)) return of(kStoreError / StepsOf(encoding), 0);
  return encoding == Encoding::Float ? of(0, kUlp) : of(kHalfDenormal, kHalfUlp);
}

// That by whose precision a filter works.
inline Encoding FilteredAs(const Format& format) {
  if (format.compression != Compression::Bc4 && format.compression != Compression::Bc5)
    return format.encoding;
  return format.IsUnorm() ? Encoding::Unorm8 : Encoding::Snorm8;
}

// How far a texel moves when it is promoted to the filter's own format.
constexpr float PromotionError(Encoding encoding) {
  switch (encoding) {
    case Encoding::Snorm8: return static_cast<float>(kSnormPromotionError);
    case Encoding::Unorm10: return static_cast<float>(kExportStep);
    case Encoding::Unorm565:
    case Encoding::Unorm5551: return static_cast<float>(kLevel);
    default: return 0;
  }
}

// The sRGB curve's slope is 2.4 / 1.055 times the linear value to the power 7/12, and grows by less
// than 2% over half a level. That power is at most the same mean of the powers 1/2 and 3/4.
inline constexpr float kSrgbErrorAtWhite = static_cast<float>(1.02 * kSrgbError * 2.4 / 1.055),
                       kSrgbErrorAtBlack = static_cast<float>(1.05 * kSrgbError / 12.92);

// How far from `texel` a device may convert it. Zero and the ends of the range are exact.
inline float ConversionError(Encoding encoding, int channel, float texel) {
  if (texel == 0 || std::abs(texel) == 1) return 0;
  if (encoding != Encoding::Srgb8 || channel == 3) return PromotionError(encoding);
  const float root = std::sqrt(texel);
  return std::max(kSrgbErrorAtBlack, kSrgbErrorAtWhite / 3 * root * (2 + std::sqrt(root)));
}

// What a store may add to a number before Stored() rounds it.
constexpr double PackingError(Encoding encoding, int channel) {
  const bool packed = encoding == Encoding::Unorm10 ||
                      (encoding >= Encoding::Unorm565 && encoding <= Encoding::Unorm4);
  return packed ? (kPackedStoreError - kStoreError) / StepsOf(encoding, channel) : 0;
}

constexpr bool ConvertsExactly(Encoding encoding) {
  return encoding != Encoding::Srgb8 && PromotionError(encoding) == 0;
}

}  // namespace reference
