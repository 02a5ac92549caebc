// What the passes of a panel are told: PanelRecord and its fellows in gpu/passes/panel_data.h.
#include "sdf.hlsli"

struct Panel {
  float2 centre, half_size;
  float4 radii;
  float2 shadow_centre;
  float shadow_softness, shadow_opacity;
  float amount, height, dispersion, depth;
  float saturation, darkening, highlight, opacity;
  float4 tint;
  float2 spot_centre;
  float spot_radius, spot_intensity;
};

// What only an EXTENDED shader reads. To the others it is zero, which the compiler folds away.
struct PanelExtras {
  float4 exponents;
  float rim_width;                       // 0 lets it grow with the lens
  float text_pole, text_room, text_knee;  // see Legible; with no room it is off
  float crisp;                           // 1 for an edge of one pixel
  float3 unused;
};

cbuffer PanelConstants : register(b1) {
  Panel lone_panel;  // of a pass that draws only one, or one group
  float2 texel_size;
  float2 light;  // the unit vector toward it
  int4 tiled;    // see tiles.hlsli
  PanelExtras lone_extras;
  float2 shadow_offset;  // of a group
  float cohesion;        // the greatest strength of its joints
  uint members;          // how many panels the pass draws
};

Texture2D<float4> blurred : register(t1);
Buffer<float4> table : register(t5);  // of a pass that draws many

PanelExtras LoneExtras() {
#ifdef EXTENDED
  return lone_extras;
#else
  return (PanelExtras)0;
#endif
}

// A batch's table holds all of its records, and then their extras.
Panel LoadPanel(uint index) {
  uint at = 7 * index;
  float4 box = table[at], shadow = table[at + 2], lens = table[at + 3];
  float4 look = table[at + 4], spot = table[at + 6];
  Panel panel = {box, table[at + 1], shadow, lens, look, table[at + 5], spot};
  return panel;
}

PanelExtras LoadExtras(uint index) {
#ifdef EXTENDED
  uint at = 7 * members + 3 * index;
  PanelExtras extras = {table[at], table[at + 1], table[at + 2]};
  return extras;
#else
  return (PanelExtras)0;
#endif
}
