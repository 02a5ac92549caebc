// Onto a grid twice as coarse, under a tent of 3 x 3 taps. Cell i lies on pixel 2 * (i - margin).
// A GPU is slow to load every other texel of a row. So each thread filters one column of pixels,
// and the rows are halved in shared memory. Like blur_fused.hlsl, it needs barriers.
#include "launch.hlsli"

cbuffer ReduceConstants : register(b1) { int margin; };

Texture2D<float4> source : register(t0);
RWTexture2D<TARGET_TYPE> target : register(u0);

static const int kColumns = 31, kRows = 8, kThreads = 64;

groupshared float down[4][kRows][kThreads];  // a plane for each channel

float4 Tent(float4 before, float4 middle, float4 after) { return 0.25 * (before + after) + 0.5 * middle; }

float4 Down(int x, int y) { return float4(down[0][y][x], down[1][y][x], down[2][y][x], down[3][y][x]); }

[numthreads(kThreads, 1, 1)]
void Main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  int4 tile = TileOf(GroupNumber(group), int2(kColumns, kRows));

  float4 texels[2 * kRows + 1];
  [unroll] for (int i = 0; i <= 2 * kRows; ++i) {
    texels[i] = source.Load(int3(Folded(2 * (tile.xy - margin) - 1 + int2(thread, i)), 0));
  }
  [unroll] for (int row = 0; row < kRows; ++row) {
    float4 sum = Tent(texels[2 * row], texels[2 * row + 1], texels[2 * row + 2]);
    [unroll] for (int c = 0; c < 4; ++c) down[c][row][thread] = sum[c];
  }
  GroupMemoryBarrierWithGroupSync();

  int x = thread % 32;
  if (x == kColumns) return;
  [unroll] for (int pair = 0; pair < kRows; pair += 2) {
    int y = pair + thread / 32;
    float4 sum = Tent(Down(2 * x, y), Down(2 * x + 1, y), Down(2 * x + 2, y));
    int2 cell = tile.xy + int2(x, y);
    if (all(cell < tile.zw)) target[cell] = sum;
  }
}
