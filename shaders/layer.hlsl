// A layer over t0: shadow, refracted backdrop, tint and highlight, or a debug view of these.
#define REVISION_LAYER 2
#include "common.hlsli"
#include "blend.hlsli"
#include "composite.hlsli"
#include "highlight.hlsli"
#include "paint.hlsli"
#include "refraction.hlsli"

Texture2D<float4> field : register(t2);
Texture2D<float4> frosted : register(t3);
Texture2D<float4> blurred_silhouette : register(t4);

// The blurred silhouette where it falls, at its strength.
float4 Cast(int2 pixel) {
  float2 uv = (Centre(pixel) - shadow_origin) * shadow_texel_size;
  return shadow_strength * blurred_silhouette.SampleLevel(bilinear, uv, 0);
}

// What a shadow that subtracts takes from each channel. A coloured silhouette has 0.6 of its paint.
float3 Darkness(float4 cast) { return max(cast.a - cast.rgb * (1 / 0.6), 0); }

float4 Shadow(int2 pixel, float4 cast) {
#ifdef EXTENDED
  float3 below = Texel(source, pixel).rgb;
  if (shadow_subtracts) {
    cast = float4(-min(Darkness(cast), max(below, 0)), 0);
  } else if (shadow_multiplies) {
    cast.rgb *= below;
  }
#endif
  return cast;
}

// A line that begins sharply and is brightest facing the light, over a faint glow.
float Glint(float inside, float facing) {
  float depth = inside - glint_inset, toward = 1 + facing;
  float stripe = saturate(depth + 0.5) * Fade(0, glint_width, depth);
  return glint * (stripe * (0.2 + 0.2 * toward * toward) + 0.09 * Fade(0, 2.5 * glint_width, inside));
}

float4 Backdrop(float2 p, float2 offset) {
  float4 color = Behind(frosted, p + offset);
#ifdef EXTENDED
  if (dispersion != 0) color = Disperse(frosted, p, offset, dispersion);
  if (saturation != 1) color = Saturated(color, saturation, 1);
#endif
  return color;
}

Glass Body(int2 pixel, float4 cast) {
  int2 cell = OnGrid(pixel);
  float4 paint = Paint(cell);
  float coverage = paint.a;
  float4 color = 0;
  if (coverage > 0) {
    float3 texel = Texel(field, cell).xyz;
    float2 normal = texel.xy;
    float inside = max(-texel.z, 0), width = RimWidth(height), clearness = translucency;
#ifdef EXTENDED
    if (hard_edges) inside = abs(texel.z);  // the faint side of a fade is no rim either
    if (rim_width > 0) width = rim_width;
    if (ramp.y > ramp.x) clearness *= smoothstep(ramp.x, ramp.y, Centre(cell).y - top);
#endif
    float bevel = height > 0 ? Fade(0, height, inside) : 0;
    float4 backdrop = Backdrop(Centre(pixel), -normal * (bevel * amount));
#ifdef EXTENDED
    if (shadow_subtracts) backdrop.rgb = max(backdrop.rgb - Darkness(cast), min(backdrop.rgb, 0));
    if (blend != 0) paint = Blended(blend, paint, saturate(backdrop.rgb));
#endif

    color = coverage * backdrop;
    // Clearer in the middle than at the rim, which gives the glass its volume.
    clearness *= 1 - 0.4 * bevel;
#ifdef EXTENDED
    if (band_width > 0) clearness = lerp(clearness, band_translucency, Fade(0, band_width, inside));
#endif
    if (debug_view >= VIEW_TINT) color = lerp(paint, color, clearness);
    if (debug_view >= VIEW_HIGHLIGHT) {
      color = Whitened(color, highlight * RimLight(inside, normal, light, width, height), coverage);
#ifdef EXTENDED
      if (glint > 0) {
        color = min(color + Glint(inside, dot(normal, light)) * coverage, max(color, coverage));
      }
#endif
    }
  }
  return Covering(color, coverage);
}

float4 Shade(int2 pixel) {
  float4 cast = Cast(pixel);
  float4 shadow = Shadow(pixel, cast);
  Glass body = Body(pixel, cast);
  float4 composite = Composite(Texel(source, pixel), shadow, body, opacity);
  return debug_view == VIEW_COMPOSITE ? composite : debug_view == VIEW_SHADOW ? shadow : body.color;
}

#include "entry_shade_and_copy.hlsli"
