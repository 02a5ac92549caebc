// The finished frame in t0, as an RGB10A2 or scRGB target holds it.
#include "common.hlsli"
#include "transfer.hlsli"

Texture2D<float4> unpacked : register(t1);
Texture2D<float4> original : register(t2);

float4 Shade(int2 pixel) {
  float4 color = Texel(source, pixel);
  // There and back would lose a bit or two of a pixel that no glass has touched.
  bool untouched = all(color == Texel(unpacked, pixel));
  if (white_level > 0) {
    color.rgb = Finite(ToLinear(color.rgb) * white_level);
  } else {
    // Some drivers store ten bits by dropping the last six of sixteen, which is up to a step off.
    float4 steps = float4(1023, 1023, 1023, 3);
    color = round(color * steps) / steps;
  }
  return untouched ? Texel(original, pixel) : color;
}

#include "entry.hlsli"
