#include "reference/machine/sampler.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>

#include "reference/machine/float_ops.h"
#include "reference/texture/cube.h"
#include "reference/texture/filter.h"
#include "reference/texture/tolerance.h"

namespace reference::dxbc {
namespace {

using Eigen::Array4f;

constexpr double kMostTexels = 256;                   // that are searched for one lookup
constexpr double kMostAnisotropicTexels = 128 * 128;  // in the box around those that it reads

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

// A reference is clamped to a UNORM format's range, and may be rounded to its steps (22.4.19).
Value ReferenceFor(const Format& format, const Value& given) {
  if (!format.IsUnorm()) return given;
  const Value clamped = Saturate(given);
  const Floats range = clamped.AsFloats();
  const float error = ReferenceError(format);
  return Value::Of(clamped.Nominal(), Floats{range.lo == 1 ? 1 : std::max(range.lo - error, 0.0f),
                                             range.hi == 0 ? 0 : std::min(range.hi + error, 1.0f)});
}

// Where a lookup lands: in the texture, or on one face of a cube.
struct Spot {
  std::array<Interval, 3> at{};  // from 0 to 1
  Reach layers;                  // of an array; in a cube array, the cubes
  int face = -1;
};

Interval BoundsOf(const Value& coordinate) {
  const Floats range = coordinate.AsFloats();
  return {coordinate.Nominal(), range.lo, range.hi};
}

Reach LayersAt(const Value& coordinate, int count) {
  const auto layer = [&](float number) {
    return number > 0 ? FloorOf(std::min(std::nearbyint(number), count - 1.0f)) : 0;
  };
  const Floats range = coordinate.AsFloats();
  const int first = range.nan ? 0 : layer(range.lo), last = layer(range.hi);
  return {1.0 * layer(coordinate.Nominal()), 1.0 * first, 1.0 * last, 0, first, last};
}

// Visits each spot that a device may choose, the nominal one first. False if `visit` is, or if
// nothing is known of them.
bool ForEachSpot(const Lookup& lookup, const auto& visit) {
  const Resource& texture = lookup.texture;
  Spot spot;
  for (int axis = 0; axis < texture.Coordinates(); ++axis) {
    if (!lookup.coordinate[axis].AsFloats().Finite()) return false;
    spot.at[axis] = BoundsOf(lookup.coordinate[axis]);
  }
  if (texture.Layered()) {
    spot.layers = LayersAt(lookup.coordinate[texture.Coordinates()],
                           texture.size[texture.Axes()] / (texture.IsCube() ? 6 : 1));
  }
  if (!texture.IsCube()) return visit(spot);

  const Direction direction = spot.at;
  const int nominal = FaceOf(direction);
  for (int i = 0; i < 6; ++i) {
    spot.face = (nominal + i) % 6;
    if (i > 0 && !MayChooseFace(direction, spot.face)) continue;
    if (OnFace(direction, spot.face)[2].lo < kDenormal) return false;
    std::ranges::copy(PlaceOnFace(direction, spot.face), spot.at.begin());
    if (!visit(spot)) return false;
  }
  return true;
}

Filter FilterOf(const Lookup& lookup, bool linear) {
  return {FilteredAs(lookup.texture.format), lookup.texture.Axes(), linear, lookup.exact_filter,
          lookup.reference != nullptr};
}

Texel NoTexel() {
  return {Array4f::Zero(), Array4f::Constant(HUGE_VALF), Array4f::Constant(-HUGE_VALF)};
}

void AllowForSum(Texel& texel, const Array4f& magnitude) {
  const Array4f error = magnitude * static_cast<float>(kWeightSumError);
  texel.lo -= error, texel.hi += error;
}

// A lookup in one mip.
class Level {
 public:
  Level(const Lookup& lookup, const Spot& spot, int mip, bool linear)
      : lookup_(lookup),
        texture_(lookup.texture),
        spot_(spot),
        axes_(texture_.Axes()),
        size_(texture_.SizeOf(mip)),
        start_(texture_.StartOf(mip)),
        filter_(FilterOf(lookup, linear)),
        doubtful_(!lookup.exact_filter && texture_.IsDoubtful()) {
    if (lookup.reference) reference_ = ReferenceFor(texture_.format, *lookup.reference);
  }

