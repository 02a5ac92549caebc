// Any number of panels that share a blur, in one pass.
#include "common.hlsli"
#include "fused.hlsli"

float4 Shade(int2 pixel) {
  uint2 list = ListAt(pixel);
  float4 color = Texel(source, pixel);
  [loop] for (uint i = list.x; i < list.y; ++i) {
    color = PanelOver(color, LoadPanel(tiles[i]), LoadExtras(tiles[i]), pixel);
  }
  return color;
}

#include "entry_shade_and_copy.hlsli"
