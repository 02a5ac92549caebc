// Draws a pass on a few conforming devices, and finds what makes their pictures differ.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "check/prediction.h"
#include "reference/pipeline/thread_log.h"

namespace glassproof {

struct Instability {
  // More than 16 levels, over more than 1% of the pixels.
  bool IsSerious() const { return 100 * far_apart > written; }

  std::size_t written = 0, far_apart = 0;
  dxbc::Hazard hazard;  // at the instruction that amplifies; it counts pixels over 8 levels apart
  double levels = 0;    // the largest difference
  std::vector<Image8> pictures;
  dxbc::ThreadLog logged;  // of the hazard's first pixel, on the first of the two devices
  std::size_t moment = 0;  // in that, where it is amplified
  int component = 0;
};

// Nothing if fewer than one pixel in a thousand differs by more than 8 levels.
std::optional<Instability> FindInstability(const CompiledShader& shader, const BoundPass& bound);

}  // namespace glassproof
