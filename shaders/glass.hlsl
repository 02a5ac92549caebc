// One panel's body, or a debug view of it, as a pass of its own.
#define REVISION_GLASS 2
#include "common.hlsli"
#include "panel.hlsli"

float4 Shade(int2 pixel) {
  float through;
  Glass glass = Body(lone_panel, LoneExtras(), pixel, debug_view, through);
  return debug_view == VIEW_TRANSPARENCY ? float4(through, 0, 0, glass.transparency) : glass.color;
}

#include "entry.hlsli"
