#include "judge/pixel_readings.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <vector>

#include "reference/numeric/parallel.h"

namespace glassproof {
namespace {

PixelReading::Words NearestWholes(const Eigen::Array4f& positive) {
  const Eigen::Array4i wholes = (positive + 0.5f).cast<int>();
  PixelReading::Words words;
  std::memcpy(words.data(), wholes.data(), sizeof words);
  return words;
}

}  // namespace

std::vector<PackedReadings::Tile> ReadingsPacker::Pack(
    const Region& region, const std::function<PixelReading(int x, int y)>& at) {
  std::vector<PackedReadings::Tile> tiles = TilesOver(region, tile_side_);
  const std::size_t threads = std::min<std::size_t>(tiles.size(), reference::Cores());
  workers_.resize(std::max(workers_.size(), threads));
  reference::ForEachTask(tiles.size(), threads, [&](std::size_t index, int number) {
    Worker& worker = workers_[number];
    worker.pixels.resize(tiles[index].region.Area());
    PixelReading* to = worker.pixels.data();
    tiles[index].region.ForEach([&](int x, int y) { *to++ = at(x, y); });
    tiles[index].packed = worker.packer.Pack(worker.pixels);
  });
  return tiles;
}

std::uint32_t NearestFloat(double number) {
  if (std::abs(number) > std::numeric_limits<float>::max())
    return reference::AsWord(number > 0 ? HUGE_VALF : -HUGE_VALF);
  return reference::AsWord(static_cast<float>(number));
}

PixelReading ReadingOf(const reference::Vec4<Interval>& expected, const Drawing& drawing, int x,
                       int y, double scale, bool shorten) {
  const Eigen::Array4f actual = drawing.texture.Texel(x, y);
  const auto [value, lo, hi] = Stored(expected, drawing.encoding);
  const bool levels =
      drawing.encoding == Encoding::Unorm8 && scale == 255 && !std::isnan((lo + hi).sum() + actual.sum());
  PixelReading reading;
  if (levels) {
    reading.actual = NearestWholes(actual * 255);
    reading.expected = NearestWholes(value.isNaN().select(0, value).cast<float>() * 2550);
    reading.low = NearestWholes(lo.cast<float>() * 255);
    reading.high = NearestWholes(hi.cast<float>() * 255);
  }
  for (int c = 0; c < 4; ++c) {
    std::uint32_t& flags = reading.flags[c];
    if (c >= drawing.channels) {
      reading.actual[c] = reading.expected[c] = reading.low[c] = reading.high[c] = 0;
    } else if (levels) {
      if (std::isnan(expected[c].value)) flags = PixelReading::kUndefined;
      if (reading.actual[c] < reading.low[c] || reading.actual[c] > reading.high[c])
        flags |= PixelReading::kOutside;
    } else {
      flags = PixelReading::kFloats;
      reading.actual[c] = NearestFloat(actual[c] * scale);
      reading.expected[c] = NearestFloat(value[c] * scale);
      reading.low[c] = NearestFloat(lo[c] * scale);
      reading.high[c] = NearestFloat(hi[c] * scale);
      if (Excess(actual[c], {value[c], lo[c], hi[c]}) > 0)
        flags |= PixelReading::kOutside;
      else if (shorten)
        reading.Shorten(c);
    }
  }
  return reading;
}

}  // namespace glassproof
