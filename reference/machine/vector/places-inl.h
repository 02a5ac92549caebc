// Where lookups land in a 2D texture, an array or a cube: texture/cube.h, away from a face's edges.
#if defined(GLASSPROOF_PLACES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GLASSPROOF_PLACES_INL_H
#undef GLASSPROOF_PLACES_INL_H
#else
#define GLASSPROOF_PLACES_INL_H
#endif

#include <array>

#include "reference/machine/vector/filter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace reference::dxbc::HWY_NAMESPACE {

struct Landing {
  Bounds at[2];         // from 0 to 1
  Bounds slopes[2][2];  // as Slopes, if the lookup has them
  I layer;
};

HWY_INLINE Bounds ReadBounds(const Column& column, int p, int i, M& done) {
  const Numbers numbers = Read(column, p, i);
  done = done & numbers.Plain();
  return {numbers.nominal, numbers.lo, numbers.hi};
}

HWY_INLINE Bounds Scaled(const Bounds& a, double positive) {
  return {a.nominal * Float(positive), a.lo * Float(positive), a.hi * Float(positive)};
}

HWY_INLINE Bounds Grown(const Bounds& a, F error) {
  return {a.nominal, a.lo - error, a.hi + error};
}

HWY_INLINE Bounds OverPositive(const Bounds& a, const Bounds& b) {
  return {a.nominal / b.nominal, a.lo / Pick(a.lo < Float(0), b.lo, b.hi),
          a.hi / Pick(a.hi < Float(0), b.hi, b.lo)};
}

HWY_INLINE I LayerAt(const Column& column, int layers, int p, int i, M& done) {
  const Bounds given = ReadBounds(column, p, i, done);
  const auto layer = [&](F number) HWY_ATTR {
    return hn::Clamp(hn::Round(number), Float(0), Float(layers - 1));
  };
  done = done & (layer(given.lo) == layer(given.hi));
  return hn::ConvertTo(kI, hn::IfThenElseZero(done, layer(given.lo)));
}

HWY_INLINE Landing OnPlane(const Samples& samples, int p, int i, M& done) {
  const Resource& texture = samples.texture;
  Landing landing{};
  for (int axis = 0; axis < 2; ++axis) {
    landing.at[axis] = ReadBounds(samples.position[axis], p, i, done);
    for (int k = 0; k < 2 && samples.across[0].first; ++k) {
      landing.slopes[k][axis] =
          Scaled(ReadBounds((k == 0 ? samples.across : samples.down)[axis], p, i, done),
                 texture.size[axis]);
    }
  }
  landing.layer =
      texture.Layered() ? LayerAt(samples.position[2], texture.size[2], p, i, done) : Int(0);
  return landing;
}

// Each lane's face of a cube.
struct Faces {
  using Vector = std::array<Bounds, 3>;

  static HWY_INLINE Faces Of(const Vector& way) {
    const F x = hn::Abs(way[0].nominal), y = hn::Abs(way[1].nominal), z = hn::Abs(way[2].nominal);
    const M is_x = (x > y) & (x > z), is_y = ~is_x & (y > z);
    return {is_x, is_y,
            Pick(is_x, way[0].nominal, Pick(is_y, way[1].nominal, way[2].nominal)) < Float(0)};
  }

  HWY_INLINE I Number() const {
    return Pick(x, Int(0), Pick(y, Int(2), Int(4))) + Pick(negative, Int(1), Int(0));
  }

  // As OnFace.
  HWY_INLINE Vector Seen(const Vector& v) const {
    return {Negated((x & ~negative) | (~x & ~y & negative), Either(x, v[2], v[0])),
            Negated(~y | negative, Either(y, v[2], v[1])),
            Negated(negative, Either(x, v[0], Either(y, v[1], v[2])))};
  }

  static HWY_INLINE Bounds Either(M mask, const Bounds& a, const Bounds& b) {
    return {Pick(mask, a.nominal, b.nominal), Pick(mask, a.lo, b.lo), Pick(mask, a.hi, b.hi)};
  }
  static HWY_INLINE Bounds Negated(M mask, const Bounds& a) {
    return Either(mask, {hn::Neg(a.nominal), hn::Neg(a.hi), hn::Neg(a.lo)}, a);
  }

  M x, y, negative;
};

// What a coordinate on a face gains, where the direction's part along it gains `minor`, and the
// outward part `major`.
HWY_INLINE Bounds SlopeOnFace(const Bounds& minor, const Bounds& major, const Bounds& ratio,
                              const Bounds& outward) {
  const F a = ratio.lo * major.lo, b = ratio.lo * major.hi, c = ratio.hi * major.lo,
          d = ratio.hi * major.hi;
  const Bounds difference{minor.nominal - ratio.nominal * major.nominal,
                          minor.lo - hn::Max(hn::Max(a, b), hn::Max(c, d)),
                          minor.hi - hn::Min(hn::Min(a, b), hn::Min(c, d))};
  const F terms = hn::MulAdd(ratio.Magnitude(), major.Magnitude(), minor.Magnitude());
  return OverPositive(Grown(difference, terms * Float(8 * kReciprocalError)), outward);
}

HWY_INLINE Landing OnCube(const Samples& samples, int p, int i, M& done) {
  const Resource& texture = samples.texture;
  const auto read = [&](const Columns& columns) HWY_ATTR -> Faces::Vector {
    return {ReadBounds(columns[0], p, i, done), ReadBounds(columns[1], p, i, done),
            ReadBounds(columns[2], p, i, done)};
  };
  const Faces::Vector way = read(samples.position);
  const Faces faces = Faces::Of(way);
  Faces::Vector seen = faces.Seen(way);
  Landing landing{};
  for (int axis = 0; axis < 2; ++axis) {
    const Bounds ratio = OverPositive(seen[axis], seen[2]);
    const Bounds half =
        Scaled(Grown(ratio, ratio.Magnitude() * Float(kReciprocalError + 2 * kUlp)), 0.5);
    landing.at[axis] =
        Grown({half.nominal + Float(0.5), half.lo + Float(0.5), half.hi + Float(0.5)},
              Float(kFaceError + kUlp));
  }
  if (samples.across[0].first) {
    const Faces::Vector slopes[] = {faces.Seen(read(samples.across)),
                                    faces.Seen(read(samples.down))};
    for (int axis = 0; axis < 3 && !samples.exact_filter; ++axis)
      seen[axis] = Grown(seen[axis], slopes[0][axis].Magnitude() + slopes[1][axis].Magnitude());
    for (int axis = 0; axis < 2; ++axis) {
      const Bounds ratio = OverPositive(seen[axis], seen[2]);
      for (int k = 0; k < 2; ++k) {
        landing.slopes[k][axis] = Scaled(SlopeOnFace(slopes[k][axis], slopes[k][2], ratio, seen[2]),
                                         texture.size[0] / 2.0);
      }
    }
  }
  done = done & (hn::Max(seen[0].Magnitude(), seen[1].Magnitude()) <
                 seen[2].lo * Float(1 - 2 * kReciprocalError));
  for (Bounds& at : landing.at) at = Faces::Either(done, at, {Float(0), Float(0), Float(0)});
  landing.layer = faces.Number();
  if (texture.dimension == Dimension::TextureCubeArray)
    landing.layer =
        landing.layer + Int(6) * LayerAt(samples.position[3], texture.size[2] / 6, p, i, done);
  return landing;
}

}  // namespace reference::dxbc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
