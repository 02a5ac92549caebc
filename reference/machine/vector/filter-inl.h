// texture/filter.h for 2D textures of known contents, where a lookup stays within 3 x 3 texels.
#if defined(GLASSPROOF_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GLASSPROOF_FILTER_INL_H
#undef GLASSPROOF_FILTER_INL_H
#else
#define GLASSPROOF_FILTER_INL_H
#endif

#include <array>
#include <cstddef>

#include "reference/machine/vector/numbers-inl.h"
#include "reference/numeric/precision.h"

HWY_BEFORE_NAMESPACE();
namespace reference::dxbc::HWY_NAMESPACE {

// Reads one channel of a texture's texels.
class Decoder {
 public:
  Decoder(const Resource& texture, int channel)
      : format_(texture.format),
        words_(texture.words.data()),
        channel_(channel),
        bytes_(static_cast<int>(format_.Bytes())),
        start_(static_cast<int>(format_.ChannelBytes()) * channel),
        steps_(1 / format_.Steps()) {}

  static bool Reads(const Resource& texture) {
    const Format& format = texture.format;
    return texture.values.empty() && !texture.words.empty() && format.order == Order::Rgba &&
           (format.encoding == Encoding::Unorm8 || format.encoding == Encoding::Unorm16 ||
            format.encoding == Encoding::Half || format.BitsOf(0) == 32);
  }

  bool Exists() const { return channel_ < format_.channels; }
  int WordOfTexel() const { return start_ / 4; }

  // The words that have the channel, with a smaller texel moved to the low end.
  HWY_INLINE U Gather(I texel) const {
    if (bytes_ == 4) return hn::GatherIndex(kU, words_, texel);
    const I byte = texel * Int(bytes_) + Int(start_ & ~3);
    return hn::GatherIndex(kU, words_, hn::ShiftRight<2>(byte)) >>
           hn::BitCast(kU, hn::ShiftLeft<3>(byte & Int(3)));
  }

  // Of the words that Gather gave. An infinite half comes out as a finite float above the largest.
  HWY_INLINE F Decode(U words) const {
    if (!Exists()) return FloatsOf(Bits(format_.Absent(channel_)));
    const U field = words >> Bits(8 * (start_ & 3));
    if (format_.IsUnorm()) {
      // The reciprocal in two parts, so that the product is rounded as a quotient would be.
      const F steps = hn::ConvertTo(
          kF, hn::BitCast(kI, field & Bits(format_.encoding == Encoding::Unorm8 ? 0xff : 0xffff)));
      return hn::MulAdd(steps, Float(steps_), steps * Float(steps_ - static_cast<float>(steps_)));
    }
    if (format_.encoding != Encoding::Half) return FloatsOf(field);
    return hn::CopySignToAbs(FloatsOf(hn::ShiftLeft<13>(field & Bits(0x7fff))) * Float(0x1p112),
                             FloatsOf(hn::ShiftLeft<16>(field)));
  }

  HWY_INLINE M IsFinite(F decoded) const {
    return hn::Abs(decoded) <= Float(format_.encoding == Encoding::Half ? kLargestHalf : 0x1p50);
  }

 private:
  Format format_;
  const Word* words_;
  int channel_, bytes_, start_;
  double steps_;
};

struct Bounds {
  F nominal, lo, hi;
};

// As Reach, from the nearest texel toward the neighbour that contributes. Only where both do is
// the one behind it read.
struct Footprint {
  // Of the texels ahead and behind at a position.
  struct Weights {
    F ahead, behind;
  };

