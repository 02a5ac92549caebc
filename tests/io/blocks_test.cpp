#include "io/blocks.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <vector>

#include "tests/io/scratch.h"

namespace glassproof {
namespace {

using BlockBytes = std::vector<std::uint8_t>;

template <class Number>
std::vector<Number> NumbersOfRow(int dxgi, const BlockBytes& blocks, int width) {
  const DecodedBlocks decoded = DecodeBlocks(dxgi, blocks, width, 1);
  std::vector<Number> numbers(decoded.texels.size() / sizeof(Number));
  std::memcpy(numbers.data(), decoded.texels.data(), decoded.texels.size());
  return numbers;
}

TEST(Blocks, Bc1IsCutToTheSurface) {
  // Red to blue, and then a block whose fourth colour is transparent.
  const BlockBytes blocks{0, 0xf8, 0x1f, 0, 0xe4, 0, 0, 0, 0x1f, 0, 0, 0xf8, 3, 0, 0, 0};
  EXPECT_EQ(
      DecodeBlocks(71, blocks, 5, 1).texels,
      (BlockBytes{255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255, 0, 0, 0, 0}));
  EXPECT_EQ(DecodeBlocks(72, blocks, 5, 1).dxgi, 29);
  EXPECT_TRUE(Contains(Refusal([&] { DecodeBlocks(71, blocks, 5, 5); }), "truncated"));
}

TEST(Blocks, Bc4AndBc5AreNotRoundedToBytes) {
  // The texels choose 0, 1, 2 and 6.
  const BlockBytes falling{255, 0, 0x88, 0x0c, 0, 0, 0, 0};
  EXPECT_EQ(NumbersOfRow<float>(80, falling, 4), (std::vector{1.0f, 0.0f, 6 / 7.0f, 2 / 7.0f}));
  const BlockBytes two{0x80, 127, 0x88, 0x0c, 0, 0, 0, 0, 127, 0, 0x88, 0x0c, 0, 0, 0, 0};
  EXPECT_EQ(NumbersOfRow<float>(84, two, 4),
            (std::vector{-1.0f, 1.0f, 1.0f, 0.0f, -0.6f, 6 / 7.0f, -1.0f, 2 / 7.0f}));
}

TEST(Blocks, Bc6AndBc7ReachTheirLargestValues) {
  BlockBytes block(16, 0xff);
  block[0] = 0xe3;  // the mode with two plain ends of 10 bits
  EXPECT_EQ(NumbersOfRow<std::uint16_t>(95, block, 1),
            (std::vector<std::uint16_t>{0x7bff, 0x7bff, 0x7bff, 0x3c00}));
  block[0] = 0xc0;  // mode 6
  EXPECT_EQ(DecodeBlocks(98, block, 1, 1).texels, BlockBytes(4, 255));
}

}  // namespace
}  // namespace glassproof
