// Both axes of the short blur in one dispatch. A group blurs 128 rows across, one to a thread, into
// shared memory, and then 96 rows of those down. A narrow tile spreads a small region over many cores.
//
// Wine's compiler has no barriers. So that it can still compile an edit of any other shader, this
// file includes nothing that such an edit is likely to touch.
#include "launch.hlsli"

cbuffer FusedBlurConstants : register(b1) { float4 weights[5]; };  // of taps 0 to 16

Texture2D<float4> source : register(t0);
RWTexture2D<TARGET_TYPE> target : register(u0);

static const int kColumns = 8, kRows = 96, kApron = 16;
static const int kRunDown = 6;

// A whole number up to 255 needs only the upper half of its float, so a word holds two levels. The
// spare column keeps the rows in different banks.
groupshared uint red_green[kRows + 2 * kApron][kColumns + 1];
groupshared uint blue_alpha[kRows + 2 * kApron][kColumns + 1];

uint Packed(float2 levels) { return asuint(levels.x) | asuint(levels.y) >> 16; }
float2 Unpacked(uint word) { return asfloat(uint2(word & 0xffff0000, word << 16)); }

float Weight(int tap) { return weights[abs(tap) >> 2][abs(tap) & 3]; }

void BlurAcross(int row, int2 first) {
  float4 texels[kColumns + 2 * RADIUS];
  [unroll] for (int i = 0; i < kColumns + 2 * RADIUS; ++i) {
    texels[i] = source.Load(int3(clamp(first + int2(i - RADIUS, 0), 0, source_last), 0));
  }
  [unroll] for (int x = 0; x < kColumns; ++x) {
    float4 sum = 0;
    [unroll] for (int tap = -RADIUS; tap <= RADIUS; ++tap) sum += Weight(tap) * texels[x + RADIUS + tap];
    float4 levels = round(sum * 255);  // as an 8-bit texture between two passes would
    red_green[row][x] = Packed(levels.rg);
    blue_alpha[row][x] = Packed(levels.ba);
  }
}

void BlurDown(int2 in_tile, int4 tile) {
  float4 levels[kRunDown + 2 * RADIUS];
  [unroll] for (int i = 0; i < kRunDown + 2 * RADIUS; ++i) {
    int row = in_tile.y + kApron - RADIUS + i;
    levels[i] = float4(Unpacked(red_green[row][in_tile.x]), Unpacked(blue_alpha[row][in_tile.x]));
  }
  [unroll] for (int y = 0; y < kRunDown; ++y) {
    float4 sum = 0;
    [unroll] for (int tap = -RADIUS; tap <= RADIUS; ++tap) sum += Weight(tap) * levels[y + RADIUS + tap];
    int2 pixel = tile.xy + in_tile + int2(0, y);
    if (pixel.y < tile.w) target[pixel] = sum * (1 / 255.0);
  }
}

[numthreads(kRows + 2 * kApron, 1, 1)]
void Main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  int4 tile = TileOf(GroupNumber(group), int2(kColumns, kRows));

  int2 first = tile.xy + int2(0, thread - kApron);
  if (first.y < tile.w + kApron + kRunDown) BlurAcross(thread, first);
  GroupMemoryBarrierWithGroupSync();

  int2 in_tile = int2(thread % kColumns, thread / kColumns * kRunDown);
  if (all(tile.xy + in_tile < tile.zw)) BlurDown(in_tile, tile);
}
