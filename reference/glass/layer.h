#pragma once

#include <cmath>
#include "reference/glass/field.h"
#include "reference/glass/shading.h"
#include "reference/types/pass_label.h"
#include "reference/types/scene.h"

namespace reference {

// A layer's shadow and its glass body. Pixels are the frame's, except where it says otherwise.
template <class Real>
class Layer {
 public:
  Layer(const LayerElement& element, double light_angle)
      : Layer(element, light_angle, Placement(element.rect)) {}
  Layer(const LayerElement& element, double light_angle, Placement placement);

  const Placement& Place() const { return placement_; }

  // The shape in the shadow's colour, on a grid grown by ShadowMargin(), ready to be blurred.
  Vec4<Real> Silhouette(const Texture& mask, int x, int y) const;
  int ShadowMargin() const { return static_cast<int>(std::ceil(4.0 * config_.shadow.softness)); }

  // The pixels of `frame` that the glass or its shadow can reach.
  Region DrawnRegion(const Region& frame) const;

  // The texels of the blurred silhouette that the shadow reads in `region`, unless it is clamped.
  Region ShadowTexels(const Region& region) const;

  // The shadow over the frame `below`, premultiplied. One that subtracts is negative and clear.
  Vec4<Real> Shadow(const Texture& blurred_silhouette, const Texture& below, int x, int y) const;

  // The body, as far as `last`: Backdrop, Tint or Highlight.
  Glass<Real> Shade(const Texture& mask, const Texture& field, const Texture& frosted,
                    const Texture& blurred_silhouette, int x, int y,
                    DebugView last = DebugView::Highlight) const;

 private:
  Vec4<Real> Paint(const Texture& mask, int x, int y) const;

  bool CastsShadow() const;
  Eigen::Array2d ShadowOrigin() const;
  Vec4<Real> Cast(const Texture& blurred_silhouette, int x, int y) const;

  Rect rect_;
  LayerConfig config_;
  Placement placement_;
  Vec2<Real> light_;
};

}  // namespace reference
