// What a lens shows, at a position in pixels. `texel_size` is the including file's.

// The sampler clamps too, but only coordinates that fit its fixed-point range.
float4 Behind(Texture2D<float4> image, float2 p) {
  return image.SampleLevel(bilinear, saturate(p * texel_size), 0);
}

// Seven samples along the offset, each for a part of the spectrum. Alpha is the middle one's.
float4 Disperse(Texture2D<float4> image, float2 p, float2 offset, float spread) {
  float4 middle = Behind(image, p + offset);
  float3 color =
      Behind(image, p + offset * (1 + spread)).rgb * float3(2 / 7.0, 0, 0) +
      Behind(image, p + offset * (1 + spread * (2 / 3.0))).rgb * float3(2 / 7.0, 1 / 7.0, 0) +
      Behind(image, p + offset * (1 + spread * (1 / 3.0))).rgb * float3(2 / 7.0, 2 / 7.0, 0) +
      middle.rgb * float3(0, 2 / 7.0, 0) +
      Behind(image, p + offset * (1 - spread * (1 / 3.0))).rgb * float3(0, 2 / 7.0, 1 / 3.0) +
      Behind(image, p + offset * (1 - spread * (2 / 3.0))).rgb * float3(0, 0, 1 / 3.0) +
      Behind(image, p + offset * (1 - spread)).rgb * float3(1 / 7.0, 0, 1 / 3.0);
  return float4(color, middle.a);
}
