// From an expression's operands to the expression.
#include "reference/refinement/solver.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "reference/refinement/bounds.h"

namespace reference::dxbc {

namespace {

bool GivesFloat(const Expression& expression) {
  const Rule rule = expression.rule;
  return expression.kind == Expression::Kind::Computed && rule.GivesFloat() &&
         !rule.CarriesTaints();
}

}  // namespace

Known* Solver::Pool::Add(const Known& known) {
  if (size_ == blocks_.size() * kBlock)
    blocks_.push_back(std::make_unique<std::array<Known, kBlock>>());
  Known& place = (*blocks_[size_ / kBlock])[size_ % kBlock];
  ++size_;
  return &(place = known);
}

void Solver::Clear() {
  slots_.clear();
  general_.Clear();
  round_ = 0;
}

// A case looks only at expressions that have been worked out in general.
const Known* Solver::Found(Ref ref) const {
  const Slot& slot = slots_[ref];
  if (!in_case_ || ref < first_with_fact_ || slot.exact) return slot.general;
  return slot.round == round_ ? slot.in_case : nullptr;
}

// A choice that is decided needs one side only.
Ref Solver::FirstMissing(Ref ref) const {
  const Expression& expression = graph_[ref];
  for (const Ref operand : expression.Operands()) {
    const Known* known = Found(operand);
    if (!known) return operand;
    if (expression.Is(Op::Movc) && operand == expression.operands[0] && known->value.IsExact()) {
      const Ref side = expression.operands[known->value.low != 0 ? 1 : 2];
      return Found(side) ? 0 : side;
    }
  }
  return 0;
}

bool Solver::IsUntouched(Ref ref) const {
  const Expression& expression = graph_[ref];
  const auto untouched = [this](Ref operand) { return Found(operand) == slots_[operand].general; };
  if (FactOn(ref)) return false;
  if (expression.Is(Op::Movc)) {
    const Value& condition = slots_[expression.operands[0]].general->value;
    if (condition.IsExact()) return untouched(expression.operands[condition.low != 0 ? 1 : 2]);
  }
  return std::ranges::all_of(expression.Operands(), untouched);
}

// A graph may be far deeper than the call stack.
const Known& Solver::At(Ref ref) {
  if (ref >= slots_.size()) slots_.resize(graph_.Size());
  if (const Known* known = Found(ref)) return *known;
  const std::size_t floor = stack_.size();
  for (stack_.push_back(ref); stack_.size() > floor;) {
    const Ref next = stack_.back();
    if (const Ref missing = FirstMissing(next)) {
      stack_.push_back(missing);
      continue;
    }
    stack_.pop_back();
    if (!in_case_) {
      slots_[next].general = general_.Add(WorkOut(next));
      slots_[next].exact = slots_[next].general->value.IsExact();
    } else {
      slots_[next].in_case = IsUntouched(next) ? slots_[next].general : of_case_.Add(WorkOut(next));
      slots_[next].round = round_;
    }
  }
  return *Found(ref);
}

Known Solver::WorkOut(Ref ref) {
  ++steps_;
  const Expression& expression = graph_[ref];
  std::array<const Known*, 4> operands{};
  for (int i = 0; i < expression.count && !expression.Is(Op::Movc); ++i)
    operands[i] = Found(expression.operands[i]);
  Known known = [&] {
    if (expression.kind == Expression::Kind::Given) return Known::Of(graph_.BoundsOf(ref));
    if (expression.kind == Expression::Kind::Read) {
      return Known::Of(graph_.Read(
          ref, {operands[0]->value, operands[1]->value, operands[2]->value, operands[3]->value}));
    }
    if (expression.Is(Op::Movc)) return Choose(ref);
    return Deduced(ref, expression.rule, std::span(operands).first(expression.count));
  }();
  for (int i = 0; i < 2 && expression.Is(Op::Mul); ++i)
    Divide(known, ref, *operands[i], *operands[1 - i]);
  known.BoundByForm();
  // A range that has shrunk to zero may still have either sign.
  if (known.value.IsExact() && known.value.low << 1 == 0 && GivesFloat(expression))
    known = Known::Of(AllOf({0, 0}));

  if (in_case_) {
    const Known& general = *slots_[ref].general;
    known.value = Meet(known.value, general.value).value_or(known.value);
    known.regrouped = Meet(known.regrouped, general.regrouped).value_or(known.regrouped);
    if (const Fact* fact = FactOn(ref)) {
      const std::optional<Value> narrower = Meet(known.value, fact->bounds);
      narrower ? known.Narrow(*narrower) : void(impossible_ = true);
    }
  }
  known.FormByBounds(ref);
  // What is lumped together here is still shared by all that read it.
  constexpr int kTermsOfShared = Affine::kRoom / 2;
  if (expression.readers > 1) known.form.Condense(kTermsOfShared, ErrorSymbol(ref));
  if (known.same == 0) known.same = ref;
  known.cause = CauseOf(ref, known);
  return known;
}

Known Solver::Choose(Ref ref) {
  const auto [condition, yes, no, none] = graph_[ref].operands;
  if (const Value& truth = At(condition).value; truth.IsExact())
    return At(truth.low != 0 ? yes : no);
  Known either = EitherOf(ref, At(yes), At(no));
  if (!in_case_) NarrowBySides(either, ref);
  KeepTerms(either, At(yes), At(no));
  return either;
}

// Each side counts only where the condition chooses it. A case has unknowns of its own, so only its
// bounds may be kept.
void Solver::NarrowBySides(Known& either, Ref ref) {
  const auto [condition, yes, no, none] = graph_[ref].operands;
  constexpr double kWorthIt = kLoose / 32;
  const Expression& test =
      graph_[graph_[condition].Is(Op::Not) ? graph_[condition].operands[0] : condition];
  const auto may_gain = [&](Ref side) {
    return SpreadOf(At(side).value) > kWorthIt || std::ranges::count(test.Operands(), side) > 0;
  };
  if (!may_gain(yes) && !may_gain(no)) return;

  std::optional<Known> sides;
  for (const bool truth : {true, false}) {
    const Fact fact{condition, Value::Exactly(truth ? kTrue : 0)};
    if (Suppose({&fact, 1})) {
      const Known& side = At(truth ? yes : no);
      sides = sides ? Known{Join(sides->value, side.value), Join(sides->regrouped, side.regrouped)}
                    : side;
    }
    EndCase();
  }
  if (!sides) return;
  const auto narrow = [](Value& wide, const Value& narrower) {
    wide = wide.kind == narrower.kind ? Meet(wide, narrower).value_or(wide) : narrower;
    wide.terms = 1;
  };
  narrow(either.value, sides->value), narrow(either.regrouped, sides->regrouped);
}

// Where the divisor is narrow, the forms do as well by themselves.
void Solver::Divide(Known& quotient, Ref ref, const Known& numerator, const Known& reciprocal) {
  if (!graph_[reciprocal.same].Is(Op::Rcp) || !quotient.regrouped.AsFloats().Finite()) return;
  const Known& divisor = At(graph_[reciprocal.same].operands[0]);
  const Floats x = divisor.value.AsFloats();
  const float least = std::max(x.lo, -x.hi), most = x.Magnitude();
  if (x.nan || least < 0x1p-100f || most > 0x1p100f || most < least * (1 + kLoose)) return;
  RefineQuotient(quotient, numerator, divisor);

  std::vector<const Known*> terms{&At(divisor.same)};
  for (std::size_t i = 0; i < terms.size();) {
    const Expression& term = graph_[terms[i]->same];
    if (!term.Is(Op::Add) || std::ssize(terms) == kMostShares) {
      ++i;
      continue;
    }
    terms[i] = &At(term.operands[0]);
    terms.push_back(&At(term.operands[1]));
  }
  if (terms.size() > 1) RefineShare(quotient, ref, numerator, At(divisor.same), terms);
}

Word Solver::Culprit(Ref ref) {
  for (;;) {
    const Expression& expression = graph_[ref];
    std::vector<Ref> suspects(expression.operands.begin(), expression.operands.end());
    if (expression.Is(Op::Movc)) {
      const Value& condition = At(suspects[0]).value;
      if (condition.IsExact()) {
        suspects = {suspects[condition.low != 0 ? 1 : 2]};
      } else if (std::max(SpreadOf(At(suspects[1]).value), SpreadOf(At(suspects[2]).value)) >
                 kWide) {
        suspects[0] = 0;
      }
    }
    const auto spread = [this](Ref one) { return one == 0 ? 0 : SpreadOf(At(one).value); };
    const Ref widest = std::ranges::max(suspects, {}, spread);
    const bool passes_on = suspects.size() == 1 && expression.at == kNowhere;
    if (spread(widest) > kLoose || passes_on) {
      ref = widest;
      continue;
    }
    // A step of one in a large number is not wide by itself.
    const Ref cause = At(ref).cause;
    if (cause == 0 || cause == ref) return expression.at;
    ref = cause;
  }
}

}  // namespace reference::dxbc
