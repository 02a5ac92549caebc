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
#include "reference/texture/srgb.h"

namespace glassproof {
namespace {

template <class Four>
PixelReading::Words WordsOf(const Four& numbers) {
  PixelReading::Words words;
  std::memcpy(words.data(), numbers.data(), sizeof words);
  return words;
}

EIGEN_ALWAYS_INLINE PixelReading::Words NearestWholes(const Eigen::Array4f& positive) {
  return WordsOf(Eigen::Array4i((positive + 0.5f).cast<int>()));
}

// Between two levels the curve is as good as straight.
std::uint32_t TenthsOfSrgb(double linear) {
  const auto& levels = reference::SrgbLevels();
  const int nearest = reference::NearestSrgbLevel(linear);
  const int below = std::clamp(linear < levels[nearest] ? nearest - 1 : nearest, 0, 254);
  const double level = below + (linear - levels[below]) / (levels[below + 1] - levels[below]);
  return static_cast<std::uint32_t>(std::lround(10 * level));
}

void ClearChannelsFrom(int first, PixelReading& reading) {
  for (int c = first; c < 4; ++c)
    reading.flags[c] = reading.actual[c] = reading.expected[c] = reading.low[c] = reading.high[c] =
        0;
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

PixelReading ReadingOfLevels(const reference::Vec4<Interval>& expected, const Drawing& drawing,
                             int x, int y) {
  const Eigen::Array4f actual = drawing.texture.Texel(x, y);
  auto [value, lo, hi] = Stored(expected, Encoding::Unorm8);
  if (std::isnan((lo + hi).sum() + actual.sum()))
    return ReadingOfFloats(expected, drawing, x, y, 255, false);
  PixelReading reading;
  for (int c = 0; c < 4; ++c) {
    if (std::isnan(expected[c].value)) reading.flags[c] = PixelReading::kUndefined, value[c] = 0;
  }
  reading.actual = NearestWholes(actual * 255);
  reading.expected = NearestWholes(value.cast<float>() * 2550);
  reading.low = NearestWholes(lo.cast<float>() * 255);
  reading.high = NearestWholes(hi.cast<float>() * 255);
  for (int c = 0; c < 3 && drawing.encoding == Encoding::Srgb8; ++c) {
    reading.actual[c] = reference::NearestSrgbLevel(actual[c]);
    reading.expected[c] = TenthsOfSrgb(value[c]);
    reading.low[c] = reference::LeastSrgbLevel(expected[c].lo);
    reading.high[c] = reference::MostSrgbLevel(expected[c].hi);
  }
  for (int c = 0; c < 4; ++c) {
    const bool outside = reading.actual[c] < reading.low[c] || reading.actual[c] > reading.high[c];
    reading.flags[c] |= outside ? PixelReading::kOutside : 0;
  }
  ClearChannelsFrom(drawing.channels, reading);
  return reading;
}

PixelReading ReadingOfFloats(const reference::Vec4<Interval>& expected, const Drawing& drawing,
                             int x, int y, double scale, bool shorten) {
  const Eigen::Array4d actual = drawing.texture.Texel(x, y).cast<double>();
  const auto [value, lo, hi] = Stored(expected, drawing.encoding);
  // Nearly always they are all finite, and plainly inside.
  const bool usual = (actual.abs() + value.abs() + lo.abs() + hi.abs()).sum() * scale < 3e38 &&
                     (actual - lo).min(hi - actual).minCoeff() >= 0;
  const auto floats = [&](const Eigen::Array4d& numbers) -> PixelReading::Words {
    const Eigen::Array4d scaled = numbers * scale;
    if (usual) return WordsOf(Eigen::Array4f(scaled.cast<float>()));
    return {NearestFloat(scaled[0]), NearestFloat(scaled[1]), NearestFloat(scaled[2]),
            NearestFloat(scaled[3])};
  };
  PixelReading reading{{}, floats(actual), floats(value), floats(lo), floats(hi)};
  for (int c = 0; c < 4; ++c) {
    const bool outside =
        !usual && Excess(static_cast<float>(actual[c]), {value[c], lo[c], hi[c]}) > 0;
    reading.flags[c] = PixelReading::kFloats | (outside   ? PixelReading::kOutside
                                                : shorten ? PixelReading::kShortened
                                                          : 0);
  }
  ClearChannelsFrom(drawing.channels, reading);
  return reading;
}

}  // namespace glassproof
