#pragma once

#include <algorithm>
#include <cstddef>

namespace LiquidGlass {

// A rectangle of whole pixels: left and top are inside it, right and bottom are not.
struct Region {
  int left = 0, top = 0, right = 0, bottom = 0;

  static Region OfSize(int width, int height) { return {0, 0, width, height}; }

  int Width() const { return right - left; }
  int Height() const { return bottom - top; }
  bool Empty() const { return right <= left || bottom <= top; }
  std::size_t Area() const { return Empty() ? 0 : static_cast<std::size_t>(Width()) * Height(); }
  bool Contains(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }
  bool Contains(const Region& other) const { return other.Empty() || (*this & other) == other; }
  Region Grown(int x, int y) const { return {left - x, top - y, right + x, bottom + y}; }
  Region Moved(int x, int y) const { return {left + x, top + y, right + x, bottom + y}; }

  // Calls `visit(x, y)` for each pixel, row by row.
  void ForEach(const auto& visit) const {
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) visit(x, y);
    }
  }

  // The intersection.
  Region operator&(const Region& other) const {
    const Region both{std::max(left, other.left), std::max(top, other.top),
                      std::min(right, other.right), std::min(bottom, other.bottom)};
    return both.Empty() ? Region{} : both;
  }

  // The pixels that these become when each is clamped to `bounds`. Neither may be empty.
  Region ClampedTo(const Region& bounds) const {
    return {std::clamp(left, bounds.left, bounds.right - 1),
            std::clamp(top, bounds.top, bounds.bottom - 1),
            std::clamp(right, bounds.left + 1, bounds.right),
            std::clamp(bottom, bounds.top + 1, bounds.bottom)};
  }

  // The smallest region that holds both.
  Region operator|(const Region& other) const {
    if (Empty()) return other;
    if (other.Empty()) return *this;
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }

  bool operator==(const Region&) const = default;
};

}  // namespace LiquidGlass
