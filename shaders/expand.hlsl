// From a coarse grid back to pixels. Cell i lies on pixel (i - margin) * factor.
#include "common.hlsli"

cbuffer ExpandConstants : register(b1) {
  float cells_per_pixel;
  float margin;
};

// The factor is even, so a pixel in an even row and the one below it lie between the same cells.
float4 Between(int2 even, int below) {
  float2 position = float2(even) * cells_per_pixel + margin;
  int2 cell = int2(position);
  float2 t = frac(position);
  return lerp(lerp(Texel(source, cell), Texel(source, cell + int2(1, 0)), t.x),
              lerp(Texel(source, cell + int2(0, 1)), Texel(source, cell + 1), t.x),
              t.y + below * cells_per_pixel);
}

#ifdef COMPUTE

RWTexture2D<TARGET_TYPE> target : register(u0);

static const int kRows = 31;  // 16 pairs of rows hold them, even if the first is odd

// A thread takes two pairs of pixels, and the compiler merges the loads of each pair.
[numthreads(16, 8, 1)]
void Main(uint3 group : SV_GroupID, uint3 thread : SV_GroupThreadID) {
  int4 tile = TileOf(GroupNumber(group), int2(16, kRows));
  tile.w = min(tile.w, tile.y + kRows);
  int2 first = int2(tile.x, tile.y & ~1) + int2(thread.x, 4 * thread.y), second = first + int2(0, 2);
  float4 colors[4] = {Between(first, 0), Between(first, 1), Between(second, 0), Between(second, 1)};
  [unroll] for (int i = 0; i < 4; ++i) {
    if (Within(tile, first + int2(0, i))) target[first + int2(0, i)] = colors[i];
  }
}

#else

float4 Shade(int2 pixel) { return Between(int2(pixel.x, pixel.y & ~1), pixel.y & 1); }

#include "entry.hlsli"

#endif
