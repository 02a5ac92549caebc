#include "reference/glass/layer.h"

#include <utility>

#include "reference/glass/blend.h"
#include "reference/glass/panel.h"

namespace reference {
namespace {

constexpr double kShadowShade = 0.6;  // the share of its paint that a coloured shadow has

// What a shadow that subtracts takes from one channel: the more, the darker its paint is there.
template <class Real>
Real Darkness(const Vec4<Real>& cast, int channel) {
  return Max(cast[3] - cast[channel] * (1 / kShadowShade), Real(0));
}

// The light that a glint adds, `inside` pixels within an edge that faces the light by `facing`.
template <class Real>
Real GlintLight(const Glint& glint, const Real& inside, const Real& facing) {
  const Real depth = Difference(inside, Real(glint.inset));
  const Real line = Saturate(depth + 0.5) * Fade<Real>(0, glint.width, depth);
  const Real glow = Fade<Real>(0, 2.5 * Real(glint.width), inside);
  return Real(glint.strength) * (line * (0.2 + 0.2 * Square(1 + facing)) + 0.09 * glow);
}

}  // namespace

template <class Real>
Layer<Real>::Layer(const LayerElement& element, double light_angle, Placement placement)
    : rect_(element.rect),
      config_(element.config),
      placement_(std::move(placement)),
      light_(Heading<Real>(light_angle)) {}

// The layer's own colour under its tint, premultiplied, at a pixel of its grid.
template <class Real>
Vec4<Real> Layer<Real>::Paint(const Texture& mask, int x, int y) const {
  const Vec4<Real> own = Load<Real>(mask, x, y);
  if (IsZero(own[3])) return own;
  const Eigen::Array2d heading = Heading<double>(config_.tint.angle);
  const Eigen::Array2d slope = heading / (heading.abs() * placement_.size).sum();
  const Vec2<Real> centre = (placement_.corner + placement_.size / 2).cast<Real>();
  const Real along =
      Saturate(0.5 + Dot<Real>(PixelCentre<Real>(x, y) - centre, slope.cast<Real>()));

  const Vec4<Real> tint = Lerp(ToVec<Real>(config_.tint.from), ToVec<Real>(config_.tint.to), along);
  Vec4<Real> paint = Lerp(own, tint * own[3], tint[3]);
  paint[3] = own[3];
  return paint;
}

template <class Real>
Vec4<Real> Layer<Real>::Silhouette(const Texture& mask, int x, int y) const {
  const Vec4<Real> paint = Paint(mask, x - ShadowMargin(), y - ShadowMargin());
  const double shade = config_.shadow.kind == ShadowKind::LayerColor ? kShadowShade : 0;
  return paint * Vec4<Real>(shade, shade, shade, 1);
}

template <class Real>
Region Layer<Real>::DrawnRegion(const Region& frame) const {
  const Region glass = Around(rect_, 1, frame);
  const bool casts = config_.shadow.kind != ShadowKind::None;
  const Region shadow =
      casts ? Around(rect_, ShadowMargin() + 2, frame, config_.shadow.offset) : Region{};
  return Clipped(config_.clip, glass | shadow);
}

template <class Real>
Eigen::Array2d Layer<Real>::ShadowOrigin() const {
  const Region& grid = placement_.in_frame;
  return ToVec<double>(config_.shadow.offset) + Eigen::Array2d(grid.left, grid.top) -
         ShadowMargin();
}

template <class Real>
Region Layer<Real>::ShadowTexels(const Region& region) const {
  const Eigen::Array2i shift = (-ShadowOrigin()).max(-1e6).min(1e6).template cast<int>();
  return region.Moved(shift.x(), shift.y()).Grown(3, 3);
}

template <class Real>
bool Layer<Real>::CastsShadow() const {
  return config_.shadow.kind != ShadowKind::None && config_.shadow.opacity != 0;
}

// The blurred silhouette where it falls, at its strength.
template <class Real>
Vec4<Real> Layer<Real>::Cast(const Texture& blurred_silhouette, int x, int y) const {
  const Vec2<Real> origin = ShadowOrigin().template cast<Real>();
  const Vec2<Real> p(Difference(Real(x + 0.5), origin.x()), Difference(Real(y + 0.5), origin.y()));
  const double strength = config_.shadow.kind == ShadowKind::LayerColor ? 0.9 : 0.6;
  return Sample(blurred_silhouette, p) * Real(strength * config_.shadow.opacity);
}

template <class Real>
Vec4<Real> Layer<Real>::Shadow(const Texture& blurred_silhouette, const Texture& below, int x,
                               int y) const {
  if (!CastsShadow()) return {0, 0, 0, 0};
  Vec4<Real> color = Cast(blurred_silhouette, x, y);
  if (config_.shadow.subtract) {
    if (IsZero(color[3])) return {0, 0, 0, 0};
    const Vec4<Real> light = Load<Real>(below, x, y);
    const auto loss = [&](int c) { return -Min(Darkness(color, c), Max(light[c], Real(0))); };
    return {loss(0), loss(1), loss(2), 0};
  }
  if (config_.shadow.multiply)
    color.template head<3>() *= Load<Real>(below, x, y).template head<3>();
  return color;
}

template <class Real>
Glass<Real> Layer<Real>::Shade(const Texture& mask, const Texture& field, const Texture& frosted,
                               const Texture& blurred_silhouette, int x, int y,
                               DebugView last) const {
  const int i = x - placement_.in_frame.left, j = y - placement_.in_frame.top;
  const Real coverage = Load<Real>(mask, i, j)[3];
  if (IsZero(coverage)) return {};

  const Vec4<Real> texel = field.Low(i, j).cast<Real>();
  const Vec2<Real> normal(texel[0], texel[1]);
  // The faint side of a fade is no rim either.
  const Real inside =
      config_.outline == LayerOutline::HardEdges ? Abs(texel[2]) : Max(-texel[2], Real(0));
  const double height = ZeroIfHairline(config_.refraction_height);
  const Real bevel = height == 0 ? Real(0) : Fade<Real>(0, height, inside);

  const Vec2<Real> offset = normal * (bevel * Real(config_.refraction_amount));
  const Vec2<Real> p = PixelCentre<Real>(x, y);
  Vec4<Real> color = config_.dispersion == 0 ? Sample(frosted, Vec2<Real>(p - offset))
                                             : Disperse(frosted, p, -offset, config_.dispersion);
  if (config_.saturation != 1) color = Saturated(color, config_.saturation, 1);
  if (config_.shadow.subtract && CastsShadow()) {
    const Vec4<Real> cast = Cast(blurred_silhouette, x, y);
    for (int c = 0; c < 3; ++c)
      color[c] = Max(color[c] - Darkness(cast, c), Min(color[c], Real(0)));
  }
  const Vec4<Real> paint = Blended(config_.blend, Paint(mask, i, j), color);
  color *= coverage;
  if (last >= DebugView::Tint) {
    Real translucency(config_.translucency);
    if (const auto [from, to] = config_.translucency_ramp; double{to} - from >= kHairline)
      translucency *=
          Smoothstep<Real>(from, to, Difference(Real(j + 0.5), Real(placement_.corner.y())));
    // Clearer in the middle than at the rim, which gives the glass its volume.
    translucency = translucency * (1 - 0.4 * bevel);
    if (const Band& band = config_.band; band.width >= kHairline)
      translucency = Lerp(translucency, Real(band.translucency), Fade<Real>(0, band.width, inside));
    color = Lerp(paint, color, translucency);
  }
  if (last >= DebugView::Highlight) {
    const Real rim =
        Real(config_.highlight) *
        RimLight(inside, normal, light_, RimWidth(config_.highlight_width, height), height);
    color = Whitened(color, rim, coverage);
    if (HasGlint(config_)) {
      const Real added = GlintLight(config_.glint, inside, Dot(normal, light_)) * coverage;
      for (int c = 0; c < 4; ++c) color[c] = Min(color[c] + added, Max(color[c], coverage));
    }
  }
  return Glass<Real>::Covering(color, coverage);
}

template class Layer<double>;
template class Layer<Interval>;

}  // namespace reference
