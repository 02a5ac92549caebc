Texture2D scene;
SamplerState bilinear;
float exposure;

float3 Reinhard(float3 color) { return color / (1 + color); }

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
  return float4(Reinhard(exposure * scene.Sample(bilinear, uv).rgb), 1);
}
