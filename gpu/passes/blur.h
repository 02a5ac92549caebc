#pragma once

#include <array>
#include "gpu/passes/cache.h"
#include "gpu/passes/encoder.h"

namespace LiquidGlass::detail {

struct alignas(16) BlurConstants {
  std::array<float, 20> weights;
  Int2 axis;
};

struct alignas(16) FusedBlurConstants {
  std::array<float, 20> weights;
};

struct alignas(16) SharedConvolveConstants {
  std::array<float, 80> weights;
  int radius;
};

struct alignas(16) ConvolveConstants {
  Int2 axis, stride;
  int first_tap, tap_groups;
};

struct alignas(16) ReduceConstants {
  int margin;
};

struct alignas(16) ExpandConstants {
  float cells_per_pixel, margin;
};

struct alignas(16) RampConstants {
  Point none, slope;
  Int2 axis;
  float half_width, falloff;
};

struct alignas(16) InsideConstants {
  Region window;
};

// The constants of a Gaussian of at most 33 taps.
BlurConstants ShortGaussian(double sigma, int radius, Int2 axis);

// The pixels of its source that a blur within `region` depends on, on any path.
Region BlurSource(const BlurKey& blur, const Region& region);

// A surface like `source` that holds its blur within `regions`, and anything elsewhere.
SharedSurface Blur(PassEncoder& encoder, const Surface& source, const BlurKey& blur,
                   const Islands& regions);

}  // namespace LiquidGlass::detail
