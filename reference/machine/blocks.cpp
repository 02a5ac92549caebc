// How far a device's decoder of BC1 to BC5 may stray from ours (19.5.2). BC6H and BC7 are exact.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <utility>
#include <vector>

#include "reference/machine/resource.h"
#include "reference/numeric/parallel.h"
#include "reference/texture/srgb.h"

namespace reference::dxbc {
namespace {

std::uint64_t HalfBlockAt(const std::uint8_t* bytes) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  return bits;
}

// Of one channel between two colours of 5, 6 and 5 bits. Promotion moves each by under a level.
double DoubtOfColor(std::uint64_t block, int channel) {
  const int first = channel == 0 ? 11 : channel == 1 ? 5 : 0, steps = channel == 1 ? 63 : 31;
  const auto end = [&](int which) {
    return static_cast<int>(block >> (16 * which + first) & steps);
  };
  const double span = 1.0 * std::abs(end(0) - end(1)) / steps + 2 * kLevel;
  return kBlockError + kBlockDecoderError + kBlockSpanError * span;
}

// Of one texel of a ramp between two bytes. The ends, and the two constants, are exact (19.5.9).
double DoubtOfRamp(std::uint64_t block, int texel, bool is_signed) {
  const auto end = [&](int which) -> int {
    const auto byte = static_cast<std::uint8_t>(block >> 8 * which);
    return is_signed ? static_cast<std::int8_t>(byte) : byte;
  };
  const auto code = static_cast<int>(block >> (16 + 3 * texel) & 7);
  if (code >= 6 && end(0) <= end(1)) return 0;
  if (code < 2) return is_signed ? 2 * kSnormPromotionError : 0;
  const double step = is_signed ? 1.0 / 127 : kLevel;
  return step * (kRampSteps + kBlockSpanError * std::abs(end(0) - end(1)));
}

// In the linear units of `decoded`.
double DoubtOfTexel(const Format& format, const std::uint8_t* block, int texel, int channel,
                    float decoded) {
  const Compression kind = format.compression;
  if (kind >= Compression::Bc4)
    return DoubtOfRamp(HalfBlockAt(block + 8 * channel), texel, !format.IsUnorm());
  if (channel == 3)
    return kind == Compression::Bc3 ? DoubtOfRamp(HalfBlockAt(block), texel, false) : 0;
  if (decoded == 0 || decoded == 1) return 0;
  const double doubt = DoubtOfColor(HalfBlockAt(block + format.BlockBytes() - 8), channel);
  if (!format.IsSrgb()) return doubt;
  // It may lose another level on its way to the curve (19.5.6), which is steeper above it.
  const int level = NearestSrgbLevel(decoded), reach = static_cast<int>(doubt * 255) + 3;
  const int top = std::min(level + reach, 255);
  return (doubt + kLevel) * 255 * (SrgbLevels()[top] - SrgbLevels()[top - 1]);
}

}  // namespace

void SetBlocks(Resource& texture, std::vector<std::uint8_t> blocks) {
  if (blocks.size() != texture.BlocksBefore(texture.mips))
    throw std::logic_error("a texture is given the blocks of another size");
  texture.blocks = std::move(blocks);
  const Format& format = texture.format;
  if (format.compression >= Compression::Bc6h) return;

  texture.doubts.assign(texture.Elements(), 0);
  for (int mip = 0; mip < texture.mips; ++mip) {
    const Int3 size = texture.SizeOf(mip);
    const std::size_t start = texture.StartOf(mip), across = (size[0] + 3) / 4;
    const std::uint8_t* first = &texture.blocks[texture.BlocksBefore(mip)];
    ForEachPixel(Region::OfSize(size[0], size[1] * size[2]), [&](int x, int row) {
      const int y = row % size[1], block_row = row / size[1] * ((size[1] + 3) / 4) + y / 4;
      const std::uint8_t* block = first + (block_row * across + x / 4) * format.BlockBytes();
      const std::size_t element = start + static_cast<std::size_t>(row) * size[0] + x;
      const Eigen::Array4f decoded = format.Decode(texture.BytesOf(element));
      for (int c = 0; c < format.channels; ++c) {
        const double doubt = DoubtOfTexel(format, block, y % 4 * 4 + x % 4, c, decoded[c]);
        texture.doubts[element] |= static_cast<Word>(std::ceil(doubt / kDoubtStep)) << 8 * c;
      }
    });
  }
}

}  // namespace reference::dxbc
