#include "reference/machine/float_ops.h"

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <limits>
#include <numbers>

#include "reference/machine/fields.h"
#include "reference/numeric/precision.h"

namespace reference::dxbc {
namespace {

static_assert(std::numeric_limits<float>::is_iec559, "a double that is too large becomes infinite");

float Flushed(float number) {
  return std::abs(number) < kLeastNormal ? std::copysign(0.0f, number) : number;
}

// The floats between two real bounds, each moved outward by a share of itself.
Floats Within(double lo, double hi, double share = 0, bool nan = false) {
  Floats range{static_cast<float>(lo * (lo > 0 ? 1 - share : 1 + share)),
               static_cast<float>(hi * (hi > 0 ? 1 + share : 1 - share)), nan};
  if (range.lo > 0 && range.lo < kLeastNormal) range.lo = 0;
  if (range.hi < 0 && range.hi > -kLeastNormal) range.hi = -0.0f;
  return range;
}

// The same, but a bound that is a float already stays where it is.
Floats Outward(double lo, double hi, bool nan) {
  const Floats moved = Within(lo, hi, kUlp, nan), kept = Within(lo, hi);
  return {kept.lo == lo ? kept.lo : moved.lo, kept.hi == hi ? kept.hi : moved.hi, nan};
}

Value Result(double nominal, const Floats& range) {
  return Value::Of(Flushed(static_cast<float>(nominal)), range);
}

Value SumOf(double nominal, const Floats& range, int terms, int grain, float mass) {
  Value sum = Result(nominal, range);
  sum.terms = static_cast<std::uint8_t>(terms);
  sum.grain = static_cast<std::int8_t>(std::max(grain, -128));
  sum.mass = mass;
  return sum;
}

Value NotANumber() { return Value::Of(std::numeric_limits<float>::quiet_NaN(), kNanAlone); }

double NominalOf(const Value& a) { return Flushed(a.Nominal()); }
float MassOf(const Value& a, const Floats& range) {
  return a.terms > 1 ? a.mass : range.Magnitude();
}

// The power of two of the lowest bit that is set in any term of an exact value.
int GrainOf(const Value& a) {
  if (a.terms > 1) return a.grain;
  if (a.Nominal() == 0) return 127;
  return static_cast<int>(a.low >> 23 & 0xff) - 150 + std::countr_zero(a.low | 1 << 23);
}

bool IsPowerOfTwo(const Value& a) {
  return a.IsExact() && a.terms == 1 && std::isnormal(a.Nominal()) && (a.low & 0x7fffff) == 0;
}

// Whether every number that is a multiple of 2 to the power `grain`, up to `mass`, has so few bits.
bool AllFit(float mass, int grain, int bits) {
  return static_cast<int>(AsWord(mass) >> 23) - 126 - bits <= grain;
}

// How many times a float32's its errors of rounding are. With fewer bits a device may truncate.
double Coarseness(int bits) { return bits == kFloatBits ? 1 : 2 << (kFloatBits - bits); }

// Whether a product keeps the sign of this factor if a driver multiplies its terms one by one. It
// does if they have one sign, or if there are two and the product of one is exact, as in 1 - x.
bool KeepsSign(const Value& a, const Floats& range) {
  if (a.terms == 1 || a.mass <= range.Magnitude()) return true;
  return a.grain > -128 && (!a.IsExact() || a.mass <= std::ldexp(2.0f, a.grain));
}

// What an operand adds to the ReorderingError of a sum of that many terms. That error is in
// proportion to the terms' sizes, so each operand has its own part. If it is a sum itself, its
// bounds have the part for its own additions already.
double FurtherError(const Value& a, double mass, int terms) {
  const bool counted = a.terms > 2 && !a.IsExact();
  return ReorderingError(terms, mass) - (counted ? ReorderingError(a.terms, mass) : 0);
}

// Where 0 times infinity, which the caller notes as a possible NaN, stands for its finite
// neighbours.
double Product(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

Value MultiplyUnbounded(double nominal, const Floats& x, const Floats& y) {
  const auto surely = [](const Floats& zero, const Floats& huge) {
    return zero.Magnitude() == 0 && huge.lo == huge.hi && std::isinf(huge.lo);
  };
  if (x.OnlyNan() || y.OnlyNan() || surely(x, y) || surely(y, x)) return NotANumber();
  const bool nan = x.nan || y.nan || (x.Holds(0) && std::isinf(y.Magnitude())) ||
                   (y.Holds(0) && std::isinf(x.Magnitude()));
  const auto [lo, hi] = std::minmax(
      {Product(x.lo, y.lo), Product(x.lo, y.hi), Product(x.hi, y.lo), Product(x.hi, y.hi)});
  return Result(nominal, Within(lo, hi, kUlp, nan));
}

// A function that is defined from zero up, and rises or falls all the way.
Value OfPositive(const Value& a, double share, double (*function)(double)) {
  const Floats x = a.AsFloats();
  if (x.OnlyNan() || x.hi < 0) return NotANumber();
  const double from = function(x.lo < 0 ? -0.0f : x.lo);
  if (AsWord(x.lo) == AsWord(x.hi) && !x.nan) return Result(from, Within(from, from, share));
  // The reciprocal root of -0 is at the other end from those of the numbers just above it.
  const auto [lo, hi] =
      std::minmax({from, std::signbit(x.lo) ? function(0) : from, function(x.hi + 0.0f)});
  return Result(function(NominalOf(a)), Within(lo, hi, share, x.nan || x.lo < 0));
}

// The sine of an angle that is `lead` more than `a`.
Value Wave(const Value& a, double lead, bool exact, double (*function)(double)) {
  constexpr double kPi = std::numbers::pi;
  const Floats x = a.AsFloats();
  if (x.OnlyNan() || (x.lo == x.hi && std::isinf(x.lo))) return NotANumber();
  const double angle = NominalOf(a), nominal = function(angle);
  if (x.Magnitude() == 0 && !x.nan) return Value::Exactly(static_cast<float>(nominal));
  if (exact ? !x.Finite() : x.Magnitude() > kSineRange)
    return Result(nominal, {-1, 1, !x.Finite()});

  double lo = 0, hi = 0;
  if (const double width = double{x.hi} - x.lo; width < kSineError / 16 && !x.nan) {
    lo = nominal - width, hi = nominal + width;  // its slope is at most 1
  } else {
    const auto passes = [&](double peak) {
      return std::ceil((x.lo + lead - peak) / (2 * kPi)) <= (x.hi + lead - peak) / (2 * kPi);
    };
    const double from = function(x.lo), to = function(x.hi);
    lo = passes(-kPi / 2) ? -1 : std::min(from, to);
    hi = passes(kPi / 2) ? 1 : std::max(from, to);
  }
  const double error = exact ? kUlp : kSineError;
  return Result(nominal, Within(std::max(lo - error, -1.0), std::min(hi + error, 1.0), 0, x.nan));
}

// The result of a comparison that is false of NaN.
Value Ordered(const Floats& x, const Floats& y, bool nominal, bool may_hold, bool may_fail) {
  return Value::Truth(nominal, may_hold && !x.OnlyNan() && !y.OnlyNan(),
                      may_fail || x.nan || y.nan);
}

constexpr Word kHalfSign = 0x8000;

float HalfToFloat(Word bits) {
  return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits)));
}

