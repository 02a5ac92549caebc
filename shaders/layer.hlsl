// A layer over t0: shadow, refracted backdrop, tint and highlight, or a debug view of these.
#include "common.hlsli"
#include "composite.hlsli"
#include "highlight.hlsli"
#include "paint.hlsli"
#include "refraction.hlsli"

Texture2D<float4> field : register(t2);
Texture2D<float4> frosted : register(t3);
Texture2D<float4> blurred_silhouette : register(t4);

float4 Shadow(float2 p) {
  float2 uv = (p - shadow_origin) * shadow_texel_size;
  return shadow_strength * blurred_silhouette.SampleLevel(bilinear, uv, 0);
}

float4 Backdrop(float2 p, float2 offset) {
  float4 color = Behind(frosted, p + offset);
#ifdef EXTENDED
  if (dispersion != 0) color = Disperse(frosted, p, offset, dispersion);
  if (saturation != 1) color = Saturated(color, saturation, 1);
#endif
  return color;
}

Glass Body(int2 pixel) {
  int2 cell = OnGrid(pixel);
  float4 paint = Paint(cell);
  float4 color = 0;
  if (paint.a > 0) {
    float3 texel = Texel(field, cell).xyz;
    float2 normal = texel.xy;
    float inside = max(-texel.z, 0);
    float bevel = height > 0 ? Fade(0, height, inside) : 0;

    color = paint.a * Backdrop(Centre(pixel), -normal * (bevel * amount));
    // Clearer in the middle than at the rim, which gives the glass its volume.
    if (debug_view >= VIEW_TINT) color = lerp(paint, color, translucency * (1 - 0.4 * bevel));
    if (debug_view >= VIEW_HIGHLIGHT) {
      float rim = RimLight(inside, normal, light, RimWidth(height), height);
      color = Whitened(color, highlight * rim, paint.a);
    }
  }
  return Covering(color, paint.a);
}

float4 Shade(int2 pixel) {
  float4 shadow = Shadow(Centre(pixel));
  Glass body = Body(pixel);
  float4 composite = Composite(Texel(source, pixel), shadow, body, opacity);
  return debug_view == VIEW_COMPOSITE ? composite : debug_view == VIEW_SHADOW ? shadow : body.color;
}

#include "entry_shade_and_copy.hlsli"
