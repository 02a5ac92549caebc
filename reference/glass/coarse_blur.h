// The one approximation that the tuned paths make: a wide Gaussian, taken on a coarser grid.
#pragma once

#include "reference/glass/blur_spec.h"

namespace reference {

// The largest power of two that leaves the kernel 16 cells to each side. 1 means no coarse grid.
int CoarseFactor(const BlurSpec& blur);

// Cell i lies on pixel (i - margin) * factor. One cell of margin lets the edge clamp as it does for
// pixels, and a mirror image has as many more as the kernel reads.
struct CoarseGrid {
  explicit CoarseGrid(const BlurSpec& blur);
  int PixelOf(int cell) const { return (cell - margin) * factor; }

  int factor, margin;
  Border border;
};

// Pixels to cells along one axis, under a tent.
Shader<Interval> Reduce(const Texture& source, const CoarseGrid& grid, Axis axis);

// The same along both axes at once, for a factor of 2.
Shader<Interval> Halve(const Texture& source, const CoarseGrid& grid);

// What is left of the Gaussian, in cells, once Reduce and Expand have done their share.
Kernel CoarseKernel(const BlurSpec& blur);

// Cells to pixels, linearly.
Shader<Interval> Expand(const Texture& cells, const CoarseGrid& grid);

// The most by which the passes together can differ from the whole kernel, on any image with
// values in 0..1: their rounding, and the distance between the two kernels. It grows with a wider
// range.
double CoarseBlurError(const BlurSpec& blur, Encoding encoding = Encoding::Unorm8);

}  // namespace reference
