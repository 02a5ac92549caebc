// One panel's body, or a debug view of it, as a pass of its own.
#include "common.hlsli"
#include "panel.hlsli"

float4 Shade(int2 pixel) {
  Glass glass = Body(lone_panel, LoneExtras(), pixel, debug_view);
  return debug_view == VIEW_TRANSPARENCY ? float4(0, 0, 0, glass.transparency) : glass.color;
}

#include "entry.hlsli"
