Texture2D picture;
SamplerState s { Filter = MIN_MAG_MIP_POINT; };
float4 tint;

float4 main(float4 at : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
  return picture.Sample(s, uv) * tint * sqrt(uv.x - 0.03);
}
