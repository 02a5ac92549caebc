// The kernels of the arithmetic rules, and of derivatives.
#if defined(GLASSPROOF_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GLASSPROOF_ARITHMETIC_INL_H
#undef GLASSPROOF_ARITHMETIC_INL_H
#else
#define GLASSPROOF_ARITHMETIC_INL_H
#endif

#include <span>

#include "reference/machine/vector/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace reference::dxbc::HWY_NAMESPACE {

// Of certain operands.
HWY_INLINE U OfIntegers(Rule rule, U a, U b, U c, M& done) {
  const I x = hn::BitCast(kI, a), y = hn::BitCast(kI, b);
  const auto truth = [](auto mask) HWY_ATTR { return BitsOf(hn::VecFromMask(kF, Where(mask))); };
  const U shift = b & Bits(31);
  switch (rule.op) {
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Not: return hn::Not(a);
    case Op::Iadd: return a + b;
    case Op::Ineg: return Bits(0) - a;
    case Op::Imad:
    case Op::Umad: return a * b + c;
    case Op::Imax: return hn::BitCast(kU, hn::Max(x, y));
    case Op::Imin: return hn::BitCast(kU, hn::Min(x, y));
    case Op::Umax: return hn::Max(a, b);
    case Op::Umin: return hn::Min(a, b);
    case Op::Ieq: return truth(a == b);
    case Op::Ine: return truth(a != b);
    case Op::Ige: return truth(x >= y);
    case Op::Ilt: return truth(x < y);
    case Op::Uge: return truth(a >= b);
    case Op::Ult: return truth(a < b);
    case Op::Ishl: return a << shift;
    case Op::Ishr: return hn::BitCast(kU, x >> hn::BitCast(kI, shift));
    case Op::Ushr: return a >> shift;
    case Op::Ubfe: return (c >> shift) & ((Bits(1) << (a & Bits(31))) - Bits(1));
    case Op::Itof:
      done = done & Where(a + Bits(1 << 24) < Bits(1 << 25));
      return BitsOf(hn::ConvertTo(kF, x));
    case Op::Utof: done = done & Where(a < Bits(1 << 24)); return BitsOf(hn::ConvertTo(kF, x));
    default:
      if (!rule.second || (rule.op != Op::Imul && rule.op != Op::Umul)) done = ~All();
      return a * b;
  }
}

// Compilers choose between a float and zero with it.
HWY_INLINE Numbers BitwiseAnd(const Numbers& a, const Numbers& b, M& done) {
  const M first = a.Certain(), both = first & b.Certain();
  const Numbers mask = Pick(first, a, b), other = Pick(first, b, a);
  const M all_bits = Where(BitsOf(mask.lo) == Bits(kTrue));
  const M chooses = mask.Certain() & other.Plain() & (all_bits | Where(BitsOf(mask.lo) == Bits(0)));
  done = both | chooses;
  return Pick(~both & all_bits, other, Pattern(BitsOf(a.nominal & b.nominal)));
}

// Of plain operands, where every device agrees on the result.
HWY_INLINE U Decided(Op op, const Numbers& a, const Numbers& b, M& done) {
  M yes = All(), no = ~All();
  if (op == Op::Ftoi || op == Op::Ftou) {
    const F floor = Float(op == Op::Ftoi ? -0x1p31 : 0), whole = hn::Trunc(hn::Max(a.lo, floor));
    done = done & (whole == hn::Trunc(hn::Max(a.hi, floor))) & (a.hi < Float(0x1p31));
    return hn::BitCast(kU, hn::ConvertTo(kI, whole));
  }
  if (op == Op::Lt || op == Op::Ge) yes = a.hi < b.lo, no = a.lo >= b.hi;
  if (op == Op::Eq || op == Op::Ne)
    yes = (a.lo == b.hi) & (b.lo == a.hi), no = (a.hi < b.lo) | (b.hi < a.lo);
  done = done & (yes | no);
  return BitsOf(hn::VecFromMask(kF, op == Op::Ge || op == Op::Ne || op == Op::SelfNe ? no : yes));
}

