// From what is supposed of an expression, back to its operands.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

#include "reference/machine/float_ops.h"
#include "reference/numeric/precision.h"
#include "reference/refinement/bounds.h"
#include "reference/refinement/solver.h"

namespace reference::dxbc {
namespace {

// These limit the work. A round takes what the one before has learnt forward, and then back again.
constexpr int kMostRounds = 4, kMostDepth = 10, kLessonsOfAFact = 40;

Value Between(double lo, double hi, bool nan) {
  return AllOf({static_cast<float>(lo), static_cast<float>(hi), nan});
}

}  // namespace

bool Solver::Suppose(std::span<const Fact> facts) {
  in_case_ = true, impossible_ = false;
  news_.clear();
  for (int round = 0;; ++round) {
    facts_ = news_;
    first_with_fact_ = facts_.empty() ? kTrue : std::ranges::min(facts_, {}, &Fact::ref).ref;
    ++round_;
    of_case_.Clear();
    if (round == kMostRounds) return true;
    learnt_ = false;
    for (const Fact& fact : facts) lessons_left_ = kLessonsOfAFact, Learn(fact.ref, fact.bounds, 0);
    if (impossible_ || !learnt_) return !impossible_;
  }
}

const Solver::Fact* Solver::FactOn(Ref ref) const {
  const auto found = std::ranges::find(facts_, ref, &Fact::ref);
  return found == facts_.end() ? nullptr : &*found;
}

Value Solver::Latest(Ref ref) {
  const Value& value = At(ref).value;
  const auto found = std::ranges::find(news_, ref, &Fact::ref);
  return found == news_.end() ? value : Meet(value, found->bounds).value_or(value);
}

void Solver::Learn(Ref ref, const Value& bounds, int depth) {
  if (impossible_ || depth > kMostDepth || lessons_left_-- <= 0) return;
  const Value before = Latest(ref);
  // What the bits of a float are, as an integer, is no use to know.
  if (before.kind == Value::Kind::Floats && bounds.kind != Value::Kind::Floats) return;
  const std::optional<Value> after = Meet(before, bounds);
  if (!after) return void(impossible_ = true);
  const auto known = std::ranges::find(news_, ref, &Fact::ref);
  if (!after->SameAs(before)) {
    learnt_ = true;
    known == news_.end() ? news_.push_back({ref, *after}) : void(known->bounds = *after);
  } else if (known == news_.end()) {
    return;
  }

  const Expression& expression = graph_[ref];
  if (expression.kind != Expression::Kind::Computed) return;
  if (expression.Is(Op::Movc)) {
    const auto [condition, yes, no, none] = expression.operands;
    for (const bool truth : {true, false}) {
      if (!Latest(condition).IsExact() && !Meet(Latest(truth ? yes : no), *after))
        Learn(condition, Value::Exactly(truth ? 0 : kTrue), depth + 1);
    }
    const Value truth = Latest(condition);
    const bool floats = before.kind == Value::Kind::Floats;
    if (truth.IsExact())
      Learn(truth.low != 0 ? yes : no, floats ? AllOf(after->AsFloats()) : *after, depth + 1);
  } else if (expression.is_mask) {
    if (after->IsExact()) LearnOfMask(expression, after->low != 0, depth + 1);
  } else if (At(ref).regrouped.kind == Value::Kind::Floats && !after->AsFloats().OnlyNan()) {
    LearnOfNumber(ref, *after, depth + 1);
  }
}

void Solver::LearnOfMask(const Expression& mask, bool truth, int depth) {
  const Op op = mask.rule.op;
  const Ref a = mask.operands[0], b = mask.operands[1];
  const Value same = Value::Exactly(truth ? kTrue : 0), opposite = Value::Exactly(~same.low);
  if (op == Op::Not) return Learn(a, opposite, depth);
  if (op == Op::And || op == Op::Or) {
    const bool both = truth == (op == Op::And);
    if (both || Latest(b).SameAs(opposite)) Learn(a, same, depth);
    if (both || Latest(a).SameAs(opposite)) Learn(b, same, depth);
  } else if (Compares(op)) {
    InfoOf(op).unit == Unit::Float ? LearnOfFloats(op, a, b, truth, depth)
                                   : LearnOfIntegers(op, a, b, truth, depth);
  }
}

// Only `ne` is true of NaN.
void Solver::LearnOfFloats(Op op, Ref a, Ref b, bool truth, int depth) {
  const bool ordered = truth != (op == Op::Ne);
  for (const bool first : {true, false}) {
    const Floats own = Latest(first ? a : b).AsFloats(), other = Latest(first ? b : a).AsFloats();
    if (!ordered && other.nan) continue;
    Floats range{-kInfinity, kInfinity, !ordered};
    if (op == Op::Eq || op == Op::Ne) {
      if (ordered) {
        range.lo = other.lo, range.hi = other.hi;
      } else if (other.lo == other.hi) {
        if (own.lo == other.lo) range.lo = JustAbove(own.lo);
        if (own.hi == other.lo) range.hi = JustBelow(own.hi);
      }
    } else if (const bool less = truth == (op == Op::Lt); less == first) {
      range.hi = less ? JustBelow(other.hi) : other.hi;
    } else {
      range.lo = less ? JustAbove(other.lo) : other.lo;
    }
    Learn(first ? a : b, AllOf(range), depth);
  }
}

void Solver::LearnOfIntegers(Op op, Ref a, Ref b, bool truth, int depth) {
  const bool is_signed = op == Op::Ilt || op == Op::Ige;
  const auto range_of = [&](const Value& x) { return is_signed ? x.AsSigned() : x.AsUnsigned(); };
  for (const bool first : {true, false}) {
    const Value own = Latest(first ? a : b), other = Latest(first ? b : a);
    if (own.kind == Value::Kind::Floats || other.kind == Value::Kind::Floats) return;
    Integers range = range_of(own);
    if (op == Op::Ieq || op == Op::Ine) {
      if (truth == (op == Op::Ieq)) {
        Learn(first ? a : b, other, depth);
      } else if (other.IsExact() && !own.IsExact() && own.Cuts() == 0) {
        const bool few = own.kind == Value::Kind::Either;
        range = {own.low, own.low + std::int64_t{own.high - own.low}};
        if (own.low == other.low) range.lo = few ? range.hi : range.lo + 1;
        if (own.high == other.low) range.hi = few ? range.lo : range.hi - 1;
        if (!few || range.Count() == 1) Learn(first ? a : b, Value::Of(own.nominal, range), depth);
      }
      continue;
    }
    if (const bool less = truth == (op == Op::Ilt || op == Op::Ult); less == first) {
      range.hi = std::min(range.hi, range_of(other).hi - less);
    } else {
      range.lo = std::max(range.lo, range_of(other).lo + less);
    }
    if (range.Count() <= 0) return void(impossible_ = true);
    Learn(first ? a : b, Value::Of(static_cast<Word>(range.lo), range), depth);
  }
}

void Solver::LearnOfNumber(Ref ref, const Value& result, int depth) {
  const Expression& expression = graph_[ref];
  const Op op = expression.rule.op;
  const auto [lo, hi, nan] = result.AsFloats();
  for (int i = 0; i < expression.count && i < 2; ++i) {
    const Ref operand = expression.operands[i];
    const Floats own = Latest(operand).AsFloats(),
                 other = Latest(expression.operands[expression.count - 1 - i]).AsFloats();
    const auto learn = [&](double least, double most, bool or_nan) {
      Learn(operand, Between(least, most, or_nan), depth);
    };
    switch (op) {
      case Op::Negate: return learn(-hi, -lo, nan);
      case Op::Absolute: return learn(own.lo > -lo ? lo : -hi, own.hi < lo ? -lo : hi, nan);
      case Op::Saturate: return learn(lo > 0 ? lo : -HUGE_VAL, hi < 1 ? hi : HUGE_VAL, lo <= 0);
      case Op::Sqrt:
        if (!nan) learn(double{lo} * lo * (1 - 4 * kUlp), double{hi} * hi * (1 + 4 * kUlp), false);
        return;
      case Op::Min: learn(lo, other.lo > hi ? hi : HUGE_VAL, true); break;
      case Op::Max: learn(other.hi < lo ? lo : -HUGE_VAL, hi, true); break;
      case Op::Add:
      case Op::PreciseAdd:
        if (const Known& a = At(expression.operands[0]), &b = At(expression.operands[1]);
            a.form.known && b.form.known) {
          const double room = 2 * (a.form.Slack() + b.form.Slack() + kDenormal) +
                              ErrorOfReordering(a.regrouped, b.regrouped) +
                              2 * kUlp * (double{own.Magnitude()} + other.Magnitude());
          learn(double{lo} - other.hi - room, double{hi} - other.lo + room, false);
        }
        break;
      default: return;
    }
  }
}

}  // namespace reference::dxbc