Word NearestHalf(float number) {
  return Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(number));
}

Word HalfTowardZero(float number) {
  const Word bits = NearestHalf(number);
  return std::abs(HalfToFloat(bits)) > std::abs(number) ? bits - 1 : bits;
}

}  // namespace

Value Negate(const Value& a) {
  Value result = a;
  result.nominal ^= kSignBit;
  if (a.kind <= Value::Kind::Either) {
    result.low ^= kSignBit, result.high ^= kSignBit;
  } else {
    const Floats x = a.AsFloats();
    result.low = AsWord(-x.hi), result.high = AsWord(-x.lo);
    result.kind = Value::Kind::Floats, result.nan = x.nan;
  }
  return result;
}

Value Absolute(const Value& a) {
  const Floats x = a.AsFloats();
  Value result = a.IsExact()   ? Value::Exactly(a.low & ~kSignBit)
                 : x.OnlyNan() ? a
                               : Value::Of(std::abs(a.Nominal()),
                                           {std::max({0.0f, x.lo, -x.hi}), x.Magnitude(), x.nan});
  result.taint = a.taint;
  return result;
}

Value Saturate(const Value& a) {
  const auto clamped = [](float number) { return number > 0 ? std::min(number, 1.0f) : 0.0f; };
  const Floats x = a.AsFloats();
  return Result(clamped(a.Nominal()), {x.nan ? 0 : clamped(x.lo), clamped(x.hi)});
}

