// The one pool of threads.
#pragma once

#include <cstddef>
#include <functional>

#include "reference/types/region.h"

namespace reference {

int Cores();

// Calls `task` with each index below `count`, on up to that many `threads`. Each thread is a
// `worker` numbered below Cores(), and the caller's is 0. The first exception stops the rest, and
// is thrown again here.
void ForEachTask(std::size_t count, std::size_t threads,
                 const std::function<void(std::size_t index, int worker)>& task);

// Calls `row` with each y of the region, on as many cores as its size makes worthwhile.
void ForEachRow(const LiquidGlass::Region& region, const std::function<void(int y)>& row);
void ForEachRow(const LiquidGlass::Region& region,
                const std::function<void(int y, int worker)>& row);

// The same for `visit(x, y)`.
void ForEachPixel(const LiquidGlass::Region& region, const auto& visit) {
  ForEachRow(region, [&](int y) {
    for (int x = region.left; x < region.right; ++x) visit(x, y);
  });
}

// The same for `visit(first, end)`, with runs of the indices below `count`.
void ForEachRun(std::size_t count,
                const std::function<void(std::size_t first, std::size_t end)>& visit);

}  // namespace reference
