// How much the bounds of an executed output say.
#pragma once

#include <array>
#include <cstddef>

#include "check/job.h"

namespace glassproof {

// One number of an output, as its format may hold it.
struct Held {
  double nominal = 0;  // before the format has rounded it
  double lo = 0, hi = 0;
  bool is_float = true;
};

// A raw or structured buffer has no types, so each word is taken for what it looks like, unless it
// is known to be a float.
Held HeldIn(const dxbc::Resource& output, std::size_t word, bool known_float = false);

// What counts as white: 1 in a normalized format, and else the span of the output's own numbers and
// zero. The furthest hundredth at each end is left out, so that one spike cannot excuse all else.
struct OutputRange {
  explicit OutputRange(const dxbc::Resource& output);
  double Of(const Held& held) const;

  double floats = 0, integers = 0;
};

struct OutputProof {
  // `varying` says which channels the shader computes from something that differs between pixels.
  OutputProof(const dxbc::Resource& output, const std::array<bool, 4>& varying);

  double Proved() const { return written == 0 ? 0 : 1.0 * proved / written; }

  std::size_t written = 0, proved = 0;  // pixels, or a buffer's elements
  bool flat = false;                    // though it has varying channels
  double variety = 1;  // in those, the share of the pixels that are unlike the commonest
};

}  // namespace glassproof
