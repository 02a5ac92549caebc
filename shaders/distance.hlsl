// The distance to the edge, negative inside, from the flooded seeds in t0.
#include "common.hlsli"

cbuffer DistanceConstants : register(b1) { float reach; };  // of the flood

Texture2D<float4> mask : register(t1);

float4 Shade(int2 pixel) {
  float to_edge = min(length(Texel(source, pixel).xy - Centre(pixel)), reach);
  return float4(Texel(mask, pixel).a > 0.5 ? -to_edge : to_edge, 0, 0, 1);
}

#include "entry.hlsli"
