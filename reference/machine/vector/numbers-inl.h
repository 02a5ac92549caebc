// A vector's worth of a pack, and what all kernels do with it.
#if defined(GLASSPROOF_NUMBERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GLASSPROOF_NUMBERS_INL_H
#undef GLASSPROOF_NUMBERS_INL_H
#else
#define GLASSPROOF_NUMBERS_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "reference/machine/vector/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace reference::dxbc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kPackLanes> kF;
constexpr hn::RebindToSigned<decltype(kF)> kI;
constexpr hn::RebindToUnsigned<decltype(kF)> kU;
constexpr hn::Repartition<double, decltype(kF)> kD;
constexpr int kWidth = static_cast<int>(hn::MaxLanes(kF));

using F = hn::Vec<decltype(kF)>;
using I = hn::Vec<decltype(kI)>;
using U = hn::Vec<decltype(kU)>;
using D = hn::Vec<decltype(kD)>;  // half as many
using M = hn::Mask<decltype(kF)>;

HWY_INLINE F Float(double number) { return hn::Set(kF, static_cast<float>(number)); }
HWY_INLINE D Double(double number) { return hn::Set(kD, number); }
HWY_INLINE I Int(int number) { return hn::Set(kI, number); }
HWY_INLINE U Bits(Word bits) { return hn::Set(kU, bits); }
HWY_INLINE U BitsOf(F numbers) { return hn::BitCast(kU, numbers); }
HWY_INLINE I SignedOf(F numbers) { return hn::BitCast(kI, numbers); }
template <class Vector>
HWY_INLINE F FloatsOf(Vector bits) {
  return hn::BitCast(kF, bits);
}
template <class Mask>
HWY_INLINE M Where(Mask mask) {
  return hn::RebindMask(kF, mask);
}
template <class Vector>
HWY_INLINE Vector Pick(M mask, Vector yes, Vector no) {
  return hn::IfThenElse(hn::RebindMask(hn::DFromV<Vector>(), mask), yes, no);
}
HWY_INLINE M operator&(M a, M b) { return hn::And(a, b); }
HWY_INLINE M operator|(M a, M b) { return hn::Or(a, b); }
HWY_INLINE M operator~(M a) { return hn::Not(a); }
HWY_INLINE bool Any(M mask) { return !hn::AllFalse(kF, mask); }
HWY_INLINE M All() { return hn::FirstN(kF, kWidth); }

// A share of a bound by which it moves outward. The excess covers the rounding of the float
// arithmetic that does so, where the scalar rules have doubles.
constexpr double Ample(double share) { return share * (1 + 0x1p-18); }

struct Numbers {
  HWY_INLINE M Lacks(Word flags) const { return Where((tag & Bits(flags)) == Bits(0)); }
  HWY_INLINE M Plain() const { return Lacks(Pack::kNotPlain); }
  HWY_INLINE M Certain() const { return Lacks(Pack::kKind | Pack::kTainted); }
  HWY_INLINE U Terms() const { return hn::ShiftRight<Pack::kTermsAt>(tag) & Bits(255); }
  HWY_INLINE M OneTerm() const { return Lacks(254 << Pack::kTermsAt); }
  HWY_INLINE I Grain() const { return hn::ShiftRight<Pack::kGrainAt>(hn::BitCast(kI, tag)); }
  // These are for plain ones.
  HWY_INLINE M Exact() const { return lo == hi; }
  HWY_INLINE F Magnitude() const { return hn::Max(hn::Neg(lo), hi); }

  F nominal, lo, hi, mass;
  U tag;
};

HWY_INLINE F ReadPlane(const Word* plane, int i) { return FloatsOf(hn::Load(kU, plane + i)); }

HWY_INLINE Numbers Read(const Column& column, int p, int i) {
  const Pack& pack = column.PackAt(p);
  return {ReadPlane(pack.nominal, i), ReadPlane(pack.low, i), ReadPlane(pack.high, i),
          ReadPlane(pack.mass, i), hn::Load(kU, pack.tag + i)};
}

