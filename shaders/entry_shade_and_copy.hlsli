// Like entry.hlsli, for a pass that changes t0 only within `footprint`. As a compute shader it
// also copies the rest of the region, in the same dispatch. The first groups shade, one pixel a
// thread, so that the slow ones start first; the others copy, eight pixels a thread.
#ifdef COMPUTE

RWTexture2D<TARGET_TYPE> target : register(u0);

int2 CopyOffset(int i) { return int2(i & 3, i >> 2) * 16; }

[numthreads(16, 16, 1)]
void Main(uint3 group : SV_GroupID, uint3 thread : SV_GroupThreadID) {
  uint number = GroupNumber(group);
  if (number < (uint)shading_groups) {
    int4 tile = TileOf(number, 16);
    int2 pixel = tile.xy + int2(thread.xy);
    if (all(pixel < tile.zw)) target[pixel] = Shade(pixel);
  } else if (copy_columns > 0) {
    uint tile = number - shading_groups;
    uint columns = copy_columns;
    int2 first = region.xy + int2(uint2(tile % columns, tile / columns) * uint2(64, 32) + thread.xy);
    float4 texels[8];
#define FETCH(i) Texel(source, first + CopyOffset(i))
    FILL_8(texels, 0, FETCH);
    [unroll] for (int j = 0; j < 8; ++j) {
      int2 pixel = first + CopyOffset(j);
      if (all(pixel < region.zw) && !Within(footprint, pixel)) target[pixel] = texels[j];
    }
  }
}

#else
#include "entry.hlsli"
#endif
