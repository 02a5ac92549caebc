// What the passes of a panel are told: PanelRecord and its fellows in gpu/passes/panel_data.h.
#define REVISION_PANEL_DATA 2
#include "sdf.hlsli"

struct Panel {
  float2 centre, half_size;
  float4 radii;
  float2 shadow_centre;  // in a group, the shadow's offset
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
  float text_fade;                       // 1 leaves the glass as it is
  float zoom;                            // 1 / magnification - 1
  float weight;                          // of a member whose group is MIXED
};

cbuffer PanelConstants : register(b1) {
  Panel lone_panel;  // of a pass that draws only one, or one group
  float2 texel_size;
  float2 light;  // the unit vector toward it
  int4 tiled;    // see tiles.hlsli
  PanelExtras lone_extras;
  float cohesion;  // the greatest strength of a group's joints
  uint members;    // how many panels the pass draws
  float blending;  // how much further than the nearest a member has a share in a pixel
};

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