namespace {

// The one that comes `before` the other. Where one operand is NaN, the result is the other.
Value Extreme(const Value& a, const Value& b, auto before) {
  const Floats x = a.AsFloats(), y = b.AsFloats();
  Floats range{std::min(x.lo, y.lo, before), std::min(x.hi, y.hi, before)};
  if (x.nan) range = range | y;
  if (y.nan) range = range | x;
  range.nan = x.nan && y.nan;
  const float p = a.Nominal(), q = b.Nominal();
  return Result(before(q, p) || std::isnan(p) ? q : p, range);
}

}  // namespace

Value Minimum(const Value& a, const Value& b) { return Extreme(a, b, std::less()); }
Value Maximum(const Value& a, const Value& b) { return Extreme(a, b, std::greater()); }

Value Add(const Value& a, const Value& b, bool precise, int bits) {
  const Floats x = a.AsFloats(), y = b.AsFloats();
  const double nominal = NominalOf(a) + NominalOf(b);
  double lo = double{x.lo} + y.lo, hi = double{x.hi} + y.hi;
  if (!x.Finite() || !y.Finite()) {
    if (x.OnlyNan() || y.OnlyNan() || (std::isnan(lo) && std::isnan(hi))) return NotANumber();
    const bool nan = x.nan || y.nan || std::isnan(x.lo + y.hi) || std::isnan(x.hi + y.lo);
    return Result(nominal, Outward(std::isnan(lo) ? hi : lo, std::isnan(hi) ? lo : hi, nan));
  }
  if (precise) return Result(nominal, Outward(lo, hi, false));

  const int terms = std::min(a.terms + b.terms, kMostTerms);
  const float mass_a = MassOf(a, x), mass_b = MassOf(b, y), mass = mass_a + mass_b;
  const int grain = lo == hi ? std::min(GrainOf(a), GrainOf(b)) : -128;
  // Whole numbers, for one, add up to the same in any order.
  const bool any_order = grain > -128 && AllFit(mass, grain, bits);
  if (terms > 2 && !any_order) {
    const double error =
        std::isfinite(mass)
            ? Coarseness(bits) * (FurtherError(a, mass_a, terms) + FurtherError(b, mass_b, terms))
            : 1e300;
    const bool all_positive = x.lo >= 0 && y.lo >= 0 && mass_a <= x.hi && mass_b <= y.hi;
    if (error > 0) lo = all_positive ? std::max(lo - error, 0.0) : lo - error, hi += error;
  }
  const Floats range = Outward(lo, hi, false);
  if (range.lo == range.hi) return SumOf(nominal, range, terms, grain, mass);
  const Value& power = IsPowerOfTwo(a) ? a : b;
  return SumOf(nominal, range, terms, terms == 2 && IsPowerOfTwo(power) ? GrainOf(power) : -128,
               mass);
}

double ErrorOfReordering(const Value& a, const Value& b) {
  const int terms = std::min(a.terms + b.terms, kMostTerms);
  if (terms == 2) return 0;
  return FurtherError(a, MassOf(a, a.AsFloats()), terms) +
         FurtherError(b, MassOf(b, b.AsFloats()), terms);
}

double ErrorOfDistributing(const Value& a, const Value& b) {
  if (a.terms == 1 && b.terms == 1) return 0;
  return kUlp * Product(MassOf(a, a.AsFloats()), MassOf(b, b.AsFloats()));
}

