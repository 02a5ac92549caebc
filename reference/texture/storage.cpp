#include "reference/texture/storage.h"

#include <cstdint>
#include <cstring>

namespace reference {
namespace {

template <class Channel>
Eigen::Array4f ChannelsOf(const std::uint8_t* texel, int channels, float steps) {
  Eigen::Array4f result(0, 0, 0, steps);
  for (int c = 0; c < channels; ++c) {
    Channel channel;
    std::memcpy(static_cast<void*>(&channel), texel + c * sizeof channel, sizeof channel);
    result[c] = static_cast<float>(channel);
  }
  return result / steps;
}

}  // namespace

Eigen::Array4f RawTexels::Converted(const std::uint8_t* texel) const {
  if (storage == Storage::Float) {
    const auto* floats = reinterpret_cast<const float*>(texel);
    if (channels == 4) return Eigen::Array4f::Map(floats);
    return {floats[0], channels > 1 ? floats[1] : 0, channels > 2 ? floats[2] : 0, 1};
  }
  if (storage == Storage::Half) return ChannelsOf<Eigen::half>(texel, channels, 1);
  if (storage == Storage::Unorm16) return ChannelsOf<std::uint16_t>(texel, channels, 65535);
  std::uint32_t word = 0;
  std::memcpy(&word, texel, sizeof word);
  const Eigen::Array<std::uint32_t, 4, 1> steps(word & 1023, word >> 10 & 1023, word >> 20 & 1023,
                                                word >> 30);
  return steps.cast<float>() / Eigen::Array4f(1023, 1023, 1023, 3);
}

Interval KeptOrStored(const Interval& value, Storage storage) {
  const Interval kept = storage < Storage::Half ? Saturate(value) : value;
  const Interval stored = Stored(value, storage);
  return {kept.value, Min(kept.lo, stored.lo), Max(kept.hi, stored.hi)};
}

}  // namespace reference
