#include "gpu/passes/group.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "gpu/passes/geometry.h"
#include "reference/types/limits.h"
#include "reference/types/members.h"

namespace LiquidGlass::detail {
namespace {

// A member by its edges, with every corner taken for a circle's. Axis 0 is x.
struct Member {
  explicit Member(const Panel& panel)
      : low{panel.rect.x, panel.rect.y},
        high{low[0] + panel.rect.width, low[1] + panel.rect.height},
        radii(RadiiOf(panel)) {}

  double Middle(int axis) const { return (low[axis] + high[axis]) / 2; }
  double ShorterSide() const { return (std::min)(high[0] - low[0], high[1] - low[1]); }
  // How far in from either end its sides are surely straight.
  double Inset(int axis) const {
    return (std::min)(kLongestCorner * (std::ranges::max)(radii), Middle(axis) - low[axis]);
  }
  // The corner at the low or the high end of each axis.
  double Radius(std::array<bool, 2> at_low) const {
    return radii[at_low[1] ? (at_low[0] ? 0 : 1) : (at_low[0] ? 3 : 2)];
  }

  std::array<double, 2> low, high;
  std::array<float, 4> radii;
};

// Negative where their ranges overlap.
double GapAlong(int axis, const Member& a, const Member& b) {
  return (std::max)(a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]);
}

// The signed distance between two members, of which only the corners that face each other count.
double Gap(const Member& a, const Member& b) {
  const bool left = b.Middle(0) < a.Middle(0), above = b.Middle(1) < a.Middle(1);
  const double radii = a.Radius({left, above}) + b.Radius({!left, !above});
  const double x = GapAlong(0, a, b) + radii, y = GapAlong(1, a, b) + radii;
  return (x > 0 && y > 0 ? std::hypot(x, y) : (std::max)(x, y)) - radii;
}

// The box that runs along `axis` through both, short of their far corners, and is as wide as their
// neck. `shrink` is 1 as the neck forms and falls to 0 as the gap closes, so the box grows out of
// nothing.
std::array<float, 4> BridgeAlong(int axis, const Member& a, const Member& b, double k,
                                 double shrink, double merge) {
  const int cross = 1 - axis;
  // How far the neck lies in from the edge: the two corners' circles, grown by k / 4, cross there.
  const auto notch = [&](bool at_low) {
    std::array<bool, 2> of_a{at_low, at_low}, of_b = of_a;
    of_a[axis] = b.Middle(axis) < a.Middle(axis);
    of_b[axis] = !of_a[axis];
    const double r = (std::max)(a.Radius(of_a), b.Radius(of_b));
    const double grown = r + k / 4, run = std::clamp(r + GapAlong(axis, a, b) / 2, 0.0, grown);
    return (std::max)(r - std::sqrt(grown * grown - run * run), 0.0);
  };
  const double from = (std::max)(a.low[cross], b.low[cross]) + notch(true);
  const double to = (std::min)(a.high[cross], b.high[cross]) - notch(false);
  const double half = (to - from) / 2;

  std::array<float, 4> bridge;
  const double first = (std::min)(a.low[axis] + a.Inset(axis), b.low[axis] + b.Inset(axis));
  const double last = (std::max)(a.high[axis] - a.Inset(axis), b.high[axis] - b.Inset(axis));
  bridge[axis] = static_cast<float>((first + last) / 2);
  bridge[cross] = static_cast<float>((from + to) / 2);
  bridge[2 + axis] = static_cast<float>((last - first) / 2);
  bridge[2 + cross] = static_cast<float>(half - shrink * ((std::max)(half, 0.0) + merge));
  return bridge;
}

BoxRecord HullOf(const Member& a, const Member& b) {
  const double left = (std::min)(a.low[0], b.low[0]), right = (std::max)(a.high[0], b.high[0]);
  const double top = (std::min)(a.low[1], b.low[1]), bottom = (std::max)(a.high[1], b.high[1]);
  BoxRecord hull{Rounded((left + right) / 2, (top + bottom) / 2),
                 Rounded((right - left) / 2, (bottom - top) / 2)};
  for (int i = 0; i < 4; ++i) hull.radii[i] = (std::min)(a.radii[i], b.radii[i]);
  return hull;
}

}  // namespace

float MergeOf(std::span<const Panel* const> members) {
  float merge = kHairline;
  for (const Panel* member : members) merge = (std::max)(merge, member->config.merge);
  return merge;
}

void FindJoints(std::span<const Panel* const> members, std::vector<JointRecord>& joints) {
  const double widest = MergeOf(members);
  joints.clear();
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Member a(*members[i]), b(*members[j]);
      const double arrival =
          (std::min)(ArrivalOf(members[i]->config), ArrivalOf(members[j]->config));
      const double gap = Gap(a, b), merge = (std::max<double>)(widest * arrival, kHairline);
      if (gap >= merge) continue;
      // They touch where k is twice the gap. As one sinks into the other, their edges come to lie
      // side by side, and there k would only make them swell.
      const double open = (std::max)(gap / merge, 0.0), shrink = SmoothStep(0, 0.7, open);
      const double afloat =
          std::clamp(1 + gap / (std::min)(a.ShorterSide(), b.ShorterSide()), 0.0, 1.0);
      const double k =
          (std::max<double>)(2 * merge * (1 - std::pow(open, 4)) * afloat * afloat, kHairline);
      joints.push_back(
          {static_cast<float>(i),
           static_cast<float>(j),
           static_cast<float>(k),
           static_cast<float>(1 - SmoothStep(0.7, 1, open)),
           HullOf(a, b),
           {BridgeAlong(0, a, b, k, shrink, merge), BridgeAlong(1, a, b, k, shrink, merge)}});
    }
  }
}

}  // namespace LiquidGlass::detail
