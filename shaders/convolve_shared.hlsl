// A kernel of up to 65 taps along one axis. A group fetches 8 lines into shared memory once, and
// each thread slides the kernel over a run of 8 pixels. Like blur_fused.hlsl, it needs barriers.
#include "launch.hlsli"

cbuffer SharedConvolveConstants : register(b1) {
  float4 weights[20];  // from tap -radius on, after 8 zeros and before more
  int2 axis;
  int radius;
};

Texture2D<float4> source : register(t0);
RWTexture2D<TARGET_TYPE> target : register(u0);

static const int kLines = 8, kLength = 128, kRun = 8, kRuns = kLength / kRun, kLongestRadius = 32;

groupshared float4 texels[kLength + 2 * kLongestRadius][kLines];

[numthreads(kLines, kRuns, 1)]
void Main(uint3 group : SV_GroupID, uint3 thread : SV_GroupThreadID) {
  int4 tile = TileOf(GroupNumber(group), kLength * axis + kLines * axis.yx);
  int2 start = tile.xy + thread.x * axis.yx;

  [unroll] for (int i = 0; i < kLength + 2 * kLongestRadius; i += kRuns) {
    int along = i + thread.y;
    texels[along][thread.x] = source.Load(int3(Folded(start + (along - radius) * axis), 0));
  }
  GroupMemoryBarrierWithGroupSync();

  int first = thread.y * kRun;
  if (any(start + first * axis >= tile.zw)) return;

  // Each step takes 8 texels to all 8 pixels, which needs 15 weights.
  float4 sums[kRun] = (float4[kRun])0;
  [loop] for (int at = 0; at < 2 * radius + kRun; at += kRun) {
    float4 near[4] = {weights[at / 4u], weights[at / 4u + 1], weights[at / 4u + 2], weights[at / 4u + 3]};
    [unroll] for (int k = 0; k < kRun; ++k) {
      float4 texel = texels[first + at + k][thread.x];
      [unroll] for (int j = 0; j < kRun; ++j) sums[j] += near[(8 + k - j) >> 2][(8 + k - j) & 3] * texel;
    }
  }

  [unroll] for (int j = 0; j < kRun; ++j) {
    int2 pixel = start + (first + j) * axis;
    if (all(pixel < tile.zw)) target[pixel] = sums[j];
  }
}