  // False if the position is too uncertain to be worth a search. `spread` is in texels.
  bool Locate(Reaches& reaches, const std::array<double, 3>& spread = {},
              double most = kMostTexels) const {
    if (texture_.Layered()) reaches[axes_] = spot_.layers;
    for (int axis = 0; axis < axes_; ++axis) {
      if (!Place(reaches[axis], axis, spread[axis])) return false;
    }
    return CountOf(reaches) <= most;
  }

  // One channel of a texel, for a gather. At a cube's corner it is made of the three others.
  Value Channel(const Int3& at, int channel) const {
    if (!IsCorner(at)) return ChannelAt(WordAt(at), channel);
    const Texel corner = Corner(at);
    return Value::Of(corner.nominal[channel], Floats{corner.lo[channel], corner.hi[channel]});
  }

  // False if nothing narrower is known than for any texel.
  bool Filtered(Texel& result) const {
    Reaches reaches;
    if (!Locate(reaches) || !Apply(reaches, result)) return false;
    const Sampler& sampler = lookup_.sampler;
    if (lookup_.exact_filter || filter_.linear || sampler.linear == sampler.linear_min) return true;

    // Mesa picks the texel by interpolating with weights of 0 and 1, so its neighbours round it.
    for (int axis = 0; axis < axes_; ++axis) --reaches[axis].first, ++reaches[axis].last;
    Texel around;
    if (!Apply(reaches, around)) return false;
    AllowForSum(result, around.Magnitude());
    return true;
  }

  // The mean of bilinear samples anywhere in the footprint's ellipse.
  bool FilteredAlong(const Slopes& slopes, Texel& result) const {
    Slopes scaled = slopes;
    std::array<double, 3> spread{};
    for (int axis = 0; axis < axes_; ++axis) {
      const double scale = kAnisotropicReach * size_[axis] / texture_.size[axis];
      for (auto& slope : scaled) slope[axis] *= scale;
      const double across = scaled[0][axis].Magnitude(), down = scaled[1][axis].Magnitude();
      spread[axis] = std::sqrt(across * across + down * down);
    }
    Reaches reaches;
    if (!Locate(reaches, spread, kMostAnisotropicTexels)) return false;
    const bool flat = axes_ == 2 && !texture_.IsCube() && reaches[2].Texels() == 1;
    if (flat && CountOf(reaches) > 9) return Sweep(reaches, spread, scaled, result);
    return CountOf(reaches) <= 4 * kMostTexels && Apply(reaches, result);
  }

  // The channels in which a NaN has a weight at the nominal place, on a device's steps.
  Eigen::Array4<bool> MeetsNan() const {
    Reaches reaches;
    if (!Locate(reaches, {}, HUGE_VAL)) return Eigen::Array4<bool>::Constant(false);
    const auto is_nan = [this](int x, int y, int z) -> Array4f {
      return Fetch({x, y, z}).nominal.isNaN().cast<float>();
    };
    const auto at = [&](int axis) {
      return std::round(reaches[axis].nominal / kCoordinateStep) * kCoordinateStep;
    };
    return Interpolate(is_nan, at(0), at(1), at(2)) > 0;
  }

  // Among the texels that it has last filtered.
  const Array4f& Contrast() const { return contrast_; }

 private:
  static double CountOf(const Reaches& reaches) {
    return 1.0 * reaches[0].Texels() * reaches[1].Texels() * reaches[2].Texels();
  }

