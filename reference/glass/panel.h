#pragma once

#include <optional>
#include <span>

#include "reference/glass/outline.h"
#include "reference/glass/shading.h"
#include "reference/types/pass_label.h"

namespace reference {

inline constexpr int kVoteCells = 16;  // along each side of a panel

// The shadow and the glass body of a panel, or of a group.
template <class Real>
class Panel {
 public:
  Panel(const GlassConfig& material, std::span<const PanelElement> members, double light_angle);
  Panel(const PanelElement& element, double light_angle)
      : Panel(element.config, {&element, 1}, light_angle) {}

  // The shadow: black, premultiplied.
  Vec4<Real> Shadow(const Vec2<Real>& p) const;

  // The body, as far as `last`, which is from Refraction to Glass.
  Glass<Real> Shade(const Texture& blurred, const Vec2<Real>& p,
                    DebugView last = DebugView::Glass) const;

  // A debug view of the body:
  //   Sdf           (distance, coverage, 0, 0)
  //   Lens          (how far the lens displaces, 0, 0, 0)
  //   Direction     (x, y, 0, 0)
  //   Transparency  (0, 0, 0, transparency)
  //   Refraction, Dispersion, Saturation, Tint, Highlight, Glass: the colour so far, premultiplied
  Vec4<Real> Body(const Texture& blurred, const Vec2<Real>& p,
                  DebugView view = DebugView::Glass) const;

  // (the vote for dark text, 0, 0, 1) of one cell of a grid over `area`.
  Vec4<Real> Vote(const Texture& blurred, const Region& area, int column, int row) const;

 private:
  Real Coverage(const Edge<Real>& edge) const;
  Real Lens(const Edge<Real>& edge) const;
  Vec4<Real> Toned(const Vec4<Real>& color, DebugView last) const;

  GlassConfig config_;
  Outline<Real> outline_;
  Vec4<Real> tint_;
  std::optional<Legibility> legibility_;
  Vec2<Real> light_;
};

// The pixels of the frame that the glass or shadow of the panel at `index` can reach, and those
// that its glass can read.
Region DrawnRegion(const Scene& scene, int index);
Region ShadedRegion(const Scene& scene, int index);  // the same before the clip
Region ReadRegion(const Scene& scene, int index);

// The pixels of `frame` within `margin` of a rectangle that is moved by `shift`.
Region Around(const Rect& rect, double margin, const Region& frame, Point shift = {});

// The pixels of `frame` whose centres lie in a rectangle. With none, all of them.
Region Clipped(const std::optional<Rect>& rect, const Region& frame);

}  // namespace reference
