// Each of 16 x 16 cells of a panel votes on its text: black text's share of the contrasts that
// black and white text would have with the glass there.
#define EXTENDED
#include "common.hlsli"
#include "color.hlsli"

cbuffer VoteConstants : register(b1) {
  int4 area;
  float4 tint;
  float saturation;
  float darkening;
};

float4 Shade(int2 cell) {
  int2 pixel = area.xy + (((2 * cell + 1) * (area.zw - area.xy)) >> 5);
  float4 color = Tinted(Saturated(Texel(source, pixel), saturation, darkening), tint);
  float flared = saturate(Luminance(ToLinear(color.rgb))) + 0.05;
  return float4(flared * flared / (flared * flared + 1.05 * 0.05), 0, 0, 1);
}

#include "entry.hlsli"