Value Multiply(const Value& a, const Value& b, int bits) {
  const Floats x = a.AsFloats(), y = b.AsFloats();
  const double nominal = NominalOf(a) * NominalOf(b);
  if (!x.Finite() || !y.Finite()) return MultiplyUnbounded(nominal, x, y);
  const bool of_sums = a.terms > 1 || b.terms > 1;
  if (x.lo == x.hi && y.lo == y.hi && Flushed(static_cast<float>(nominal)) == nominal &&
      (!of_sums || IsPowerOfTwo(a) || IsPowerOfTwo(b) ||
       AllFit(MassOf(a, x) * MassOf(b, y), GrainOf(a) + GrainOf(b), bits)))
    return Value::Exactly(static_cast<float>(nominal));

  const double p = double{x.lo} * y.lo, q = double{x.lo} * y.hi;
  const double r = double{x.hi} * y.lo, s = double{x.hi} * y.hi;
  double lo = std::min(std::min(p, q), std::min(r, s)),
         hi = std::max(std::max(p, q), std::max(r, s));
  if (of_sums) {
    // A driver may multiply the terms of a sum one by one (22.3.2), and then rounds by their sizes.
    const double error =
        Coarseness(bits) * kUlp * (Product(MassOf(a, x), MassOf(b, y)) - std::max(-lo, hi));
    if (error > 0) {
      const bool signed_alike = KeepsSign(a, x) && KeepsSign(b, y);
      lo = signed_alike && lo >= 0 ? std::max(lo - error, 0.0) : lo - error;
      hi = signed_alike && hi <= 0 ? std::min(hi + error, 0.0) : hi + error;
    }
  }
  return Result(nominal, Within(lo, hi, kUlp));
}

Value Squared(const Value& a) {
  const Value magnitude = Absolute(a);
  return Multiply(magnitude, magnitude);
}

Value Reciprocal(const Value& a) {
  const Floats x = a.AsFloats();
  const double nominal = 1 / NominalOf(a);
  if (x.OnlyNan()) return NotANumber();
  if (a.IsExact() && (a.low & 0x7fffff) == 0) return Result(nominal, Within(nominal, nominal));
  if (std::signbit(x.lo) != std::signbit(x.hi))
    return Result(nominal, {-kInfinity, kInfinity, x.nan});
  const double lo = x.hi == 0 ? -kInfinity : 1.0 / x.hi, hi = x.lo == 0 ? kInfinity : 1.0 / x.lo;
  return Result(nominal, Within(lo, hi, kReciprocalError, x.nan));
}

Value Divide(const Value& a, const Value& b) {
  Value quotient = Multiply(a, Reciprocal(b));
  const float nominal = Flushed(static_cast<float>(NominalOf(a) / NominalOf(b)));
  if (!quotient.IsExact() && quotient.Admits(AsWord(nominal))) quotient.nominal = AsWord(nominal);
  return quotient;
}

Value SquareRoot(const Value& a) {
  return OfPositive(a, kUlp, [](double x) { return std::sqrt(x); });
}

Value ReciprocalRoot(const Value& a) {
  return OfPositive(a, kReciprocalError, [](double x) { return 1 / std::sqrt(x); });
}

Value Log2(const Value& a) {
  const Value ideal = OfPositive(a, kExpLogError, [](double x) { return std::log2(x); });
  const Floats range = ideal.AsFloats();
  if (range.OnlyNan()) return ideal;
  const auto error = [](float bound) { return std::abs(bound) <= 1 ? kExpLogError : 0; };
  return Result(ideal.Nominal(),
                Within(range.lo - error(range.lo), range.hi + error(range.hi), 0, range.nan));
}

Value Exp2(const Value& a) {
  const Floats x = a.AsFloats();
  if (x.OnlyNan()) return NotANumber();
  if (x.Magnitude() == 0 && !x.nan) return Value::Exactly(1.0f);
  const double lo = std::exp2(double{x.lo});
  if (x.lo == x.hi && !x.nan) return Result(lo, Within(lo, lo, kExpLogError));
  return Result(std::exp2(NominalOf(a)), Within(lo, std::exp2(double{x.hi}), kExpLogError, x.nan));
}

Value Sine(const Value& a, bool exact) {
  return Wave(a, 0, exact, [](double x) { return std::sin(x); });
}

Value Cosine(const Value& a, bool exact) {
  return Wave(a, std::numbers::pi / 2, exact, [](double x) { return std::cos(x); });
}

Value Fraction(const Value& a) {
  const Floats x = a.AsFloats();
  if (x.OnlyNan() || (x.lo == x.hi && std::isinf(x.lo))) return NotANumber();
  const double nominal = NominalOf(a) - std::floor(NominalOf(a)), whole = std::floor(x.lo);
  if (whole != std::floor(x.hi)) return Result(nominal, {0, 1, !x.Finite()});
  Floats range = Outward(x.lo - whole, x.hi - whole, x.nan);
  if (range.lo >= 1) range.lo = std::nextafter(1.0f, 0.0f);
  range.hi = std::min(range.hi, 1.0f);
  return Result(nominal, range);
}

