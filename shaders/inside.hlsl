// The pixels of a panel's rectangle, and their mirror image all around it, for a blur to read.
#include "common.hlsli"

cbuffer InsideConstants : register(b1) { int4 window; };

float4 Shade(int2 pixel) {
  int2 at = pixel - window.xy;
  uint2 period = 2 * (window.zw - window.xy);
  uint2 phase = uint2(max(at, -1 - at)) % period;
  return Texel(source, window.xy + int2(min(phase, period - 1 - phase)));
}

#include "entry.hlsli"
