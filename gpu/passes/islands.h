#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "reference/types/region.h"

namespace LiquidGlass::detail {

// A few regions that between them hold all that were added. Two stay apart only if that saves half
// of the pixels, and enough more to pay for passes of their own.
class Islands {
 public:
  Islands() = default;
  Islands(const Region& one) { Add(one); }  // NOLINT(*-explicit-*)

  void Add(Region region) {
    constexpr std::size_t kPixelsInAPass = std::size_t{256} * 256;
    if (region.Empty()) return;
    for (std::size_t i = 0; i < count_;) {
      const Region both = regions_[i] | region;
      if (count_ == regions_.size() ||
          both.Area() <= 2 * (regions_[i].Area() + region.Area()) + kPixelsInAPass) {
        region = both;
        regions_[i] = regions_[--count_];
        i = 0;
      } else {
        ++i;
      }
    }
    regions_[count_++] = region;
  }

  std::span<const Region> Regions() const { return std::span(regions_).first(count_); }

  bool Contains(const Islands& other) const {
    return std::ranges::all_of(other.Regions(), [this](const Region& wanted) {
      return std::ranges::any_of(Regions(),
                                 [&](const Region& own) { return own.Contains(wanted); });
    });
  }

 private:
  std::array<Region, 16> regions_;
  std::size_t count_ = 0;
};

}  // namespace LiquidGlass::detail
