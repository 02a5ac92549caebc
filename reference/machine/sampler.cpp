#include "reference/machine/sampler.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "reference/machine/float_ops.h"
#include "reference/texture/filter.h"

namespace reference::dxbc {
namespace {

using Eigen::Array4f;

constexpr double kMostTexels = 256;  // that are searched for one lookup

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

Filter FilterOf(const Lookup& lookup) {
  return {lookup.texture.format.encoding, lookup.texture.Axes(), lookup.sampler.linear,
          lookup.exact_filter, lookup.reference != nullptr};
}

// A lookup in one mip.
class Level {
 public:
  Level(const Lookup& lookup, int mip)
      : lookup_(lookup),
        texture_(lookup.texture),
        axes_(texture_.Axes()),
        size_(texture_.SizeOf(mip)),
        start_(texture_.StartOf(mip)),
        filter_(FilterOf(lookup)) {}

  // False if the position is too uncertain to be worth a search.
  bool Locate(Reaches& reaches, bool linear) const {
    double texels = 1;
    for (int axis = 0; axis < axes_ + (texture_.Layered() ? 1 : 0); ++axis) {
      Reach& reach = reaches[axis];
      const Value& coordinate = lookup_.coordinate[axis];
      if (axis == axes_) {
        reach = LayerOf(coordinate);
      } else if (!Place(reach, coordinate, axis, linear)) {
        return false;
      }
      texels *= reach.Texels();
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

  // False if nothing narrower is known than for any texel.
  bool Filtered(Texel& result) const {
    Reaches reaches;
    if (!Locate(reaches, filter_.linear)) return false;
    const auto& modes = lookup_.sampler.address;
    if (texture_.values.empty() && !lookup_.reference &&
        std::ranges::count(modes, AddressMode::Border) == 0) {
      const auto known = [this](int x, int y, int z) {
        return texture_.format.Decode(texture_.BytesOf(WordAt({x, y, z}) / 4));
      };
      return filter_.Apply(reaches, known, result);
    }
    return filter_.Apply(
        reaches,
        [this](int x, int y, int z) {
          return Fetch({x, y, z});
        },
        result);
  }

 private:
  Texel Fetch(const Int3& at) const {
    const std::ptrdiff_t word = WordAt(at);
    if (word >= 0 && texture_.values.empty() && !lookup_.reference)
      return Texel::Of(texture_.format.Decode(texture_.BytesOf(word / 4)));
    Texel texel;
    for (int c = 0; c < (lookup_.reference ? 1 : 4); ++c) {
      const Value value = Channel(word, c);
      const Floats range = value.AsFloats().nan ? kAnyFloat : value.AsFloats();
      texel.nominal.tail(4 - c) = value.Nominal();
      texel.lo.tail(4 - c) = range.lo, texel.hi.tail(4 - c) = range.hi;
    }
    return texel;
  }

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
    Interval at{coordinate.Nominal() * size + shift, range.lo * size + shift - rounding,
                range.hi * size + shift + rounding};
    if (lookup_.sampler.address[axis] == AddressMode::Clamp) {
      for (double* x : {&at.value, &at.lo, &at.hi}) *x = std::clamp(*x, -1.0, size);
    }
    if (at.Magnitude() > kFurthestTexel) return false;
    Filter filter = filter_;
    filter.linear = linear;
    reach = filter.ReachOf(at);
    return true;
  }

  const Lookup& lookup_;
  const Resource& texture_;
  int axes_;
  Int3 size_;
  std::size_t start_;
  Filter filter_;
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
    if (!Level(lookup, mip).Filtered(mips[mip])) return false;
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
    const Array4f rounding = lookup.exact_filter
                                 ? Array4f(extremes.Magnitude() * static_cast<float>(3 * kUlp))
                                 : FilterOf(lookup).Rounding(extremes.Magnitude());
    result.lo = (result.lo - rounding).max(extremes.lo);
    result.hi = (result.hi + rounding).min(extremes.hi);
  }
  return true;
}

Interval LevelOfSlopes(const Resource& texture, const Value4& across, const Value4& down,
                       bool exact_filter) {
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

using Address = std::array<std::int64_t, 4>;

Value4 TexelAt(const Resource& texture, const Address& at, const Int3& offset) {
  const bool has_mip = at[3] >= 0 && at[3] < texture.mips;
  const int mip = has_mip ? static_cast<int>(at[3]) : 0;
  const Int3 size = texture.SizeOf(mip);
  std::int64_t element = 0;
  bool inside = has_mip;
  for (int axis = 2; axis >= 0; --axis) {
    const std::int64_t x = at[axis] + (axis < texture.Axes() ? offset[axis] : 0);
    inside &= x >= 0 && x < size[axis];
    element = inside ? element * size[axis] + x : 0;
  }
  const std::size_t word = 4 * (texture.StartOf(mip) + element);
  Value4 texel;
  for (int c = 0; c < 4; ++c) {
    if (inside) {
      texel[c] = texture.Load(word + c);
    } else if (c >= texture.format.channels) {
      texel[c] = Join(Value::Exactly(texture.format.Absent(c)), Value());
    }
  }
  return texel;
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
  if (lookup.texture.mips == 1 ? !Level(lookup, 0).Filtered(texel)
                               : !FilterMips(lookup, lod, texel))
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

Interval LevelOfDetail(const Samples& samples, int lane, Taint& taint) {
  Interval lod(0, 0, 0);
  if (samples.across[0].first) {
    Value4 across, down;
    for (int axis = 0; axis < samples.texture.Axes(); ++axis) {
      across[axis] = samples.across[axis][lane], down[axis] = samples.down[axis][lane];
      taint = std::max({taint, across[axis].taint, down[axis].taint});
    }
    lod = LevelOfSlopes(samples.texture, across, down, samples.exact_filter);
  }
  if (!samples.level.first) return lod;
  const Value given = samples.level[lane];
  const Floats range = given.AsFloats().nan ? kAnyFloat : given.AsFloats();
  lod = {lod.value + given.Nominal(), lod.lo + range.lo, lod.hi + range.hi};
  return lod.lo <= lod.hi ? lod : Interval(0, -kUnbounded, kUnbounded);
}

Value4 Load(const Resource& texture, const Value4& address, const Int3& offset) {
  Address nominal{};
  for (int axis = 0; axis < 4; ++axis)
    nominal[axis] = static_cast<std::int32_t>(address[axis].nominal);
  Value4 texel = TexelAt(texture, nominal, offset);
  if (std::ranges::all_of(address, &Value::IsExact)) return texel;

  std::array<Integers, 4> ranges{};
  double count = 1;
  for (int axis = 0; axis < 4; ++axis)
    count *= static_cast<double>((ranges[axis] = address[axis].AsSigned()).Count());
  for (int c = 0; c < 4 && count > kMostTexels; ++c) texel[c] = Join(texel[c], texture.AnyValue(c));
  for (int i = 0; i < count && count <= kMostTexels; ++i) {
    Address at{};
    for (std::int64_t axis = 0, rest = i; axis < 4; rest /= ranges[axis++].Count())
      at[axis] = ranges[axis].lo + rest % ranges[axis].Count();
    const Value4 other = TexelAt(texture, at, offset);
    for (int c = 0; c < 4; ++c) texel[c] = Join(texel[c], other[c]);
  }
  return texel;
}

}  // namespace reference::dxbc
