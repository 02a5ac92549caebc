// Like entry.hlsli, for a pass whose neighbouring pixels read the same texels. The including file
// has `float4 Shade(int2 block, int2 in_block)`, of the pixel 2 * block + in_block. A thread of a
// compute shader takes a whole block of 2 x 2, and the compiler merges the loads.
#ifdef COMPUTE

RWTexture2D<TARGET_TYPE> target : register(u0);

static const int kTileSide = 31;  // 16 blocks hold it, even if it starts at an odd pixel

[numthreads(16, 16, 1)]
void Main(uint3 group : SV_GroupID, uint3 thread : SV_GroupThreadID) {
  int4 tile = TileOf(GroupNumber(group), kTileSide);
  tile.zw = min(tile.zw, tile.xy + kTileSide);
  int2 block = (tile.xy >> 1) + int2(thread.xy);
  float4 colors[4] = {Shade(block, int2(0, 0)), Shade(block, int2(1, 0)),
                      Shade(block, int2(0, 1)), Shade(block, int2(1, 1))};
  [unroll] for (int i = 0; i < 4; ++i) {
    int2 pixel = 2 * block + int2(i & 1, i >> 1);
    if (Within(tile, pixel)) target[pixel] = colors[i];
  }
}

#else

float4 Main(float4 position : SV_Position) : SV_Target {
  int2 pixel = int2(position.xy);
  return Shade(pixel >> 1, pixel & 1);
}

#endif
