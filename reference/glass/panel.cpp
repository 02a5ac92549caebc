#include "reference/glass/panel.h"

#include <algorithm>
#include <span>
#include <vector>

namespace reference {
namespace {

template <class Real>
Real CircleMap(const Real& t) {
  constexpr double kLeastDepth = 1e-4;
  return IsZero(t) ? t
                   : IfNegative(Difference(Real(kLeastDepth), t), 1 - Sqrt(1 - Square(t)), Real(0));
}

// An opaque panel is its tint, at full strength, over a grey. That suits its text, or else a strong
// tint, or else its appearance.
Vec4<double> TintOf(const GlassConfig& config) {
  const Color &tint = config.tint, &text = config.legible_for;
  if (!config.opaque) return ToVec<double>(tint);
  constexpr double kDark = 0.125, kLight = 0.9375;
  double grey = config.appearance == GlassAppearance::Dark ? kDark : kLight;
  grey = Lerp(grey, IsLight(tint) ? kLight : kDark, Sway(tint));
  grey = Lerp(grey, IsLight(text) ? kDark : kLight, text.a * Pull(text));
  Vec4<double> color = Lerp(Vec4<double>(grey, grey, grey, 1), {tint.r, tint.g, tint.b, 1}, tint.a);
  color[3] = config.presence;
  return color;
}

}  // namespace

template <class Real>
Panel<Real>::Panel(std::span<const PanelElement> members, double light_angle)
    : outline_(members), light_(Heading<Real>(light_angle)) {
  for (const auto& [rect, config] : members.first(outline_.IsMixed() ? members.size() : 1)) {
    materials_.push_back({config, TintOf(config).template cast<Real>(),
                          Legibility(config.legible_for, config.tint)});
    disperses_ |= config.dispersion != 0;
  }
}

template <class Real>
Vec4<Real> Panel<Real>::Shadow(const Vec2<Real>& p) const {
  return {0, 0, 0, outline_.Shadow(p)};
}

// Unless `everywhere`, it has only its coverage where that is none.
template <class Real>
auto Panel<Real>::LookAt(const Edge<Real>& edge, const Vec2<Real>& p, bool everywhere) const
    -> Look {
  const Real soft = Fade<Real>(-1, 1, edge.distance);
  const Real crisp = Saturate(Difference(Real(0.5), edge.distance));
  if (IsZero(soft) && !everywhere) return {{}, 0, 0};

  Look look{outline_.IsMixed() ? outline_.Shares(p) : std::vector<Real>()};
  const auto blended = [&](const auto& value_of) -> Real {
    if (look.shares.empty()) return value_of(0);
    Real sum = 0;
    for (int i = 0; i < BlurCount(); ++i) {
      if (!IsZero(look.shares[i])) sum += look.shares[i] * value_of(i);
    }
    return sum;
  };
  const Real crispness =
      blended([&](int i) { return Real(materials_[i].config.edge == EdgeStyle::Crisp ? 1 : 0); });
  look.coverage = !look.shares.empty() ? Lerp(soft, crisp, crispness)
                  : IsZero(crispness)  ? soft
                                       : crisp;

  // t is 1 at the edge, and falls to 0 where the lens ends.
  const Real depth = IsZero(edge.easing) ? edge.distance : edge.distance + edge.easing;
  const Real t = Value(edge.height) == 0 ? Real(0) : Saturate(1 + depth / edge.height);
  look.lens =
      CircleMap(t) * blended([&](int i) { return Real(materials_[i].config.refraction_amount); });

  const auto shift = [&](int axis) {
    return blended([&](int i) {
      return Real(1.0 / materials_[i].config.magnification - 1) * outline_.FromCentre(i, p)[axis];
    });
  };
  for (int i = 0; i < BlurCount() && !look.shift; ++i) {
    if (materials_[i].config.magnification != 1 && (look.shares.empty() || !IsZero(look.shares[i])))
      look.shift = {shift(0), shift(1)};
  }
  return look;
}

// Light cannot show on glass that is white already, so there it comes with a shade.
template <class Real>
Vec4<Real> Panel<Real>::Shown(const Material& material, const Texture& blurred,
                              const Edge<Real>& edge, const Look& look, const Vec2<Real>& p,
                              DebugView last) const {
  const GlassConfig& config = material.config;
  const Vec2<Real> from = look.shift ? Vec2<Real>(p + *look.shift) : p;
  Vec4<Real> color;
  if (IsZero(look.lens) && !look.shift) {  // no filter, and so none of a filter's error
    color = Load<Real>(blurred, static_cast<int>(Value(p.x())), static_cast<int>(Value(p.y())));
  } else if (last == DebugView::Refraction || !disperses_ || IsZero(look.lens)) {
    color = Sample(blurred, Vec2<Real>(from + edge.direction * look.lens));
  } else {
    color = Disperse(blurred, from, edge.direction * look.lens, edge.spread);
  }

  const Vec4<Real> unlit = color = Toned(material, color, last);
  const Real inside = Max(-edge.distance, Real(0));
  const Real width = RimWidth(config.highlight_width, edge.height);
  const auto line = [&] { return Real(config.highlight) * Fade<Real>(0, width, inside); };
  if (last >= DebugView::Highlight && config.highlight > 0) {
    const Real rim = RimLight(inside, edge.normal, light_, width, edge.height);
    color =
        Dimmed(Whitened(color, Real(config.highlight) * rim),
               line() * Paleness(unlit) * (0.2 - 0.1 * Saturate(Square(Dot(edge.normal, light_)))));
  }
  if (const Spotlight& spot = config.spotlight; last >= DebugView::Glass && spot.intensity > 0) {
    const Real away = Length<Real>(p - ToVec<Real>(spot.position));
    const Real disc = Fade<Real>(0, Max(spot.radius, kHairline), away);
    const Real light = Real(spot.intensity) * disc;
    color = Whitened(Dimmed(color, 0.8 * light * (1 - disc) * Paleness(unlit)), light);
  }
  if (const double strength = material.legibility.Strength();
      last >= DebugView::Glass && strength > 0) {
    // The rim light's line stays lit.
    color = Lerp(material.legibility(color), color, Lerp(line(), Real(1), Real(1 - strength)));
  }
  return color;
}

template <class Real>
Glass<Real> Panel<Real>::Shade(const Blurs& blurs, const Vec2<Real>& p, DebugView last) const {
  const Edge<Real> edge = outline_.EdgeAt(p);
  const Look look = LookAt(edge, p);
  if (IsZero(look.coverage)) return {};
  const auto shown = [&](int i) { return Shown(materials_[i], *blurs[i], edge, look, p, last); };
  if (look.shares.empty()) return Glass<Real>::Covering(shown(0) * look.coverage, look.coverage);

  Vec4<Real> color(0, 0, 0, 0);
  Real opacity = 0;
  for (int i = 0; i < BlurCount(); ++i) {
    if (IsZero(look.shares[i])) continue;
    const Real share = look.shares[i] * Real(materials_[i].config.opacity);
    color += shown(i) * share;
    opacity += share;
  }
  Glass<Real> glass = Glass<Real>::Covering(color * look.coverage, look.coverage);
  glass.through = look.coverage * Saturate(1 - opacity);
  return glass;
}

template <class Real>
Vec4<Real> Panel<Real>::Body(const Blurs& blurs, const Vec2<Real>& p, DebugView view) const {
  if (view > DebugView::Direction) {
    const Glass<Real> glass = Shade(blurs, p, std::min(view, DebugView::Glass));
    if (view != DebugView::Transparency) return glass.color;
    return {glass.through, 0, 0, glass.transparency};
  }
  const Edge<Real> edge = outline_.EdgeAt(p, true);
  if (view == DebugView::Direction) return {edge.direction.x(), edge.direction.y(), 0, 0};
  const Look look = LookAt(edge, p, true);
  if (view == DebugView::Sdf) return {edge.distance, look.coverage, 0, 0};
  return {look.lens, 0, 0, 0};
}

template <class Real>
Vec4<Real> Panel<Real>::Vote(const Texture& blurred, const Region& area, int column,
                             int row) const {
  const auto middle = [](int cell, int side) { return (2 * cell + 1) * side / (2 * kVoteCells); };
  const Vec4<Real> behind = Load<Real>(blurred, area.left + middle(column, area.Width()),
                                       area.top + middle(row, area.Height()));
  return {VoteForDarkText(Toned(materials_[0], behind, DebugView::Tint)), 0, 0, 1};
}

template <class Real>
Vec4<Real> Panel<Real>::Toned(const Material& material, const Vec4<Real>& color, DebugView last) {
  if (last < DebugView::Saturation) return color;
  const auto& [config, tint, legibility] = material;
  const Vec4<Real> saturated = Saturated(color, config.saturation, config.darkening);
  if (last < DebugView::Tint) return saturated;
  return Lerp(saturated, {tint[0], tint[1], tint[2], 1}, tint[3]);
}

template class Panel<double>;
template class Panel<Interval>;

}  // namespace reference
