#pragma once

#include "gpu/passes/canvas.h"
#include "gpu/passes/frame.h"

namespace LiquidGlass::detail {

// As in shaders/paint.hlsli.
struct alignas(16) LayerConstants {
  Color tint_from, tint_to;
  Point tint_centre, tint_slope;
  Int2 grid_origin, grid_last;
  Point shadow_origin, shadow_texel_size, texel_size, light;
  float amount, height, translucency, highlight, opacity, shadow_strength, shadow_shade;
  float saturation, dispersion, rim_width;
  int blend, shadow_multiplies;
  Point ramp;
  float top;
  int hard_edges;
  int shadow_subtracts;
  float band_width, band_translucency, glint, glint_inset, glint_width;
};

// The pixels of `frame` that a layer or its shadow can change.
Region Footprint(const Layer& layer, const Region& frame);

// The pixels of the frame below that its glass can depend on.
Region Sources(const Layer& layer, const Region& frame);

// What a layer needs that does not depend on what lies below it.
struct PreparedLayer {
  SharedSurface mask, field;
  SharedSurface shadow;  // may be null
};

// From the cache, or made and put there.
PreparedLayer PrepareLayer(PassEncoder& encoder, Cache& cache, const Layer& layer,
                           const Region& frame);

// `light` is the unit vector toward the light.
void DrawLayer(const PassEncoder& encoder, Canvas& canvas, const Layer& layer,
               const PreparedLayer& prepared, Point light, bool last);

}  // namespace LiquidGlass::detail
