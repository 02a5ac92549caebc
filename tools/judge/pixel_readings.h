// Keeps every pixel's numbers for a page, as they are judged.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "io/readings.h"
#include "judge/judge.h"

namespace glassproof {

// Packs tiles on all cores, in memory that it keeps for the next region.
class ReadingsPacker {
 public:
  explicit ReadingsPacker(int tile_side = 128) : tile_side_(tile_side) {}

  // Calls `at` once for each pixel.
  std::vector<PackedReadings::Tile> Pack(const Region& region,
                                         const std::function<PixelReading(int x, int y)>& at);

 private:
  struct Worker {
    TilePacker packer;
    std::vector<PixelReading> pixels;
  };

  int tile_side_;
  std::vector<Worker> workers_;
};

// Of a drawing of 8 bits a channel, as the levels that it holds.
PixelReading ReadingOfLevels(const reference::Vec4<Interval>& expected, const Drawing& drawing,
                             int x, int y);
// Its numbers are multiplied by `scale`. With `shorten`, only those outside keep all their digits.
PixelReading ReadingOfFloats(const reference::Vec4<Interval>& expected, const Drawing& drawing,
                             int x, int y, double scale, bool shorten);

// The bits of the nearest float, which may be infinite.
std::uint32_t NearestFloat(double number);

}  // namespace glassproof
