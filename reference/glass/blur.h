#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "reference/texture/texture.h"

namespace reference {

enum class Axis { Horizontal, Vertical };

// What lies beyond a texture: its outermost texels, or its mirror image.
enum class Border { Clamp, Mirror };

// The weights of taps -radius to radius. They sum to 1.
using Kernel = std::vector<double>;

inline constexpr int kPanelRadius = 15;
inline constexpr int kFrostRadius = 16;

// Which of `size` texels stands at any index.
inline int Folded(int index, int size, Border border) {
  if (border == Border::Clamp) return std::clamp(index, 0, size - 1);
  if (index >= 0 && index < size) return index;
  const int phase = (index < 0 ? -1 - index : index) % (2 * size);
  return phase < size ? phase : 2 * size - 1 - phase;
}

// Sigma 0 is no blur. A tap that lies partly beyond the radius counts in part.
Kernel Gaussian(double sigma, double radius);
double SigmaOf(const Kernel& kernel);  // which is less than was asked for if its tails are cut
inline int FullRadius(double sigma) { return static_cast<int>(std::ceil(4 * sigma)); }
inline int Radius(const Kernel& kernel) { return static_cast<int>(kernel.size() / 2); }

// One axis of a separable blur. `source` must outlive the shader, as with every pass.
template <class Real>
Shader<Real> Blur(const Texture& source, const Kernel& kernel, Axis axis,
                  Border border = Border::Clamp);

// Both axes within `region`. Between them it is rounded to the nearest 8-bit level, or not at all.
Shader<Interval> BlurBothWays(const Texture& source, const Kernel& kernel, Border border,
                              const Region& region, bool in_levels);

}  // namespace reference
