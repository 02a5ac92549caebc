#pragma once

#include <cmath>
#include <vector>

#include "reference/numeric/texture.h"

namespace reference {

enum class Axis { Horizontal, Vertical };

// The weights of taps -radius to radius. They sum to 1.
using Kernel = std::vector<double>;

inline constexpr int kPanelRadius = 15;
inline constexpr int kFrostRadius = 16;

// Sigma 0 is no blur.
Kernel Gaussian(double sigma, int radius);
inline int FullRadius(double sigma) { return static_cast<int>(std::ceil(4 * sigma)); }
inline int Radius(const Kernel& kernel) { return static_cast<int>(kernel.size() / 2); }

// One axis of a separable blur. `source` must outlive the shader, as with every pass.
template <class Real>
Shader<Real> Blur(const Texture& source, const Kernel& kernel, Axis axis);

// Both axes within `region`, rounded to the nearest 8-bit level between them.
Shader<Interval> BlurBothWays(const Texture& source, const Kernel& kernel, const Region& region);

}  // namespace reference
