// A pixel beside the mask's edge stores the nearest point of that edge.
#include "common.hlsli"

cbuffer SeedConstants : register(b1) { float least_contrast; };  // in levels, across the edge

static const float kNoSeed = -65536;

// Alpha in whole levels, so that every decision below is exact.
float Height(int2 pixel) { return round(Source(pixel).a * 255); }

#include "sobel.hlsli"

// `best` is the way to the neighbour across the edge that differs most so far, and by how much.
float3 Consider(float3 best, int2 pixel, int2 way) {
  float own = Height(pixel), other = Height(pixel + way);
  bool across = (own > 127) != (other > 127);
  return across && abs(other - own) > best.z ? float3(way, abs(other - own)) : best;
}

float4 Shade(int2 pixel) {
  float3 best = Consider(0, pixel, int2(1, 0));
  best = Consider(best, pixel, int2(-1, 0));
  best = Consider(best, pixel, int2(0, 1));
  best = Consider(best, pixel, int2(0, -1));

  float2 seed = kNoSeed;
  if (best.z >= least_contrast) {
    // Where the slope is within 60 degrees of that way, the nearest point lies along the slope.
    float2 slope = Sobel(pixel);
    float along = dot(slope, best.xy), squared = dot(slope, slope);
    float2 toward = 4 * along * along > squared ? slope * (along / squared) : best.xy;
    seed = Centre(pixel) + toward * (abs(Height(pixel) - 127.5) / best.z);
  }
  return float4(seed, 0, 1);
}

#include "entry.hlsli"
