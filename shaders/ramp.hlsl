// One axis of a progressive blur: each pixel has the kernel at a size of its own.
#include "common.hlsli"

cbuffer RampConstants : register(b1) {
  float2 none;   // a point without blur
  float2 slope;  // of the kernel's size, which is from 0 to 1
  int2 axis;
  float half_width;  // of the whole kernel
  float falloff;     // at that distance the Gaussian is 2 to the minus this
};

float4 Tap(int2 pixel) { return Texel(source, Folded(pixel)); }

// A tap that the kernel's end cuts through counts in part, so no band shows where one joins.
float Weight(int tap, float reach, float rate) {
  return exp2(rate * (tap * tap)) * saturate(reach + 0.5 - tap);
}

float4 Shade(int2 pixel) {
  float reach = max(half_width * saturate(dot(Centre(pixel) - none, slope)), 0.5);
  float rate = -falloff / (reach * reach);
  float4 sum = Texel(source, pixel);
  float total = 1;
  // Four loads at a time are in flight.
  [loop] for (int tap = 1; tap < reach + 0.5; tap += 2) {
    float near = Weight(tap, reach, rate), far = Weight(tap + 1, reach, rate);
    sum += near * (Tap(pixel - tap * axis) + Tap(pixel + tap * axis)) +
           far * (Tap(pixel - (tap + 1) * axis) + Tap(pixel + (tap + 1) * axis));
    total += 2 * (near + far);
  }
  return sum / total;
}

#include "entry.hlsli"
