// The blend modes of CSS, numbered as BlendMode is.
#define BLEND_MULTIPLY 1
#define BLEND_SCREEN 2
#define BLEND_OVERLAY 3
#define BLEND_DARKEN 4
#define BLEND_LIGHTEN 5
#define BLEND_HARD_LIGHT 6
#define BLEND_SOFT_LIGHT 7
#define BLEND_PLUS_LIGHTER 8
#define BLEND_PLUS_DARKER 9
#define BLEND_DESTINATION_OUT 10

// What soft light brightens a colour to, at most.
float3 Lifted(float3 b) {
  float3 dark = min(b, 0.25);
  return ((16 * dark - 12) * dark + 4) * dark + sqrt(max(b, 0.25)) - 0.5;
}

// The colour that `paint` takes over the backdrop `b`. Both it and the result are premultiplied.
float4 Blended(int mode, float4 paint, float3 b) {
  float3 s = paint.rgb, color = s;
  float a = paint.a;
  float3 darker = min(2 * s - a, 0), lighter = max(2 * s - a, 0);
  if (mode == BLEND_MULTIPLY) color = s * b;
  if (mode == BLEND_SCREEN) color = s + (a - s) * b;
  if (mode == BLEND_OVERLAY) color = 2 * (s * min(b, 0.5) + (a - s) * max(b - 0.5, 0));
  if (mode == BLEND_DARKEN) color = min(s, a * b);
  if (mode == BLEND_LIGHTEN) color = max(s, a * b);
  if (mode == BLEND_HARD_LIGHT) color = (a + darker) * b + lighter * (1 - b);
  if (mode == BLEND_SOFT_LIGHT) color = (a + darker * (1 - b)) * b + lighter * (Lifted(b) - b);
  if (mode == BLEND_PLUS_LIGHTER) color = min(s + a * b, a);
  if (mode == BLEND_PLUS_DARKER) color = max(s + a * b - a, 0);
  return mode == BLEND_DESTINATION_OUT ? 0 : float4(color, a);
}
