// What the passes of a layer know of it, and its colour.
#define REVISION_PAINT 2
cbuffer LayerConstants : register(b1) {
  float4 tint_from;
  float4 tint_to;
  float2 tint_centre;  // on the layer's grid
  float2 tint_slope;
  int2 grid_origin;  // in the pixels that the pass writes
  int2 grid_last;
  float2 shadow_origin;  // in the frame
  float2 shadow_texel_size;
  float2 texel_size;
  float2 light;
  float amount;
  float height;
  float translucency;
  float highlight;
  float opacity;
  float shadow_strength;
  float shadow_shade;  // how much of the layer's colour its shadow has
  float saturation;
  float dispersion;
  float rim_width;  // 0 lets it grow with the lens
  int blend;
  int shadow_multiplies;
  float2 ramp;  // of the translucency, in depths below `top`
  float top;    // of the rectangle, on the grid
  int hard_edges;
  int shadow_subtracts;
  float band_width;  // 0 is no band
  float band_translucency;
  float glint;  // its strength
  float glint_inset;
  float glint_width;
};

Texture2D<float4> mask : register(t1);

int2 OnGrid(int2 pixel) { return clamp(pixel - grid_origin, 0, grid_last); }

// The layer's own colour under its tint, premultiplied.
float4 Paint(int2 cell) {
  float4 own = Texel(mask, cell);
  float along = saturate(0.5 + dot(Centre(cell) - tint_centre, tint_slope));
  float4 tint = lerp(tint_from, tint_to, along);
  return float4(lerp(own.rgb, tint.rgb * own.a, tint.a), own.a);
}
