#include "reference/glass/outline.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <vector>

#include "reference/glass/shading.h"
#include "reference/types/members.h"

namespace reference {
namespace {

// `test < 0 ? yes : no`, for all of an edge.
template <class Real>
Edge<Real> Either(const Real& test, const Edge<Real>& yes, const Edge<Real>& no) {
  return {Min(yes.distance, no.distance),          IfNegative(test, yes.height, no.height),
          IfNegative(test, yes.normal, no.normal), IfNegative(test, yes.direction, no.direction),
          IfNegative(test, yes.spread, no.spread), IfNegative(test, yes.easing, no.easing)};
}

// Of a shadow whose edge is at that distance.
template <class Real>
Real Penumbra(const PanelShadow& shadow, const Real& distance) {
  const double softness = Max(shadow.softness, kHairline);
  return Real(shadow.opacity) * Fade<Real>(-softness, softness, distance);
}

// From the shadows of the members apart, which leave `lit`, to that of them joined.
template <class Real>
Real Cohering(const Real& lit, const Real& joined, const Real& cohesion) {
  return (1 - cohesion) * (1 - lit) + cohesion * joined;
}

// The box that runs along `axis` through both, short of their far corners, and is as wide as their
// neck. `shrink` is 1 as the neck forms and falls to 0 as the gap closes, so the box grows out of
// nothing.
template <class Real>
Box<Real> Bridge(const Box<double>& a, const Box<double>& b, int axis, double k, double shrink,
                 double merge) {
  const int cross = 1 - axis;
  const Vec2<double> apart = b.centre - a.centre;
  const double gap = Abs(apart[axis]) - a.half[axis] - b.half[axis];
  // Where the neck ends on one side: two circles, each grown by k / 4, cross there.
  const auto end = [&](double side) {
    Vec2<double> toward;
    toward[axis] = apart[axis] < 0 ? -1 : 1;
    toward[cross] = side;
    const double of_a = a.Radius(toward);
    toward[axis] = -toward[axis];
    const double r = Max(of_a, b.Radius(toward));
    const double notch = Max(r - Sqrt(Square(r + k / 4) - Square(Max(r + gap / 2, 0))), 0);
    return Min(side * a.centre[cross] + a.half[cross], side * b.centre[cross] + b.half[cross]) -
           notch;
  };
  const auto straight = [&](const Box<double>& box) {
    return Max(box.half[axis] - kContinuousStretch * std::ranges::max(box.radii), 0);
  };
  const double from = Min(a.centre[axis] - straight(a), b.centre[axis] - straight(b));
  const double to = Max(a.centre[axis] + straight(a), b.centre[axis] + straight(b));
  Vec2<double> centre, half;
  centre[axis] = (from + to) / 2;
  half[axis] = (to - from) / 2;
  centre[cross] = (end(1) - end(-1)) / 2;
  half[cross] = (end(1) + end(-1)) / 2;
  half[cross] -= shrink * (Max(half[cross], 0) + merge);
  return {centre, half};
}

}  // namespace

template <class Real>
Outline<Real>::Outline(std::span<const PanelElement> members)
    : members_(members.begin(), members.end()),
      lone_shadow_(members[0].rect, members[0].config.radius, members[0].config.corners,
                   members[0].config.shadow.offset) {
  for (const auto& [rect, config] : members) {
    boxes_.emplace_back(rect, config.radius, config.corners);
    merge_ = Max(merge_, config.merge);
    mixed_ |= Mixes(members[0].config, config);
  }
  for (int a = 0; a < std::ssize(members); ++a) {
    for (int b = 0; b < a; ++b) Join(a, b);
  }
}

template <class Real>
void Outline<Real>::Join(int a, int b) {
  const double merge =
      Max(merge_ * Min(ArrivalOf(members_[a].config), ArrivalOf(members_[b].config)), kHairline);
  // A joint takes every corner for a circle's.
  const Box<double> one(members_[a].rect, members_[a].config.radius);
  const Box<double> other(members_[b].rect, members_[b].config.radius);
  const Vec2<double> apart = other.centre - one.centre;
  const double radii = one.Radius(apart) + other.Radius(-apart);
  const double gap = Box<double>({0, 0}, one.half + other.half, Corners{radii, radii, radii, radii})
                         .Distance(apart);
  if (gap >= merge) return;

  // They touch where k is twice the gap, at 0.72 of `merge`. As one sinks into the other, their
  // edges come to lie side by side, and there k would only make them swell.
  const double open = Max(gap, 0) / merge;
  const double sunk = Saturate(-gap / (2 * Min(one.limit, other.limit)));
  const double k = Max(2 * merge * (1 - Square(Square(open))) * Square(1 - sunk), kHairline);
  const double shrink = Smoothstep<double>(0, 0.7, open);

  const Vec2<double> low = (one.centre - one.half).min(other.centre - other.half);
  const Vec2<double> high = (one.centre + one.half).max(other.centre + other.half);
  Corners tighter;
  for (int i = 0; i < 4; ++i) tighter[i] = Min(one.radii[i], other.radii[i]);
  joints_.push_back({a, b, k, Fade<double>(0.7, 1, open),
                     Box<Real>((low + high) / 2, (high - low) / 2, tighter),
                     Bridge<Real>(one, other, 0, k, shrink, merge),
                     Bridge<Real>(one, other, 1, k, shrink, merge)});
  cohesion_ = Max(cohesion_, joints_.back().strength);
}

template <class Real>
double Outline<Real>::HeightOf(int member) const {
  return Min(ZeroIfHairline(members_[member].config.refraction_height), boxes_[member].limit);
}

template <class Real>
Real Outline<Real>::JointDistance(const Joint& joint, const Vec2<Real>& p) const {
  const Real neck =
      SmoothMin(boxes_[joint.a].DistanceTo(p), boxes_[joint.b].DistanceTo(p), joint.k);
  return Min(Max(neck, joint.hull.DistanceTo(p)),
             Min(joint.across.DistanceTo(p), joint.down.DistanceTo(p)));
}

// The least of many distances. One that surely exceeds another is not worked out.
template <class Real>
Real Outline<Real>::Distance(const Vec2<Real>& p) const {
  const Box<Real>& likely =
      *std::ranges::min_element(boxes_, {}, [&](auto& box) { return box.AtLeast(p); });
  Real distance = likely.DistanceTo(p);
  const auto unite = [&](const Box<Real>& box) {
    if (&box != &likely && box.AtLeast(p) < Most(distance))
      distance = Min(distance, box.DistanceTo(p));
  };
  for (const Box<Real>& box : boxes_) unite(box);
  for (const Joint& joint : joints_) {
    if (joint.hull.AtLeast(p) > Most(distance)) continue;
    const Box<Real>&a = boxes_[joint.a], &b = boxes_[joint.b];
    if (SmoothMin(a.AtLeast(p), b.AtLeast(p), joint.k) < Most(distance)) {
      const Real neck = SmoothMin(a.DistanceTo(p), b.DistanceTo(p), joint.k);
      distance = Min(distance, Max(neck, joint.hull.DistanceTo(p)));
    }
    unite(joint.across);
    unite(joint.down);
  }
  return distance;
}

template <class Real>
void Outline<Real>::AddDirections(Edge<Real>& edge, int member, const Vec2<Real>& p) const {
  const Box<Real>& box = boxes_[member];
  const GlassConfig& material = members_[member].config;
  const Vec2<Real> c = box.FromCentre(p);
  edge.direction = edge.normal = box.Normal(c, edge.height);
  if (material.depth && !(IsZero(c.x()) && IsZero(c.y()))) {
    edge.direction = Normalized(Vec2<Real>(edge.normal + Normalized(c)));
  }
  // Only a neck lies further out than a pixel.
  const auto along = [&](int axis) {
    return Clamp(c[axis], -1 - box.half[axis], 1 + box.half[axis]);
  };
  edge.spread = Real(material.dispersion) * (along(0) * along(1) / (box.half.x() * box.half.y()));
  edge.easing = box.Easing(c, edge.height);
}

template <class Real>
Edge<Real> Outline<Real>::EdgeAt(const Vec2<Real>& p, bool everywhere) const {
  const GlassConfig& material = members_[0].config;
  if (material.group != 0) return GroupEdgeAt(p, everywhere);
  const double height = ZeroIfHairline(HeightOf(0));
  Edge<Real> edge{boxes_[0].DistanceTo(p), height};
  const double reach = height + Max(RimWidth(0, height), material.highlight_width + kHairline) + 1;
  if (everywhere || (MayBeNegative(edge.distance - 2) && MayBeNegative(-reach - edge.distance))) {
    AddDirections(edge, 0, p);
  }
  return edge;
}

// The nearest member's own edge, which gives way to the union's near a joint.
template <class Real>
Edge<Real> Outline<Real>::GroupEdgeAt(const Vec2<Real>& p, bool everywhere) const {
  const Real distance = Distance(p);
  if (!everywhere && !MayBeNegative(distance - 2)) return {distance, 0};

  Edge<Real> own{kUnbounded, 0};
  double nearest = kUnbounded;
  for (const Box<Real>& box : boxes_) {
    if (box.AtLeast(p) < nearest) nearest = Min(nearest, Most(box.DistanceTo(p)));
  }
  for (int i = 0; i < std::ssize(boxes_); ++i) {
    if (boxes_[i].AtLeast(p) > nearest) continue;
    Edge<Real> edge{boxes_[i].DistanceTo(p), HeightOf(i)};
    AddDirections(edge, i, p);
    own = Either(Difference(edge.distance, own.distance), edge, own);
  }

  Real weight = 0, height = own.height;
  for (const Joint& joint : joints_) {
    const Box<Real>&a = boxes_[joint.a], &b = boxes_[joint.b];
    const Real least = Min(HeightOf(joint.a), HeightOf(joint.b)), reach = least + Real(joint.k) / 4;
    if (Max(a.AtLeast(p), b.AtLeast(p)) > nearest + 2 * Most(reach) + 1) continue;
    const Real further = Max(a.DistanceTo(p), b.DistanceTo(p)) - own.distance;
    const Real share = joint.strength * Fade<Real>(reach, 2 * reach + 1, further);
    weight = Max(weight, share);
    height = Min(height, Lerp(own.height, least, share));
  }
  if (IsZero(weight)) return {distance, height, own.normal, own.direction, own.spread, own.easing};

  // Central differences have no crease. In a neck the union's slope is below 1, and dividing by it
  // keeps the edge sharp and the lens of even width.
  const Real step = 1 + height / 4;
  const auto rise = [&](const Vec2<Real>& by) { return Distance(p + by) - Distance(p - by); };
  const Vec2<Real> slope = Vec2<Real>(rise({step, 0}), rise({0, step})) / (2 * step);
  const Real steepness = Max(Length(slope), Real(0.25));
  const Vec2<Real> normal = slope / steepness;
  return {distance / Lerp(Real(1), Min(steepness, Real(1)), weight),
          height,
          Lerp(own.normal, normal, weight),
          Lerp(own.direction, normal, weight),
          own.spread * (1 - weight),
          own.easing * (1 - weight)};
}

// The nearest member has a point to itself, but for where another is almost as near.
template <class Real>
std::vector<Real> Outline<Real>::Shares(const Vec2<Real>& p) const {
  std::vector<Real> shares;
  Real nearest = kUnbounded, total = 0;
  for (const Box<Real>& box : boxes_)
    nearest = Min(nearest, shares.emplace_back(Max(box.DistanceTo(p), Real(0))));
  for (int i = 0; i < std::ssize(shares); ++i) {
    const Real nearness = Saturate(1 - (shares[i] - nearest) / Real(Max(merge_ - 2, 1)));
    shares[i] = Real(WeightOf(members_[i].config)) * Square(nearness);
    total += shares[i];
  }
  for (Real& share : shares) {
    // However doubtful the total is, it holds each of its terms.
    if (!IsZero(share)) share = Clamp(share / total, 0, 1 + 4 * kReciprocalError);
  }
  return shares;
}

template <class Real>
Real Outline<Real>::Shadow(const Vec2<Real>& p) const {
  if (mixed_) return MixedShadow(p);
  const PanelShadow& shadow = members_[0].config.shadow;
  if (members_[0].config.group == 0) return Penumbra(shadow, lone_shadow_.DistanceTo(p));

  // Apart, the members' shadows add up as those of any panels do. Joined, they are one.
  const Vec2<Real> from = p - ToVec<Real>(shadow.offset);
  Real lit = 1;
  for (const Box<Real>& box : boxes_) {
    if (box.AtLeast(from) < Max(shadow.softness, kHairline))
      lit = lit * (1 - Penumbra(shadow, box.DistanceTo(from)));
  }
  return Cohering(lit, Penumbra(shadow, Distance(from)), Real(cohesion_));
}

// The same, where a joint casts the lighter of the shadows that its two materials would.
template <class Real>
Real Outline<Real>::MixedShadow(const Vec2<Real>& p) const {
  const auto cast = [&](int member, const Box<Real>& around, const auto& distance) -> Real {
    const GlassConfig& material = members_[member].config;
    const Vec2<Real> from = p - ToVec<Real>(material.shadow.offset);
    if (around.AtLeast(from) > material.shadow.softness + kHairline) return 0;
    return Real(material.opacity) * Penumbra(material.shadow, distance(from));
  };
  Real lit = 1, darkest = 0;
  for (int i = 0; i < std::ssize(boxes_); ++i) {
    const Real own =
        cast(i, boxes_[i], [&](const Vec2<Real>& at) { return boxes_[i].DistanceTo(at); });
    if (!IsZero(own)) lit = lit * (1 - own);
    darkest = Max(darkest, own);
  }
  for (const Joint& joint : joints_) {
    const auto distance = [&](const Vec2<Real>& at) { return JointDistance(joint, at); };
    darkest =
        Max(darkest, Min(cast(joint.a, joint.hull, distance), cast(joint.b, joint.hull, distance)));
  }
  return IsZero(darkest) ? darkest : Cohering(lit, darkest, Real(cohesion_));
}

template class Outline<double>;
template class Outline<Interval>;

}  // namespace reference
