// How textures keep their numbers, and what storing one does to it.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "reference/numeric/maths.h"
#include "reference/types/image.h"

namespace reference {

// Unorm10 has two bits of alpha.
enum class Storage { Unorm8, Unorm10, Unorm16, Half, Float };

inline std::size_t TexelBytes(Storage storage, int channels) {
  constexpr std::size_t kChannelBytes[] = {1, 1, 2, 2, 4};
  return kChannelBytes[static_cast<int>(storage)] * channels;
}

// Texels as a GPU keeps them, row after row, in bytes that something else owns.
struct RawTexels {
  EIGEN_ALWAYS_INLINE const std::uint8_t* BytesAt(int x, int y) const {
    const std::ptrdiff_t index = std::ptrdiff_t{y - bounds.top} * bounds.Width() + x - bounds.left;
    return bytes + index * texel_bytes;
  }

  EIGEN_ALWAYS_INLINE Eigen::Array4f operator()(int x, int y) const {
    const std::uint8_t* texel = BytesAt(x, y);
    if (storage == Storage::Unorm8) return LevelsOf(texel).cast<float>() / 255;
    return Converted(texel);
  }

  static EIGEN_ALWAYS_INLINE Eigen::Array4i LevelsOf(const std::uint8_t* texel) {
    return {texel[0], texel[1], texel[2], texel[3]};
  }
  // Of any storage but Unorm8. Channels that it lacks are 0, and alpha 1.
  Eigen::Array4f Converted(const std::uint8_t* texel) const;

  const std::uint8_t* bytes = nullptr;
  Region bounds;
  Storage storage = Storage::Unorm8;
  int channels = 4;
  std::size_t texel_bytes = TexelBytes(storage, channels);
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

inline Interval StoredAsHalf(const Interval& value) {
  return value.Rounded(kHalfUlp).Widened(kHalfDenormal);
}

// What a texture may hold once a value is written to that channel of it.
EIGEN_ALWAYS_INLINE Interval Stored(const Interval& value, Storage storage, int channel = 0) {
  if (storage == Storage::Float) return value.Widened(kDenormal);
  if (storage == Storage::Half) return StoredAsHalf(value);
  if (storage == Storage::Unorm8) return StoredAsUnorm(value, 255);
  return StoredAsUnorm(value, storage == Storage::Unorm16 ? 65535 : channel < 3 ? 1023 : 3);
}

// A colour both as it is and as a target may store it: a path that fuses two passes stores nothing
// between them.
Interval KeptOrStored(const Interval& value, Storage storage);

}  // namespace reference
