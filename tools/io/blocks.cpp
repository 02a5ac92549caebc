#include "io/blocks.h"

#include <bcdec.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "io/errors.h"

namespace glassproof {
namespace {

// Each has three formats: typeless, UNORM or unsigned, and sRGB or signed.
enum class Bc { One, Two, Three, Four, Five, Six, Seven };
Bc BcOf(int dxgi) { return static_cast<Bc>(dxgi < 94 ? (dxgi - 70) / 3 : 5 + (dxgi - 94) / 3); }
bool IsThirdOfItsKind(int dxgi) { return (dxgi - 70) % 3 == 2; }

// bcdec has no signed BC4, and rounds to 8 bits where a device may not (19.5.2).
void DecodeBc4(const std::uint8_t* block, bool is_signed, float* texels, std::size_t stride) {
  const auto level = [&](int end) -> int {
    return is_signed ? static_cast<std::int8_t>(block[end]) : block[end];
  };
  const auto value = [&](int end) {
    return std::max(level(end) / (is_signed ? 127.0 : 255.0), -1.0);
  };
  std::array<double, 8> palette{value(0), value(1), 0, 0, 0, 0, is_signed ? -1.0 : 0.0, 1};
  const int steps = level(0) > level(1) ? 7 : 5;
  for (int i = 1; i < steps; ++i) palette[i + 1] = (value(0) * (steps - i) + value(1) * i) / steps;
  std::uint64_t choices = 0;
  std::memcpy(&choices, block + 2, 6);
  for (std::size_t i = 0; i < 16; ++i)
    texels[i * stride] = static_cast<float>(palette[choices >> 3 * i & 7]);
}

using BlockTexels = std::array<float, 32>;  // room for 16 of any kind

BlockTexels DecodeBlock(int dxgi, const std::uint8_t* block) {
  BlockTexels texels{};
  const bool is_signed = IsThirdOfItsKind(dxgi);
  switch (BcOf(dxgi)) {
    case Bc::One: bcdec_bc1(block, texels.data(), 16); break;
    case Bc::Two: bcdec_bc2(block, texels.data(), 16); break;
    case Bc::Three: bcdec_bc3(block, texels.data(), 16); break;
    case Bc::Four: DecodeBc4(block, is_signed, texels.data(), 1); break;
    case Bc::Five:
      DecodeBc4(block, is_signed, &texels[0], 2);
      DecodeBc4(block + 8, is_signed, &texels[1], 2);
      break;
    case Bc::Six: {
      constexpr std::uint16_t kHalfOne = 0x3c00;
      std::array<std::array<std::uint16_t, 3>, 16> rgb{};
      bcdec_bc6h_half(block, rgb.data(), 12, is_signed);
      for (std::size_t i = 0; i < 16; ++i) {
        const std::array rgba{rgb[i][0], rgb[i][1], rgb[i][2], kHalfOne};
        std::memcpy(&texels[2 * i], rgba.data(), sizeof rgba);
      }
      break;
    }
    case Bc::Seven: bcdec_bc7(block, texels.data(), 16); break;
  }
  return texels;
}

}  // namespace

bool IsBlockCompressed(int dxgi) {
  return (dxgi >= 70 && dxgi <= 84) || (dxgi >= 94 && dxgi <= 99);
}

std::size_t BytesOfBlocks(int dxgi, int width, int height) {
  const std::size_t each = BcOf(dxgi) == Bc::One || BcOf(dxgi) == Bc::Four ? 8 : 16;
  return each * ((width + 3) / 4) * ((height + 3) / 4);
}

DecodedBlocks DecodeBlocks(int dxgi, std::span<const std::uint8_t> blocks, int width, int height) {
  if (!IsBlockCompressed(dxgi)) throw InputError("DXGI format {} is not block-compressed", dxgi);
  if (blocks.size() < BytesOfBlocks(dxgi, width, height))
    throw InputError("the image is truncated");
  enum { kRgba16f = 10, kRg32f = 16, kRgba8 = 28, kRgba8Srgb = 29, kR32f = 41 };
  const Bc bc = BcOf(dxgi);
  DecodedBlocks decoded{bc == Bc::Four           ? kR32f
                        : bc == Bc::Five         ? kRg32f
                        : bc == Bc::Six          ? kRgba16f
                        : IsThirdOfItsKind(dxgi) ? kRgba8Srgb
                                                 : kRgba8};
  const std::size_t each = bc == Bc::Five || bc == Bc::Six ? 8 : 4;
  decoded.texels.resize(each * width * height);
  const std::uint8_t* block = blocks.data();
  for (int top = 0; top < height; top += 4) {
    for (int left = 0; left < width; left += 4, block += BytesOfBlocks(dxgi, 4, 4)) {
      const BlockTexels texels = DecodeBlock(dxgi, block);
      for (int row = 0; row < std::min(4, height - top); ++row) {
        std::memcpy(&decoded.texels[each * width * (top + row) + each * left],
                    reinterpret_cast<const char*>(texels.data()) + each * 4 * row,
                    each * std::min(4, width - left));
      }
    }
  }
  return decoded;
}

}  // namespace glassproof
