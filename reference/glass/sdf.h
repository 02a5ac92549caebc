// A panel's shape: the rounded box, its distance and its gradient.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include "reference/numeric/maths.h"
#include "reference/types/limits.h"

namespace reference {

inline bool IsEmpty(const Rect& rect) { return rect.width < kHairline || rect.height < kHairline; }

inline double ZeroIfHairline(double length) { return length < kHairline ? 0 : length; }

// How much longer than a round corner a continuous one is, where it has room.
inline constexpr double kContinuousStretch = 1.84;

// One number for each corner, clockwise from the top left.
using Corners = std::array<double, 4>;

// Each is at most half the shorter side.
inline Corners LimitedRadii(const Rect& rect, const Radii& radii) {
  const double limit = 0.5 * std::min(rect.width, rect.height);
  return {Min(radii.top_left, limit), Min(radii.top_right, limit), Min(radii.bottom_right, limit),
          Min(radii.bottom_left, limit)};
}

// What `of_corner` gives for the corner of c's quadrant.
template <class Real>
auto InQuadrant(const Vec2<Real>& c, const auto& of_corner) {
  const auto row = [&](int left, int right) {
    return Branch(
        c.x(), [&] { return of_corner(left); }, [&] { return of_corner(right); });
  };
  return Branch(
      c.y(), [&] { return row(0, 1); }, [&] { return row(3, 2); });
}

template <class Real>
struct Box {
  Box(const Vec2<double>& middle, const Vec2<double>& half_size, const Corners& corner_radii = {})
      : centre(middle.cast<Real>()),
        half(half_size.cast<Real>()),
        limit(half_size.minCoeff()),
        radii(corner_radii) {}

  Box(const Rect& rect, const Radii& corner_radii, CornerStyle style = {}, Point shift = {})
      : Box({rect.x + 0.5 * rect.width + shift.x, rect.y + 0.5 * rect.height + shift.y},
            {0.5 * rect.width, 0.5 * rect.height}, LimitedRadii(rect, corner_radii)) {
    continuous = style == CornerStyle::Continuous;
    if (!continuous) return;
    // The superellipse meets the diagonal where the circle would. Its exponent is about 4, and
    // falls to the circle's 2 as the sides leave it no room to be longer.
    for (int i = 0; i < 4; ++i) {
      const double stretch = Min(kContinuousStretch, radii[i] > 0 ? limit / radii[i] : kUnbounded);
      radii[i] *= stretch;
      exponents[i] = -1 / std::log2(1 - (1 - std::sqrt(0.5)) / stretch);
    }
  }

  // c: from the centre to p.
  Vec2<Real> FromCentre(const Vec2<Real>& p) const {
    return {Difference(p.x(), centre.x()), Difference(p.y(), centre.y())};
  }

  Real Radius(const Vec2<Real>& c) const {
    return InQuadrant(c, [this](int i) { return Real(radii[i]); });
  }

  // Negative inside.
  Real Distance(const Vec2<Real>& c) const {
    return InQuadrant(c, [&](int i) -> Real {
      const Real r = radii[i];
      const Vec2<Real> q = PastCorner(c, r);
      const auto round = [&]() -> Real {
        return Length(Positive(q)) + Min(Max(q.x(), q.y()), Real(0)) - r;
      };
      if (!continuous) return round();
      return Branch(
          -Min(q.x(), q.y()), [&] { return SuperellipseDistance(Positive(q), r, exponents[i]); },
          round);
    });
  }
  Real DistanceTo(const Vec2<Real>& p) const { return Distance(FromCentre(p)); }

  // A quick bound on that: no device finds less.
  double AtLeast(const Vec2<Real>& p) const {
    const auto past = [&](int axis) {
      const double away = Abs(Value(p[axis]) - Value(centre[axis])), side = Value(half[axis]);
      return away - side - 1e-4 * (1 + Abs(Value(centre[axis])) + away + Abs(side));
    };
    return Max(past(0), past(1));
  }

  // The outward unit gradient of the box with radius r. The sign of 0 counts as +1.
  Vec2<Real> Gradient(const Vec2<Real>& c, const Real& r) const {
    const Vec2<Real> q = PastCorner(c, r);
    Vec2<Real> outward = Positive(q);
    if (continuous) {
      const Real power = InQuadrant(c, [this](int i) { return Real(exponents[i]); }) - 1,
                 most = Max(q.x(), q.y());
      for (Real& part : outward) part = IsZero(part) ? part : Pow(Share(part, most), power);
    }
    const Vec2<Real> nearest_side = IfNegative(q.y() - q.x(), Vec2<Real>(1, 0), {0, 1});
    const Vec2<Real> g = IfNegative(-Max(q.x(), q.y()), Normalized(outward), nearest_side);
    return {IfNegative(c.x(), -g.x(), g.x()), IfNegative(c.y(), -g.y(), g.y())};
  }

  // A box rounder than the lens is high has no crease within the lens.
  Vec2<Real> Normal(const Vec2<Real>& c, const Real& height) const {
    return Gradient(c, Min(Max(continuous ? Radius(c) : 1.5 * Radius(c), height), Real(limit)));
  }

  // Within a corner that is tighter than the lens is high, the distance has a crease along the
  // diagonal. Adding this rounds it off. It is nothing at the outline and where the lens ends.
  Real Easing(const Vec2<Real>& c, const Real& height) const {
    return InQuadrant(c, [&](int i) -> Real {
      const Real r = radii[i], room = Difference(height, r);
      const auto eased = [&]() -> Real {
        const Vec2<Real> depth = Positive(-PastCorner(c, r));
        const Real sum = depth.x() + depth.y();
        const Real k = sum * Saturate(1 - sum / (2 * Max(room, Real(kHairline))));
        const Real overlap = Max(k - Abs(depth.x() - depth.y()), Real(0));
        return Square(overlap) / (4 * Max(k, Real(kHairline)));
      };
      return Branch(Difference(Real(kHairline), room), eased, [] { return Real(0); });
    });
  }

  Vec2<Real> centre, half;
  double limit;  // m: the smaller half size, which no radius or height exceeds
  Corners radii;
  bool continuous = false;
  Corners exponents{};

 private:
  Vec2<Real> PastCorner(const Vec2<Real>& c, const Real& r) const {
    return Vec2<Real>(Abs(c.x()), Abs(c.y())) - half + r;
  }
  static Vec2<Real> Positive(const Vec2<Real>& q) {
    return {Max(q.x(), Real(0)), Max(q.y(), Real(0))};
  }
  // part / whole, for a part that is no larger than the whole.
  static Real Share(const Real& part, const Real& whole) {
    return Clamp(part / Max(whole, Real(1e-30)), 0, 1 + 2 * kReciprocalError);
  }

  // The n-norm of q less r, over the length of that norm's gradient. Both this and the distance to
  // the nearer side are at most the true signed distance, so the larger is the better.
  static Real SuperellipseDistance(const Vec2<Real>& q, const Real& r, const Real& n) {
    const Real most = Max(q.x(), q.y()), t = Share(Min(q.x(), q.y()), most);
    const Real slope = Pow(t, n - 1), sum = 1 + t * slope;
    return Max((most * sum - r * Pow(sum, 1 - 1 / n)) / Sqrt(1 + Square(slope)), most - r);
  }
};

}  // namespace reference