  bool Apply(const Reaches& reaches, Texel& result) const {
    const auto& modes = lookup_.sampler.address;
    const auto inside = [&](const Reach& reach) {
      return reach.first >= 0 && reach.last < size_[0];
    };
    const bool plain = texture_.IsCube() ? inside(reaches[0]) || inside(reaches[1])
                                         : std::ranges::count(modes, AddressMode::Border) == 0;
    if (plain && texture_.values.empty() && !lookup_.reference && !doubtful_) {
      const auto known = [this](int x, int y, int z) {
        return texture_.format.Decode(texture_.BytesOf(WordAt({x, y, z}) / 4));
      };
      return filter_.Apply(reaches, known, result, &contrast_);
    }
    return filter_.Apply(
        reaches,
        [this](int x, int y, int z) {
          return Fetch({x, y, z});
        },
        result, &contrast_);
  }

  // Samples that lie evenly about the centre cancel any ramp through it. So their mean is among the
  // texels near the ellipse, and also among what is left of those once a ramp is taken away.
  bool Sweep(const Reaches& reaches, const std::array<double, 3>& spread, const Slopes& slopes,
             Texel& result) const {
    const Reach &u = reaches[0], &v = reaches[1];
    const int layer = reaches[2].first, x0 = FloorOf(u.nominal), y0 = FloorOf(v.nominal);
    const auto texel = [&](int x, int y, int) { return Fetch({x, y, layer}).nominal; };
    const Array4f across =
        (texel(u.last, y0, 0) - texel(u.first, y0, 0)) / std::max(u.Texels() - 1.0f, 1.0f);
    const Array4f down =
        (texel(x0, v.last, 0) - texel(x0, v.first, 0)) / std::max(v.Texels() - 1.0f, 1.0f);
    std::array<double, 2> doubt{};  // of each sample's place
    for (int axis = 0; axis < 2; ++axis) {
      const Reach& reach = reaches[axis];
      doubt[axis] = std::max(reach.hi - reach.nominal, reach.nominal - reach.lo) - spread[axis] +
                    2 * kCoordinateStep;
    }

    // The ellipse lies in a strip along the longer of its two vectors.
    const auto square = [](const auto& slope) {
      return slope[0].value * slope[0].value + slope[1].value * slope[1].value;
    };
    const auto& along = slopes[square(slopes[1]) > square(slopes[0]) ? 1 : 0];
    const double nx = -along[1].value, ny = along[0].value;
    const double a = (slopes[0][0] * nx + slopes[0][1] * ny).Magnitude(),
                 b = (slopes[1][0] * nx + slopes[1][1] * ny).Magnitude();
    const double half_width =
        std::sqrt(a * a + b * b) + std::abs(nx) * (1 + doubt[0]) + std::abs(ny) * (1 + doubt[1]);

    Texel extremes = NoTexel(), rest = NoTexel();
    Array4f total = Array4f::Zero();  // shows a texel that is not finite
    for (int y = v.first; y <= v.last; ++y) {
      for (int x = u.first; x <= u.last; ++x) {
        const double dx = x - u.nominal, dy = y - v.nominal;
        if (std::abs(nx * dx + ny * dy) > half_width) continue;
        const Texel one = Fetch({x, y, layer});
        const Array4f ramp = across * static_cast<float>(dx) + down * static_cast<float>(dy);
        extremes.Include(one), rest.Include({ramp, one.lo - ramp, one.hi - ramp});
        total += one.hi - one.lo + ramp;
      }
    }
    if (!std::isfinite(total.sum())) return false;
    // The mean of the samples rounds once more, and their weights may be truncated.
    const Array4f error = across.abs() * static_cast<float>(doubt[0]) +
                          down.abs() * static_cast<float>(doubt[1]) +
                          filter_.Rounding(extremes.Magnitude()) +
                          (extremes.hi - extremes.lo) * static_cast<float>(kWeightError);
    result = {Interpolate(texel, u.nominal, v.nominal, 0), rest.lo - error, rest.hi + error};
    filter_.Widen(result, reaches, extremes);
    contrast_ = extremes.hi - extremes.lo;
    return true;
  }

