#include "verify/readback.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "reference/numeric/parallel.h"
#include "verify/hash.h"

namespace glassproof {
namespace {

template <class Channel>
Texture DecodeAs(const Readback& readback, double steps) {
  const int width = readback.bounds.Width(), channels = readback.format.channels;
  Texture texture{Texture::Texels(readback.bounds), {}, readback.format.storage};
  const auto* first = reinterpret_cast<const Channel*>(readback.bytes.data());
  reference::ForEachPixel(readback.bounds, [&](int x, int y) {
    const Channel* channel = first + (std::ptrdiff_t{y} * width + x) * channels;
    Eigen::Array4d texel(0, 0, 0, steps);
    for (int c = 0; c < channels; ++c) texel[c] = static_cast<float>(channel[c]);
    texture.low(x, y) = (texel / steps).cast<float>();
  });
  return texture;
}

Texture DecodeUnorm10(const Readback& readback) {
  const auto* words = reinterpret_cast<const std::uint32_t*>(readback.bytes.data());
  const auto texel = [&](int x, int y) -> Eigen::Array4d {
    const std::uint32_t word = words[std::ptrdiff_t{y} * readback.bounds.Width() + x];
    return {(word & 1023) / 1023.0, (word >> 10 & 1023) / 1023.0, (word >> 20 & 1023) / 1023.0,
            (word >> 30) / 3.0};
  };
  return reference::Drawn<double>(readback.bounds, texel, Storage::Unorm10);
}

}  // namespace

Readback::Readback(const Format& of, const Region& size, const void* rows, std::size_t pitch)
    : format(of), bounds(size) {
  constexpr std::size_t kChannelBytes[] = {1, 1, 2, 2, 4};
  const std::size_t row_bytes =
      kChannelBytes[static_cast<int>(format.storage)] * format.channels * bounds.Width();
  bytes.reserve(row_bytes * bounds.Height());
  for (int y = 0; y < bounds.Height(); ++y) {
    const std::uint8_t* row = static_cast<const std::uint8_t*>(rows) + y * pitch;
    bytes.insert(bytes.end(), row, row + row_bytes);
  }
  if (format.blue_first) {
    for (std::size_t at = 0; at < bytes.size(); at += 4) std::swap(bytes[at], bytes[at + 2]);
  }
  hash = HashOf(static_cast<int>(format.storage), bounds.Width(), bounds.Height(),
                std::as_bytes(std::span(bytes)));
}

Texture Readback::Decode() const {
  switch (format.storage) {
    case Storage::Unorm8: return DecodeAs<std::uint8_t>(*this, 255);
    case Storage::Unorm10: return DecodeUnorm10(*this);
    case Storage::Unorm16: return DecodeAs<std::uint16_t>(*this, 65535);
    case Storage::Half: return DecodeAs<Eigen::half>(*this, 1);
    case Storage::Float: break;
  }
  return DecodeAs<float>(*this, 1);
}

std::vector<std::uint8_t> Encode(const Readback::Format& format, const Texture& texels) {
  std::vector<std::uint8_t> bytes;
  const auto append = [&](const auto& value) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(&value);
    bytes.insert(bytes.end(), first, first + sizeof value);
  };
  for (Eigen::Array4f texel : texels.low.Pixels()) {
    if (format.blue_first) std::swap(texel[0], texel[2]);
    if (format.storage == Storage::Half) {
      append(texel.cast<Eigen::half>().eval());
    } else if (format.storage == Storage::Unorm10) {
      const auto steps =
          (texel * Eigen::Array4f(1023, 1023, 1023, 3)).round().cast<std::uint32_t>().eval();
      append(steps[0] | steps[1] << 10 | steps[2] << 20 | steps[3] << 30);
    } else {
      append(reference::ToRgba8(texel));
    }
  }
  return bytes;
}

Image8 Readback::ToImage8() const {
  Image8 image(bounds);
  std::memcpy(image.Pixels().data(), bytes.data(), image.Pixels().size_bytes());
  return image;
}

}  // namespace glassproof
