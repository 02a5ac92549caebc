// The numbers that a page shows under the cursor, packed in tiles. report/web/readings.js unpacks
// them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/errors.h"
#include "reference/types/image.h"

struct libdeflate_compressor;

namespace glassproof {

// A picture of more pixels keeps four digits of its floats, which would else take 20 bytes a pixel.
inline constexpr std::size_t kMostExactReadings = std::size_t{1} << 19;

// Each member has a word for each channel. In a comparison `expected` is old and `actual` new.
struct PixelReading {
  using Words = std::array<std::uint32_t, 4>;

  // What the words of a channel are. Levels are those of a byte, and `expected` is in tenths.
  static constexpr std::uint32_t kLevels = 0, kFloats = 1, kUnsigned = 2, kSigned = 3, kType = 3;
  static constexpr std::uint32_t kOutside = 4, kUndefined = 8;
  static constexpr std::uint32_t kShortened = 16;  // packing rounds these floats to four digits
  static constexpr std::uint32_t kAbsent = 32;  // of the first channel: it is past a buffer's end

  Words flags{}, actual{}, expected{}, low{}, high{};
};

struct PackedReadings {
  struct Tile {
    Region region;
    std::string packed;
    bool unrounded = false;  // it is of a second drawing, into float32, and has no unit
  };

  int channels = 0;     // 0 if there never were any tiles
  std::string unit;     // such as "levels" or "px", or nothing
  std::string element;  // what a pixel is, if the picture is a buffer's: "Element" or "Word"
  std::vector<Tile> tiles;
};

// Covers a region with tiles of at most `side` rows and `side` squared pixels.
std::vector<PackedReadings::Tile> TilesOver(const Region& region, int side);

// For one thread.
class TilePacker {
 public:
  TilePacker();

  // It uses up the pixels, which go row by row.
  std::string Pack(std::span<PixelReading> pixels);

 private:
  std::shared_ptr<libdeflate_compressor> compressor_;
  std::vector<std::uint8_t> planes_, packed_;
};

// Of two pictures of one region.
PackedReadings ReadingsOfPictures(const Image8& before, const Image8& after);

// A script, because that is the only data that a page opened from disk may load.
std::string ReadingsScript(const PackedReadings& readings);

}  // namespace glassproof
