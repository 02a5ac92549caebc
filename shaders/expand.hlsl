// From a coarse grid back to pixels. Cell i lies on pixel (i - 1) * factor.
#include "common.hlsli"

cbuffer ExpandConstants : register(b1) { float cells_per_pixel; };

// The factor is even, so the pixels of a block lie between the same four cells.
float4 Shade(int2 block, int2 in_block) {
  float2 position = float2(2 * block) * cells_per_pixel + 1;
  int2 cell = int2(position);
  float2 t = frac(position) + in_block * cells_per_pixel;
  return lerp(lerp(Texel(source, cell), Texel(source, cell + int2(1, 0)), t.x),
              lerp(Texel(source, cell + int2(0, 1)), Texel(source, cell + 1), t.x), t.y);
}

#include "entry_blocks.hlsli"
