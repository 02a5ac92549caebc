// A normal-mapped material with a shadow map. job.json draws the shadow with Cast, and then the rest.
cbuffer Scene {
  float4x4 toClip, toShadow;
  float3 eye, toLight;
};
Texture2D albedo, normals;
Texture2D<float> shadow;
SamplerState tiled;
SamplerComparisonState nearer;

struct Surface {
  float4 position : SV_Position;
  float3 world : POSITION;
  float3 normal : NORMAL;
  float4 tangent : TANGENT;
  float2 uv : TEXCOORD0;
  float3 inShadow : TEXCOORD1;
};

float4 Cast(float3 at : POSITION) : SV_Position { return mul(toShadow, float4(at, 1)); }

Surface VS(float3 at : POSITION, float3 normal : NORMAL, float4 tangent : TANGENT, float2 uv : TEXCOORD0) {
  Surface surface = {mul(toClip, float4(at, 1)), at, normal, tangent, uv, Cast(at).xyz};
  surface.inShadow.xy = surface.inShadow.xy * float2(0.5, -0.5) + 0.5;
  return surface;
}

float Sunlight(float3 at) {
  float sum = 0;
  [unroll] for (int i = 0; i < 9; ++i) sum += shadow.SampleCmpLevelZero(nearer, at.xy, at.z, int2(i % 3, i / 3) - 1);
  return sum / 9;
}

float4 PS(Surface surface) : SV_Target {
  float3 bump = normals.Sample(tiled, surface.uv).xyz * 2 - 1;
  float3 bitangent = cross(surface.normal, surface.tangent.xyz) * surface.tangent.w;
  float3 n = normalize(bump.x * surface.tangent.xyz + bump.y * bitangent + bump.z * surface.normal);
  float3 halfway = normalize(normalize(eye - surface.world) + toLight);

  float sun = saturate(dot(n, toLight)) * Sunlight(surface.inShadow);
  float3 sky = lerp(float3(0.10, 0.08, 0.07), float3(0.16, 0.2, 0.28), n.y * 0.5 + 0.5);
  float3 color = albedo.Sample(tiled, surface.uv).rgb * (sky + sun);
  return float4(color + 0.3 * sun * pow(saturate(dot(n, halfway)), 24), 1);
}
