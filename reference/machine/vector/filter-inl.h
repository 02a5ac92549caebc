// texture/filter.h for 2D faces of known contents, where a lookup stays within 3 x 3 texels.
#if defined(GLASSPROOF_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GLASSPROOF_FILTER_INL_H
#undef GLASSPROOF_FILTER_INL_H
#else
#define GLASSPROOF_FILTER_INL_H
#endif

#include <array>
#include <cstddef>
#include <cstdint>

#include "reference/machine/vector/numbers-inl.h"
#include "reference/numeric/precision.h"
#include "reference/texture/srgb.h"
#include "reference/texture/tolerance.h"

HWY_BEFORE_NAMESPACE();
namespace reference::dxbc::HWY_NAMESPACE {

// Reads one channel of a texture's texels.
class Decoder {
 public:
  Decoder(const Resource& texture, int channel)
      : encoding_(texture.format.IsSrgb() && channel == 3 ? Encoding::Unorm8
                                                          : texture.format.encoding),
        words_(texture.words.data()),
        doubts_(texture.doubts.empty() ? nullptr : texture.doubts.data()),
        levels_(SrgbLevels().data()),
        exists_(texture.format.Has(channel)),
        absent_(texture.format.Absent(channel)),
        channel_(channel),
        bytes_(static_cast<int>(texture.format.Bytes())),
        first_(exists_ ? texture.format.FirstBitOf(channel) : 0),
        bits_(texture.format.BitsOf(channel)),
        mask_(static_cast<Word>((std::uint64_t{1} << bits_) - 1)),
        step_(1 / StepsOf(encoding_, channel)) {}

  static bool Reads(const Resource& texture) {
    const std::size_t bytes = texture.format.Bytes();
    return texture.values.empty() && !texture.words.empty() && (bytes <= 2 || bytes % 4 == 0);
  }

  bool Exists() const { return exists_; }
  int WordOfTexel() const { return first_ / 32; }

  // The words that have the channel, with a smaller texel moved to the low end.
  HWY_INLINE U Gather(I texel) const {
    if (bytes_ == 4) return hn::GatherIndex(kU, words_, texel);
    const I byte = texel * Int(bytes_) + Int(4 * WordOfTexel());
    return hn::GatherIndex(kU, words_, hn::ShiftRight<2>(byte)) >>
           hn::BitCast(kU, hn::ShiftLeft<3>(byte & Int(3)));
  }

  // Of the words that Gather gave. An infinite half comes out as a finite float above the largest.
  HWY_INLINE F Decode(U words) const {
    if (!exists_) return FloatsOf(Bits(absent_));
    const U field = hn::ShiftRightSame(words, first_ % 32) & Bits(mask_);
    if (encoding_ < Encoding::Srgb8) return Share(hn::BitCast(kI, field));
    switch (encoding_) {
      case Encoding::Srgb8: return hn::GatherIndex(kF, levels_, hn::BitCast(kI, field));
      case Encoding::Half:
        return hn::CopySignToAbs(OfHalf(field & Bits(0x7fff)), FloatsOf(hn::ShiftLeft<16>(field)));
      case Encoding::Float11: return OfHalf(hn::ShiftLeftSame(field, 15 - bits_));
      case Encoding::SharedExponent:
        return hn::ConvertTo(kF, hn::BitCast(kI, field)) *
               FloatsOf(hn::ShiftLeft<23>(hn::ShiftRight<27>(words) + Bits(103)));
      case Encoding::Snorm8:
      case Encoding::Snorm16: return hn::Max(Share(Signed(field)), Float(-1));
      case Encoding::Int: return FloatsOf(Signed(field));
      default: return FloatsOf(field);
    }
  }

  HWY_INLINE M IsFinite(F decoded) const {
    return hn::Abs(decoded) <= Float(encoding_ == Encoding::Float ? 0x1p50 : kLargestHalf);
  }

  // Resource::doubts of some texels, if the texture has them.
  bool HasDoubts() const { return doubts_ != nullptr; }
  HWY_INLINE U GatherDoubts(I texel) const { return hn::GatherIndex(kU, doubts_, texel); }

  // Resource::DoubtOf, for any texel from `darkest` to `brightest` with no more than those doubts.
  HWY_INLINE F Doubt(F darkest, F brightest, U doubts) const {
    F error = Float(PromotionError(encoding_));
    if (encoding_ == Encoding::Srgb8) {
      const F root = hn::Sqrt(brightest);
      error = hn::Max(Float(kSrgbErrorAtBlack),
                      Float(kSrgbErrorAtWhite / 3) * root * (Float(2) + hn::Sqrt(root)));
    }
    const M exact =
        (darkest == brightest) & ((darkest == Float(0)) | (hn::Abs(darkest) == Float(1)));
    const I steps = hn::BitCast(kI, hn::ShiftRightSame(doubts, 8 * channel_) & Bits(255));
    return hn::MulAdd(hn::ConvertTo(kF, steps), Float(kDoubtStep),
                      hn::IfThenZeroElse(exact, error)) *
           Float(Ample(1));
  }

