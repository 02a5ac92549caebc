// An element's body at one pixel. It takes the place of what is below as far as it covers the
// pixel, and passes on the transparency of what it shows.
#ifndef BODY_HLSLI
#define BODY_HLSLI
#include "color.hlsli"

struct Glass {
  float4 color;        // premultiplied; its alpha is the coverage
  float transparency;  // by how much its true alpha is less than that
};

// From a colour and alpha that are both premultiplied by coverage. Alpha is raised to the brightest
// channel, so the result is a valid premultiplied colour whatever the backdrop's was.
Glass Covering(float4 shown, float coverage) {
  float alpha = max(shown.a, Brightest(shown.rgb));
  Glass glass = {float4(shown.rgb, coverage), max(coverage - alpha, 0)};
  return glass;
}

#endif
