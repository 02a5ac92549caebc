#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/types/region.h"

namespace LiquidGlass::detail {

inline constexpr int kTileSide = 32;

// Lists, for each tile of `area`, the regions that touch it, in order. See shaders/tiles.hlsli.
// Returns the length of the longest list.
int SortIntoTiles(std::span<const Region> regions, const Region& area,
                  std::vector<std::uint32_t>& tiles);

}  // namespace LiquidGlass::detail
