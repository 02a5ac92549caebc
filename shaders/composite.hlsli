#include "body.hlsli"

// Glass over shadow over what is below, faded together. All three are premultiplied.
float4 Composite(float4 below, float4 shadow, Glass glass, float opacity) {
  float4 shaded = shadow + below * (1 - shadow.a);
  float4 over = glass.color + shaded * (1 - glass.color.a);
  return lerp(below, float4(over.rgb, over.a - glass.transparency), opacity);
}
