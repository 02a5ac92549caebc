// grade.cso is this file's main, by `glassproof compile grade.hlsl -o grade.cso --compiler microsoft`.
Texture2D scene;
SamplerState s;
Buffer<int> numbers;
float lift, power;

float Power(float x, float y) { return pow(abs(x) + 0.01, y); }

float4 main(float4 at : SV_Position) : SV_Target {
  return pow(abs(scene[at.xy] - lift) + 0.01, power) * 0.7;
}

float4 Zoom(float4 at : SV_Position, float2 uv : TEXCOORD0) : SV_Target { return scene.Sample(s, uv); }

int Squares(float4 at : SV_Position) : SV_Target { return numbers[at.x] * numbers[at.x]; }
