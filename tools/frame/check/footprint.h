#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "frame/check/window.h"

namespace glassproof::frame {

// The tiles of a target that a draw may touch, or did. Only those are worked out.
class Footprint {
 public:
  explicit Footprint(const Region& target);

  void Add(const Region& pixels);
  // What runs change in the first slice of a view.
  void Add(const Window& view, std::string_view runs, std::size_t size);

  const Region& Bounds() const { return bounds_; }
  // They do not overlap, and each is small enough to be worked out at once.
  std::vector<Region> Bands(int samples) const;

 private:
  static constexpr int kTile = 32;

  Region target_, bounds_;
  int columns_;
  std::vector<std::uint8_t> tiles_;
};

}  // namespace glassproof::frame
