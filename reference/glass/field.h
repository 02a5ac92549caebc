// A layer's fields: from its mask to the distance and the normal at every pixel.
// Positions are in pixels of the layer's own grid.
#pragma once

#include <vector>

#include "reference/glass/blur.h"
#include "reference/glass/flood.h"
#include "reference/types/limits.h"
#include "reference/types/scene.h"

namespace reference {

inline constexpr int kMaxDistance = 32768;  // what a mask without an edge gets

// Where a layer's grid lies. The layer is placed to 1/256 of a pixel, with a clear border.
struct Placement {
  explicit Placement(const Rect& rect);
  // As the tuned paths have it: cropped to the picture's `painted` part, and flooded only as deep
  // as the glass shows.
  Placement(const LayerElement& layer, const Region& painted);

  Region Grid() const { return Region::OfSize(in_frame.Width(), in_frame.Height()); }
  std::vector<int> Jumps() const { return FloodJumps(Grid() & Region::OfSize(reach, reach)); }

  Region in_frame;
  Eigen::Array2d corner, size;  // of the layer's rectangle, on the grid
  int reach = kMaxDistance;     // no distance on it is greater
};

inline bool HasGlint(const LayerConfig& config) {
  return config.glint.strength > 0 && config.glint.width >= kHairline;
}

// An edge that lies further than this from a pixel makes no difference to it.
double SeenDepth(const LayerConfig& config);

// The picture, stretched over the rectangle and premultiplied.
template <class Real>
Shader<Real> Mask(const Image8& picture, const Placement& placement);

// (x, y, 0, 1): for a pixel beside the edge, the nearest point of the edge.
template <class Real>
Shader<Real> Seed(const Texture& mask, LayerOutline outline = LayerOutline::HalfAlpha);

// (distance, 0, 0, 1). Its negative part is the inside distance, its positive part the outside one.
template <class Real>
Shader<Real> Distance(const Texture& nearest, const Texture& mask, int reach = kMaxDistance);

// The distances that Distance may give once `seeds` are flooded: from that of the nearest seed to
// that of the worst which the rounds can end with.
Shader<Interval> FloodedDistance(const Texture& seeds, const Texture& mask,
                                 const Placement& placement);

// (the distance's negative part, blurred along one axis, 0, 0, 1).
template <class Real>
Shader<Real> Smooth(const Texture& distance, Axis axis);

// (outward normal x and y, signed distance, 1). The normal shrinks to zero on a ridge.
template <class Real>
Shader<Real> Normal(const Texture& smooth, const Texture& distance);

}  // namespace reference
