// What a pass says about itself, to a harness.
#pragma once

#include <string_view>

#include "reference/types/islands.h"

namespace LiquidGlass {

// The intermediate values that an element's shader can write in place of its result, in the order
// in which it computes them. shaders/common.hlsli has the same numbers.
enum class DebugView {
  Shadow,
  Sdf,
  Lens,
  Direction,
  Refraction,
  Dispersion,
  Saturation,
  Backdrop,
  Tint,
  Highlight,
  Glass,
  Composite,
  Transparency,
};

constexpr std::string_view NameOf(DebugView view) {
  constexpr std::string_view kNames[] = {
      "shadow",   "sdf",  "lens",      "direction", "refraction", "dispersion",  "saturation",
      "backdrop", "tint", "highlight", "glass",     "composite",  "transparency"};
  return kNames[static_cast<int>(view)];
}

// Which part of a scene a pass claims to draw. The GPU needs none of it. An oracle works out from
// it, and from the scene, what the pass must read and write.
struct PassLabel {
  int element = 0;
  int element_count = 1;   // more for a batch of panels
  bool of_shadow = false;  // a blur of a layer's silhouette, not of what lies behind the element
  int round = 0;           // of a jump flood
  bool finishes = false;   // it hands the finished frame over to the host's target
  Islands area;            // the part of the frame that is kept up to date; all of it if empty
};

}  // namespace LiquidGlass
