#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "io/image_difference.h"

namespace glassproof {
namespace {

// The palette: 16 greys, which are enough to tell the place, then red to yellow, then cyan.
constexpr std::uint8_t kRed = 16, kHeats = 231, kOutline = kRed + kHeats;

std::vector<Rgba8> Palette() {
  std::vector<Rgba8> palette;
  for (std::uint8_t grey = 16; palette.size() < kRed; grey += 5) {
    palette.push_back({grey, grey, grey, 255});
  }
  for (std::uint8_t green = 0; green < kHeats; ++green) palette.push_back({255, green, 0, 255});
  palette.resize(256, {0, 255, 255, 255});  // a full one spares libpng a check of every index
  return palette;
}

std::uint8_t Dimmed(const Rgba8& pixel) {
  const auto luma = static_cast<std::uint16_t>(54 * pixel[0] + 183 * pixel[1] + 19 * pixel[2]);
  return static_cast<std::uint8_t>(luma * pixel[3] >> 20);
}

std::uint8_t Heat(float error, float largest) {
  const float share = std::isfinite(error) ? error / largest : 1;
  return kRed + static_cast<std::uint8_t>((kHeats - 1) * (1 - std::sqrt(share)));
}

void Outline(Image<std::uint8_t>& image, Region region) {
  region = region & image.Bounds();
  for (int y = region.top; y < region.bottom; ++y) {
    std::fill_n(&image(region.left, y), region.Width(), kOutline);
  }
}

// Whether a cell or one of its neighbours is bad.
bool Touches(const Image<bool>& bad, int column, int row) {
  for (int i = 0; i < 9; ++i) {
    const int x = column + i % 3 - 1, y = row + i / 3 - 1;
    if (bad.Bounds().Contains(x, y) && bad(x, y)) return true;
  }
  return false;
}

void ForEachBadPixel(const Image<float>& error, Region region, auto visit) {
  region = region & error.Bounds();
  for (int y = region.top; y < region.bottom; ++y) {
    const float* row = &error(region.left, y);
    for (int i = 0; i < region.Width(); ++i) {
      if (!(row[i] <= 0)) visit(region.left + i, y, row[i]);
    }
  }
}

}  // namespace

IndexedImage HeatMap(const Image8& picture, const Image<float>& error, float least_red) {
  if (picture.Empty()) return {};
  Image<std::uint8_t> map(picture.Bounds());
  std::ranges::transform(picture.Pixels(), map.Pixels().begin(),
                         [](const Rgba8& pixel) { return Dimmed(pixel); });

  // Outlines follow a grid whose cells grow with the picture, so that they still show when the
  // whole is scaled to fit a screen.
  const Region& bounds = map.Bounds();
  const int side = std::max(4, std::max(bounds.Width(), bounds.Height()) / 96);
  Image<bool> bad(bounds.Width() / side + 1, bounds.Height() / side + 1, false);
  float largest = least_red;
  ForEachBadPixel(error, bounds, [&](int x, int y, float size) {
    bad((x - bounds.left) / side, (y - bounds.top) / side) = true;
    if (std::isfinite(size)) largest = std::max(largest, size);
  });
  for (int row = 0; row < bad.Height(); ++row) {
    for (int column = 0; column < bad.Width(); ++column) {
      if (!Touches(bad, column, row)) continue;
      const Region cell =
          bounds &
          Region::OfSize(side, side).Moved(bounds.left + column * side, bounds.top + row * side);
      const auto [left, top, right, bottom] = cell;
      const int line = cell.Empty() ? 0 : std::max(1, side / 6);
      if (!Touches(bad, column - 1, row)) Outline(map, {left, top, left + line, bottom});
      if (!Touches(bad, column + 1, row)) Outline(map, {right - line, top, right, bottom});
      if (!Touches(bad, column, row - 1)) Outline(map, {left, top, right, top + line});
      if (!Touches(bad, column, row + 1)) Outline(map, {left, bottom - line, right, bottom});
      ForEachBadPixel(error, cell,
                      [&](int x, int y, float size) { map(x, y) = Heat(size, largest); });
    }
  }
  return {std::move(map), Palette()};
}

}  // namespace glassproof
