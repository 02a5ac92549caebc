// Takes the place of frost.hlsli in a trial of glass in one dispatch. `blurred` is then the sharp
// backdrop, and each look at it is a Gaussian of sigma 1.5, as 5 x 5 bilinear taps.
#include "refraction.hlsli"

Texture2D<float4> blurred : register(t1);

static const float kOffsets[5] = {-3.174, -1.339, 0, 1.339, 3.174};
static const float kWeights[5] = {0.0437, 0.323, 0.2666, 0.323, 0.0437};

float4 FrostBehind(uint member, float2 p) {
  float4 sum = 0;
  [unroll] for (int y = 0; y < 5; ++y) {
    [unroll] for (int x = 0; x < 5; ++x) {
      sum += kWeights[x] * kWeights[y] * Behind(blurred, p + float2(kOffsets[x], kOffsets[y]));
    }
  }
  return sum;
}

float4 FrostAt(uint member, int2 pixel) { return FrostBehind(member, Centre(pixel)); }

// The trial's glass has no dispersion, which would take seven times the taps.
float4 FrostDispersed(uint member, float2 p, float2 offset, float spread) { return 0; }
