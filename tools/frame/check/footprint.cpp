#include "frame/check/footprint.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "frame/runs.h"

namespace glassproof::frame {

Footprint::Footprint(const Region& target)
    : target_(target),
      columns_(target.right / kTile + 2),  // the last is never set
      tiles_(static_cast<std::size_t>(columns_) * (target.bottom / kTile + 1)) {}

void Footprint::Add(const Region& pixels) {
  const Region part = pixels & target_;
  if (part.Empty()) return;
  bounds_ = bounds_ | part;
  Region{part.left / kTile, part.top / kTile, (part.right - 1) / kTile + 1,
         (part.bottom - 1) / kTile + 1}
      .ForEach([this](int x, int y) { tiles_[y * columns_ + x] = 1; });
}

void Footprint::Add(const Window& view, std::string_view runs, std::size_t size) {
  const Window::Span& slice = view.spans[0];
  const std::size_t pixel = view.stored * view.shape.samples, width = view.shape.Width();
  ForEachRun(runs, size, [&](std::size_t offset, std::string_view bytes) {
    const std::size_t start = std::max(offset, slice.offset),
                      end =
                          std::min(offset + bytes.size(), slice.offset + slice.count * view.stored);
    if (start >= end) return;
    const std::size_t first = (start - slice.offset) / pixel,
                      last = (end - 1 - slice.offset) / pixel;
    for (std::size_t y = first / width; y <= last / width; ++y) {
      Add({static_cast<int>(std::max(first, y * width) % width), static_cast<int>(y),
           static_cast<int>(std::min(last - y * width, width - 1)) + 1, static_cast<int>(y) + 1});
    }
  });
}

std::vector<Region> Footprint::Bands(int samples) const {
  const auto most = static_cast<std::size_t>((1 << 17) / samples);
  std::vector<Region> bands;
  std::vector<std::size_t> above, here;  // the bands that end at a row of tiles
  for (int y = bounds_.top / kTile; y * kTile < bounds_.bottom; ++y) {
    const std::uint8_t *row = &tiles_[static_cast<std::size_t>(y) * columns_],
                       *end = row + columns_;
    for (const std::uint8_t *first = row, *last = row; (first = std::find(last, end, 1)) != end;) {
      last = std::find(first, end, 0);
      const Region run = bounds_ & Region{static_cast<int>(first - row) * kTile, y * kTile,
                                          static_cast<int>(last - row) * kTile, (y + 1) * kTile};
      const auto joined = std::ranges::find_if(above, [&](std::size_t i) {
        return bands[i].left == run.left && bands[i].right == run.right &&
               bands[i].Area() + run.Area() <= most;
      });
      here.push_back(joined == above.end() ? bands.size() : *joined);
      if (joined == above.end()) bands.emplace_back();
      bands[here.back()] = bands[here.back()] | run;
    }
    above.swap(here), here.clear();
  }
  return bands;
}

}  // namespace glassproof::frame
