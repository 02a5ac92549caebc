// The one approximation that the tuned paths make: a wide Gaussian, taken on a coarser grid.
#pragma once

#include "reference/glass/blur.h"

namespace reference {

// The largest power of two that leaves sigma four cells wide. 1 means no coarse grid.
int CoarseFactor(double sigma);

// Cell i lies on pixel (i - margin) * factor. One cell of margin lets the edge clamp as it does for
// pixels, and a mirror image has as many more as the kernel reads.
struct CoarseGrid {
  CoarseGrid(double sigma, Border beyond);
  int PixelOf(int cell) const { return (cell - margin) * factor; }

  int factor, margin;
  Border border;
};

// Pixels to cells along one axis, under a tent.
Shader<Interval> Reduce(const Texture& source, const CoarseGrid& grid, Axis axis);

// The same along both axes at once, for a factor of 2.
Shader<Interval> Halve(const Texture& source, const CoarseGrid& grid);

// What is left of the Gaussian, in cells, once Reduce and Expand have done their share.
Kernel CoarseKernel(double sigma);

// Cells to pixels, linearly.
Shader<Interval> Expand(const Texture& cells, const CoarseGrid& grid);

// The most by which the passes together can differ from the full kernel, on any image with
// values in 0..1: their rounding, and the distance between the two kernels. It grows with a wider
// range.
double CoarseBlurError(double sigma, Encoding encoding = Encoding::Unorm8);

}  // namespace reference
