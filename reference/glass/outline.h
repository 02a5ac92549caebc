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
  Real spread = 0;  // of the colours, as a share of the offset
  Real easing = 0;  // which the lens adds to the distance
};

template <class Real>
class Outline {
 public:
  explicit Outline(std::span<const PanelElement> members);

  // Whether no one material stands for all the members.
  bool IsMixed() const { return mixed_; }

  Real Distance(const Vec2<Real>& p) const;

  // Where neither the lens nor the rim light reaches, it has no directions unless `everywhere`.
  Edge<Real> EdgeAt(const Vec2<Real>& p, bool everywhere = false) const;

  // Each member's share in the material at a point. They sum to 1.
  std::vector<Real> Shares(const Vec2<Real>& p) const;

  Vec2<Real> FromCentre(int member, const Vec2<Real>& p) const {
    return boxes_[member].FromCentre(p);
  }

  // The shadow's alpha. If the members are mixed, it has their opacities in it.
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

  void Join(int a, int b);
  Real JointDistance(const Joint& joint, const Vec2<Real>& p) const;
  double HeightOf(int member) const;
  void AddDirections(Edge<Real>& edge, int member, const Vec2<Real>& p) const;
  Real MixedShadow(const Vec2<Real>& p) const;
  Edge<Real> GroupEdgeAt(const Vec2<Real>& p, bool everywhere) const;

  std::vector<PanelElement> members_;
  bool mixed_ = false;
  double merge_ = kHairline;
  std::vector<Box<Real>> boxes_;
  Box<Real> lone_shadow_;
  std::vector<Joint> joints_;
  double cohesion_ = 0;  // the greatest strength of a joint
};

// The panel at `index`, after its presence and its group have had their say.
PanelElement PanelAsDrawn(const Scene& scene, int index);

// The panels that the one at `index` draws: itself, or all of its group if it is the first
// member, or none if it is a later one. Those without area are left out.
std::vector<PanelElement> MembersOf(const Scene& scene, int index);
std::vector<int> MemberIndices(const Scene& scene, int index);

// The index of the panel in whose place that panel is drawn.
int FirstMemberOf(const Scene& scene, int index);

}  // namespace reference
