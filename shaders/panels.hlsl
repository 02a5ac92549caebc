// Any number of panels that share a blur, in one pass.
#include "common.hlsli"
#include "fused.hlsli"

float4 Shade(int2 pixel) {
  uint2 list = ListAt(pixel);
  float4 color = Texel(source, pixel);
  [loop] for (uint i = list.x; i < list.y; ++i) {
    // Loading a record costs more than shading, and most pixels need little of it or nothing.
    uint index = tiles[i];
    float4 box = table[7 * index], shadow = table[7 * index + 2];
    [branch] if (all(abs(Centre(pixel) - box.xy) < box.zw + 1)) {
      color = PanelOver(color, LoadPanel(index), LoadExtras(index), pixel);
    } else [branch] if (all(abs(Centre(pixel) - shadow.xy) < box.zw + shadow.z)) {
      Panel panel = LoadPanel(index);
      color = Composite(color, Shadow(panel, LoadExtras(index), pixel), (Glass)0, panel.opacity);
    }
  }
  return color;
}

#include "entry_shade_and_copy.hlsli"
