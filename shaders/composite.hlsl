// Lays the shadow pass and the glass pass over t0. Transparency is drawn only where there is glass.
#include "common.hlsli"
#include "composite.hlsli"

cbuffer CompositeConstants : register(b1) { float opacity; };

Texture2D<float4> shadow : register(t1);
Texture2D<float4> glass : register(t2);
Texture2D<float4> transparency : register(t3);

float4 Shade(int2 pixel) {
  float4 color = Texel(glass, pixel);
  Glass body = {color, color.a > 0 ? Texel(transparency, pixel).a : 0};
  return Composite(Texel(source, pixel), Texel(shadow, pixel), body, opacity);
}

#include "entry.hlsli"
