// Both axes of a kernel of up to 65 taps in one dispatch. A group blurs up to 160 rows across, one
// to a thread, into shared memory, and then 96 rows of those down. Like blur_fused.hlsl, it needs
// barriers.
#define REVISION_CONVOLVE_SHARED 2
#include "launch.hlsli"

cbuffer SharedConvolveConstants : register(b1) {
  float4 weights[20];  // from tap -radius on, after 8 zeros and before more
  int radius;
};

Texture2D<float4> source : register(t0);
RWTexture2D<TARGET_TYPE> target : register(u0);

static const int kRun = 8, kRows = 96, kLongestRadius = 32;

groupshared float4 across[kRows + 2 * kLongestRadius][kRun + 1];  // the spare column spreads the banks

// Takes 8 texels to all 8 pixels of a run, which needs 15 weights.
void Accumulate(inout float4 sums[kRun], float4 texels[kRun], uint at) {
  float4 near[4] = {weights[at / 4], weights[at / 4 + 1], weights[at / 4 + 2], weights[at / 4 + 3]};
  [unroll] for (int k = 0; k < kRun; ++k) {
    [unroll] for (int j = 0; j < kRun; ++j) sums[j] += near[(8 + k - j) >> 2][(8 + k - j) & 3] * texels[k];
  }
}

void Fetch(out float4 texels[kRun], int left, int row) {
  int columns[kRun];
  [branch] if (left >= 0 && left + kRun - 1 <= source_last.x) {
    [unroll] for (int k = 0; k < kRun; ++k) columns[k] = left + k;
  } else {
    [unroll] for (int k = 0; k < kRun; ++k) columns[k] = Folded(int2(left + k, 0)).x;
  }
  [unroll] for (int i = 0; i < kRun; ++i) texels[i] = source.Load(int3(columns[i], row, 0));
}

// Each step's texels are fetched while the step before it is summed.
void BlurAcross(int row, int2 first, bool needed) {
  float4 sums[kRun] = (float4[kRun])0;
  [branch] if (needed) {
    int y = Folded(first).y;
    float4 texels[kRun], next[kRun];
    Fetch(texels, first.x - radius, y);
    int at = 0;
    [loop] for (; at < 2 * radius; at += kRun) {
      Fetch(next, first.x - radius + at + kRun, y);
      Accumulate(sums, texels, at);
      texels = next;
    }
    Accumulate(sums, texels, at);
  }
  [unroll] for (int x = 0; x < kRun; ++x) across[row][x] = sums[x];
}

void BlurDown(int2 in_tile, int4 tile) {
  float4 sums[kRun] = (float4[kRun])0;
  [loop] for (int at = 0; at < 2 * radius + kRun; at += kRun) {
    float4 texels[kRun];
    [unroll] for (int k = 0; k < kRun; ++k) texels[k] = across[in_tile.y + at + k][in_tile.x];
    Accumulate(sums, texels, at);
  }
  [unroll] for (int y = 0; y < kRun; ++y) {
    int2 pixel = tile.xy + in_tile + int2(0, y);
    if (pixel.y < tile.w) target[pixel] = sums[y];
  }
}

[numthreads(kRows + 2 * kLongestRadius, 1, 1)]
void Main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  int4 tile = TileOf(GroupNumber(group), int2(kRun, kRows));
  tile.w = min(tile.w, tile.y + kRows);

  int2 first = tile.xy + int2(0, thread - radius);
  BlurAcross(thread, first, first.y < tile.w + radius);
  GroupMemoryBarrierWithGroupSync();

  int2 in_tile = int2(thread % kRun, thread / kRun * kRun);
  if (all(tile.xy + in_tile < tile.zw)) BlurDown(in_tile, tile);
}
