// What every pass is told, and which pixels a group of a compute shader takes.
#ifndef LAUNCH_HLSLI
#define LAUNCH_HLSLI

// Regions are (left, top, right, bottom), without right and bottom.
cbuffer CommonConstants : register(b0) {
  int4 region;         // holds the pixels to write
  int4 footprint;      // the part of it where an element may draw
  int2 source_last;    // the last texel of t0
  int debug_view;      // what an element's shader writes: one of the views of common.hlsli
  int shading_groups;  // see entry_shade_and_copy.hlsli
  int copy_columns;
  int island_count;
  int4 islands[8];       // the regions that one dispatch covers, one after another
  int4 island_tiles[8];  // the number of each one's first group, and of its columns of tiles
};

#ifdef UNORM_TARGET
#define TARGET_TYPE unorm float4
#else
#define TARGET_TYPE float4
#endif

// The texel of t0 that a blur takes for any pixel: the nearest, or else that of a mirror image.
int2 Folded(int2 pixel) {
#ifdef EXTENDED
  uint2 period = 2 * (source_last + 1);
  uint2 phase = uint2(max(pixel, -1 - pixel)) % period;
  return min(phase, period - 1 - phase);
#else
  return clamp(pixel, 0, source_last);
#endif
}

uint GroupNumber(uint3 group) { return group.y * 64 + group.x; }

// The first pixel of a group's tile, and the end of its island.
int4 TileOf(uint number, int2 size) {
  int4 island = islands[0];
  uint2 plan = island_tiles[0].xy;
  // Written out, because some compilers copy a whole array to index it at run time.
#define TRY_ISLAND(i) if (number >= (uint)island_tiles[i].x) { island = islands[i]; plan = island_tiles[i].xy; }
  [branch] if (island_count > 1) {
    TRY_ISLAND(1) TRY_ISLAND(2) TRY_ISLAND(3) TRY_ISLAND(4) TRY_ISLAND(5) TRY_ISLAND(6) TRY_ISLAND(7)
  }
  uint tile = number - plan.x;
  return int4(island.xy + int2(tile % plan.y, tile / plan.y) * size, island.zw);
}

#endif