HWY_INLINE void Write(const Numbers& numbers, Pack& pack, int i) {
  hn::Store(BitsOf(numbers.nominal), kU, pack.nominal + i);
  hn::Store(BitsOf(numbers.lo), kU, pack.low + i);
  hn::Store(BitsOf(numbers.hi), kU, pack.high + i);
  hn::Store(BitsOf(numbers.mass), kU, pack.mass + i);
  hn::Store(numbers.tag, kU, pack.tag + i);
}

HWY_INLINE Numbers Pick(M mask, const Numbers& yes, const Numbers& no) {
  return {Pick(mask, yes.nominal, no.nominal), Pick(mask, yes.lo, no.lo), Pick(mask, yes.hi, no.hi),
          Pick(mask, yes.mass, no.mass), Pick(mask, yes.tag, no.tag)};
}

// As Value::Of, of bounds that hold the nominal value.
HWY_INLINE Numbers Range(F nominal, F lo, F hi) {
  const M exact = lo == hi;
  constexpr Word kInexact = Pack::kOneTerm | static_cast<Word>(Value::Kind::Floats);
  return {nominal, Pick(exact, nominal, lo), Pick(exact, nominal, hi),
          hn::Max(hn::Abs(lo), hn::Abs(hi)), Pick(exact, Bits(Pack::kOneTerm), Bits(kInexact))};
}

// Zero wraps around to the largest.
HWY_INLINE U SizeBelow(F number) { return BitsOf(number) + BitsOf(number) - Bits(2); }

// Whether a result's sizes are those of a plain value. NaN fails the comparison of its bounds.
HWY_INLINE M FitsPlain(const Numbers& x) {
  const U least = hn::Min(hn::Min(SizeBelow(x.lo), SizeBelow(x.hi)), SizeBelow(x.nominal));
  return Where(least > Bits(2 * kLeastPlain - 3)) & (x.lo <= x.hi) &
         (hn::Max(x.mass, x.Magnitude()) <= FloatsOf(Bits(kMostPlain)));
}

// As Value::Exactly.
HWY_INLINE Numbers Pattern(U bits) {
  const F number = FloatsOf(bits), size = hn::Abs(number);
  const M plain = Where(SizeBelow(number) > Bits(2 * kLeastPlain - 3)) &
                  Where(SignedOf(size) < Int(kMostPlain + 1));
  return {number, number, number, size,
          Pick(plain, Bits(Pack::kOneTerm), Bits(Pack::kOneTerm | Pack::kNotPlain))};
}

// Calls `step(pack, first lane, wanted)` for each vector that has a lane to do. It returns those
// that it did.
template <class Step>
HWY_INLINE void ForEachVector(std::span<LaneMask> lanes, const Step& step) {
  constexpr unsigned kWhole = (1u << kWidth) - 1;
  for (int p = 0; LaneMask & mask : lanes) {
    for (int i = 0; i < kPackLanes; i += kWidth) {
      const unsigned wanted = mask >> i & kWhole;
      if (wanted == 0) continue;
      std::uint8_t bits[8] = {static_cast<std::uint8_t>(wanted),
                              static_cast<std::uint8_t>(wanted >> 8)};
      const M done = step(p, i, hn::LoadMaskBits(kF, bits));
      hn::StoreMaskBits(kF, done, bits);
      mask &= static_cast<LaneMask>(~(((bits[0] | bits[1] << 8) & kWhole) << i));
    }
    ++p;
  }
}

// Works in doubles on each half, and rounds the results to floats.
template <std::size_t kCount, class Function, class... Vectors>
HWY_INLINE std::array<F, kCount> InDoubles(const Function& function, Vectors... numbers) {
  constexpr hn::Half<decltype(kF)> kHalf;
  const std::array<D, kCount> lower = function(hn::PromoteLowerTo(kD, numbers)...),
                              upper = function(hn::PromoteUpperTo(kD, numbers)...);
  std::array<F, kCount> results;
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < kCount; ++i)
    results[i] = hn::Combine(kF, hn::DemoteTo(kHalf, upper[i]), hn::DemoteTo(kHalf, lower[i]));
  return results;
}

}  // namespace reference::dxbc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
