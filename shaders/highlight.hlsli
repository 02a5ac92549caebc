// The width of the rim light's line, unless an element names one.
float RimWidth(float height) { return 1.5 + 0.12 * height; }

// The rim light's whiteness, `inside` pixels within the edge: a thin line, and a faint glow across
// the bevel. It is strongest facing the light and weaker opposite it.
float RimLight(float inside, float2 normal, float2 light, float width, float height) {
  float facing = dot(normal, light);
  float lobes = facing * facing * (facing < 0 ? 0.55 : 1);
  float glow = Fade(0, width + height, inside);
  return saturate(Fade(0, width, inside) * (0.25 + 1.2 * lobes) + 0.35 * glow * glow * lobes);
}