  std::array<I, 3> texels;         // the nearest, the one ahead and the one behind
  std::array<Weights, 4> weights;  // at the nominal position, at each end, and at the centre
  F drift;
  M between, wide;
};

HWY_INLINE I Addressed(F index, F size, AddressMode mode, M& done) {
  const F last = size - Float(1), mirrored = hn::Max(index, Float(-1) - index);
  if (mode == AddressMode::Border) done = done & (mirrored == index) & (index <= last);
  if (mode == AddressMode::MirrorOnce) index = mirrored;
  if (mode <= AddressMode::Mirror && Any((index < Float(0)) | (index > last))) {
    const F period = mode == AddressMode::Wrap ? size : size + size;
    index = hn::NegMulAdd(hn::Floor((index + Float(0.5)) / period), period, index);
    if (mode == AddressMode::Mirror) index = hn::Min(index, period - Float(1) - index);
  }
  return hn::Clamp(hn::ConvertTo(kI, index), Int(0), hn::ConvertTo(kI, last));
}

HWY_INLINE Footprint FootprintOf(const Samples& samples, int axis, const Numbers& coordinate,
                                 F size, M& done) {
  const bool linear = samples.sampler.linear, exact = samples.exact_filter;
  const AddressMode mode = samples.sampler.address[axis];
  const auto [centre, nominal, lo, hi, drift] = InDoubles<5>(
      [&](D at, D least, D most, D texels) HWY_ATTR {
        const D shift = Double(samples.offset[axis] - 0.5), half = Double(0.5);
        const D rounding = Double(kUlp) * texels * hn::Max(hn::Neg(least), most);
        at = hn::MulAdd(at, texels, shift);
        least = hn::MulAdd(least, texels, shift) - rounding;
        most = hn::MulAdd(most, texels, shift) + rounding;
        if (mode == AddressMode::Clamp) {
          at = hn::Clamp(at, Double(-1), texels);
          least = hn::Clamp(least, Double(-1), texels), most = hn::Clamp(most, Double(-1), texels);
        }
        const D nearest = hn::Floor(at + half), away = hn::Max(nearest - least, most - nearest);
        const auto snaps = away < Double(kSnapDistance);
        if (!exact) {
          least = hn::Min(least - Double(kCoordinateError),
                          hn::Floor(least * Double(1 / kCoordinateStep)) * Double(kCoordinateStep));
          most = most + Double(kCoordinateError);
        }
        if (!linear) at = nearest, least = hn::Floor(least + half), most = hn::Floor(most + half);
        return std::array{nearest, hn::IfThenZeroElse(snaps, at - nearest),
                          hn::IfThenZeroElse(snaps, least - nearest),
                          hn::IfThenZeroElse(snaps, most - nearest),
                          hn::IfThenElseZero(snaps, away * Double(!linear ? 0
                                                                  : exact ? 1
                                                                          : 2.5))};
      },
      coordinate.nominal, coordinate.lo, coordinate.hi, size);
  done = done & (hn::Max(hn::Neg(lo), hi) < Float(linear ? 1 : 2)) &
         (hn::Abs(centre) < Float(kFurthestTexel - 2));

  const M before = lo - drift<Float(0), after = hi + drift> Float(0);
  const F way = Pick(before & ~after, Float(-1), Float(1));
  const auto weights = [&](F at) HWY_ATTR {
    return Footprint::Weights{hn::ZeroIfNegative(at * way), hn::ZeroIfNegative(hn::Neg(at * way))};
  };
  const M wide = before & after;
  return {{Addressed(centre, size, mode, done),
           Addressed(centre + hn::IfThenElseZero(before | after, way), size, mode, done),
           Addressed(centre - hn::IfThenElseZero(wide, way), size, mode, done)},
          {weights(nominal), weights(lo), weights(hi), weights(hn::Clamp(Float(0), lo, hi))},
          drift,
          lo != hi,
          wide};
}

// What one interpolation may lose.
HWY_INLINE F RoundingOf(const Format& format, F magnitude) {
  if (format.IsNormalized()) return Float(kStoreError / format.Steps());
  return hn::MulAdd(magnitude, Float(format.encoding == Encoding::Half ? kHalfUlp : kUlp),
                    Float(format.encoding == Encoding::Half ? kHalfDenormal : 0));
}

// Interpolating from the nearest texel rounds otherwise than from the left one.
constexpr double kOtherRounding = 4 * kUlp;

// From the exact filter's bounds, and the texels' extremes, to all that a device may return.
HWY_INLINE Bounds Widened(const Samples& samples, const Footprint& u, const Footprint& v,
                          const Bounds& filtered, F darkest, F brightest) {
  const Format& format = samples.texture.format;
  const F magnitude = hn::Max(brightest, hn::Neg(darkest)), contrast = brightest - darkest;
  F lo = darkest, hi = brightest;
  if (samples.sampler.linear) {
    const F drifted = contrast * (u.drift + v.drift);
    F error = hn::MulAdd(magnitude, Float(kOtherRounding), drifted);
    if (!samples.exact_filter) {
      const F rounding = RoundingOf(format, magnitude);
      const F between =
          hn::IfThenElseZero(u.between, rounding) + hn::IfThenElseZero(v.between, rounding);
      error = error + between + hn::Min(Float(1.5) * drifted, rounding + rounding - between) +
              hn::IfThenElseZero(u.between & v.between, contrast * Float(3 * kWeightError));
      if (format.encoding == Encoding::Unorm8)
        error = error + hn::IfThenZeroElse(u.between | v.between, brightest * Float(kCentreError));
    }
    lo = hn::Max(filtered.lo - error, lo), hi = hn::Min(filtered.hi + error, hi);
  }
  const F size = magnitude * Float(6 * kUlp);
  if (format.IsUnorm()) {
    return {filtered.nominal, Pick(lo == Float(1), lo, hn::Max(lo - size, Float(0))),
            hn::Min(hi + size, Float(1))};
  }
  return samples.sampler.linear ? Bounds{filtered.nominal, lo - size, hi + size}
                                : Bounds{filtered.nominal, lo, hi};
}

template <int kSide>
HWY_INLINE F Interpolated(const F (&texels)[kSide], const Footprint::Weights& at) {
  const F ahead = hn::MulAdd(texels[1] - texels[0], at.ahead, texels[0]);
  return kSide == 2 ? ahead : hn::MulAdd(texels[kSide - 1] - texels[0], at.behind, ahead);
}

// Filters the channels that have a decoder, among kSide x kSide texels of one mip.
template <int kSide>
HWY_NOINLINE HWY_FLATTEN void FilterAmong(const Samples& samples,
                                          const std::array<const Decoder*, 4>& decoders,
                                          const Footprint& u, const Footprint& v, const I& start,
                                          const I& width, Bounds* results, M& done) {
  U words[kSide][kSide] = {};
  for (int c = 0, held = -1; c < 4; ++c) {
    if (!decoders[c]) continue;
    const Decoder decoder = *decoders[c];
    if (decoder.Exists() && held != decoder.WordOfTexel()) {
      held = decoder.WordOfTexel();
      for (int j = 0; j < kSide; ++j) {
        const I row = start + v.texels[j] * width;
        for (int i = 0; i < kSide; ++i) words[j][i] = decoder.Gather(row + u.texels[i]);
      }
    }
    F darkest = hn::Inf(kF), brightest = hn::Neg(darkest), rows[kSide + 1][kSide];
    HWY_UNROLL(3)
    for (int j = 0; j < kSide; ++j) {
      F texels[kSide];
      HWY_UNROLL(3)
      for (int i = 0; i < kSide; ++i) {
        texels[i] = decoder.Decode(words[j][i]);
        if (!samples.texture.format.IsUnorm()) done = done & decoder.IsFinite(texels[i]);
        darkest = hn::Min(darkest, texels[i]), brightest = hn::Max(brightest, texels[i]);
      }
      HWY_UNROLL(4)
      for (int x = 0; x <= kSide; ++x) rows[x][j] = Interpolated(texels, u.weights[x]);
    }
    const F nominal = Interpolated(rows[0], v.weights[0]);
    Bounds filtered{nominal, nominal, nominal};
    HWY_UNROLL(3)
    for (int x = 1; x <= kSide; ++x) {
      HWY_UNROLL(3)
      for (int y = 1; y <= kSide; ++y) {
        const F value = Interpolated(rows[x], v.weights[y]);
        filtered.lo = hn::Min(filtered.lo, value), filtered.hi = hn::Max(filtered.hi, value);
      }
    }
    results[c] = Widened(samples, u, v, filtered, darkest, brightest);
  }
}

}  // namespace reference::dxbc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
