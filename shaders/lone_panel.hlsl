// One panel or one group in one pass. A panel is spared the lookups of panels.hlsl, which each wait
// on the last.
#include "common.hlsli"
#include "fused.hlsli"

float4 Shade(int2 pixel) {
  return PanelOver(Texel(source, pixel), lone_panel, LoneExtras(), pixel);
}

#include "entry_shade_and_copy.hlsli"
