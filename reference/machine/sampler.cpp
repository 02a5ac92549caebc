#include "reference/machine/sampler.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>

#include "reference/machine/float_ops.h"

namespace reference::dxbc {
namespace {

using Eigen::Array4f;

// What four channels may be.
struct Texel {
  void Include(const Texel& other) { lo = lo.min(other.lo), hi = hi.max(other.hi); }
  Array4f nominal, lo, hi;
};

Texel Mix(const Texel& a, const Texel& b, double share) {
  const auto t = static_cast<float>(share);
  return {a.nominal + (b.nominal - a.nominal) * t, a.lo + (b.lo - a.lo) * t,
          a.hi + (b.hi - a.hi) * t};
}

// Where along one axis a filter may really look, with texel i's centre at i.
struct Reach {
  double nominal = 0, lo = 0, hi = 0;
  double drift = 0;         // at a centre, how far from it; `lo` and `hi` are then the centre
  int first = 0, last = 0;  // the texels that can contribute
};
using Reaches = std::array<Reach, 3>;

int FloorOf(double number) { return static_cast<int>(std::floor(number)); }

// The texel that stands at `index`, or -1 for the border.
int Addressed(int index, int size, AddressMode mode) {
  if (index >= 0 && index < size) return index;
  const int mirrored = index < 0 ? -1 - index : index;
  switch (mode) {
    case AddressMode::Wrap: return (index % size + size) % size;
    case AddressMode::Mirror:
      return std::min(mirrored % (2 * size), 2 * size - 1 - mirrored % (2 * size));
    case AddressMode::Clamp: return index < 0 ? 0 : size - 1;
    case AddressMode::MirrorOnce: return std::min(mirrored, size - 1);
    default: return -1;
  }
}

Value Compared(Comparison comparison, const Value& reference, const Value& texel) {
  const auto truth = [&] {
    switch (comparison) {
      case Comparison::Less: return Less(reference, texel);
      case Comparison::Equal: return Equal(reference, texel);
      case Comparison::LessEqual: return AtLeast(texel, reference);
      case Comparison::Greater: return Less(texel, reference);
      case Comparison::NotEqual: return Unequal(reference, texel);
      case Comparison::GreaterEqual: return AtLeast(reference, texel);
      default: return Value::Exactly(comparison == Comparison::Always ? kTrue : 0);
    }
  };
  return Select(truth(), Value::Exactly(1.0f), Value::Exactly(0.0f));
}

// A lookup in one mip.
class Level {
 public:
  Level(const Lookup& lookup, int mip)
      : lookup_(lookup),
        texture_(lookup.texture),
        axes_(texture_.Axes()),
        size_(texture_.SizeOf(mip)),
        start_(texture_.StartOf(mip)) {}

  // False if the position is too uncertain to be worth a search.
  bool Locate(Reaches& reaches, bool linear) const {
    double texels = 1;
    for (int axis = 0; axis < axes_ + (texture_.Layered() ? 1 : 0); ++axis) {
      Reach& reach = reaches[axis];
      const Value& coordinate = *lookup_.coordinate[axis];
      if (axis == axes_) {
        reach = LayerOf(coordinate);
      } else if (!Place(reach, coordinate, axis, linear)) {
        return false;
      }
      texels *= reach.last - reach.first + 1;
    }
    return texels <= kMostTexels;
  }

  // The texel's first word, or -1 for the border.
  std::ptrdiff_t WordAt(Int3 at) const {
    for (int axis = 0; axis < axes_; ++axis) {
      at[axis] = Addressed(at[axis], size_[axis], lookup_.sampler.address[axis]);
      if (at[axis] < 0) return -1;
    }
    const auto row = static_cast<std::ptrdiff_t>(at[2]) * size_[1] + at[1];
    return 4 * (static_cast<std::ptrdiff_t>(start_) + row * size_[0] + at[0]);
  }

  Value Channel(std::ptrdiff_t word, int channel) const {
    const Format& format = texture_.format;
    const float border = lookup_.sampler.border[channel];
    const Value value =
        word >= 0 ? texture_.Load(word + channel) : StoredBorder(format, channel, border);
    return lookup_.reference ? Compared(lookup_.sampler.comparison, *lookup_.reference, value)
                             : value;
  }

