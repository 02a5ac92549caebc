#include "reference/glass/panel.h"

#include <span>

namespace reference {
namespace {

template <class Real>
Real CircleMap(const Real& t) {
  constexpr double kLeastDepth = 1e-4;
  return IsZero(t) ? t
                   : IfNegative(Difference(Real(kLeastDepth), t), 1 - Sqrt(1 - Square(t)), Real(0));
}

// An opaque panel is its tint, at full strength, over a grey that suits its text or else its tint.
Vec4<double> TintOf(const GlassConfig& config) {
  const Color& tint = config.tint;
  if (!config.opaque) return ToVec<double>(tint);
  const bool dark =
      config.legible_for.a > 0 ? IsLight(config.legible_for) : tint.a > 0 && !IsLight(tint);
  const double grey = dark ? 0.125 : 0.9375;
  return Lerp(Vec4<double>(grey, grey, grey, 1), {tint.r, tint.g, tint.b, 1}, tint.a);
}

}  // namespace

template <class Real>
Panel<Real>::Panel(const GlassConfig& material, std::span<const PanelElement> members,
                   double light_angle)
    : config_(material),
      outline_(material, members),
      tint_(TintOf(material).cast<Real>()),
      light_(Heading<Real>(light_angle)) {
  if (material.legible_for.a > 0) legibility_.emplace(material.legible_for);
}

template <class Real>
Vec4<Real> Panel<Real>::Shadow(const Vec2<Real>& p) const {
  return {0, 0, 0, outline_.Shadow(p)};
}

template <class Real>
Glass<Real> Panel<Real>::Shade(const Texture& blurred, const Vec2<Real>& p, DebugView last) const {
  const Edge<Real> edge = outline_.EdgeAt(p);
  const Real coverage = Coverage(edge);
  if (IsZero(coverage)) return {};

  Vec4<Real> color;
  if (const Real lens = Lens(edge); IsZero(lens)) {  // no filter, and so none of a filter's error
    color = Load<Real>(blurred, static_cast<int>(Value(p.x())), static_cast<int>(Value(p.y())));
  } else if (last == DebugView::Refraction || config_.dispersion == 0) {
    color = Sample(blurred, Vec2<Real>(p + edge.direction * lens));
  } else {
    color = Disperse(blurred, p, edge.direction * lens, Real(config_.dispersion) * edge.spread);
  }

  color = Toned(color, last);
  const Real inside = Max(-edge.distance, Real(0));
  const Real width = RimWidth(config_.highlight_width, edge.height);
  if (last >= DebugView::Highlight && config_.highlight > 0) {
    const Real rim = RimLight(inside, edge.normal, light_, width, edge.height);
    color = Whitened(color, Real(config_.highlight) * rim);
  }
  if (const Spotlight& spot = config_.spotlight; last >= DebugView::Glass && spot.intensity > 0) {
    const Real away = Length<Real>(p - ToVec<Real>(spot.position));
    const Real disc = Fade<Real>(0, Max(spot.radius, kHairline), away);
    color = Whitened(color, Real(spot.intensity) * disc);
  }
  if (last >= DebugView::Glass && legibility_) {  // the rim light's line stays lit
    color =
        Lerp((*legibility_)(color), color, Real(config_.highlight) * Fade<Real>(0, width, inside));
  }
  return Glass<Real>::Covering(color * coverage, coverage);
}

template <class Real>
Vec4<Real> Panel<Real>::Body(const Texture& blurred, const Vec2<Real>& p, DebugView view) const {
  if (view == DebugView::Transparency) return {0, 0, 0, Shade(blurred, p).transparency};
  if (view > DebugView::Direction) return Shade(blurred, p, view).color;
  const Edge<Real> edge = outline_.EdgeAt(p, true);
  if (view == DebugView::Sdf) return {edge.distance, Coverage(edge), 0, 0};
  if (view == DebugView::Lens) return {Lens(edge), 0, 0, 0};
  return {edge.direction.x(), edge.direction.y(), 0, 0};
}

template <class Real>
Vec4<Real> Panel<Real>::Vote(const Texture& blurred, const Region& area, int column,
                             int row) const {
  const auto middle = [](int cell, int side) { return (2 * cell + 1) * side / (2 * kVoteCells); };
  const Vec4<Real> behind = Load<Real>(blurred, area.left + middle(column, area.Width()),
                                       area.top + middle(row, area.Height()));
  return {VoteForDarkText(Toned(behind, DebugView::Tint)), 0, 0, 1};
}

template <class Real>
Real Panel<Real>::Coverage(const Edge<Real>& edge) const {
  if (config_.edge == EdgeStyle::Soft) return Fade<Real>(-1, 1, edge.distance);
  return Saturate(Difference(Real(0.5), edge.distance));
}

// How far the lens displaces. t is 1 at the edge, and falls to 0 where the lens ends.
template <class Real>
Real Panel<Real>::Lens(const Edge<Real>& edge) const {
  const Real t = Value(edge.height) == 0 ? Real(0) : Saturate(1 + edge.distance / edge.height);
  return CircleMap(t) * Real(config_.refraction_amount);
}

template <class Real>
Vec4<Real> Panel<Real>::Toned(const Vec4<Real>& color, DebugView last) const {
  if (last < DebugView::Saturation) return color;
  const Vec4<Real> saturated = Saturated(color, config_.saturation, config_.darkening);
  if (last < DebugView::Tint) return saturated;
  return Lerp(saturated, {tint_[0], tint_[1], tint_[2], 1}, tint_[3]);
}

template class Panel<double>;
template class Panel<Interval>;

}  // namespace reference