// The rarer rules from plain operands to floats.
HWY_INLINE Numbers OfFloats(Rule rule, const Numbers& a, const Numbers& b, M& done) {
  switch (rule.op) {
    case Op::PreciseAdd: return PreciseSum(a, b);
    case Op::Absolute: return AbsoluteOf(a);
    case Op::Min:
      return Range(Lesser(a.nominal, b.nominal), Lesser(a.lo, b.lo), Lesser(a.hi, b.hi));
    case Op::Max:
      return Range(Greater(a.nominal, b.nominal), Greater(a.lo, b.lo), Greater(a.hi, b.hi));
    case Op::Rcp: return ReciprocalOf(a, done);
    case Op::Sqrt:
      done = done & (a.lo >= Float(0));
      return Range(hn::Sqrt(a.nominal), ScaledRoot(a.lo, -Ample(kUlp)),
                   ScaledRoot(a.hi, Ample(kUlp)));
    case Op::Rsq:
      done = done & (a.lo > Float(0));
      return Range(ScaledReciprocalRoot(a.nominal, 0),
                   ScaledReciprocalRoot(a.hi, -Ample(kReciprocalError)),
                   ScaledReciprocalRoot(a.lo, Ample(kReciprocalError)));
    case Op::Exp: return PowerOfTwo(a, done);
    case Op::Log: return Logarithm(a, done);
    case Op::Sincos:
    case Op::RoundedSincos:
      return Wave(a, rule.second, rule.op == Op::Sincos ? kSineError : kUlp, done);
    case Op::Frc: return FractionOf(a, done);
    default:
      return Range(Rounded(a.nominal, rule.op), Rounded(a.lo, rule.op), Rounded(a.hi, rule.op));
  }
}

// For a rule from plain operands to floats.
template <class Function>
HWY_NOINLINE HWY_FLATTEN void MapFloats(const Columns& operands, int count, Pack* results,
                                        std::span<LaneMask> lanes, Function function) {
  const Column first = operands[0], second = operands[count > 1 ? 1 : 0],
               last = operands[count - 1];
  ForEachVector(lanes, [&](int p, int i, M) HWY_ATTR {
    const Numbers a = Read(first, p, i), b = Read(second, p, i), c = Read(last, p, i);
    M done = Where(((a.tag | b.tag | c.tag) & Bits(Pack::kNotPlain)) == Bits(0));
    if (!Any(done)) return done;
    const Numbers result = function(a, b, c, done);
    Write(result, results[p], i);
    return done & FitsPlain(result);
  });
}

template <class Function>
HWY_NOINLINE HWY_FLATTEN void MapAny(const Columns& operands, int count, Pack* results,
                                     std::span<LaneMask> lanes, Function function) {
  const Column a = operands[0], b = operands[count > 1 ? 1 : 0], c = operands[count - 1];
  ForEachVector(lanes, [&](int p, int i, M done) HWY_ATTR {
    Write(function(Read(a, p, i), Read(b, p, i), Read(c, p, i), done), results[p], i);
    return done;
  });
}

