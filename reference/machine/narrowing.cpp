#include "reference/machine/narrowing.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "reference/machine/float_ops.h"
#include "reference/numeric/minimum_precision.h"
#include "reference/numeric/precision.h"

namespace reference::dxbc {
namespace {

// The lowest 16 bits of its result depend on those of its operands alone.
bool WrapsAlike(Op op) {
  return op == Op::Iadd || op == Op::Ineg || op == Op::Imad || op == Op::Umad || op == Op::Imul ||
         op == Op::Umul || op == Op::Ishl || op == Op::And || op == Op::Or || op == Op::Xor ||
         op == Op::Not;
}

// The least that a device may make of a number.
float HalfBelow(float number) {
  constexpr Word kLost = (Word{1} << (kFloatBits - kHalfBits)) - 1;
  constexpr auto kLeast = static_cast<float>(kLeastNormalHalf);
  constexpr auto kMost = static_cast<float>(kLargestHalf);
  if (number > 0) return number < kLeast ? 0 : std::min(AsFloat(AsWord(number) & ~kLost), kMost);
  if (number < -kMost) return -kInfinity;
  if (number <= -kLeast) return AsFloat((AsWord(number) + kLost) & ~kLost);
  return static_cast<float>(std::floor(number / kHalfDenormal) * kHalfDenormal);
}

float FixedBelow(float number) {
  return static_cast<float>(std::floor(number / kFixedStep) * kFixedStep);
}

bool InRange(float number, Precision precision) {
  return precision == Precision::Float16
             ? std::abs(number) <= kLargestHalf
             : number >= -kFixedLimit && number <= kFixedLimit - kFixedStep;
}

Value WithBounds(const Value& value, const Floats& range) {
  Value result = Value::Of(value.Nominal(), range);
  result.taint = value.taint, result.terms = value.terms, result.mass = value.mass;
  result.grain = value.IsExact() == result.IsExact() ? value.grain : std::int8_t{-128};
  return result;
}

// Each bound moves outward by a share of itself, and by `error`.
Value Loosened(const Value& value, double share, double error) {
  const Floats x = value.AsFloats();
  if (x.OnlyNan()) return value;
  return WithBounds(value,
                    {static_cast<float>(x.lo * (x.lo > 0 ? 1 - share : 1 + share) - error),
                     static_cast<float>(x.hi * (x.hi > 0 ? 1 + share : 1 - share) + error), x.nan});
}

Value Approximated(const Value& value, Precision precision, double ulps = kApproximationUlps) {
  return precision == Precision::Float16 ? Loosened(value, ulps * kHalfUlp, 0)
                                         : Loosened(value, 0, ulps * kFixedStep);
}

Value Overflowed(Value value, bool surely, Word at) {
  const Taint overflow{surely ? Effect::Undefined : Effect::Possible, HazardKind::Overflow, at};
  value.taint = std::max(value.taint, overflow);
  return value;
}

Value NarrowedFloat(const Value& value, Precision precision, Word at) {
  const Floats x = value.AsFloats();
  if (x.OnlyNan()) return value;
  const bool fits = InRange(x.lo, precision) && InRange(x.hi, precision);
  const Floats range = precision == Precision::Float16
                           ? Floats{HalfBelow(x.lo), -HalfBelow(-x.hi), x.nan}
                       : fits ? Floats{FixedBelow(x.lo), -FixedBelow(-x.hi), x.nan}
                              : kAnyFloat;
  const bool unchanged = range.lo == x.lo && range.hi == x.hi && range.nan == x.nan;
  const Value result = unchanged ? value : WithBounds(value, range);
  // An infinity, or bounds that were open already, have another cause.
  if (fits || !std::isfinite(value.Nominal())) return result;
  const bool surely = !InRange(value.Nominal(), precision);
  const bool possibly = std::isfinite(x.Magnitude()) || value.terms > 2;
  return surely || possibly ? Overflowed(result, surely, at) : result;
}

Value NarrowedInteger(const Value& value, bool is_signed, Word at) {
  const auto wrapped = [is_signed](Word bits) {
    return is_signed ? static_cast<Word>(static_cast<std::int16_t>(bits)) : bits & 0xffff;
  };
  const Integers room = is_signed ? Integers{-0x8000, 0x7fff} : Integers{0, 0xffff};
  const Integers x = is_signed ? value.AsSigned() : value.AsUnsigned();
  if (x.lo >= room.lo && x.hi <= room.hi) return value;
  const Value narrow = value.kind > Value::Kind::Either ? Value::Of(wrapped(value.nominal), room)
                                                        : Join(Value::Exactly(wrapped(value.low)),
                                                               Value::Exactly(wrapped(value.high)));
  return Overflowed(Join(value, narrow), wrapped(value.nominal) != value.nominal, at);
}

// Terms of both signs may overflow in one order and not in another, or stop at the largest half
// before the rest is taken away.
Value SumOfHalves(const Value& a, const Value& b) {
  const Value sum = Add(a, b, false, kHalfBits);
  const Floats x = a.AsFloats(), y = b.AsFloats();
  const auto mass = [](const Value& one) {
    return std::max(one.terms > 1 ? one.mass : 0, one.AsFloats().Magnitude());
  };
  const float sizes = mass(a) + mass(b);
  const bool one_sign = ((x.lo >= 0 && y.lo >= 0) || (x.hi <= 0 && y.hi <= 0)) &&
                        mass(a) <= x.Magnitude() && mass(b) <= y.Magnitude();
  const bool alone = a.terms + b.terms == 2 && std::isfinite(sizes);
  if (sizes <= kLargestHalf || one_sign || alone || !std::isfinite(sum.Nominal())) return sum;
  return WithBounds(sum, {-kInfinity, kInfinity, x.nan || y.nan || sizes > 2 * kLargestHalf});
}

// The reciprocal is rounded too, and that of a large number may be flushed.
Value Quotient(const Value& a, const Value& b, Precision precision) {
  const Value quotient = Divide(a, b);
  constexpr double kUlps = kApproximationUlps + 1;
  if (precision == Precision::Float10)
    return Loosened(quotient, 0, kUlps * kFixedStep * std::min(a.AsFloats().Magnitude(), 2.0f));
  const Value loose = Approximated(quotient, precision, kUlps);
  const bool flushes = b.AsFloats().Magnitude() * (1 + kUlps * kHalfUlp) > 1 / kLeastNormalHalf;
  const Floats times_zero{0, 0, std::isinf(a.AsFloats().Magnitude())};
  return flushes ? WithBounds(loose, loose.AsFloats() | times_zero) : loose;
}

}  // namespace

Precision PrecisionOfUse(const Instruction& instruction, int operand) {
  const Op op = instruction.op;
  const OpInfo& info = InfoOf(op);
  const auto& operands = instruction.operands;
  // A literal has no precision of its own.
  if (Compares(op))
    return operands[operand].file == File::Immediate ? operands[3 - operand].precision
                                                     : Precision::Full;
  const bool chooses = (op == Op::Movc || op == Op::Swapc) && operand == info.destinations;
  if (info.destinations == 0 || chooses) return Precision::Full;
  const Precision precision = operands[operands[0].file == File::Null ? 1 : 0].precision;
  const bool takes_floats = info.unit == Unit::Float || (TakesDerivatives(op) && !UsesSampler(op));
  const bool takes_integers = info.unit == Unit::Integer && !WrapsAlike(op);
  return (IsOfFloats(precision) ? takes_floats : takes_integers) ? precision : Precision::Full;
}

Value ApplyAt(Precision precision, Rule rule, std::span<const Value> operands) {
  const Value &a = operands.front(), &b = operands.back();
  const double unit = precision == Precision::Float16 ? kHalfUlp : kFixedStep;
  switch (rule.op) {
    case Op::Add: return SumOfHalves(a, b);
    case Op::Mul: return Multiply(a, b, kHalfBits);
    case Op::Square: return Multiply(Absolute(a), Absolute(a), kHalfBits);
    case Op::Div: return Quotient(a, b, precision);
    case Op::Rcp:
    case Op::Rsq:
    case Op::Sqrt:
    case Op::Exp: return Approximated(Apply(rule, operands), precision);
    case Op::Log:
      return Loosened(Log2(a), kApproximationUlps * kHalfUlp, kApproximationUlps * unit);
    case Op::Sincos:
    case Op::RoundedSincos: {
      const Value angle = Approximated(a, precision, kAngleUlps);
      const Value wave = Loosened(Apply(rule, {&angle, 1}), 0, kApproximationUlps * unit);
      const Floats x = wave.AsFloats();
      return WithBounds(wave, {std::max(x.lo, -1.0f), std::min(x.hi, 1.0f), x.nan});
    }
    default: return Apply(rule, operands);
  }
}

Value Narrowed(const Value& value, Precision precision, Word at) {
  return IsOfFloats(precision) ? NarrowedFloat(value, precision, at)
                               : NarrowedInteger(value, precision == Precision::Int16, at);
}

Value Demoted(const Value& value, File from, Precision precision, Word at) {
  if (!IsOfFloats(precision)) return Narrowed(value, precision, at);
  Value source = value;
  if (from == File::Input && !value.IsExact()) source = Approximated(value, precision);
  source.terms = 1;
  const Value result = Narrowed(source, precision, at);
  const bool undefined = from == File::ConstantBuffer && result.taint.Level() == Effect::Undefined;
  return undefined ? WithBounds(result, kAnyFloat) : result;
}

// A small number on which they differ, such as the reciprocal of a length that overflowed, keeps
// it as a warning, and counts again if it is multiplied up.
void WeighOverflow(Value& result) {
  Taint& taint = result.taint;
  if (taint.Kind() != HazardKind::Overflow || taint.Level() == Effect::Possible) return;
  const Floats x = result.AsFloats();
  const bool bounded = result.kind == Value::Kind::Floats && x.Finite();
  if (result.IsExact() || (bounded && x.hi - x.lo <= x.Magnitude() / 32)) {
    taint = {};
  } else {
    taint = taint.As(bounded && x.hi - x.lo < kLevel ? Effect::Absorbed : Effect::Undefined);
  }
}

}  // namespace reference::dxbc
