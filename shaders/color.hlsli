// What glass does to a colour. Colours are display-encoded and premultiplied. Those of an scRGB
// frame may lie beyond 0..1, and its passes are always EXTENDED.

// The sRGB curve and its inverse, carried on above 1 and mirrored below 0.
float3 ToLinear(float3 encoded) {
  float3 a = abs(encoded);
  float3 curve = a < 0.04045 ? a / 12.92 : pow((a + 0.055) / 1.055, 2.4);
  return encoded < 0 ? -curve : curve;
}

float3 ToEncoded(float3 light) {
  float3 a = abs(light);
  float3 curve = a < 0.0031308 ? a * 12.92 : 1.055 * pow(a, 1 / 2.4) - 0.055;
  return light < 0 ? -curve : curve;
}

// WCAG's relative luminance, of linear light.
float Luminance(float3 light) { return dot(light, float3(0.2126, 0.7152, 0.0722)); }

float Brightest(float3 color) { return max(max(color.r, color.g), color.b); }

// A gain on chroma, and then one on the colour. The result goes no further beyond 0..1 than the
// colour did.
float4 Saturated(float4 color, float saturation, float darkening) {
  float luma = dot(color.rgb, float3(0.213, 0.715, 0.072));
  float3 gained = lerp(luma, color.rgb, saturation) * darkening;
#ifdef EXTENDED
  float least = min(-Brightest(-color.rgb), 0), most = max(Brightest(color.rgb), 1);
  return float4(clamp(gained, least, most), color.a);
#else
  return float4(saturate(gained), color.a);
#endif
}

float4 Tinted(float4 color, float4 tint) { return lerp(color, float4(tint.rgb, 1), tint.a); }

// Toward `white` by a share. What is brighter already stays as it is.
float4 Whitened(float4 color, float share, float white) {
#ifdef EXTENDED
  return lerp(color, max(color, white), share);
#else
  return lerp(color, white, share);
#endif
}

// Brings the luminance within `room` of the pole, which is black or white. It begins to give way
// `knee` before that. What lies behind a window is unknown, so the result is opaque.
float4 Legible(float4 color, float pole, float room, float knee) {
  float3 light = ToLinear(color.rgb);
  float away = max(lerp(Luminance(light), 1 - Luminance(light), pole), room - knee);
  return float4(ToEncoded(lerp(pole, light, SmoothMin(away, room, knee) / away)), 1);
}
