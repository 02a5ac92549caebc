#pragma once

#include <cstddef>
#include "io/image_file.h"

namespace glassproof {

// Where two images are further apart than a tolerance, in any channel, alpha included.
struct ImageDifference {
  std::size_t count = 0;
  Region box;
  double worst = 0;  // in 8-bit levels, over all pixels: those within the tolerance too
  int worst_x = 0, worst_y = 0;
  std::size_t hidden = 0;  // of `count`, those whose alpha is 0 in both
};

// Compares the pixels that both images have. A pixel is Rgba8 or Levels.
template <class Pixel>
ImageDifference CompareImages(const Image<Pixel>& a, const Image<Pixel>& b, double tolerance);

// The heat map of a comparison, over `a`. A pixel that only `a` has is a bad one.
template <class Pixel>
IndexedImage DrawDifference(const Image<Pixel>& a, const Image<Pixel>& b,
                            const ImageDifference& difference, double tolerance,
                            float least_red = 0);

// The picture in dim grey, with each pixel whose `error` is above 0 (or NaN) coloured from yellow
// to red, the largest, and a cyan outline around every group of them. Both images are addressed by
// their place in the frame, and the result has the picture's bounds. An error below `least_red` is
// not red, even if it is the largest.
IndexedImage HeatMap(const Image8& picture, const Image<float>& error, float least_red = 0);

}  // namespace glassproof
