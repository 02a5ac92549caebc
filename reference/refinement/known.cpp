#include "reference/refinement/known.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>

#include "reference/machine/float_ops.h"
#include "reference/numeric/precision.h"
#include "reference/refinement/bounds.h"

namespace reference::dxbc {
namespace {

const Affine kZero = Affine::Exactly(0);

Reals RealsOf(const Value& value) {
  const Floats range = value.AsFloats();
  return {range.lo, range.hi};
}

double MagnitudeOf(const Value& value) { return value.AsFloats().Magnitude(); }

// No float of the range is lost when its ends are rounded to the nearest.
Value Clipped(const Value& value, const Reals& range) {
  const bool floats = value.kind == Value::Kind::Floats && !value.nan;
  if (floats && range.lo <= AsFloat(value.low) && AsFloat(value.high) <= range.hi) return value;
  return Meet(value, AllOf({static_cast<float>(range.lo), static_cast<float>(range.hi)}))
      .value_or(value);
}

void Clip(Known& known, const Reals& range) {
  const bool alike =
      known.value.SameAs(known.regrouped) && known.value.terms == known.regrouped.terms;
  known.regrouped = Clipped(known.regrouped, range);
  known.value = alike ? known.regrouped : Clipped(known.value, range);
}

double RoundingOf(const Known& result, double share = kUlp) {
  return share * MagnitudeOf(result.regrouped) + kDenormal;
}

// An exact sum too may be taken apart, and its terms may cancel.
float PlayOf(const Known& a) {
  const Value& x = a.regrouped;
  return x.terms > 1 && (x.IsExact() || a.play > 0) && x.mass > MagnitudeOf(x) * (1 + 0x1p-10)
             ? kInfinity
             : a.play;
}

Known Negated(const Known& a) { return {Negate(a.value), Negate(a.regrouped), -a.form, a.play}; }

Known SumOf(Ref ref, const Known& a, const Known& b, bool precise) {
  Known sum = Known::Of(Add(a.regrouped, b.regrouped, precise));
  if (sum.value.IsExact()) return sum;
  const Reals x = RealsOf(a.regrouped), y = RealsOf(b.regrouped);
  const bool one_sign = (x.lo >= 0 && y.lo >= 0) || (x.hi <= 0 && y.hi <= 0);
  const int terms = a.regrouped.terms + b.regrouped.terms;
  const float play = std::max(PlayOf(a), PlayOf(b));
  sum.play =
      one_sign || (terms == 2 && play == 0) ? play + static_cast<float>(terms * kUlp) : kInfinity;
  const double error = a.form.Slack() + b.form.Slack() + RoundingOf(sum) +
                       (precise ? 0 : ErrorOfReordering(a.regrouped, b.regrouped));
  double slack = error;
  if (terms > kRedoneSums + 1) {
    const auto of_term = [](const Known& one) {
      return one.regrouped.terms == 1 ? one.form.Slack() : 0;
    };
    const double mass = std::max<double>(sum.value.mass, MagnitudeOf(sum.value));
    slack = std::min(error, kRedoneSums * kUlp * mass + kDenormal + of_term(a) + of_term(b));
  }
  sum.form = Combined(1, a.form, 1, b.form, 0, error - slack, ErrorSymbol(ref));
  sum.form.SetSlack(SlackSymbol(ref), slack, std::min<double>(a.form.aged + b.form.aged, slack));
  return sum;
}

// p a + q b + offset is within `error` of a product. A factor's slack is the product's too, unless
// it has been through a product before: a device regroups no further than that.
void SetProduct(Known& product, Ref ref, double p, const Known& a, double q, const Known& b,
                double offset, double error, double rounding) {
  const double aged = std::abs(p) * a.form.aged + std::abs(q) * b.form.aged;
  const double young =
      std::abs(p) * (a.form.Slack() - a.form.aged) + std::abs(q) * (b.form.Slack() - b.form.aged);
  product.form = Combined(p, a.form, q, b.form, offset, error + aged, ErrorSymbol(ref));
  product.form.SetSlack(SlackSymbol(ref), young + rounding + RoundingOf(product), young);
  product.play = PlayOf(a) + PlayOf(b) + static_cast<float>(2 * kUlp);
}

Known ProductOf(Ref ref, const Known& a, const Known& b) {
  Known product = Known::Of(Multiply(a.regrouped, b.regrouped));
  if (product.value.IsExact()) return product;
  // That allows for terms that cancel at the larger end of the range. They may at the other too.
  const Floats ends = product.value.AsFloats();
  if (ends.Finite() && std::isinf(PlayOf(a) + PlayOf(b)) &&
      a.regrouped.terms + b.regrouped.terms > 2) {
    const auto room = [&](float end) {
      return end == 0 ? 0 : kUlp * (ends.Magnitude() - std::abs(end));
    };
    product = Known::Of(
        Value::Of(product.value.Nominal(), Floats{static_cast<float>(ends.lo - room(ends.lo)),
                                                  static_cast<float>(ends.hi + room(ends.hi))}));
  }
  const Reals x = RealsOf(a.regrouped), y = RealsOf(b.regrouped);
  SetProduct(product, ref, y.Middle(), a, x.Middle(), b, -x.Middle() * y.Middle(),
             x.Half() * y.Half(), ErrorOfDistributing(a.regrouped, b.regrouped));

  // A power of two changes only the exponent.
  const Value &factor = b.value.IsExact() ? b.value : a.value,
              &other = b.value.IsExact() ? a.value : b.value;
  if (factor.IsExact() && factor.terms == 1 && (factor.low & 0x7fffff) == 0 && product.form.known) {
    const double from = factor.Nominal() * RealsOf(other).lo,
                 to = factor.Nominal() * RealsOf(other).hi;
    product.value = Clipped(product.value, {std::min(from, to), std::max(from, to)});
  }
  return product;
}

Known SquareOf(Ref ref, const Known& a) {
  Known square = Known::Of(Squared(a.regrouped));
  if (square.value.IsExact()) return square;
  const double middle = RealsOf(a.regrouped).Middle(), half = RealsOf(a.regrouped).Half();
  SetProduct(square, ref, middle, a, middle, a, half * half / 2 - middle * middle, half * half / 2,
             0);
  return square;
}

// The function's value and its slope.
std::array<double, 2> Tangent(Op op, double x) {
  constexpr double kLn2 = std::numbers::ln2;
  if (op == Op::Rcp) return {1 / x, -1 / (x * x)};
  if (op == Op::Log) return {std::log2(x), 1 / (x * kLn2)};
  if (op == Op::Exp) {
    const double power = std::exp2(x);
    return {power, power * kLn2};
  }
  const double root = std::sqrt(x);
  return op == Op::Sqrt ? std::array{root, 0.5 / root} : std::array{1 / root, -0.5 / (x * root)};
}

// These bend one way wherever they are finite, so they are furthest from a tangent at the ends.
Known CurveOf(Ref ref, Op op, const Known& a) {
  // The rules do not keep track of a zero's sign, and its reciprocal does.
  const Floats given = a.value.AsFloats();
  const Value operand = given.lo == 0 || given.hi == 0 ? AllOf(given) : a.value;
  Known result = Known::Of(Apply({op}, {op == Op::Rcp || op == Op::Rsq ? &operand : &a.value, 1}));
  if (result.value.IsExact()) return result;
  const double share = op == Op::Sqrt                   ? kUlp
                       : op == Op::Rcp || op == Op::Rsq ? kReciprocalError
                                                        : kExpLogError;
  result.play = op == Op::Log ? kInfinity : static_cast<float>(share);
  if (!result.value.AsFloats().Finite()) return result;

  const Reals x = RealsOf(a.value);
  const auto [height, slope] = Tangent(op, x.Middle());
  const double offset = height - slope * x.Middle();
  const double from = Tangent(op, x.lo)[0] - slope * x.lo - offset,
               to = Tangent(op, x.hi)[0] - slope * x.hi - offset;
  const Reals rest{std::min({0.0, from, to}), std::max({0.0, from, to})};
  const double own_error = 0x1p-46 * (MagnitudeOf(result.value) + std::abs(offset));
  result.form =
      Combined(slope, a.form, 0, kZero, offset + rest.Middle(),
               rest.Half() + std::abs(slope) * a.form.Slack() + own_error, ErrorSymbol(ref));
  // A product may be fused with it, as a division by a root is, but not a product of that.
  const double error = RoundingOf(result, share) + (op == Op::Log ? 2 * share : 0);
  result.form.SetSlack(SlackSymbol(ref), error, error);
  return result;
}

// Its second derivative is at most 1. A device's error in it is no rounding that may be done anew.
Known WaveOf(Ref ref, Rule rule, const Known& a) {
  Known wave = Known::Of(Apply(rule, {&a.value, 1}));
  const Reals x = RealsOf(a.value);
  if (wave.value.IsExact() || !(MagnitudeOf(a.value) <= kSineRange)) return wave;
  const double sine = std::sin(x.Middle()), cosine = std::cos(x.Middle());
  const double height = rule.second ? cosine : sine, slope = rule.second ? -sine : cosine;
  const double error = (rule.op == Op::Sincos ? kSineError : kUlp) + kUlp;
  wave.form = Combined(slope, a.form, 0, kZero, height - slope * x.Middle(),
                       x.Half() * x.Half() / 2 + a.form.Slack() + error, ErrorSymbol(ref));
  return wave;
}

Known FractionOf(Ref ref, const Known& a) {
  Known fraction = Known::Of(Fraction(a.value));
  const Reals x = RealsOf(a.value);
  if (std::floor(x.lo) == std::floor(x.hi))
    fraction.form = Combined(1, a.form.Held(), 0, kZero, -std::floor(x.lo), kUlp, ErrorSymbol(ref));
  return fraction;
}

// The range of a - b, as their registers hold them.
Reals Difference(const Known& a, const Known& b) {
  const Floats x = a.value.AsFloats(), y = b.value.AsFloats();
  if (x.nan || y.nan) return {-HUGE_VAL, HUGE_VAL};
  if (a.same != 0 && a.same == b.same) return {0, 0};
  if (!x.Finite() || !y.Finite())
    return {x.lo >= y.hi ? 0 : -HUGE_VAL, x.hi <= y.lo ? 0 : HUGE_VAL};
  const Reals plain{double{x.lo} - y.hi, double{x.hi} - y.lo};
  if (plain.lo > 0 || plain.hi < 0) return plain;
  const Affine p = a.form.Held(), q = b.form.Held();
  if (p.known && p == q) return {0, 0};
  const Reals linear = RangeOfDifference(p, q);
  return {std::max(plain.lo, linear.lo), std::min(plain.hi, linear.hi)};
}

// `sign` is 1 for the greater, and -1 for the lesser.
Known ExtremeOf(const Value& bounds, const Known& a, const Known& b, double sign, Symbol fresh) {
  Known extreme = Known::Of(bounds);
  const Reals lead = sign > 0 ? Difference(a, b) : Difference(b, a);
  if (lead.lo >= 0 || lead.hi <= 0) {
    const Known& winner = lead.lo >= 0 ? a : b;
    Clip(extreme, RealsOf(winner.value));
    extreme.form = winner.form.Held(), extreme.same = winner.same;
  } else if (std::isfinite(lead.Half())) {
    // The kink lies below its chord, by at most `gap`.
    const double share = lead.hi / (lead.hi - lead.lo), gap = -share * lead.lo;
    extreme.form = Combined(share, a.form.Held(), 1 - share, b.form.Held(), sign * gap / 2,
                            gap / 2 * (1 + 0x1p-20), fresh);
  }
  return extreme;
}

Known SaturationOf(Ref ref, const Known& a) {
  const auto number = [](float x) {
    return Known{Value::Exactly(x), Value::Exactly(x), Affine::Exactly(x)};
  };
  const Known positive = ExtremeOf(Maximum(a.value, {}), a, number(0), 1, ErrorSymbol(ref));
  return ExtremeOf(Saturate(a.value), positive, number(1), -1, SlackSymbol(ref));
}

Known ComparisonOf(Op op, const Known& a, const Known& b) {
  const Value both[] = {a.value, b.value};
  const Value plain = Apply({op}, both);
  if (plain.IsExact()) return Known::Of(plain);
  const Reals lead = Difference(a, b);
  const bool of_order = op == Op::Lt || op == Op::Ge, reversed = op == Op::Ge || op == Op::Ne;
  const bool holds = of_order ? lead.hi < 0 : lead.lo == 0 && lead.hi == 0;
  const bool fails = of_order ? lead.lo >= 0 : lead.lo > 0 || lead.hi < 0;
  return Known::Of(holds == fails ? plain : Value::Exactly(holds != reversed ? kTrue : 0));
}

}  // namespace

void Known::Narrow(const Value& narrower) {
  value = narrower;
  if (play == 0 || regrouped.kind != Value::Kind::Floats) {
    if (play == 0 && regrouped.terms == 1) regrouped = narrower;
    return;
  }
  const Floats x = narrower.AsFloats();
  const auto room = [&](double bound) {
    const double relative = std::isfinite(play) ? play * std::abs(bound) + kDenormal : HUGE_VAL;
    return 2 * std::min(form.known ? form.Slack() : HUGE_VAL, 1.01 * relative);
  };
  if (x.nan || !(x.lo - room(x.lo) < x.hi + room(x.hi))) return;
  regrouped = Clipped(regrouped, {x.lo - room(x.lo), x.hi + room(x.hi)});
}

void Known::BoundByForm() {
  if (form.known && regrouped.kind == Value::Kind::Floats && regrouped.AsFloats().Finite())
    Clip(*this, form.Range());
}

void Known::FormByBounds(Ref ref) {
  const Floats x = regrouped.AsFloats();
  if (!x.Finite()) return void(form = {});
  if (x.lo == x.hi) return void(form = Affine::Exactly(x.lo));
  const Reals range{x.lo, x.hi};
  if (form.known) {
    const Affine::Term& last = form.terms[std::max(form.count - 1, 0)];
    const double own = last.symbol == ErrorSymbol(ref) ? last.weight : 0;
    if (range.Half() > std::max(own, form.Radius() / 8)) return;
  }
  const double slack = std::min(
      {form.known ? form.Slack() : HUGE_VAL, 2 * range.Half(), double{play} * x.Magnitude()});
  form = Affine::Within(range, ErrorSymbol(ref));
  form.SetSlack(SlackSymbol(ref), slack);
}

Known Deduced(Ref ref, Rule rule, std::span<const Known* const> operands) {
  const Known &a = *operands.front(), &b = *operands.back();
  switch (rule.op) {
    case Op::Negate: return Negated(a);
    case Op::Add:
    case Op::PreciseAdd: return SumOf(ref, a, b, rule.op == Op::PreciseAdd);
    case Op::Mul: return ProductOf(ref, a, b);
    case Op::Square: return SquareOf(ref, a);
    case Op::Rcp:
    case Op::Sqrt:
    case Op::Rsq:
    case Op::Exp:
    case Op::Log: return CurveOf(ref, rule.op, a);
    case Op::Sincos:
    case Op::RoundedSincos: return WaveOf(ref, rule, a);
    case Op::Frc: return FractionOf(ref, a);
    case Op::Max: return ExtremeOf(Maximum(a.value, b.value), a, b, 1, ErrorSymbol(ref));
    case Op::Min: return ExtremeOf(Minimum(a.value, b.value), a, b, -1, ErrorSymbol(ref));
    case Op::Absolute: return ExtremeOf(Absolute(a.value), a, Negated(a), 1, ErrorSymbol(ref));
    case Op::Saturate: return SaturationOf(ref, a);
    case Op::Lt:
    case Op::Ge:
    case Op::Eq:
    case Op::Ne: return ComparisonOf(rule.op, a, b);
    default: {
      std::array<Value, 4> values;
      for (std::size_t i = 0; i < operands.size(); ++i) values[i] = operands[i]->value;
      return Known::Of(Apply(rule, std::span(values).first(operands.size())));
    }
  }
}

Known EitherOf(Ref ref, const Known& yes, const Known& no) {
  Known either{Join(yes.value, no.value), Join(yes.regrouped, no.regrouped)};
  either.play = std::max(yes.play, no.play);
  if (yes.same == no.same) either.same = yes.same;
  Affine a = yes.form, b = no.form;
  a.slack = b.slack = 0;
  const Reals apart = RangeOfDifference(a, b);
  either.form = Combined(0.5, a, 0.5, b, 0, std::max(-apart.lo, apart.hi) / 2, ErrorSymbol(ref));
  either.form.SetSlack(SlackSymbol(ref), std::max(yes.form.Slack(), no.form.Slack()));
  return either;
}

void KeepTerms(Known& either, const Known& yes, const Known& no) {
  Value& joined = either.regrouped;
  if (joined.IsExact() || joined.kind == Value::Kind::Integers) return;
  joined.terms = 1, joined.grain = 127, joined.mass = joined.AsFloats().Magnitude();
  for (const Known* side : {&yes, &no}) {
    const Value& sum = side->regrouped;
    if (sum.terms == 1 || sum.mass <= MagnitudeOf(sum)) continue;
    joined.terms = 2, joined.mass = std::max(joined.mass, sum.mass);
    joined.grain = std::min<std::int8_t>(joined.grain, sum.IsExact() ? -128 : sum.grain);
    either.play = kInfinity;
  }
}

// n / d is k + (n - k d) / d for any k, and the two may have much in common.
void RefineQuotient(Known& quotient, const Known& numerator, const Known& divisor) {
  const Reals d = RealsOf(divisor.value);
  const double k = RealsOf(numerator.regrouped).Middle() / d.Middle();
  const Reals rest = RangeOfDifference(numerator.form, divisor.form, k);
  if (!std::isfinite(rest.Half())) return;
  const auto [least, most] =
      std::minmax({rest.lo / d.lo, rest.lo / d.hi, rest.hi / d.lo, rest.hi / d.hi});
  const double error = (kReciprocalError + 2 * kUlp) * (std::abs(k) + std::max(-least, most)) +
                       kDenormal +
                       2 * ErrorOfDistributing(numerator.regrouped, Value::Exactly(1.0f)) /
                           std::min(std::abs(d.lo), std::abs(d.hi));
  Clip(quotient, {k + least - error, k + most + error});
}

// Terms that are not negative each have a share of their sum from 0 to 1, and those add up to 1.
void RefineShare(Known& quotient, Ref ref, const Known& numerator, const Known& sum,
                 std::span<const Known* const> terms) {
  const auto own = std::ranges::find(terms, numerator.same, &Known::same) - terms.begin();
  const auto last = std::ssize(terms) - 1;
  double play = PlayOf(numerator) + PlayOf(sum);
  for (const Known* term : terms) {
    if (!term->value.AsFloats().Finite() || RealsOf(term->regrouped).lo < 0) return;
    play += PlayOf(*term);
  }
  if (own > last || !(play < 0x1p-10)) return;

  const auto share_of = [&](std::ptrdiff_t i) {
    Reals others{0, 0};
    for (std::ptrdiff_t j = 0; j <= last; ++j) {
      if (j != i)
        others.lo += RealsOf(terms[j]->value).lo, others.hi += RealsOf(terms[j]->value).hi;
    }
    const auto [lo, hi] = RealsOf(terms[i]->value);
    return Reals{lo <= 0 ? 0 : lo / (lo + others.hi) - 0x1p-48,
                 hi <= 0 ? 0 : hi / (hi + others.lo) + 0x1p-48};
  };
  const auto form_of = [&](std::ptrdiff_t i) {
    return Affine::Within(share_of(i), ShareSymbol(sum.same, static_cast<int>(i)));
  };
  Affine form = own < last ? form_of(own) : Affine::Exactly(1);
  for (std::ptrdiff_t i = 0; i < last && own == last; ++i) {
    const Affine other = form_of(i);
    form.centre -= other.centre;
    if (other.count > 0) form.terms[form.count++] = (-other).terms[0];
  }
  // The divisor is at least 2^-100, so a term that is flushed costs less than an ULP of 1.
  const double error = 4 * play + kReciprocalError + (3 + kMostShares) * kUlp;
  form.SetSlack(SlackSymbol(ref), error);
  quotient.form = form;
  Clip(quotient, {share_of(own).lo - error, share_of(own).hi + error});
}

}  // namespace reference::dxbc
