// A kernel of any length along one axis, at every texel or at every n-th: the full Gaussian, and
// the way onto a coarse grid.
#include "common.hlsli"

cbuffer ConvolveConstants : register(b1) {
  int2 axis;
  int2 stride;     // texels for each pixel written
  int first_tap;   // from pixel * stride
  int tap_groups;  // of four taps
};

Buffer<float4> weights : register(t5);

float4 Tap(int2 pixel) { return Texel(source, Folded(pixel)); }

float4 Shade(int2 pixel) {
  int2 at = pixel * stride + first_tap * axis;
  float4 sum = 0;
  [loop] for (int i = 0; i < tap_groups; ++i) {
    float4 w = weights[i];
    sum += w.x * Tap(at) + w.y * Tap(at + axis) + w.z * Tap(at + 2 * axis) + w.w * Tap(at + 3 * axis);
    at += 4 * axis;
  }
  return sum;
}

#include "entry.hlsli"
