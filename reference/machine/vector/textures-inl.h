// The kernels that sample and load: sampler.cpp's level of detail and mips, around the filter.
#if defined(GLASSPROOF_TEXTURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GLASSPROOF_TEXTURES_INL_H
#undef GLASSPROOF_TEXTURES_INL_H
#else
#define GLASSPROOF_TEXTURES_INL_H
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <numbers>
#include <span>

#include "reference/machine/vector/filter-inl.h"
#include "reference/machine/vector/floats-inl.h"
#include "reference/machine/vector/places-inl.h"

HWY_BEFORE_NAMESPACE();
namespace reference::dxbc::HWY_NAMESPACE {

// The square of the longer axis of a footprint's ellipse.
HWY_INLINE F MajorSquared(const F (&squares)[2], F dot) {
  const F half = (squares[0] - squares[1]) * Float(0.5);
  return hn::MulAdd(squares[0] + squares[1], Float(0.5),
                    hn::Sqrt(hn::MulAdd(half, half, dot * dot)));
}

// Far below the first mip, whatever the bias, all levels are alike.
HWY_INLINE F LevelOfSquare(F square) {
  return hn::Log2(kF, hn::Max(square, Float(0x1p-48))) * Float(0.5);
}

HWY_INLINE Bounds LevelFromSlopes(const Samples& samples, const Landing& landing, M& done) {
  const F zero = Float(0);
  F least = zero, dot = zero, most_dot = zero, sums[2] = {zero, zero}, parts[2];
  F squares[2] = {zero, zero}, least_squares[2] = {zero, zero}, most_squares[2] = {zero, zero};
  HWY_UNROLL(2)
  for (int axis = 0; axis < 2; ++axis) {
    F nominal[2], largest[2];
    HWY_UNROLL(2)
    for (int k = 0; k < 2; ++k) {
      const Bounds& slope = landing.slopes[k][axis];
      const F smallest = hn::Max(zero, hn::Max(slope.lo, hn::Neg(slope.hi)));
      nominal[k] = slope.nominal, largest[k] = slope.Magnitude();
      done = done & (largest[k] < Float(0x1p20));
      least = hn::Max(least, smallest), sums[k] = sums[k] + largest[k];
      squares[k] = hn::MulAdd(nominal[k], nominal[k], squares[k]);
      least_squares[k] = hn::MulAdd(smallest, smallest, least_squares[k]);
      most_squares[k] = hn::MulAdd(largest[k], largest[k], most_squares[k]);
    }
    parts[axis] = largest[0] + largest[1];
    dot = hn::MulAdd(nominal[0], nominal[1], dot);
    most_dot = hn::MulAdd(largest[0], largest[1], most_dot);
  }
  const bool exact = samples.exact_filter;
  const F diagonal =
      hn::MulAdd(hn::Min(parts[0], parts[1]), Float(kLodMinorShare), hn::Max(parts[0], parts[1])) *
      Float(1 / std::numbers::sqrt2);
  const F most = MajorSquared(most_squares, most_dot),
          sum = hn::Max(hn::Max(sums[0], sums[1]), diagonal);
  return {LevelOfSquare(MajorSquared(squares, dot)),
          LevelOfSquare(exact ? hn::Max(least_squares[0], least_squares[1]) : least * least) -
              Float(exact ? 0 : kLodLogError + kLodError),
          LevelOfSquare(exact ? most : hn::Max(most, sum * sum)) + Float(exact ? 0 : kLodError)};
}

// Within the texture's mips.
HWY_INLINE Bounds LevelOf(const Samples& samples, const Landing& landing, int p, int i, M& done) {
  const bool derived = samples.across[0].first != nullptr;
  Bounds level =
      derived ? LevelFromSlopes(samples, landing, done) : Bounds{Float(0), Float(0), Float(0)};
  const auto fixed = [&](float number) HWY_ATTR {
    const F exact = Float(number), steps = exact * Float(1 / kCoordinateStep);
    if (samples.exact_filter) return Bounds{exact, exact, exact};
    return Bounds{exact, hn::Floor(steps) * Float(kCoordinateStep),
                  hn::Ceil(steps) * Float(kCoordinateStep)};
  };
  const Sampler& sampler = samples.sampler;
  if (sampler.lod_bias != 0) {
    const Bounds bias = fixed(sampler.lod_bias);
    level = {level.nominal + bias.nominal, level.lo + bias.lo, level.hi + bias.hi};
    done = done & (level.lo > Float(-23) + bias.lo);
  }
  if (samples.level.first) {
    const Numbers given = Read(samples.level, p, i);
    done = done & given.Plain() & (given.Magnitude() <= Float(16));
    level = {level.nominal + given.nominal, level.lo + given.lo, level.hi + given.hi};
  }
  // The floats that the level is worked out in have an error of their own.
  F error = hn::MulAdd(hn::Abs(level.nominal), Float(0x1p-21), Float(0x1p-19)) +
            Float(samples.exact_filter ? 0 : kCoordinateStep);
  if (!derived) {
    const M whole = (level.lo == level.hi) & (level.lo == hn::Floor(level.lo));
    error = samples.exact_filter ? Float(0) : hn::IfThenZeroElse(whole, error);
  }
  const auto top = static_cast<float>(samples.texture.mips - 1);
  const auto limit = [&](float number) HWY_ATTR { return fixed(std::clamp(number, 0.0f, top)); };
  const Bounds least = limit(sampler.min_lod), most = limit(sampler.max_lod);
  return {hn::Max(hn::Min(level.nominal, most.nominal), least.nominal),
          hn::Max(hn::Min(level.lo - error, most.lo), least.lo),
          hn::Max(hn::Min(level.hi + error, most.hi), least.hi)};
}

constexpr int kMostMips = 3;  // that one lookup may touch

// `level` counts from the first of `mips`, and `count` of them are filled. A lane that needs fewer
// has its last one repeated.
HWY_INLINE Bounds AmongMips(const Samples& samples, const Bounds (&mips)[kMostMips][4], int count,
                            int c, const Bounds& level, const Contrast (&contrasts)[kMostMips][4],
                            M blends) {
  const Bounds &a = mips[0][c], &b = mips[1][c], &z = mips[count - 1][c];
  const F darkest = hn::Min(hn::Min(a.lo, b.lo), z.lo),
          brightest = hn::Max(hn::Max(a.hi, b.hi), z.hi);
  if (!samples.sampler.linear_mips) {
    return {Pick(level.nominal < Float(0.5), a.nominal,
                 Pick(level.nominal < Float(1.5), b.nominal, z.nominal)),
            darkest, brightest};
  }
  const auto at = [&](F Bounds::*bound, F position) HWY_ATTR {
    return Pick(position < Float(1), hn::MulAdd(b.*bound - a.*bound, position, a.*bound),
                hn::MulAdd(z.*bound - b.*bound, position - Float(1), b.*bound));
  };
  F lo = hn::Min(at(&Bounds::lo, level.lo), at(&Bounds::lo, level.hi));
  F hi = hn::Max(at(&Bounds::hi, level.lo), at(&Bounds::hi, level.hi));
  if (count > 2) {
    const F middle = hn::Clamp(Float(1), level.lo, level.hi);
    lo = hn::Min(lo, at(&Bounds::lo, middle)), hi = hn::Max(hi, at(&Bounds::hi, middle));
  }
  const F magnitude = hn::Max(brightest, hn::Neg(darkest));
  const F rounding = hn::IfThenElseZero(
      blends, hn::MulAdd(magnitude, Float(kOtherRounding),
                         samples.exact_filter ? magnitude * Float(3 * kUlp)
                                              : RoundingOf(samples, c, magnitude)));
  const bool weighs = samples.sampler.linear && !samples.exact_filter;
  const Contrast &p = contrasts[0][c], &q = contrasts[1][c], &r = contrasts[count - 1][c];
  const F least = hn::Min(hn::Min(p.least, q.least), r.least),
          most = hn::Max(hn::Max(p.most, q.most), r.most);
  const F unlike = hn::MulAdd(most, Float(8 * kUlp), most - least);
  const F stray = hn::IfThenElseZero(blends, unlike * Float(weighs ? kTrilinearWeightError : 0));
  lo = hn::Max(lo - rounding, darkest) - stray, hi = hn::Min(hi + rounding, brightest) + stray;
  if (samples.texture.format.IsUnorm() || samples.reference.first)
    lo = hn::Max(lo, Float(0)), hi = hn::Min(hi, Float(1));
  return {at(&Bounds::nominal, level.nominal), lo, hi};
}

// As a comparison's texels meet it.
HWY_INLINE Bounds ReferenceOf(const Samples& samples, int p, int i, M& done) {
  const Numbers given = Read(samples.reference, p, i);
  done = done & given.Plain();
  if (!samples.texture.format.IsUnorm()) return {given.nominal, given.lo, given.hi};
  const F zero = Float(0), one = Float(1), error = Float(ReferenceError(samples.texture.format));
  return {hn::Clamp(given.nominal, zero, one),
          Pick(given.lo >= one, one, hn::Max(given.lo - error, zero)),
          Pick(given.hi <= zero, zero, hn::Min(given.hi + error, one))};
}

// Anisotropy, and a filter that changes with the level, are left to the scalar rule.
inline bool HasKernel(const Samples& samples) {
  const Resource& texture = samples.texture;
  const Sampler& sampler = samples.sampler;
  return texture.Axes() == 2 && Decoder::Reads(texture) && sampler.linear == sampler.linear_min &&
         (sampler.anisotropy == 1 || !samples.across[0].first) &&
         !(samples.reference.first && texture.IsDoubtful());
}

HWY_FLATTEN inline void SampleAll(const Samples& samples, const Channels& results,
                                  std::span<LaneMask> lanes) {
  const Resource& texture = samples.texture;
  if (!HasKernel(samples)) return;
  const bool compares = samples.reference.first != nullptr;
  const Value edge = compares ? BorderOf(texture.format, samples.sampler, 0) : Value();
  const Floats edges = edge.AsFloats();
  if (!edges.Finite()) return;
  const Bounds border{Float(edge.Nominal()), Float(edges.lo), Float(edges.hi)};
  const Decoder all[] = {{texture, 0}, {texture, 1}, {texture, 2}, {texture, 3}};
  std::array<const Decoder*, 4> decoders{};
  for (int c = 0; c < 4; ++c) decoders[c] = results[c] ? &all[c] : nullptr;
  const auto side = [&](int axis, I mip)
                        HWY_ATTR { return hn::Max(Int(texture.size[axis]) >> mip, Int(1)); };

  ForEachVector(lanes, [&](int p, int i, M done) HWY_ATTR {
    const Landing landing =
        texture.IsCube() ? OnCube(samples, p, i, done) : OnPlane(samples, p, i, done);
    Bounds level{Float(0), Float(0), Float(0)};
    const Bounds reference = compares ? ReferenceOf(samples, p, i, done) : level;
    if (texture.mips > 1) level = LevelOf(samples, landing, p, i, done);
    const bool linear = samples.sampler.linear_mips;
    F first = hn::Floor(linear ? level.lo : level.lo + Float(0.5));
    F last = linear ? hn::Ceil(level.hi) : hn::Floor(level.hi + Float(0.5));
    done = done & (last - first < Float(kMostMips));
    if (!Any(done)) return done;
    first = hn::IfThenElseZero(done, first), last = hn::IfThenElseZero(done, last);

    Bounds mips[kMostMips][4];
    Contrast contrasts[kMostMips][4];
    I mip = Int(0), start = Int(0);
    int count = 0;
    for (F wanted = first; count == 0 || Any(wanted <= last); wanted = wanted + Float(1), ++count) {
      const I target = hn::ConvertTo(kI, hn::Min(wanted, last));
      for (M above = Where(mip < target); Any(above); above = Where(mip < target)) {
        start = Pick(above, start + side(0, mip) * side(1, mip) * Int(texture.size[2]), start);
        mip = Pick(above, mip + Int(1), mip);
      }
      const I width = side(0, mip), height = side(1, mip);
      const Window window{FootprintOf(samples, 0, landing.at[0], hn::ConvertTo(kF, width), done),
                          FootprintOf(samples, 1, landing.at[1], hn::ConvertTo(kF, height), done),
                          start + landing.layer * width * height, width};
      const bool wide = Any(done & (window.u.wide | window.v.wide));
      if (compares) {
        (wide ? CompareAmong<3> : CompareAmong<2>)(samples, all[0], window, reference, border,
                                                   mips[count][0], contrasts[count][0], done);
      } else {
        (wide ? FilterAmong<3> : FilterAmong<2>)(samples, decoders, window, mips[count],
                                                 contrasts[count], done);
      }
    }

    level = {level.nominal - first, level.lo - first, level.hi - first};
    for (int c = 0; c < 4; ++c) {
      if (!results[c]) continue;
      const int from = compares ? 0 : c;
      Bounds texel = count == 1
                         ? mips[0][from]
                         : AmongMips(samples, mips, count, from, level, contrasts, first != last);
      if (texture.IsCube() && !samples.exact_filter)
        texel = Grown(texel, texel.Magnitude() * Float(kWeightSumError + kUlp));
      const Numbers result =
          Range(hn::Clamp(texel.nominal, texel.lo, texel.hi), texel.lo, texel.hi);
      Write(result, results[c][p], i);
      done = done & FitsPlain(result);
    }
    return done;
  });
}

// From the first mip. Beyond the edge, a channel that the format has reads as zero.
HWY_FLATTEN inline void LoadAll(const Resource& texture, const Columns& address, const Int3& offset,
                                const Channels& results, std::span<LaneMask> lanes) {
  if (!Decoder::Reads(texture)) return;
  const Format& format = texture.format;
  const Decoder decoders[] = {{texture, 0}, {texture, 1}, {texture, 2}, {texture, 3}};
  ForEachVector(lanes, [&](int p, int i, M done) HWY_ATTR {
    const Numbers sample = Read(address[3], p, i);  // or the mip
    done = done & sample.Certain() & Where(BitsOf(sample.lo) < Bits(texture.samples));
    M inside = done;
    U texel = Bits(0);
    for (int axis = 2; axis >= 0; --axis) {
      const Numbers part = Read(address[axis], p, i);
      const U at = BitsOf(part.lo) + Bits(axis < texture.Axes() ? offset[axis] : 0);
      done = done & part.Certain();
      const U size = Bits(axis == 0 ? texture.Width() : texture.size[axis]);
      inside = inside & Where(at < size);
      texel = texel * size + at;
    }
    texel = texel * Bits(texture.samples) + BitsOf(sample.lo);
    const I index = hn::BitCast(kI, Pick(inside, texel, Bits(0)));
    for (int c = 0; c < 4; ++c) {
      if (!results[c]) continue;
      const Decoder& decoder = decoders[c];
      if (!decoder.Exists()) done = done & inside;
      const F number = hn::IfThenElseZero(
          inside, decoder.Decode(decoder.Exists() ? decoder.Gather(index) : Bits(0)));
      if (!format.IsNormalized()) {
        if (!format.IsInteger() && format.encoding != Encoding::Float)
          done = done & decoder.IsFinite(number);
        Write(Pattern(BitsOf(number)), results[c][p], i);
      } else if (format.IsUnorm() && !texture.IsDoubtful()) {
        const Bounds bounds = OfUnorm(number);
        Write(Range(number, bounds.lo, bounds.hi), results[c][p], i);
      } else {
        const U doubts =
            decoder.HasDoubts() ? Pick(inside, decoder.GatherDoubts(index), Bits(0)) : Bits(0);
        const F doubt = decoder.Doubt(number, number, doubts);
        const F error = hn::MulAdd(hn::Abs(number) + doubt, Float(4 * kUlp), doubt);
        const M exact = (doubt == Float(0)) & (format.IsUnorm() ? number == Float(1) : ~All());
        Write(Range(number, Pick(exact, number, hn::Max(number - error, Float(format.Least(c)))),
                    hn::Min(number + error, Float(1))),
              results[c][p], i);
      }
    }
    return done;
  });
}

}  // namespace reference::dxbc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
