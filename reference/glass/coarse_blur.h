// The one approximation that the tuned paths make: a wide Gaussian, taken on a coarser grid.
// Cell i of the grid lies on pixel (i - 1) * factor, so that the edge clamps as it does for pixels.
#pragma once

#include "reference/glass/blur.h"

namespace reference {

// The largest power of two that leaves sigma four cells wide. 1 means no coarse grid.
int CoarseFactor(double sigma);

// Pixels to cells along one axis, under a tent.
Shader<Interval> Reduce(const Texture& source, int factor, Axis axis);

// The same along both axes at once, for a factor of 2.
Shader<Interval> Halve(const Texture& source);

// What is left of the Gaussian, in cells, once Reduce and Expand have done their share.
Kernel CoarseKernel(double sigma);

// Cells to pixels, linearly.
Shader<Interval> Expand(const Texture& cells, int factor);

// The most by which the passes together can differ from the full kernel, on any image with
// values in 0..1: their rounding, and the distance between the two kernels. It grows with a wider
// range.
double CoarseBlurError(double sigma, Storage storage = Storage::Unorm8);

}  // namespace reference
