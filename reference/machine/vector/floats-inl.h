// float_ops.cpp for plain operands. Each rule narrows `done` to the lanes that it has got right.
#if defined(GLASSPROOF_FLOATS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GLASSPROOF_FLOATS_INL_H
#undef GLASSPROOF_FLOATS_INL_H
#else
#define GLASSPROOF_FLOATS_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>

#include <array>
#include <numbers>

#include "reference/machine/vector/numbers-inl.h"
#include "reference/numeric/precision.h"

HWY_BEFORE_NAMESPACE();
namespace reference::dxbc::HWY_NAMESPACE {

// As std::min and std::max, which take the first of two zeros.
HWY_INLINE F Lesser(F a, F b) { return Pick(b < a, b, a); }
HWY_INLINE F Greater(F a, F b) { return Pick(a < b, b, a); }

HWY_INLINE I ExponentOf(F number) { return hn::ShiftRight<23>(SignedOf(hn::Abs(number))); }

HWY_INLINE M HasNoFraction(const Numbers& a) {
  return a.Exact() & Where((BitsOf(a.lo) & Bits(0x7fffff)) == Bits(0)) & (a.lo != Float(0));
}
HWY_INLINE M IsPowerOfTwo(const Numbers& a) { return HasNoFraction(a) & a.OneTerm(); }

HWY_INLINE I GrainOf(const Numbers& a) {
  const I fraction = SignedOf(a.lo) | Int(1 << 23);
  const I lowest = ExponentOf(hn::ConvertTo(kF, fraction & hn::Neg(fraction)));
  const I own = Pick(a.lo == Float(0), Int(127), ExponentOf(a.lo) + lowest - Int(150 + 127));
  return Pick(a.OneTerm(), own, a.Grain());
}

HWY_INLINE M AllFit(F mass, I grain) { return Where(ExponentOf(mass) < grain + Int(151)); }

HWY_INLINE Numbers Negated(const Numbers& a) {
  return {hn::Neg(a.nominal), hn::Neg(a.hi), hn::Neg(a.lo), a.mass, a.tag};
}

HWY_INLINE Numbers AbsoluteOf(const Numbers& a) {
  return Range(hn::Abs(a.nominal), Greater(Float(0), hn::Max(a.lo, hn::Neg(a.hi))),
               hn::Abs(a.Magnitude()));
}

HWY_INLINE F Saturated(F a) { return hn::IfThenElseZero(a > Float(0), hn::Min(a, Float(1))); }

// `a + b`, moved by `error` in that direction, and then by an ULP unless it is a float. The sum's
// own rounding is recovered exactly, by Knuth's two-sum.
template <int kDirection>
HWY_INLINE F BoundOfSum(F a, F b, F error) {
  const F sum = a + b, of_b = sum - a;
  const F lost = (a - (sum - of_b)) + (b - of_b);
  const F margin = hn::MulAdd(hn::Abs(sum), Float(Ample(kUlp)), error);
  return Pick(hn::Abs(lost) + error == Float(0), sum,
              sum + (kDirection < 0 ? lost - margin : lost + margin));
}

HWY_INLINE Numbers PreciseSum(const Numbers& a, const Numbers& b) {
  return Range(a.nominal + b.nominal, BoundOfSum<-1>(a.lo, b.lo, Float(0)),
               BoundOfSum<1>(a.hi, b.hi, Float(0)));
}

// The additions that may round a term of `a`, beyond those that its bounds allow for already.
HWY_INLINE F NewRoundings(const Numbers& a, U terms) {
  const M counted = Where(a.Terms() > Bits(2)) & ~a.Exact();
  return hn::ConvertTo(kF, hn::BitCast(kI, terms - Pick(counted, a.Terms(), Bits(1))));
}

HWY_INLINE Numbers Sum(const Numbers& a, const Numbers& b) {
  const U terms = hn::Min(a.Terms() + b.Terms(), Bits(kMostTerms));
  const F mass = a.mass + b.mass;
  const M pair = Where(terms == Bits(2)), both_exact = a.Exact() & b.Exact();
  M reordered = ~pair;
  I grain = Int(-128);
  if (Any(both_exact)) {
    grain = hn::Max(hn::Min(GrainOf(a), GrainOf(b)), grain);
    reordered = reordered & ~(both_exact & Where(grain > Int(-128)) & AllFit(mass, grain));
  }
  F error = Float(0);
  if (Any(reordered)) {
    error = hn::MulAdd(NewRoundings(a, terms), a.mass, NewRoundings(b, terms) * b.mass);
    error = hn::IfThenElseZero(reordered, error * Float(Ample(kUlp / 2)));
  }
  F lo = BoundOfSum<-1>(a.lo, b.lo, error);
  if (const M crossed = (hn::Min(a.lo, b.lo) >= Float(0)) & (lo < Float(0)); Any(crossed))
    lo = hn::IfThenZeroElse(crossed & (a.mass <= a.hi) & (b.mass <= b.hi), lo);
  Numbers sum = Range(a.nominal + b.nominal, lo, BoundOfSum<1>(a.hi, b.hi, error));

  grain = Pick(sum.Exact(), grain, Int(-128));
  if (const M inexact_pair = pair & ~sum.Exact(); Any(inexact_pair & (a.Exact() | b.Exact()))) {
    const M first = HasNoFraction(a);
    grain = Pick(inexact_pair & (first | HasNoFraction(b)),
                 ExponentOf(Pick(first, a.lo, b.lo)) - Int(127), grain);
  }
  sum.mass = mass;
  sum.tag = (sum.tag & Bits(Pack::kKind)) | hn::ShiftLeft<Pack::kTermsAt>(terms) |
            hn::BitCast(kU, hn::ShiftLeft<Pack::kGrainAt>(grain));
  return sum;
}

// The least product of a number from `lo` to `hi` and one of `b`, less `error` and an ULP. A fused
// multiply-add rounds it only once. Where `keeps_sign()`, it does not cross zero.
template <class Test>
HWY_INLINE F LeastProduct(F lo, F hi, const Numbers& b, F error, const Test& keeps_sign) {
  const F with_lo = hn::IfNegativeThenElse(b.lo, hi, lo),
          with_hi = hn::IfNegativeThenElse(b.hi, hi, lo);
  const F least = hn::Min(with_lo * b.lo, with_hi * b.hi);
  const F margin = hn::MulAdd(hn::Abs(least), Float(Ample(kUlp)), error);
  const F p = hn::MulSub(with_lo, b.lo, margin), q = hn::MulSub(with_hi, b.hi, margin);
  const F bound = hn::Min(p, q) | hn::Min(q, p);  // of two zeros, the negative one
  const M crossed = (least >= Float(0)) & (bound < Float(0));
  return Any(crossed) ? Pick(crossed & keeps_sign(), least & hn::SignBit(kF), bound) : bound;
}

HWY_INLINE M KeepsSign(const Numbers& a) {
  const F twice_the_grain = FloatsOf(hn::ShiftLeft<23>(a.Grain() + Int(128)));
  return (a.mass <= a.Magnitude()) |
         (Where(a.Grain() > Int(-128)) & (~a.Exact() | (a.mass <= twice_the_grain)));
}

HWY_INLINE Numbers Product(const Numbers& a, const Numbers& b) {
  const F nominal = a.nominal * b.nominal;
  const M of_sums = ~(a.OneTerm() & b.OneTerm());
  M exact = a.Exact() & b.Exact() & (hn::MulSub(a.lo, b.lo, nominal) == Float(0));
  const auto keeps_sign = [&]() HWY_ATTR { return KeepsSign(a) & KeepsSign(b); };
  F error = Float(0);
  if (Any(of_sums)) {
    const F mass = a.mass * b.mass;
    if (Any(exact)) {
      exact = exact & (~of_sums | IsPowerOfTwo(a) | IsPowerOfTwo(b) |
                       AllFit(mass, GrainOf(a) + GrainOf(b)));
    }
    const F excess = hn::MulSub(mass, Float(1 + 4 * kUlp), a.Magnitude() * b.Magnitude());
    error = hn::IfThenElseZero(of_sums & (excess > Float(0)), excess * Float(Ample(kUlp)));
  }
  const F lo = LeastProduct(a.lo, a.hi, b, error, keeps_sign);
  const F hi = hn::Neg(LeastProduct(hn::Neg(a.hi), hn::Neg(a.lo), b, error, keeps_sign));
  return Range(nominal, Pick(exact, nominal, lo), Pick(exact, nominal, hi));
}

HWY_INLINE Numbers SquareOf(const Numbers& of) {
  const Numbers a = AbsoluteOf(of);
  const F nominal = a.nominal * a.nominal, ulp = Float(Ample(kUlp));
  const M exact = a.Exact() & (hn::MulSub(a.lo, a.lo, nominal) == Float(0));
  return Range(nominal, Pick(exact, nominal, hn::MulSub(a.lo, a.lo, a.lo * a.lo * ulp)),
               Pick(exact, nominal, hn::MulAdd(a.hi, a.hi, a.hi * a.hi * ulp)));
}

// These three give the true value times 1 + `share`, rounded once: a fused multiply-add finds by
// how much a first answer is off.
HWY_INLINE F ScaledReciprocal(F x, F share) {
  const F first = Float(1) / x;
  return hn::MulAdd(first, hn::NegMulAdd(x, first, Float(1)) + share, first);
}

HWY_INLINE F ScaledRoot(F x, double share) {
  const F first = hn::Sqrt(x), off = hn::NegMulAdd(first, first, x) / (x + x);
  return Pick(x == Float(0), x, hn::MulAdd(first, off + Float(share), first));
}

HWY_INLINE F ScaledReciprocalRoot(F x, double share) {
  const F first = Float(1) / hn::Sqrt(x), root = x * first;
  const F off =
      hn::NegMulAdd(hn::MulSub(x, first, root), first, hn::NegMulAdd(root, first, Float(1)));
  return hn::MulAdd(first, hn::MulAdd(off, Float(0.5), Float(share)), first);
}

HWY_INLINE Numbers ReciprocalOf(const Numbers& a, M& done) {
  done = done & ((a.lo > Float(0)) | (a.hi < Float(0)));
  const F up =
      hn::IfThenZeroElse(HasNoFraction(a), hn::CopySign(Float(Ample(kReciprocalError)), a.lo));
  return Range(Float(1) / a.nominal, ScaledReciprocal(a.hi, hn::Neg(up)),
               ScaledReciprocal(a.lo, up));
}

HWY_INLINE Numbers Quotient(const Numbers& a, const Numbers& b, M& done) {
  Numbers quotient = Product(a, ReciprocalOf(b, done));
  const F nominal = a.nominal / b.nominal;
  quotient.nominal = Pick(~quotient.Exact() & (quotient.lo <= nominal) & (nominal <= quotient.hi),
                          nominal, quotient.nominal);
  return quotient;
}

// Of doubles, whose own error this leaves room for.
HWY_INLINE D Moved(D number, double share) {
  return hn::MulAdd(hn::Abs(number), Double(share * (1 + 0x1p-24)), number);
}

HWY_INLINE Numbers PowerOfTwo(const Numbers& a, M& done) {
  done = done & (a.Magnitude() < Float(64));
  const auto [nominal, lo, hi] = InDoubles<3>(
      [](D x, D least, D most) HWY_ATTR {
        const D ln2 = Double(std::numbers::ln2);
        return std::array{hn::CallExp(kD, x * ln2),
                          Moved(hn::CallExp(kD, least * ln2), -kExpLogError),
                          Moved(hn::CallExp(kD, most * ln2), kExpLogError)};
      },
      a.nominal, a.lo, a.hi);
  const M one = a.Magnitude() == Float(0);
  return Range(nominal, Pick(one, nominal, lo), Pick(one, nominal, hi));
}

HWY_INLINE Numbers Logarithm(const Numbers& a, M& done) {
  done = done & (a.lo > Float(0));
  const auto [nominal, lo, hi] = InDoubles<3>(
      [](D x, D least, D most) HWY_ATTR {
        return std::array{hn::CallLog2(kD, x), Moved(hn::CallLog2(kD, least), -kExpLogError),
                          Moved(hn::CallLog2(kD, most), kExpLogError)};
      },
      a.nominal, a.lo, a.hi);
  const F error = Float(kExpLogError);
  return Range(nominal, lo - hn::IfThenElseZero(hn::Abs(lo) <= Float(1), error),
               hi + hn::IfThenElseZero(hn::Abs(hi) <= Float(1), error));
}

// Of a narrow range of angles, over which its slope of at most 1 is bound enough.
HWY_INLINE Numbers Wave(const Numbers& a, bool cosine, double error, M& done) {
  done = done & (a.Magnitude() < Float(kSineRange)) & (a.hi - a.lo < Float(kSineError / 16.001));
  const auto [nominal, lo, hi] = InDoubles<3>(
      [=](D x, D least, D most) HWY_ATTR {
        const D wave = cosine ? hn::CallCos(kD, x) : hn::CallSin(kD, x);
        const D margin = most - least + Double(error + 0x1p-46);
        return std::array{wave, hn::Max(wave - margin, Double(-1)),
                          hn::Min(wave + margin, Double(1))};
      },
      a.nominal, a.lo, a.hi);
  const M known = a.Magnitude() == Float(0);
  const F at_zero = cosine ? Float(1) : a.nominal;
  return Range(Pick(known, at_zero, nominal), Pick(known, at_zero, lo), Pick(known, at_zero, hi));
}

HWY_INLINE Numbers FractionOf(const Numbers& a, M& done) {
  const F whole = hn::Floor(a.lo), less = hn::Neg(whole);
  const F hi = BoundOfSum<1>(a.hi, less, Float(0));
  done = done & (hn::Floor(a.hi) == whole) & (hi < Float(1));
  return Range(a.nominal - hn::Floor(a.nominal), BoundOfSum<-1>(a.lo, less, Float(0)), hi);
}

HWY_INLINE F Rounded(F a, Op how) {
  return how == Op::RoundNi   ? hn::Floor(a)
         : how == Op::RoundPi ? hn::Ceil(a)
         : how == Op::RoundZ  ? hn::Trunc(a)
                              : hn::Round(a);
}

}  // namespace reference::dxbc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
