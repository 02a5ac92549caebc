// A colour, under the picture in t0 in cover mode.
#include "common.hlsli"
#include "picture.hlsli"

cbuffer BackgroundConstants : register(b1) {
  float4 color;
  float2 origin;  // the frame's corner, in texels
  float texels_per_pixel;
  int has_picture;
};

// Bilinear, until that would skip texels. Then it is the mean of four boxes of the pixel's size that
// lie a texel apart, in which the finest pattern cancels out.
float4 Picture(float2 centre) {
  bool shrunk = texels_per_pixel > 2;
  int boxes = shrunk ? 4 : 1;
  float4 sum = 0;
  [loop] for (int i = 0; i < boxes; ++i) {
    float2 shift = shrunk ? float2(i & 1, i >> 1) - 0.5 : 0;
    sum += BoxMean(centre + shift, shrunk ? min(texels_per_pixel, 64) : 1);
  }
  return shrunk ? 0.25 * sum : sum;
}

float4 Shade(int2 pixel) {
  float4 over = 0;
  if (has_picture) over = Picture(origin + Centre(pixel) * texels_per_pixel);
  return float4(over.rgb + color.rgb * (1 - over.a), 1);
}

#include "entry.hlsli"
