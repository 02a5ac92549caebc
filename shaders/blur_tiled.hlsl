// The blur along one axis, tiled in registers: a thread fetches 40 texels and writes 8 pixels.
// It is a pixel shader that stores, which the library's own textures allow even where the target does not.
#include "common.hlsli"
#include "gaussian.hlsli"

RWTexture2D<TARGET_TYPE> target : register(u1);  // slot 0 is the render target's

// Written out, because Wine 10's compiler takes seconds to unroll this as a loop.
#define PAIR(at, tap) WEIGHT(tap) * (texels[at - (tap)] + texels[at + (tap)])
#define PAIRS(at, tap) PAIR(at, tap) + PAIR(at, tap + 1) + PAIR(at, tap + 2) + PAIR(at, tap + 3)
#define BLURRED(at) WEIGHT(0) * texels[at] + PAIRS(at, 1) + PAIRS(at, 5) + PAIRS(at, 9) + PAIRS(at, 13)

// Neighbouring threads lie across the axis, where they fetch neighbouring texels.
void BlurRun(int2 thread) {
  int2 first = region.xy + thread.x * axis.yx + thread.y * 8 * axis;

  float4 texels[40];
#define FETCH(i) Source(first + (i - 16) * axis)
  FILL_8(texels, 0, FETCH);
  FILL_8(texels, 8, FETCH);
  FILL_8(texels, 16, FETCH);
  FILL_8(texels, 24, FETCH);
  FILL_8(texels, 32, FETCH);

  float4 sums[8];
#define BLUR(j) BLURRED(j + 16)
  FILL_8(sums, 0, BLUR);

  [unroll] for (int k = 0; k < 8; ++k) {
    int2 pixel = first + k * axis;
    if (all(pixel < region.zw)) target[pixel] = sums[k];
  }
}

// The render target only counts out the threads, and nothing reads it.
float4 Main(float4 position : SV_Position) : SV_Target {
  BlurRun(int2(position.xy));
  return 0;
}