  Texel Fetch(const Int3& at) const {
    const std::ptrdiff_t word = WordAt(at);
    Texel texel;
    if (word >= 0 && texture_.values.empty() && !lookup_.reference) {
      texel.lo = texel.hi = texel.nominal = texture_.format.Decode(texture_.BytesOf(word / 4));
      return texel;
    }
    for (int c = 0; c < 4; ++c) {
      const Value value = Channel(word, lookup_.reference ? 0 : c);
      const Floats range = value.AsFloats().nan ? kAnyFloat : value.AsFloats();
      texel.nominal[c] = value.Nominal(), texel.lo[c] = range.lo, texel.hi[c] = range.hi;
    }
    return texel;
  }

  // False if nothing narrower is known than for any texel.
  bool Filter(Texel& result) const {
    Reaches reaches;
    if (!Locate(reaches, lookup_.sampler.linear)) return false;
    const auto& [u, v, w] = reaches;
    Texel extremes = Fetch({u.first, v.first, w.first});
    Array4f total = Array4f::Zero();  // shows a texel that is not finite
    for (int z = w.first; z <= w.last; ++z) {
      for (int y = v.first; y <= v.last; ++y) {
        for (int x = u.first; x <= u.last; ++x) {
          const Texel texel = Fetch({x, y, z});
          extremes.Include(texel);
          total += texel.hi - texel.lo;
        }
      }
    }
    if (!std::isfinite(total.sum())) return false;

    result = Interpolate(u.nominal, v.nominal, w.nominal);
    const bool searched = lookup_.sampler.linear && Search(reaches, result);
    const Array4f error = searched ? ErrorOf(reaches, extremes) : Array4f::Constant(kInfinity);
    // However it rounds, the result stays among the texels (7.18.16.3). That leaves the rounding of
    // their conversion to float, and of the interpolations.
    const bool unorm = texture_.format.IsUnorm() || lookup_.reference;
    const Array4f size = extremes.hi.max(-extremes.lo) * static_cast<float>(6 * kUlp);
    result.lo = (result.lo - error).max(extremes.lo);
    result.hi = (result.hi + error).min(extremes.hi);
    if (unorm) {
      result.lo = (result.lo == 1).select(result.lo, (result.lo - size).max(0));
      result.hi = (result.hi + size).min(1);
    } else if (lookup_.sampler.linear || texture_.format.IsNormalized()) {
      result.lo -= size, result.hi += size;
    }
    return true;
  }

  // What one interpolation may lose.
  Array4f Rounding(const Texel& extremes) const {
    const Format& format = texture_.format;
    if (lookup_.reference) return Array4f::Constant(static_cast<float>(kFilterError));
    if (format.IsNormalized())
      return Array4f::Constant(static_cast<float>(kStoreError / format.Steps()));
    const double share = format.encoding == Encoding::Half ? kHalfUlp : kUlp;
    return extremes.hi.max(-extremes.lo) * static_cast<float>(share);
  }

 private:
  static constexpr double kMostTexels = 256;

  static Value StoredBorder(const Format& format, int channel, float border) {
    // A device may use it as it is given, or in the format's precision (7.18.9.1).
    const Value given = Value::Exactly(border), stored = StoredAs(format, channel, given);
    if (channel >= format.channels || format.IsInteger()) return stored;
    return Join(format.IsUnorm() ? Saturate(given) : given, stored);
  }

  Reach LayerOf(const Value& coordinate) const {
    const auto layer = [&](float number) {
      return number > 0 ? FloorOf(std::min(std::nearbyint(number), size_[axes_] - 1.0f)) : 0;
    };
    const Floats range = coordinate.AsFloats();
    const int first = range.nan ? 0 : layer(range.lo), last = layer(range.hi);
    return {1.0 * layer(coordinate.Nominal()), 1.0 * first, 1.0 * last, 0, first, last};
  }

  bool Place(Reach& reach, const Value& coordinate, int axis, bool linear) const {
    const Floats range = coordinate.AsFloats();
    const double size = size_[axis], shift = lookup_.offset[axis] - 0.5;
    if (!range.Finite()) return false;
    const double rounding = kUlp * size * range.Magnitude();  // of the product, and of the shift
    double lo = range.lo * size + shift - rounding, hi = range.hi * size + shift + rounding;
    reach.nominal = std::clamp(coordinate.Nominal() * size + shift, lo, hi);
    if (lookup_.sampler.address[axis] == AddressMode::Clamp) {
      for (double* x : {&lo, &hi, &reach.nominal}) *x = std::clamp(*x, -1.0, size);
    }
    if (std::max(-lo, hi) > 0x1p15) return false;  // beyond the range that 7.18.16.1 asks for

    const double centre = std::floor(reach.nominal + 0.5),
                 away = std::max(centre - lo, hi - centre);
    if (away < kSnapDistance) {
      // With more bits it is converted within 0.6 of a step, of which it is at least 0.4 away.
      reach.drift = lookup_.exact_filter ? away : 2.5 * away;
      lo = hi = centre;
    } else if (!lookup_.exact_filter) {
      lo = std::min(lo - kCoordinateError, std::floor(lo / kCoordinateStep) * kCoordinateStep);
      hi += kCoordinateError;
    }
    reach.lo = lo, reach.hi = hi;
    reach.first = FloorOf(linear ? lo - reach.drift : lo + 0.5);
    reach.last = linear ? -FloorOf(-hi - reach.drift) : FloorOf(hi + 0.5);
    if (!linear || reach.drift > 0) reach.nominal = centre;
    return true;
  }

