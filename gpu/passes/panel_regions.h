// The pixels that a panel changes and reads. `swell` is how far its outline may lie outside its
// rectangle, as that of a group does.
#pragma once

#include <span>

#include "gpu/passes/cache.h"
#include "gpu/passes/frame.h"
#include "reference/types/limits.h"

namespace LiquidGlass::detail {

inline bool HasArea(const Rect& rect) {
  return rect.width >= kHairline && rect.height >= kHairline;
}

// The pixels of `frame` within `margin` of a rectangle that is moved by `shift`.
Region NearPanel(const Rect& rect, Point shift, double margin, const Region& frame);

// What a shape and its shadow can change.
Region FootprintOf(const Rect& rect, const GlassConfig& material, double swell,
                   const Region& frame);

// The pixels of its blur that a panel can read, alone or among the `members` of its group.
Region Reach(const Panel& panel, std::span<const Panel* const> members, double swell,
             const Region& frame);

BlurKey BlurOf(const Panel& panel, const Region& frame);

}  // namespace LiquidGlass::detail
