#pragma once

#include <functional>

#include "reference/types/region.h"

namespace reference {

// Calls `row` with each y of the region, on as many cores as its size makes worthwhile.
// `row` must not throw.
void ForEachRow(const LiquidGlass::Region& region, const std::function<void(int y)>& row);

// The same for `visit(x, y)`.
void ForEachPixel(const LiquidGlass::Region& region, const auto& visit) {
  ForEachRow(region, [&](int y) {
    for (int x = region.left; x < region.right; ++x) visit(x, y);
  });
}

}  // namespace reference
