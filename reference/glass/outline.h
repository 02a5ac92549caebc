// The outline of a panel, or of a group of panels that flow together.
#pragma once

#include <span>
#include <vector>

#include "reference/glass/sdf.h"
#include "reference/types/scene.h"

namespace reference {

// All that the glass at a point takes from the outline.
template <class Real>
struct Edge {
  Real distance;  // negative inside
  Real height;    // of the lens
  Vec2<Real> normal{0, 0}, direction{0, 0};
  Real spread = 0;  // at dispersion 1
};

template <class Real>
class Outline {
 public:
  // The members lend their shapes and `merge`, and `material` the rest.
  Outline(const GlassConfig& material, std::span<const PanelElement> members);

  Real Distance(const Vec2<Real>& p) const;

  // Where neither the lens nor the rim light reaches, it has no directions unless `everywhere`.
  Edge<Real> EdgeAt(const Vec2<Real>& p, bool everywhere = false) const;

  // The shadow's alpha.
  Real Shadow(const Vec2<Real>& p) const;

 private:
  // Two members whose gap is less than `merge`.
  struct Joint {
    int a, b;
    double k;         // of their smooth union
    double strength;  // 0 as they begin to join, and 1 by the time that they touch
    Box<Real> hull;   // the union swells no further than this
    // Boxes within the union that span the seam, where each member alone knows too little depth.
    Box<Real> across, down;
  };

  void Join(std::span<const PanelElement> members, int a, int b, double merge);
  double HeightOf(const Box<Real>& box) const;
  void AddDirections(Edge<Real>& edge, const Box<Real>& box, const Vec2<Real>& p) const;
  Edge<Real> GroupEdgeAt(const Vec2<Real>& p, bool everywhere) const;

  GlassConfig material_;
  std::vector<Box<Real>> boxes_;
  Box<Real> lone_shadow_;
  std::vector<Joint> joints_;
  double cohesion_ = 0;  // the greatest strength of a joint
};

// The shapes that the panel at `index` draws: its own, or all of its group's if it is the first
// member, or none if it is a later one. Those without area are left out.
std::vector<PanelElement> MembersOf(const Scene& scene, int index);

// The index of the panel whose material that panel has.
int FirstMemberOf(const Scene& scene, int index);

}  // namespace reference
