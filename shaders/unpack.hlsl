// An RGB10A2 or scRGB backdrop, as display-encoded values.
#include "common.hlsli"
#include "transfer.hlsli"

float4 Shade(int2 pixel) {
  float4 texel = Texel(source, pixel);
  if (white_level > 0) texel.rgb = ToEncoded(Finite(texel.rgb) / white_level);
  return float4(texel.rgb, saturate(texel.a));
}

#include "entry.hlsli"
