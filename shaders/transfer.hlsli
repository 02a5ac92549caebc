// How a wide back buffer holds its colours.
#include "color.hlsli"

cbuffer TransferConstants : register(b1) {
  float white_level;  // of linear scRGB, or 0 for values that are display-encoded already
};

// Into float16's range. A comparison with NaN is false, which makes it 0.
float3 Finite(float3 v) { return abs(v) >= 0 ? clamp(v, -65504, 65504) : 0; }
