// A tile is deflated planes of bytes. Each pixel is first made small numbers: `actual` less that of
// the pixel before, and the others from `actual`. A plane is one byte of that, of all the pixels.
// The tile begins with the bitwise or of its pixels, and leaves out the planes that are zero there.
#include "io/readings.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "io/text.h"

namespace glassproof {
namespace {

// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
std::uint32_t Zigzag(std::uint32_t difference) {
  return difference << 1 ^ (0 - (difference >> 31));
}

// All ones or all zeros. To choose by these and not by branches lets four channels go at once.
std::uint32_t MaskOf(bool condition) { return 0 - static_cast<std::uint32_t>(condition); }

// Where `mask` is set, a float without its last 10 bits. A huge one is cut, and not rounded.
std::uint32_t Shortened(std::uint32_t number, std::uint32_t mask) {
  const std::uint32_t half = 511 & ~MaskOf((number & 0x7f000000) == 0x7f000000);
  return ((number + half) >> 10 & mask) | (number & ~mask);
}

// Returns the bitwise or of the results.
PixelReading TakeDifferences(std::span<PixelReading> pixels) {
  PixelReading any;
  PixelReading::Words before{};
  for (PixelReading& pixel : pixels) {
    for (int c = 0; c < 4; ++c) {
      const std::uint32_t flags = pixel.flags[c];
      const std::uint32_t levels = MaskOf((flags & PixelReading::kType) == PixelReading::kLevels);
      const std::uint32_t shorten = MaskOf((flags & PixelReading::kShortened) != 0);
      const std::uint32_t actual = Shortened(pixel.actual[c], shorten), step = actual - before[c];
      before[c] = actual;
      any.flags[c] |= flags;
      any.actual[c] |= pixel.actual[c] = (step & 255 & levels) | (Zigzag(step) & ~levels);
      const std::uint32_t expected =
          Zigzag(Shortened(pixel.expected[c], shorten) - actual - (9 * actual & levels));
      const std::uint32_t low = Zigzag(Shortened(pixel.low[c], shorten) - actual);
      const std::uint32_t high = Zigzag(actual - Shortened(pixel.high[c], shorten));
      // These three trade bits, so that where all are small, one byte holds them.
      any.expected[c] |= pixel.expected[c] = (expected & ~0xf0U) | (low & 3) << 4 | (high & 3) << 6;
      any.low[c] |= pixel.low[c] = (low & ~3U) | (expected >> 4 & 3);
      any.high[c] |= pixel.high[c] = (high & ~3U) | (expected >> 6 & 3);
    }
  }
  return any;
}

}  // namespace

std::vector<PackedReadings::Tile> TilesOver(const Region& region, int side) {
  std::vector<PackedReadings::Tile> tiles;
  if (region.Empty()) return tiles;
  const int rows = std::min(side, region.Height()), columns = side * side / rows;
  for (int top = region.top; top < region.bottom; top += rows) {
    for (int left = region.left; left < region.right; left += columns)
      tiles.push_back({region & Region{left, top, left + columns, top + rows}});
  }
  return tiles;
}

TilePacker::TilePacker() : compressor_(libdeflate_alloc_compressor(1), libdeflate_free_compressor) {
  if (!compressor_) throw std::bad_alloc();
}

std::string TilePacker::Pack(std::span<PixelReading> pixels) {
  constexpr std::size_t kBytes = sizeof(PixelReading);
  static_assert(kBytes == 80, "readings.js reads 20 words a pixel");
  const PixelReading any = TakeDifferences(pixels);
  const std::size_t count = pixels.size();
  planes_.resize(std::max(planes_.size(), kBytes * (count + 1)));
  std::memcpy(planes_.data(), &any, kBytes);
  const auto* from = reinterpret_cast<const std::uint8_t*>(pixels.data());
  std::uint8_t* to = planes_.data() + kBytes;
  for (std::size_t plane = 0; plane < kBytes; ++plane) {
    if (planes_[plane] == 0) continue;
    for (std::size_t i = 0; i < count; ++i) *to++ = from[i * kBytes + plane];
  }
  const std::size_t size = to - planes_.data();
  packed_.resize(std::max(packed_.size(), libdeflate_zlib_compress_bound(nullptr, size)));
  return {reinterpret_cast<const char*>(packed_.data()),
          libdeflate_zlib_compress(compressor_.get(), planes_.data(), size, packed_.data(),
                                   packed_.size())};
}

PackedReadings ReadingsOfPictures(const Image8& before, const Image8& after) {
  PackedReadings readings{4, "levels", "", TilesOver(before.Bounds() & after.Bounds(), 128)};
  TilePacker packer;
  std::vector<PixelReading> pixels;
  for (PackedReadings::Tile& tile : readings.tiles) {
    pixels.clear();
    tile.region.ForEach([&](int x, int y) {
      PixelReading& pixel = pixels.emplace_back();
      for (int c = 0; c < 4; ++c) {
        pixel.expected[c] = 10 * before(x, y)[c];
        pixel.actual[c] = pixel.low[c] = pixel.high[c] = after(x, y)[c];
        if (before(x, y)[c] != after(x, y)[c]) pixel.flags[c] = PixelReading::kOutside;
      }
    });
    tile.packed = packer.Pack(pixels);
  }
  return readings;
}

std::string ReadingsScript(const PackedReadings& readings) {
  std::string script =
      fmt::format("receiveReadings({{channels: {}, unit: '{}', element: '{}', tiles: [\n",
                  readings.channels, readings.unit, readings.element);
  std::size_t size = script.size();
  for (const PackedReadings::Tile& tile : readings.tiles) size += tile.packed.size() / 3 * 4 + 100;
  script.reserve(size);
  for (const auto& [region, packed, unrounded] : readings.tiles) {
    script += fmt::format("{{rect: [{}, {}, {}, {}], unrounded: {}, packed: '{}'}},\n", region.left,
                          region.top, region.Width(), region.Height(), unrounded, Base64(packed));
  }
  script += "]});\n";
  return script;
}

}  // namespace glassproof