  bool IsOutside(int index) const { return index < 0 || index >= size_[0]; }
  bool IsCorner(const Int3& at) const {
    return spot_.face >= 0 && IsOutside(at[0]) && IsOutside(at[1]);
  }

  // The texel's first word, or -1 for the border. A cube has no use for address modes.
  std::ptrdiff_t WordAt(Int3 at) const {
    if (spot_.face >= 0) {
      const int first = 6 * at[2];
      at[2] = spot_.face;
      if (IsOutside(at[0]) || IsOutside(at[1])) at = TexelBeyond(at[2], at[0], at[1], size_[0]);
      at[2] += first;
    }
    for (int axis = 0; axis < axes_; ++axis) {
      at[axis] = Addressed(at[axis], size_[axis], lookup_.sampler.address[axis]);
      if (at[axis] < 0) return -1;
    }
    const auto row = static_cast<std::ptrdiff_t>(at[2]) * size_[1] + at[1];
    return 4 * (static_cast<std::ptrdiff_t>(start_) + row * size_[0] + at[0]);
  }

  Value ChannelAt(std::ptrdiff_t word, int channel) const {
    const Value value = word >= 0 ? texture_.Load(word + channel)
                                  : BorderOf(texture_.format, lookup_.sampler, channel);
    return lookup_.reference ? Compared(lookup_.sampler.comparison, reference_, value) : value;
  }

  // The texel that a cube's corner lacks is the mean of the three there, or of the two beside it
  // (7.18.12).
  Texel Corner(const Int3& at) const {
    const int x = std::clamp(at[0], 0, size_[0] - 1), y = std::clamp(at[1], 0, size_[0] - 1);
    const Texel two = Mix(Fetch({x, at[1], at[2]}), Fetch({at[0], y, at[2]}), 0.5);
    Texel three = Mix(two, Fetch({x, y, at[2]}), 1.0 / 3);
    if (lookup_.exact_filter) return three;
    three.Include(two);
    const Array4f error =
        filter_.Rounding(three.Magnitude()) + three.Magnitude() * static_cast<float>(kWeightError);
    return {three.nominal, three.lo - error, three.hi + error};
  }

  Texel Fetch(const Int3& at) const {
    if (IsCorner(at)) return Corner(at);
    const std::ptrdiff_t word = WordAt(at);
    if (word >= 0 && texture_.values.empty() && !lookup_.reference) {
      const Array4f known = texture_.format.Decode(texture_.BytesOf(word / 4));
      if (!doubtful_) return Texel::Of(known);
      Array4f doubt;
      for (int c = 0; c < 4; ++c) doubt[c] = texture_.DoubtOf(word + c, known[c]);
      return {known, known - doubt, known + doubt};
    }
    Texel texel;
    for (int c = 0; c < (lookup_.reference ? 1 : 4); ++c) {
      const Value value = ChannelAt(word, c);
      const Floats range = value.AsFloats().nan ? kAnyFloat : value.AsFloats();
      texel.nominal.tail(4 - c) = value.Nominal();
      texel.lo.tail(4 - c) = range.lo, texel.hi.tail(4 - c) = range.hi;
    }
    return texel;
  }

  bool Place(Reach& reach, int axis, double spread) const {
    const Interval& coordinate = spot_.at[axis];
    const double size = size_[axis], shift = lookup_.offset[axis] - 0.5;
    // The product rounds, and so does the shift.
    Interval at = Interval(coordinate.value * size + shift, coordinate.lo * size + shift,
                           coordinate.hi * size + shift)
                      .Widened(kUlp * size * coordinate.Magnitude() + spread);
    // A device may clamp the position first, and then weigh two copies of the edge's texel.
    if (lookup_.sampler.address[axis] == AddressMode::Clamp && spot_.face < 0 && spread == 0) {
      for (double* x : {&at.value, &at.lo, &at.hi}) *x = std::clamp(*x, -0.5, size - 0.5);
    }
    if (!(at.Magnitude() <= kFurthestTexel)) return false;
    reach = filter_.ReachOf(at);
    return true;
  }

