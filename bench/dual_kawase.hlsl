// Dual Kawase, after Marius Bjorge's "Bandwidth-Efficient Rendering" (SIGGRAPH 2015): the blur that
// ours is measured against. RADIUS is 0 for the way down the pyramid and 1 for the way up.
cbuffer KawaseConstants : register(b1) {
  float2 pixel_size;  // of the output
  float2 offset;
};

Texture2D<float4> source : register(t0);
SamplerState bilinear : register(s0);

float4 Tap(float2 uv, float x, float y) {
  return source.SampleLevel(bilinear, uv + float2(x, y) * offset, 0);
}

float4 Shade(float2 pixel) {
  float2 uv = pixel * pixel_size;
  float4 corners = Tap(uv, -1, -1) + Tap(uv, 1, -1) + Tap(uv, -1, 1) + Tap(uv, 1, 1);
#if RADIUS == 0
  return (4 * Tap(uv, 0, 0) + corners) / 8;
#else
  return (2 * corners + Tap(uv, -2, 0) + Tap(uv, 2, 0) + Tap(uv, 0, -2) + Tap(uv, 0, 2)) / 12;
#endif
}

#ifdef COMPUTE
RWTexture2D<unorm float4> target : register(u0);

[numthreads(16, 16, 1)]
void Main(uint3 thread : SV_DispatchThreadID) { target[thread.xy] = Shade(thread.xy + 0.5); }
#else
float4 Main(float4 position : SV_Position) : SV_Target { return Shade(position.xy); }
#endif
