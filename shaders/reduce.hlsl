// Onto a grid twice as coarse, under a tent of 3 x 3 taps. Cell i lies on pixel 2 * (i - 1).
#include "common.hlsli"

float4 Tent(float4 before, float4 middle, float4 after) { return 0.25 * (before + after) + 0.5 * middle; }

float4 Row(int2 origin, int2 at) {
  return Tent(Source(origin + (at - int2(1, 0))), Source(origin + at), Source(origin + (at + int2(1, 0))));
}

float4 Shade(int2 block, int2 in_block) {
  int2 origin = 4 * block, at = 2 * (in_block - 1);
  return Tent(Row(origin, at - int2(0, 1)), Row(origin, at), Row(origin, at + int2(0, 1)));
}

#include "entry_blocks.hlsli"
