#pragma once

#include <optional>
#include <span>
#include <vector>

#include "reference/glass/outline.h"
#include "reference/glass/shading.h"
#include "reference/types/pass_label.h"

namespace reference {

inline constexpr int kVoteCells = 16;  // along each side of a panel

using Blurs = std::vector<const Texture*>;

// The shadow and the glass body of a panel, or of a group.
template <class Real>
class Panel {
 public:
  // The members are as they are drawn.
  Panel(std::span<const PanelElement> members, double light_angle);
  Panel(const PanelElement& element, double light_angle) : Panel({&element, 1}, light_angle) {}

  // How many blurs it reads: one for each member, unless they have one material.
  int BlurCount() const { return static_cast<int>(materials_.size()); }

  // With which its shadow and its body are laid over the frame.
  double Opacity() const { return outline_.IsMixed() ? 1 : materials_[0].config.opacity; }

  // The shadow: black, premultiplied.
  Vec4<Real> Shadow(const Vec2<Real>& p) const;

  // The body, as far as `last`, which is from Refraction to Glass.
  Glass<Real> Shade(const Blurs& blurs, const Vec2<Real>& p,
                    DebugView last = DebugView::Glass) const;

  // A debug view of the body:
  //   Sdf           (distance, coverage, 0, 0)
  //   Lens          (how far the lens displaces, 0, 0, 0)
  //   Direction     (x, y, 0, 0)
  //   Transparency  (through, 0, 0, transparency)
  //   Refraction, Dispersion, Saturation, Tint, Highlight, Glass: the colour so far, premultiplied
  Vec4<Real> Body(const Blurs& blurs, const Vec2<Real>& p, DebugView view = DebugView::Glass) const;

  // (the vote for dark text, 0, 0, 1) of one cell of a grid over `area`.
  Vec4<Real> Vote(const Texture& blurred, const Region& area, int column, int row) const;

 private:
  struct Material {
    GlassConfig config;
    Vec4<Real> tint;
    Legibility legibility;
  };
  // What a point takes from the materials before it has a colour.
  struct Look {
    std::vector<Real> shares;  // of each material, if they are mixed
    Real coverage, lens;
    std::optional<Vec2<Real>> shift;  // by magnification
  };

  Look LookAt(const Edge<Real>& edge, const Vec2<Real>& p, bool everywhere = false) const;
  Vec4<Real> Shown(const Material& material, const Texture& blurred, const Edge<Real>& edge,
                   const Look& look, const Vec2<Real>& p, DebugView last) const;
  static Vec4<Real> Toned(const Material& material, const Vec4<Real>& color, DebugView last);

  Outline<Real> outline_;
  std::vector<Material> materials_;
  bool disperses_ = false;
  Vec2<Real> light_;
};

// The pixels of the frame that the glass or shadow of the panel at `index` can reach, and those
// that its glass can read.
Region DrawnRegion(const Scene& scene, int index);
Region ShadedRegion(const Scene& scene, int index);  // the same before the clip
Region ReadRegion(const Scene& scene, int index);

// The pixels of `frame` within `margin` of a rectangle that is moved by `shift`.
Region Around(const Rect& rect, double margin, const Region& frame, Point shift = {});

// The pixels whose centres lie in a rectangle. It keeps its place even if there are none.
Region PixelsOf(const Rect& rect);

// The pixels of `frame` whose centres lie in a rectangle. With none, all of them.
Region Clipped(const std::optional<Rect>& rect, const Region& frame);

}  // namespace reference