  const Lookup& lookup_;
  const Resource& texture_;
  const Spot& spot_;
  int axes_;
  Int3 size_;
  std::size_t start_;
  Filter filter_;
  bool doubtful_;
  Value reference_;
  mutable Array4f contrast_ = Array4f::Zero();
};

// Blends or picks among the mips that a level of detail may lead to.
bool FilterMips(const Lookup& lookup, const Spot& spot, const Detail& detail, const Interval& lod,
                bool linear_texels, Texel& result) {
  Texel contrasts = NoTexel();  // the least and the most, among the mips
  const auto filtered = [&](int mip, Texel& texel) {
    const Level level(lookup, spot, mip, linear_texels);
    const bool known =
        detail.anisotropic ? level.FilteredAlong(detail.slopes, texel) : level.Filtered(texel);
    contrasts.Include(
        Texel::Of(linear_texels && !lookup.exact_filter ? level.Contrast() : Array4f::Zero()));
    return known;
  };
  if (lookup.texture.mips == 1) return filtered(0, result);
  const double top = lookup.texture.mips - 1;
  const auto clamped = [top](double level) { return level > 0 ? std::min(level, top) : 0.0; };
  const double nominal = clamped(lod.value);
  double lo = clamped(lod.lo), hi = clamped(lod.hi);
  // Mesa takes anisotropic samples from one mip, and blends none.
  if (detail.anisotropic) lo = std::floor(lo), hi = std::ceil(hi);
  const bool linear = lookup.sampler.linear_mips;
  const int first = FloorOf(linear ? lo : lo + 0.5),
            last = linear ? -FloorOf(-hi) : FloorOf(hi + 0.5);

  std::array<Texel, 16> mips;
  mips.fill(NoTexel());
  for (int mip = first; mip <= last; ++mip) {
    if (!filtered(mip, mips[mip])) return false;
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
                                 : FilterOf(lookup, true).Rounding(extremes.Magnitude());
    // The blend has the error of the least contrast already.
    const Array4f stray = (contrasts.hi - contrasts.lo) * static_cast<float>(kTrilinearWeightError);
    result.lo = (result.lo - rounding).max(extremes.lo) - stray;
    result.hi = (result.hi + rounding).min(extremes.hi) + stray;
    if (lookup.texture.format.IsUnorm() || lookup.reference)
      result.lo = result.lo.max(0), result.hi = result.hi.min(1);
  }
  return true;
}

// Where no bounds are known, the nominal value still tells of a NaN in the texture.
Value4 AnySample(const Lookup& lookup, const Interval& lod, bool linear) {
  Value4 texel = AnyTexel(lookup);
  if (lookup.reference || lookup.texture.format.IsNormalized()) return texel;
  const int mip = lod.value > 0 ? FloorOf(std::min(lod.value + 0.5, lookup.texture.mips - 1.0)) : 0;
  ForEachSpot(lookup, [&](const Spot& spot) {
    const auto meets = Level(lookup, spot, mip, linear).MeetsNan();
    for (int c = 0; c < 4; ++c) {
      if (meets[c]) texel[c].nominal = AsWord(NAN);
    }
    return false;
  });
  return texel;
}

using Address = std::array<std::int64_t, 4>;

// A sample that a pixel lacks is undefined (22.4.7).
Value4 TexelAt(const Resource& texture, Address at, Int3 offset) {
  if (texture.dimension >= Dimension::Texture2DMS) {
    if (at[3] < 0 || at[3] >= texture.samples)
      return {Value::Anything(), Value::Anything(), Value::Anything(), Value::Anything()};
    at[0] = (at[0] + std::exchange(offset[0], 0)) * texture.samples + std::exchange(at[3], 0);
  }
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
    } else if (!texture.format.Has(c)) {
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

Value BorderOf(const Format& format, const Sampler& sampler, int channel) {
  // A device may use it as it is given, or in the format's precision (7.18.9.1).
  const float border = sampler.border[channel];
  const Value stored = StoredAs(format, channel, Value::Exactly(border));
  if (!format.Has(channel) || format.IsInteger()) return stored;
  const auto least = static_cast<float>(format.Least(channel));
  const Value given =
      Value::Exactly(format.IsNormalized() ? std::clamp(border, least, 1.0f) : border);
  const Value filtered = StoredAs({.encoding = FilteredAs(format)}, channel, given);
  const Value either = Join(given, FilteredAs(format) == format.encoding ? stored : filtered);
  const Floats range = either.AsFloats();
  const float error = range.lo == range.hi && range.lo == std::round(range.lo)
                          ? 0
                          : PromotionError(FilteredAs(format));
  return error == 0 ? either
                    : Value::Of(either.Nominal(), Floats{range.lo - error, range.hi + error});
}

float ReferenceError(const Format& format) {
  return format.IsUnorm() ? static_cast<float>(1 / format.Steps() + kUlp) : 0;
}

Value4 Sample(const Lookup& lookup, const Detail& detail) {
  const Sampler& sampler = lookup.sampler;
  const Interval lod = lookup.texture.mips == 1 && sampler.linear == sampler.linear_min
                           ? Interval(0, 0, 0)
                           : ClampedLevel(detail.lod, sampler, lookup.exact_filter);
  // It magnifies where the clamped level is not above 0 (7.18.11).
  const bool linear = lod.value > 0 ? sampler.linear_min : sampler.linear;
  const bool either = sampler.linear != sampler.linear_min && lod.lo <= 0 && lod.hi > 0;
  std::optional<Texel> found;
  const auto add = [&](const Spot& spot, bool linear_texels) {
    Texel one;
    if (!FilterMips(lookup, spot, detail, lod, linear_texels, one)) return false;
    found ? found->Include(one) : void(found = one);
    return true;
  };
  const bool known = ForEachSpot(lookup, [&](const Spot& spot) {
    return add(spot, linear) && (!either || add(spot, !linear));
  });
  const bool sums = detail.anisotropic || (lookup.texture.IsCube() && !lookup.exact_filter);
  if (!known || !found) {
    if (!sums || !(lookup.reference || lookup.texture.format.IsUnorm()))
      return AnySample(lookup, lod, linear);
    found = {Array4f::Zero(), Array4f::Zero(), Array4f::Ones()};
  }
  Texel texel = *found;
  if (sums) AllowForSum(texel, texel.Magnitude());
  Value4 result;
  for (int c = 0; c < 4; ++c) {
    result[c] =
        Value::Of(std::clamp(texel.nominal[c], texel.lo[c], std::max(texel.lo[c], texel.hi[c])),
                  Floats{texel.lo[c], texel.hi[c]});
  }
  return result;
}

Value4 Gather(const Lookup& lookup, int channel) {
  constexpr int kCorners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  Value4 result;
  bool first = true;
  const bool known = ForEachSpot(lookup, [&](const Spot& spot) {
    const Level level(lookup, spot, 0, true);
    Reaches reaches;
    if (!level.Locate(reaches)) return false;
    const Reach &u = reaches[0], &v = reaches[1], &w = reaches[2];
    for (int c = 0; c < 4; ++c) {
      const auto texel = [&](int x, int y, int z) {
        return level.Channel({x + kCorners[c][0], y + kCorners[c][1], z}, channel);
      };
      if (first) result[c] = texel(FloorOf(u.nominal), FloorOf(v.nominal), FloorOf(w.nominal));
      for (int z = w.first; z <= w.last; ++z) {
        for (int y = v.first; y <= FloorOf(v.hi); ++y) {
          for (int x = u.first; x <= FloorOf(u.hi); ++x)
            result[c] = Join(result[c], texel(x, y, z));
        }
      }
    }
    first = false;
    return true;
  });
  if (!known) result.fill(AnyTexel(lookup)[channel]);
  return result;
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
