#include "gpu/passes/tiles.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace LiquidGlass::detail {

int SortIntoTiles(std::span<const Region> regions, const Region& area,
                  std::vector<std::uint32_t>& tiles) {
  const int columns = (area.Width() + kTileSide - 1) / kTileSide;
  const int count = columns * ((area.Height() + kTileSide - 1) / kTileSide);
  const auto for_each_tile = [&](const Region& region, const auto& visit) {
    const Region at = (region & area).Moved(-area.left, -area.top);
    for (int y = at.top / kTileSide; y * kTileSide < at.bottom; ++y) {
      for (int x = at.left / kTileSide; x * kTileSide < at.right; ++x) visit(y * columns + x);
    }
  };

  // Count, sum up to each list's end, then fill backward, which leaves each entry at its start.
  tiles.assign(count + 1, 0);
  for (const Region& region : regions) for_each_tile(region, [&](int tile) { ++tiles[tile]; });
  const auto longest = static_cast<int>((std::ranges::max)(tiles));
  tiles[0] += count + 1;
  std::partial_sum(tiles.begin(), tiles.end(), tiles.begin());
  tiles.resize(tiles.back());
  for (auto index = static_cast<std::uint32_t>(regions.size()); index-- > 0;) {
    for_each_tile(regions[index], [&](int tile) { tiles[--tiles[tile]] = index; });
  }
  return longest;
}

}  // namespace LiquidGlass::detail