 private:
  // The reciprocal in two parts, so that the product is rounded as a quotient would be.
  HWY_INLINE F Share(I field) const {
    const F steps = hn::ConvertTo(kF, field);
    return hn::MulAdd(steps, Float(step_), steps * Float(step_ - static_cast<float>(step_)));
  }
  HWY_INLINE I Signed(U field) const {
    return hn::ShiftRightSame(hn::ShiftLeftSame(hn::BitCast(kI, field), 32 - bits_), 32 - bits_);
  }
  static HWY_INLINE F OfHalf(U size) { return FloatsOf(hn::ShiftLeft<13>(size)) * Float(0x1p112); }

  Encoding encoding_;
  const Word *words_, *doubts_;
  const float* levels_;
  bool exists_;
  Word absent_;
  int channel_, bytes_, first_, bits_;
  Word mask_;
  double step_;
};

struct Bounds {
  HWY_INLINE F Magnitude() const { return hn::Max(hn::Neg(lo), hi); }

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
  std::array<M, 3> on_border;
  F drift;
  M between, wide;
};

HWY_INLINE I Addressed(F index, F size, AddressMode mode) {
  const F last = size - Float(1), mirrored = hn::Max(index, Float(-1) - index);
  if (mode == AddressMode::MirrorOnce) index = mirrored;
  if (mode <= AddressMode::Mirror && Any((index < Float(0)) | (index > last))) {
    const F period = mode == AddressMode::Wrap ? size : size + size;
    index = hn::NegMulAdd(hn::Floor((index + Float(0.5)) / period), period, index);
    if (mode == AddressMode::Mirror) index = hn::Min(index, period - Float(1) - index);
  }
  return hn::Clamp(hn::ConvertTo(kI, index), Int(0), hn::ConvertTo(kI, last));
}

HWY_INLINE Footprint FootprintOf(const Samples& samples, int axis, const Bounds& coordinate, F size,
                                 M& done) {
  const bool linear = samples.sampler.linear, exact = samples.exact_filter;
  // What lies beyond a cube's face is left to the scalar rule, as a border's colour is.
  const AddressMode mode =
      samples.texture.IsCube() ? AddressMode::Border : samples.sampler.address[axis];
  const auto [centre, nominal, lo, hi, drift] = InDoubles<5>(
      [&](D at, D least, D most, D texels) HWY_ATTR {
        const D shift = Double(samples.offset[axis] - 0.5), half = Double(0.5);
        const D rounding = Double(kUlp) * texels * hn::Max(hn::Neg(least), most);
        at = hn::MulAdd(at, texels, shift);
        least = hn::MulAdd(least, texels, shift) - rounding;
        most = hn::MulAdd(most, texels, shift) + rounding;
        if (mode == AddressMode::Clamp) {
          const D first = Double(-0.5), last = texels - half;
          at = hn::Clamp(at, first, last);
          least = hn::Clamp(least, first, last), most = hn::Clamp(most, first, last);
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
  const F ahead = centre + hn::IfThenElseZero(before | after, way),
          behind = centre - hn::IfThenElseZero(wide, way);
  const auto on_border = [&](F index) HWY_ATTR {
    return mode == AddressMode::Border ? (index < Float(0)) | (index >= size) : ~All();
  };
  return {
      {Addressed(centre, size, mode), Addressed(ahead, size, mode), Addressed(behind, size, mode)},
      {weights(nominal), weights(lo), weights(hi), weights(hn::Clamp(Float(0), lo, hi))},
      {on_border(centre), on_border(ahead), on_border(behind)},
      drift,
      lo != hi,
      wide};
}

// What one interpolation may lose.
HWY_INLINE F RoundingOf(const Samples& samples, int channel, F magnitude) {
  if (samples.reference.first) return Float(kFilterError);
  const Tolerance rounding = FilterRounding(FilteredAs(samples.texture.format), channel);
  return hn::MulAdd(magnitude, Float(rounding.relative), Float(rounding.absolute));
}

// Interpolating from the nearest texel rounds otherwise than from the left one.
constexpr double kOtherRounding = 4 * kUlp;

// From the exact filter's bounds, and the texels' extremes, to all that a device may return.
HWY_INLINE Bounds Widened(const Samples& samples, int channel, const Footprint& u,
                          const Footprint& v, const Bounds& filtered, F darkest, F brightest) {
  const Format& format = samples.texture.format;
  const F magnitude = hn::Max(brightest, hn::Neg(darkest)), contrast = brightest - darkest;
  F lo = darkest, hi = brightest;
  if (samples.sampler.linear) {
    const F drifted = contrast * (u.drift + v.drift);
    F error = hn::MulAdd(magnitude, Float(kOtherRounding), drifted);
    if (!samples.exact_filter) {
      const F rounding = RoundingOf(samples, channel, magnitude);
      const F between =
          hn::IfThenElseZero(u.between, rounding) + hn::IfThenElseZero(v.between, rounding);
      error = error + between + hn::Min(Float(1.5) * drifted, rounding + rounding - between) +
              hn::IfThenElseZero(u.between & v.between, contrast * Float(3 * kWeightError));
      if (FilteredAs(format) == Encoding::Unorm8)
        error = error + hn::IfThenZeroElse(u.between | v.between, brightest * Float(kCentreError));
    }
    lo = hn::Max(filtered.lo - error, lo), hi = hn::Min(filtered.hi + error, hi);
  }
  const F size = magnitude * Float(6 * kUlp);
  if (format.IsUnorm() || samples.reference.first) {
    const bool mixes_srgb = format.IsSrgb() && channel < 3 && samples.sampler.linear &&
                            !samples.exact_filter && !samples.reference.first;
    const F loss =
        hn::MulAdd(hn::Min(brightest, Float(0.5)), Float(mixes_srgb ? kSrgbMixingLoss : 0), size);
    return {filtered.nominal, Pick(lo == Float(1), lo, hn::Max(lo - loss, Float(0))),
            hn::Min(hi + size, Float(1))};
  }
  return samples.sampler.linear || format.IsNormalized()
             ? Bounds{filtered.nominal, lo - size, hi + size}
             : Bounds{filtered.nominal, lo, hi};
}

template <int kSide>
HWY_INLINE F Interpolated(const F (&texels)[kSide], const Footprint::Weights& at) {
  const F ahead = hn::MulAdd(texels[1] - texels[0], at.ahead, texels[0]);
  return kSide == 2 ? ahead : hn::MulAdd(texels[kSide - 1] - texels[0], at.behind, ahead);
}

// The exact filter's value, and its extremes over the footprints.
template <int kSide>
HWY_INLINE Bounds Filtered(const F (&texels)[kSide][kSide], const Footprint& u,
                           const Footprint& v) {
  F rows[kSide + 1][kSide];
  HWY_UNROLL(3)
  for (int j = 0; j < kSide; ++j) {
    HWY_UNROLL(4)
    for (int x = 0; x <= kSide; ++x) rows[x][j] = Interpolated(texels[j], u.weights[x]);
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
  return filtered;
}

HWY_INLINE U LargerBytes(U a, U b) {
  constexpr hn::Repartition<std::uint8_t, decltype(kU)> kBytes;
  return hn::BitCast(kU, hn::Max(hn::BitCast(kBytes, a), hn::BitCast(kBytes, b)));
}

// Where the lookups of one mip lie.
struct Window {
  HWY_INLINE I TexelAt(int i, int j) const { return start + v.texels[j] * width + u.texels[i]; }

  Footprint u, v;
  I start, width;
};

// Between the darkest and the brightest texel of a footprint, without their doubts and with them.
struct Contrast {
  F least, most;
};

// Filters the channels that have a decoder, among kSide x kSide texels of one mip.
template <int kSide>
HWY_NOINLINE HWY_FLATTEN void FilterAmong(const Samples& samples,
                                          const std::array<const Decoder*, 4>& decoders,
                                          const Window& window, Bounds* results,
                                          Contrast* contrasts, M& done) {
  const Footprint &u = window.u, &v = window.v;
  for (int i = 0; i < kSide; ++i) done = done & ~(u.on_border[i] | v.on_border[i]);
  const bool doubtful = !samples.exact_filter && samples.texture.IsDoubtful();
  U words[kSide][kSide] = {}, doubts = Bits(0);
  for (int c = 0, held = -1; c < 4; ++c) {
    if (!decoders[c]) continue;
    const Decoder decoder = *decoders[c];
    if (decoder.Exists() && held != decoder.WordOfTexel()) {
      held = decoder.WordOfTexel();
      for (int j = 0; j < kSide; ++j) {
        for (int i = 0; i < kSide; ++i) {
          words[j][i] = decoder.Gather(window.TexelAt(i, j));
          if (doubtful && decoder.HasDoubts())
            doubts = LargerBytes(doubts, decoder.GatherDoubts(window.TexelAt(i, j)));
        }
      }
    }
    F darkest = hn::Inf(kF), brightest = hn::Neg(darkest), texels[kSide][kSide];
    HWY_UNROLL(3)
    for (int j = 0; j < kSide; ++j) {
      HWY_UNROLL(3)
      for (int i = 0; i < kSide; ++i) {
        const F texel = texels[j][i] = decoder.Decode(words[j][i]);
        if (!samples.texture.format.IsUnorm()) done = done & decoder.IsFinite(texel);
        darkest = hn::Min(darkest, texel), brightest = hn::Max(brightest, texel);
      }
    }
    Bounds filtered = Filtered(texels, u, v);
    contrasts[c].least = brightest - darkest;
    if (doubtful) {
      const F doubt = decoder.Doubt(darkest, brightest, doubts);
      filtered.lo = filtered.lo - doubt, darkest = darkest - doubt;
      filtered.hi = filtered.hi + doubt, brightest = brightest + doubt;
    }
    contrasts[c].most = brightest - darkest;
    results[c] = Widened(samples, c, u, v, filtered, darkest, brightest);
  }
}

// 1 where `reference` stands so to `texel`, and else 0.
HWY_INLINE Bounds Compared(Comparison comparison, const Bounds& reference, const Bounds& texel) {
  // A comparison's number has a bit for each of less, equal and greater.
  const auto passes = [](int which, M less, M equal, M greater) HWY_ATTR {
    const M none = ~All();
    return (which & 1 ? less : none) | (which & 2 ? equal : none) | (which & 4 ? greater : none);
  };
  const int which = static_cast<int>(comparison);
  const M less = reference.lo<texel.hi, greater = reference.hi> texel.lo,
          equal = (reference.lo <= texel.hi) & (reference.hi >= texel.lo);
  const M nominal = passes(
      which,
      reference.nominal<texel.nominal, reference.nominal == texel.nominal, reference.nominal> texel
          .nominal);
  return {hn::IfThenElseZero(nominal, Float(1)),
          hn::IfThenZeroElse(passes(~which, less, equal, greater), Float(1)),
          hn::IfThenElseZero(passes(which, less, equal, greater), Float(1))};
}

// As Resource::Load, of a UNORM texel that is not in doubt.
HWY_INLINE Bounds OfUnorm(F number) {
  const F error = hn::IfThenZeroElse(number == Float(1), Float(2 * kUlp));
  return {number, hn::NegMulAdd(number, error, number),
          hn::Min(hn::MulAdd(number, error, number), Float(1))};
}

// The same for the results of comparing each texel with a reference.
template <int kSide>
HWY_NOINLINE HWY_FLATTEN void CompareAmong(const Samples& samples, const Decoder& red,
                                           const Window& window, const Bounds& reference,
                                           const Bounds& border, Bounds& result, Contrast& contrast,
                                           M& done) {
  const Footprint &u = window.u, &v = window.v;
  const Decoder decoder = red;
  F nominal[kSide][kSide], lo[kSide][kSide], hi[kSide][kSide], darkest = Float(1),
                                                               brightest = Float(0);
  HWY_UNROLL(3)
  for (int j = 0; j < kSide; ++j) {
    HWY_UNROLL(3)
    for (int i = 0; i < kSide; ++i) {
      const F depth = decoder.Decode(decoder.Gather(window.TexelAt(i, j)));
      done = done & Pattern(BitsOf(depth)).Plain();
      const Bounds texel =
          samples.texture.format.IsUnorm() ? OfUnorm(depth) : Bounds{depth, depth, depth};
      const M outside = u.on_border[i] | v.on_border[j];
      if (samples.texture.IsCube()) done = done & ~outside;
      const Bounds passed =
          Compared(samples.sampler.comparison, reference,
                   {Pick(outside, border.nominal, texel.nominal),
                    Pick(outside, border.lo, texel.lo), Pick(outside, border.hi, texel.hi)});
      nominal[j][i] = passed.nominal, lo[j][i] = passed.lo, hi[j][i] = passed.hi;
      darkest = hn::Min(darkest, passed.lo), brightest = hn::Max(brightest, passed.hi);
    }
  }
  Bounds filtered{darkest, darkest, darkest};
  if (Any(darkest != brightest))
    filtered = {Filtered(nominal, u, v).nominal, Filtered(lo, u, v).lo, Filtered(hi, u, v).hi};
  contrast = {brightest - darkest, brightest - darkest};
  result = Widened(samples, 0, u, v, filtered, darkest, brightest);
}

}  // namespace reference::dxbc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
