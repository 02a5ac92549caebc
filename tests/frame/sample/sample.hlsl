// The shaders of the sample program. POW and BARRIER each plant a fault.
cbuffer Object : register(b0) {
  row_major float4x4 to_clip;
  float4 light;  // in the object's own space
  float4 tint;
};
cbuffer Banner : register(b1) {
  float4 top;
  float4 bottom;
};
Texture2D albedo : register(t0);
Texture2D scene : register(t1);
Texture2D blurred : register(t2);
Texture2D badge : register(t3);
SamplerState smooth : register(s0);

struct Surface {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD;
};

Surface Cube(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
  Surface surface = {mul(to_clip, float4(position, 1)), normal, uv};
  return surface;
}

float4 Matte(Surface surface) : SV_Target {
  float lit = 0.25 + saturate(dot(normalize(surface.normal), light.xyz));
  return float4(albedo.Sample(smooth, surface.uv).rgb * tint.rgb * lit, 1);
}

float4 Gloss(Surface surface) : SV_Target {
  float facing = dot(normalize(surface.normal + float3(surface.uv - 0.5, 0)), light.xyz);
#ifdef POW
  float shine = pow(facing, light.w);
#else
  float shine = pow(max(facing, 0.001), light.w);
#endif
  return float4(tint.rgb * 0.4 + shine, 1);
}

RWTexture2D<float4> quarter : register(u0);
groupshared float4 row[64];

[numthreads(64, 1, 1)] void Blur(uint2 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  row[lane] = min(scene[4 * id], 4);
#ifndef BARRIER
  GroupMemoryBarrierWithGroupSync();
#endif
  quarter[id] = (row[max(lane, 1) - 1] + 2 * row[lane] + row[min(lane + 1, 63)]) / 4;
}

struct Flat {
  float4 position : SV_Position;
  float2 uv : TEXCOORD;
};

Flat Screen(uint id : SV_VertexID) {
  float2 uv = float2(id == 1, id == 2) * 2;
  Flat flat = {float4(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv};
  return flat;
}

float4 ToneMap(Flat flat) : SV_Target {
  float3 color = scene[flat.position.xy].rgb;
  if (flat.uv.y > 0.8) color += 0.5 * blurred.SampleLevel(smooth, flat.uv, 0).rgb;
  if (all(flat.uv < 0.25)) color += badge.SampleLevel(smooth, 4 * flat.uv, 0).rgb;
  return float4(1.6 * color / (1 + color), 1);
}

Flat Overlay(float2 position : POSITION, float2 uv : TEXCOORD) {
  Flat flat = {float4(position, 0, 1), uv};
  return flat;
}

float4 Gradient(Flat flat) : SV_Target { return lerp(top, bottom, flat.uv.y); }

struct Factors {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
};

Factors Split() {
  Factors factors = {3, 3, 3, 3};
  return factors;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("Split")] Flat Hull(InputPatch<Flat, 3> patch, uint i : SV_OutputControlPointID) {
  return patch[i];
}

[domain("tri")] Flat Domain(Factors factors, float3 at : SV_DomainLocation, OutputPatch<Flat, 3> patch) {
  Flat flat = {at.x * patch[0].position + at.y * patch[1].position + at.z * patch[2].position,
               at.x * patch[0].uv + at.y * patch[1].uv + at.z * patch[2].uv};
  return flat;
}
