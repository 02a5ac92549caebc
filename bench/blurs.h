// A wide blur of the whole frame and nothing else: ours, and what engines commonly use.
#pragma once

#include <string_view>

#include "glass/d3d11/gpu.h"

namespace glassproof {

inline constexpr float kComparedSigma = 12;

struct BlurMethod {
  std::string_view name;
  int kawase_levels;  // 0 for the library's own
};

// Three levels are the faster at this sigma, and four the smoother.
inline constexpr BlurMethod kBlurMethods[] = {
    {"gaussian-12", 0}, {"dual-kawase", 3}, {"dual-kawase-4-levels", 4}};

// In 8-bit levels.
struct BlurError {
  double worst = 0, rms = 0;
};

// The offset of the taps, in half texels of the smaller image, that gives dual Kawase this sigma.
double KawaseOffset(int levels, double sigma);

class BlurTrial {
 public:
  BlurTrial(Gpu& gpu, const Image8& picture);

  // Submits one blur.
  detail::SharedSurface Run(const BlurMethod& method, Path path);

  // Against the reference's Gaussian, away from the edges, which each method extends in its own
  // way.
  BlurError ErrorOf(const BlurMethod& method, Path path);

 private:
  Gpu& gpu_;
  detail::PassEncoder kawase_;
  Surface source_;
  Texture exact_;
};

}  // namespace glassproof
