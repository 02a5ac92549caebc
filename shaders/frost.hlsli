// What a panel shows of its blur. Each member of a MIXED group has a blur of its own.
#include "refraction.hlsli"

Texture2D<float4> blurred : register(t1);

#ifdef MIXED

// Shader model 5.0 cannot index textures.
#define EACH_LATER_MEMBER(DO) \
  DO(1, t2) DO(2, t3) DO(3, t4) DO(4, t7) DO(5, t8) DO(6, t9) DO(7, t10) DO(8, t11) DO(9, t12) \
  DO(10, t13) DO(11, t14) DO(12, t15) DO(13, t16) DO(14, t17) DO(15, t18)

#define DECLARE(i, slot) Texture2D<float4> blurred_##i : register(slot);
EACH_LATER_MEMBER(DECLARE)

float4 FrostAt(uint member, int2 pixel) {
  float4 color = Texel(blurred, pixel);
#define LOAD(i, slot) [branch] if (member == i) color = Texel(blurred_##i, pixel);
  EACH_LATER_MEMBER(LOAD)
  return color;
}

float4 FrostBehind(uint member, float2 p) {
  float4 color = Behind(blurred, p);
#define SAMPLE(i, slot) [branch] if (member == i) color = Behind(blurred_##i, p);
  EACH_LATER_MEMBER(SAMPLE)
  return color;
}

// Disperse as a loop, which holds that choice only once.
float4 FrostDispersed(uint member, float2 p, float2 offset, float spread) {
  float4 color = 0;
  [loop] for (int k = 3; k >= -3; --k) {
    float4 share = float4(k > 0 ? 2 / 7.0 : k == -3 ? 1 / 7.0 : 0, abs(k) < 2 ? 2 / 7.0 : k == 2 ? 1 / 7.0 : 0,
                          k < 0 ? 1 / 3.0 : 0, k == 0 ? 1 : 0);
    color += share * FrostBehind(member, p + offset * (1 + spread * (k / 3.0)));
  }
  return color;
}

#else

float4 FrostAt(uint member, int2 pixel) { return Texel(blurred, pixel); }
float4 FrostBehind(uint member, float2 p) { return Behind(blurred, p); }
float4 FrostDispersed(uint member, float2 p, float2 offset, float spread) {
  return Disperse(blurred, p, offset, spread);
}

#endif
