// How a pass reads a texture, and the small functions that many share.
#ifndef COMMON_HLSLI
#define COMMON_HLSLI

#include "launch.hlsli"

#define VIEW_SHADOW 0
#define VIEW_SDF 1
#define VIEW_LENS 2
#define VIEW_DIRECTION 3
#define VIEW_REFRACTION 4
#define VIEW_DISPERSION 5
#define VIEW_SATURATION 6
#define VIEW_BACKDROP 7
#define VIEW_TINT 8
#define VIEW_HIGHLIGHT 9
#define VIEW_GLASS 10
#define VIEW_COMPOSITE 11
#define VIEW_TRANSPARENCY 12

Texture2D<float4> source : register(t0);
SamplerState bilinear : register(s0);

// Fills eight elements of an array. Wine 10's compiler crashes when it unrolls a loop that does.
#define FILL_8(array, at, value) \
  array[at] = value(at); array[at + 1] = value(at + 1); array[at + 2] = value(at + 2); \
  array[at + 3] = value(at + 3); array[at + 4] = value(at + 4); array[at + 5] = value(at + 5); \
  array[at + 6] = value(at + 6); array[at + 7] = value(at + 7)

float4 Texel(Texture2D<float4> image, int2 pixel) { return image.Load(int3(pixel, 0)); }

// A texel of t0, clamped to the edge.
float4 Source(int2 pixel) { return Texel(source, clamp(pixel, 0, source_last)); }

bool Within(int4 bounds, int2 pixel) { return all(pixel >= bounds.xy) && all(pixel < bounds.zw); }

float2 Centre(int2 pixel) { return float2(pixel) + 0.5; }

float Fade(float from, float to, float x) { return 1 - smoothstep(from, to, x); }

// The smaller of a and b, less up to k / 4 where they are within k of each other.
float SmoothMin(float a, float b, float k) {
  float overlap = max(k - abs(a - b), 0);
  return min(a, b) - overlap * overlap / (4 * k);
}

#endif
