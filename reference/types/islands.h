#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "reference/types/region.h"

namespace LiquidGlass {

// A few regions that do not overlap, and between them hold all that were added. They let the cost
// of a pass follow the area of the glass, and not that of the box around it.
class Islands {
 public:
  static constexpr std::size_t kMost = 8;  // as in shaders/launch.hlsli

  Islands() = default;
  Islands(const Region& one) { Add(one); }  // NOLINT(*-explicit-*)

  // Two become one if they overlap or lie close, and the closest do if there is no room.
  void Add(Region region) {
    while (!region.Empty()) {
      const auto waste = [&](const Region& own) {
        const bool overlap = !(own & region).Empty();
        return overlap ? 0 : (own | region).Area() - own.Area() - region.Area();
      };
      const std::span<Region> own = std::span(regions_).first(count_);
      const auto closest = std::ranges::min_element(own, {}, waste);
      if (own.empty() || (count_ < kMost && 8 * waste(*closest) > (*closest | region).Area())) {
        regions_[count_++] = region;
        return;
      }
      region = region | *closest;
      *closest = regions_[--count_];
    }
  }
  void Add(const Islands& others) {
    for (const Region& other : others.Regions()) Add(other);
  }

  std::span<const Region> Regions() const { return std::span(regions_).first(count_); }
  bool Empty() const { return count_ == 0; }

  Region Bounds() const {
    Region all;
    for (const Region& own : Regions()) all = all | own;
    return all;
  }

  std::size_t Area() const {
    std::size_t area = 0;
    for (const Region& own : Regions()) area += own.Area();
    return area;
  }

  bool Contains(int x, int y) const {
    return std::ranges::any_of(Regions(), [=](const Region& own) { return own.Contains(x, y); });
  }
  bool Contains(const Islands& other) const { return other.AreaIn(*this) == other.Area(); }

  // Islands that hold `change(island)` for each of these.
  Islands Mapped(const auto& change) const {
    Islands changed;
    for (const Region& own : Regions()) changed.Add(change(own));
    return changed;
  }

  // The intersection.
  Islands operator&(const Region& clip) const {
    Islands inside;
    for (const Region& own : Regions()) inside.Keep(own & clip);
    return inside;
  }

  // Islands that hold the intersection, and nothing outside `area`.
  Islands Within(const Islands& area) const {
    if (area.count_ == 1) return *this & area.regions_[0];
    Islands inside;
    for (const Region& part : area.Regions()) inside.Keep((*this & part).Bounds());
    return inside;
  }

 private:
  void Keep(const Region& apart) {
    if (!apart.Empty()) regions_[count_++] = apart;
  }

  std::size_t AreaIn(const Islands& area) const {
    std::size_t pixels = 0;
    for (const Region& part : area.Regions()) pixels += (*this & part).Area();
    return pixels;
  }

  std::array<Region, kMost> regions_;
  std::size_t count_ = 0;
};

}  // namespace LiquidGlass