Value Round(const Value& a, Op how) {
  const auto rounded = [how](float number) {
    return how == Op::RoundNi   ? std::floor(number)
           : how == Op::RoundPi ? std::ceil(number)
           : how == Op::RoundZ  ? std::trunc(number)
                                : std::nearbyint(number);
  };
  const Floats x = a.AsFloats();
  return Result(rounded(Flushed(a.Nominal())), {rounded(x.lo), rounded(x.hi), x.nan});
}

Value Less(const Value& a, const Value& b) {
  const Floats x = a.AsFloats(), y = b.AsFloats();
  return Ordered(x, y, NominalOf(a) < NominalOf(b), x.lo < y.hi, x.hi >= y.lo);
}

Value AtLeast(const Value& a, const Value& b) {
  const Floats x = a.AsFloats(), y = b.AsFloats();
  return Ordered(x, y, NominalOf(a) >= NominalOf(b), x.hi >= y.lo, x.lo < y.hi);
}

Value Equal(const Value& a, const Value& b) {
  const Floats x = a.AsFloats(), y = b.AsFloats();
  return Ordered(x, y, NominalOf(a) == NominalOf(b), x.lo <= y.hi && y.lo <= x.hi,
                 &a != &b && (x.lo != y.hi || y.lo != x.hi));
}

Value Unequal(const Value& a, const Value& b) {
  const Value equal = Equal(a, b);
  return Value::Truth(equal.nominal == 0, equal.MayBeZero(), equal.MayBeNonzero());
}

Value ToInteger(const Value& a, bool is_signed) {
  const auto whole = [is_signed](double number) -> std::int64_t {
    if (std::isnan(number)) return 0;
    return static_cast<std::int64_t>(is_signed ? std::clamp(number, -0x1p31, 0x1p31 - 1)
                                               : std::clamp(number, 0.0, 0x1p32 - 1));
  };
  const Floats x = a.AsFloats().nan ? a.AsFloats() | Floats{0, 0} : a.AsFloats();
  return Value::Of(static_cast<Word>(whole(a.Nominal())), Integers{whole(x.lo), whole(x.hi)});
}

Value FromInteger(const Value& a, bool is_signed) {
  const Integers x = is_signed ? a.AsSigned() : a.AsUnsigned();
  const std::int64_t nominal =
      is_signed ? std::int64_t{static_cast<std::int32_t>(a.nominal)} : std::int64_t{a.nominal};
  return Result(static_cast<double>(nominal),
                Outward(static_cast<double>(x.lo), static_cast<double>(x.hi), false));
}

// It may be rounded toward zero or to nearest, like a store.
Value ToHalf(const Value& a) {
  const Floats x = a.AsFloats();
  const Word nominal = HalfTowardZero(a.Nominal());
  if (x.nan) return Value::Of(nominal, {0, 0xffff});
  if (std::signbit(x.lo) != std::signbit(x.hi))
    return Fields{0, kHalfSign | NearestHalf(x.Magnitude()), kHalfSign}.AsValue(nominal);
  const bool negative = std::signbit(x.lo);
  return Value::Of(nominal, Integers{HalfTowardZero(negative ? x.hi : x.lo),
                                     NearestHalf(negative ? x.lo : x.hi)});
}

Value FromHalf(const Value& a) {
  const float nominal = HalfToFloat(a.nominal);
  if (a.IsExact()) return std::isnan(nominal) ? NotANumber() : Value::Exactly(nominal);
  if (a.kind == Value::Kind::Either) {
    const Floats both =
        FromHalf(Value::Exactly(a.low)).AsFloats() | FromHalf(Value::Exactly(a.high)).AsFloats();
    return Value::Of(nominal, both);
  }
  const Fields word = Fields::Of(a), sign = word.Only(kHalfSign), size = word.Only(kHalfSign - 1);
  const float least = HalfToFloat(size.low), most = HalfToFloat(size.high);
  if (std::isnan(most)) return Value::Of(nominal, kAnyFloat);
  return Value::Of(nominal, {sign.high != 0 ? -most : least, sign.low != 0 ? -least : most});
}

}  // namespace reference::dxbc