  Texel Interpolate(double x, double y, double z) const {
    const int i = FloorOf(x), j = FloorOf(y), k = FloorOf(z);
    const auto row = [&](int at, int slice) {
      const Texel left = Fetch({i, at, slice});
      return x == i ? left : Mix(left, Fetch({i + 1, at, slice}), x - i);
    };
    const auto plane = [&](int slice) {
      return y == j ? row(j, slice) : Mix(row(j, slice), row(j + 1, slice), y - j);
    };
    return z == k ? plane(k) : Mix(plane(k), plane(k + 1), z - k);
  }

  // The filter is linear between texel centres, so its extremes lie on them or at a reach's ends.
  // False if those are too many.
  bool Search(const Reaches& reaches, Texel& result) const {
    const auto count = [](const Reach& r) { return r.lo == r.hi ? 1 : r.last - r.first + 1; };
    const auto at = [](const Reach& r, int i) {
      return std::clamp<double>(r.first + i, r.lo, r.hi);
    };
    const auto& [u, v, w] = reaches;
    const int points = count(u) * count(v) * count(w);
    if (points == 1 || points > 27) return points == 1;
    for (int k = 0; k < count(w); ++k) {
      for (int j = 0; j < count(v); ++j) {
        for (int i = 0; i < count(u); ++i)
          result.Include(Interpolate(at(u, i), at(v, j), at(w, k)));
      }
    }
    return true;
  }

  Array4f ErrorOf(const Reaches& reaches, const Texel& extremes) const {
    const Array4f contrast = extremes.hi - extremes.lo;
    double drift = 0;
    int between = 0;  // the axes on which it lies between texels
    for (int axis = 0; axis < axes_; ++axis) {
      drift += reaches[axis].drift;
      between += reaches[axis].lo == reaches[axis].hi ? 0 : 1;
    }
    const Array4f drifted = contrast * static_cast<float>(drift);
    if (lookup_.exact_filter) return drifted;

    // A rounded result is a texel's own value until it has drifted 0.4 of a step from that.
    const Array4f rounding = Rounding(extremes);
    Array4f error = drifted + (1.5f * drifted).min(rounding * static_cast<float>(axes_ - between)) +
                    rounding * static_cast<float>(between);
    // All weights but one may lose to that one. Along a single axis, the reach has this already.
    if (between > 1) error += contrast * static_cast<float>(((1 << between) - 1) * kWeightError);
    if (between == 0 && texture_.format.encoding == Encoding::Unorm8)
      error += extremes.hi * static_cast<float>(kCentreError);
    return error;
  }