inline void ApplyAll(Rule rule, const Columns& operands, Pack* results, std::span<LaneMask> lanes) {
  using In = const Numbers&;
  const int count = rule.Operands();
  const auto floats = [&](auto function)
                          HWY_ATTR { MapFloats(operands, count, results, lanes, function); };
  const auto any = [&](auto function)
                       HWY_ATTR { MapAny(operands, count, results, lanes, function); };
  switch (rule.op) {
    case Op::Add: return floats([](In a, In b, In, M&) HWY_ATTR { return Sum(a, b); });
    case Op::Mul: return floats([](In a, In b, In, M&) HWY_ATTR { return Product(a, b); });
    case Op::Square: return floats([](In a, In, In, M&) HWY_ATTR { return SquareOf(a); });
    case Op::Mad:
      return floats([](In a, In b, In c, M&) HWY_ATTR { return Sum(Product(a, b), c); });
    case Op::SquareAndAdd:
      return floats([](In a, In b, In, M&) HWY_ATTR { return Sum(SquareOf(a), b); });
    case Op::Div:
      return floats([](In a, In b, In, M& done) HWY_ATTR { return Quotient(a, b, done); });
    case Op::Negate:
      return any([](In a, In, In, M& done) HWY_ATTR { return done = a.Plain(), Negated(a); });
    case Op::Saturate:
      return any([](In a, In, In, M& done) HWY_ATTR {
        done = a.Plain();
        return Range(Saturated(a.nominal), Saturated(a.lo), Saturated(a.hi));
      });
    case Op::And:
      return any([](In a, In b, In, M& done) HWY_ATTR { return BitwiseAnd(a, b, done); });
    case Op::Movc:
      return any([](In test, In yes, In no, M& done) HWY_ATTR {
        const Numbers chosen = Pick(Where(BitsOf(test.lo) != Bits(0)), yes, no);
        done = test.Certain() & chosen.Lacks(Pack::kTainted);
        return chosen;
      });
    case Op::Lt:
    case Op::Ge:
    case Op::Eq:
    case Op::Ne:
    case Op::SelfEq:
    case Op::SelfNe:
    case Op::Ftoi:
    case Op::Ftou:
      return any([rule](In a, In b, In, M& done) HWY_ATTR {
        done = a.Plain() & b.Plain();
        return Pattern(Decided(rule.op, a, b, done));
      });
    case Op::F32ToF16: return;
    default:
      if (InfoOf(rule.op).unit != Unit::Integer)
        return floats([rule](In a, In b, In, M& done)
                          HWY_ATTR { return OfFloats(rule, a, b, done); });
      return any([rule](In a, In b, In c, M& done) HWY_ATTR {
        done = a.Certain() & b.Certain() & c.Certain();
        return Pattern(OfIntegers(rule, BitsOf(a.lo), BitsOf(b.lo), BitsOf(c.lo), done));
      });
  }
}

HWY_FLATTEN inline void CopyAll(const Column& from, Pack* to, std::span<LaneMask> lanes) {
  ForEachVector(lanes, [&](int p, int i, M wanted) HWY_ATTR {
    const Numbers value = Read(from, p, i);
    const M done = wanted & value.Lacks(Pack::kTainted);
    Write(Pick(done, value, Read({to, 1}, p, i)), to[p], i);
    return done;
  });
}

HWY_FLATTEN inline void DifferentiateAll(const Column& of, bool across, QuadRow row, Pack* results,
                                         std::span<LaneMask> lanes) {
  const int step = across ? 1 : 2;
  const I first = hn::Iota(kI, 0) & Int(row == QuadRow::Own ? ~step : ~3);
  ForEachVector(lanes, [&](int p, int i, M done) HWY_ATTR {
    const Numbers all = Read(of, p, i);
    const auto at = [&](int offset) HWY_ATTR {
      const auto from = hn::IndicesFromVec(kF, first + Int(offset));
      const Numbers lane{hn::TableLookupLanes(all.nominal, from),
                         hn::TableLookupLanes(all.lo, from), hn::TableLookupLanes(all.hi, from),
                         all.mass, BitsOf(hn::TableLookupLanes(FloatsOf(all.tag), from))};
      done = done & lane.Plain();
      return lane;
    };
    Numbers slope = PreciseSum(at(step), Negated(at(0)));
    if (row == QuadRow::Either) {
      const Numbers other = PreciseSum(at(3), Negated(at(3 - step)));
      // Two exact slopes that differ make a pair, and not a range.
      done = done & ~(slope.Exact() & other.Exact() & Where(BitsOf(slope.lo) != BitsOf(other.lo)));
      slope = Range(slope.nominal, Lesser(slope.lo, other.lo), Greater(slope.hi, other.hi));
    }
    Write(slope, results[p], i);
    return done & FitsPlain(slope);
  });
}

}  // namespace reference::dxbc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
