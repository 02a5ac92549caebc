// How the exact results of two shaders differ in one output.
#pragma once

#include <cstddef>

#include "check/job.h"
#include "io/readings.h"
#include "reference/types/image.h"

namespace glassproof {

struct Difference {
  // Of two executed outputs of one shape, whose bounds hold nothing but rounding. In one that was
  // `blank`, to write zero is not the same as to write nothing.
  // Numbers that are no more than `tolerance` levels apart are neither apart nor visible.
  Difference(const dxbc::Resource& before, const dxbc::Resource& after, bool blank,
             double tolerance = 0);

  // Rounding may tip a threshold in a few pixels. It does not in one of every hundred.
  bool IsChange() const { return apart > 0 || 100 * visible > written; }

  // All count pixels, or a buffer's elements.
  std::size_t written = 0;    // by either
  std::size_t differing = 0;  // in their nominal values
  std::size_t apart = 0;      // by more than rounding, or only one writes them
  std::size_t visible = 0;    // by over half a level, though their bounds overlap
  std::size_t hazardous = 0;  // in both
  std::size_t tolerated = 0;  // would be apart or visible, but for the tolerance

  // Of the pixels that are numbers in both.
  struct Largest {
    double before = 0, after = 0;
    double levels = 0;  // of 255, from 0 to 1 in a float and else by whole numbers
    int x = 0, y = 0, channel = 0;
  } largest;
  Image<float> errors;  // laid out like the output's picture
};

bool SameShape(const dxbc::Resource& a, const dxbc::Resource& b);

// The exact results of two such outputs, for a page.
PackedReadings ReadingsOfChange(const dxbc::Resource& before, const dxbc::Resource& after);

}  // namespace glassproof
