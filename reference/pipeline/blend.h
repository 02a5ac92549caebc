// The arithmetic of the output merger.
#pragma once

#include <array>
#include <span>

#include "reference/pipeline/state.h"

namespace reference::dxbc {

struct BlendInputs {
  Value4 source, second;  // as the shader wrote them
  Value4 target;          // as the format holds it
  std::array<float, 4> constant;
};

// One channel, before the format has rounded it.
Value Blended(const Blend& blend, const Format& format, const BlendInputs& inputs, int channel);

// The mean of one channel of a pixel's samples, each as the format holds it.
Value Resolved(const Format& format, int channel, std::span<const Value> samples);

}  // namespace reference::dxbc
