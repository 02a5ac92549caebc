// Lays the shadow pass and the glass pass over t0. Transparency is drawn only where there is glass.
#define REVISION_COMPOSITE 2
#include "common.hlsli"
#include "composite.hlsli"

cbuffer CompositeConstants : register(b1) { float opacity; };

Texture2D<float4> shadow : register(t1);
Texture2D<float4> glass : register(t2);
Texture2D<float4> transparency : register(t3);

float4 Shade(int2 pixel) {
  float4 color = Texel(glass, pixel);
  float4 clear = color.a > 0 ? Texel(transparency, pixel) : 0;  // red is Body's `through`
  Glass body = {color, clear.a};
  return Composite(Texel(source, pixel), Texel(shadow, pixel), body, opacity) + clear.r * Texel(source, pixel);
}

#include "entry.hlsli"