  const Lookup& lookup_;
  const Resource& texture_;
  int axes_;
  Int3 size_;
  std::size_t start_;
};

// Blends or picks among the mips that a level of detail may lead to.
bool FilterMips(const Lookup& lookup, const Interval& lod, Texel& result) {
  const double top = lookup.texture.mips - 1;
  const auto clamped = [top](double level) { return level > 0 ? std::min(level, top) : 0.0; };
  const bool whole = lod.lo == lod.hi && lod.lo == std::floor(lod.lo);
  const double error = lookup.exact_filter || whole ? 0 : kCoordinateStep;
  const double nominal = clamped(lod.value), lo = clamped(lod.lo - error),
               hi = clamped(lod.hi + error);
  const bool linear = lookup.sampler.linear_mips;
  const int first = FloorOf(linear ? lo : lo + 0.5),
            last = linear ? -FloorOf(-hi) : FloorOf(hi + 0.5);

  std::array<Texel, 16> mips;
  for (int mip = first; mip <= last; ++mip) {
    if (!Level(lookup, mip).Filter(mips[mip])) return false;
  }
  const auto at = [&](double level) {
    level = std::clamp<double>(level, first, last);
    const int below = FloorOf(linear ? level : level + 0.5);
    return !linear || level == below ? mips[below]
                                     : Mix(mips[below], mips[below + 1], level - below);
  };
  result = at(nominal);
  Texel extremes = mips[first];
  for (int mip = first; mip <= last; ++mip) {
    result.Include(at(std::clamp<double>(mip, lo, hi)));
    extremes.Include(mips[mip]);
  }
  if (linear && first != last) {
    const Array4f rounding =
        lookup.exact_filter ? Array4f(extremes.hi.max(-extremes.lo) * static_cast<float>(3 * kUlp))
                            : Level(lookup, 0).Rounding(extremes);
    result.lo = (result.lo - rounding).max(extremes.lo);
    result.hi = (result.hi + rounding).min(extremes.hi);
  }
  return true;
}

}  // namespace

Value4 AnyTexel(const Lookup& lookup) {
  Value4 result;
  for (int c = 0; c < 4; ++c)
    result[c] = lookup.reference ? Value::Of(0.0f, Floats{0, 1}) : lookup.texture.AnyValue(c);
  return result;
}

Value4 Sample(const Lookup& lookup, const Interval& lod) {
  Texel texel;
  if (lookup.texture.mips == 1 ? !Level(lookup, 0).Filter(texel) : !FilterMips(lookup, lod, texel))
    return AnyTexel(lookup);
  Value4 result;
  for (int c = 0; c < 4; ++c) {
    result[c] =
        Value::Of(std::clamp(texel.nominal[c], texel.lo[c], std::max(texel.lo[c], texel.hi[c])),
                  Floats{texel.lo[c], texel.hi[c]});
  }
  return result;
}

Value4 Gather(const Lookup& lookup, int channel) {
  const Level level(lookup, 0);
  Reaches reaches;
  Value4 result;
  result.fill(AnyTexel(lookup)[channel]);
  if (!level.Locate(reaches, true)) return result;

  const auto& [u, v, w] = reaches;
  constexpr int kCorners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  for (int c = 0; c < 4; ++c) {
    const auto texel = [&](int x, int y, int z) {
      return level.Channel(level.WordAt({x + kCorners[c][0], y + kCorners[c][1], z}), channel);
    };
    result[c] = texel(FloorOf(u.nominal), FloorOf(v.nominal), FloorOf(w.nominal));
    for (int z = w.first; z <= w.last; ++z) {
      for (int y = v.first; y <= FloorOf(v.hi); ++y) {
        for (int x = u.first; x <= FloorOf(u.hi); ++x) result[c] = Join(result[c], texel(x, y, z));
      }
    }
  }
  return result;
}

Interval LevelOfDetail(const Resource& texture, const std::array<Value, 3>& across,
                       const std::array<Value, 3>& down, bool exact_filter) {
  double least = 0, most = 0;
  double squares[2] = {}, least_squares[2] = {}, most_squares[2] = {}, dot = 0, most_dot = 0;
  std::array<double, 2> sums{};
  for (int axis = 0; axis < texture.Axes(); ++axis) {
    const double size = texture.size[axis];
    double nominal[2], largest[2];
    for (int i = 0; i < 2; ++i) {
      const Value& slope = (i == 0 ? across : down)[axis];
      const Floats range = Absolute(slope).AsFloats();
      if (!range.Finite()) return {0, -kUnbounded, kUnbounded};
      nominal[i] = slope.Nominal() * size, largest[i] = range.hi * size;
      least = std::max(least, range.lo * size);
      sums[i] += largest[i];
      squares[i] += nominal[i] * nominal[i];
      least_squares[i] += range.lo * size * range.lo * size;
      most_squares[i] += largest[i] * largest[i];
    }
    dot += nominal[0] * nominal[1];
    most_dot += largest[0] * largest[1];
  }
  // The longer axis of the footprint's ellipse, which is what 7.18.11 asks for.
  const auto major = [](const double(&lengths)[2], double product) {
    return std::sqrt((lengths[0] + lengths[1]) / 2 +
                     std::hypot((lengths[0] - lengths[1]) / 2, product));
  };
  most = major(most_squares, most_dot);
  const double nominal = std::log2(major(squares, dot));
  if (exact_filter) return {nominal, std::log2(major(least_squares, 0)), std::log2(most)};
  return {nominal, std::log2(least) - kLodLogError,
          std::log2(std::max({most, sums[0], sums[1]})) + kCoordinateError};
}

}  // namespace reference::dxbc
