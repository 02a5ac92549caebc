#pragma once

#include "gpu/passes/cache.h"
#include "gpu/passes/encoder.h"
#include "gpu/passes/frame.h"

namespace LiquidGlass::detail {

struct alignas(16) MaskConstants {
  Point corner, size, texels_per_pixel;
};

struct alignas(16) SeedConstants {
  float least_contrast;
};

struct alignas(16) FloodConstants {
  int jump;
};

struct alignas(16) DistanceConstants {
  float reach;
};

// A layer's own grid of pixels: its rectangle, placed to 1/256 of a pixel, within a clear border.
struct Grid {
  // A `cropped` one leaves out what is far from the paint, and is flooded only as deep as is seen.
  Grid(const Layer& layer, bool cropped);

  Region in_frame;
  Rect rect_on_grid;
  int reach = 32768;  // no distance on it is greater
};

// The shape's mask, and its outward normal and signed distance, on the grid.
Cache::Value MakeField(PassEncoder& encoder, const Layer& layer, const Grid& grid);

}  // namespace LiquidGlass::detail
