// Where a jump or a pole makes bounds wide, each side of it by itself may be narrow.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "reference/refinement/bounds.h"
#include "reference/refinement/solver.h"

namespace reference::dxbc {
namespace {

constexpr int kMostCases = 48;
constexpr std::size_t kMostFacts = 12;

// The greatest number of the lower case, for an operation that jumps or has a pole in that range.
std::optional<float> Watershed(Op op, const Floats& x) {
  if (!x.Finite() || x.lo == x.hi) return {};
  if (op == Op::Rcp || op == Op::Rsq || op == Op::Log || op == Op::Sqrt) {
    if (x.lo < 0 && x.hi > 0) return JustBelow(0);
    const double least = std::max(x.lo, -x.hi), most = x.Magnitude();
    if (op == Op::Sqrt || most < 1.25 * least || most < 0x1p-100) return {};
    const auto middle = static_cast<float>(std::max(std::sqrt(least * most), most / 4096));
    return x.hi > 0 ? middle : -middle;
  }
  if (x.hi - x.lo >= 2 || x.Magnitude() > 0x1p22f) return {};
  const bool truncates = op == Op::RoundZ || op == Op::Ftoi || op == Op::Ftou;
  float last = x.hi;
  if (op == Op::RoundNi || op == Op::Frc || (truncates && x.hi >= 1)) {
    last = JustBelow(std::floor(x.hi));
  } else if (op == Op::RoundPi || (truncates && x.lo <= -1)) {
    last = std::ceil(x.lo);
  } else if (op == Op::RoundNe) {
    const float tie = std::nearbyint(x.lo) + 0.5f;
    last = std::nearbyint(tie) > tie ? JustBelow(tie) : tie;
  }
  return x.lo <= last && last < x.hi ? std::optional(last) : std::nullopt;
}

// How much of the width of a result may be due to this operand.
double WeightOf(const Value& operand, Op op) {
  if (operand.kind != Value::Kind::Floats) return SpreadOf(operand);
  const Floats x = operand.AsFloats();
  if (!x.Finite()) return HUGE_VAL;
  const bool scales = op == Op::Mul || op == Op::Nop;
  return (double{x.hi} - x.lo) / (scales ? std::max(x.Magnitude(), kLeastNormal) : 1);
}

}  // namespace

struct Solver::Exploration {
  std::span<const Ref> targets;
  const std::vector<Value>& before;
  std::vector<Fact> facts;
  std::vector<Value> joined;  // of the cases so far
  int cases = 0;
  bool hopeless = false;
};

Ref Solver::CauseOf(Ref ref, const Known& known) {
  if (WeightOf(known.value, Op::Nop) < kAskew) return 0;
  const Expression& expression = graph_[ref];
  if (expression.Is(Op::Movc)) {
    const Known& condition = *Found(expression.operands[0]);
    return condition.value.IsExact() ? known.cause : condition.cause;
  }
  Ref cause = 0;
  double most = 0;
  for (const Ref operand : expression.Operands()) {
    const Known& one = *Found(operand);
    const double weight = one.cause != 0 ? WeightOf(one.value, expression.rule.op) : 0;
    if (weight > most) most = weight, cause = one.cause;
  }
  if (cause != 0) return cause;
  const bool breaks =
      expression.count == 1 &&
      Watershed(expression.rule.op, Found(expression.operands[0])->value.AsFloats());
  return breaks || (known.value.kind == Value::Kind::Either && !FactOn(ref)) ? ref : 0;
}

// The one that is more likely to stay wide comes first.
std::array<Solver::Fact, 2> Solver::CasesOf(Ref cause) {
  const Expression& expression = graph_[cause];
  const Ref operand = expression.operands[0];
  const std::optional<float> watershed =
      expression.count == 1 ? Watershed(expression.rule.op, At(operand).value.AsFloats())
                            : std::nullopt;
  if (const Value& value = At(cause).value; !watershed) {
    // Anything but a pair is only looked at again.
    const bool pair = value.kind == Value::Kind::Either;
    return {{{cause, pair ? Value::Exactly(value.low) : value},
             {cause, pair ? Value::Exactly(value.high) : value}}};
  }
  const float last = *watershed;
  const Fact below{operand, AllOf({-kInfinity, last, true})},
      above{operand, AllOf({JustAbove(last), kInfinity})};
  return last < 0 ? std::array{above, below} : std::array{below, above};
}

std::vector<Solver::Fact> Solver::FactsOf(Word path) {
  std::vector<Fact> facts;
  for (const Ref condition : graph_.ConditionsOf(path)) {
    if (!At(condition).value.IsExact()) facts.push_back({condition, Value::Exactly(kTrue)});
  }
  return facts;
}

std::vector<Value> Solver::Bounds(std::span<const Ref> targets, Word path) {
  std::vector<Value> bounds;
  for (const Ref target : targets) bounds.push_back(At(target).value);
  if (path == 0 || std::ranges::all_of(bounds, &Value::IsExact)) return bounds;
  if (Suppose(FactsOf(path))) {
    for (std::size_t i = 0; i < targets.size(); ++i) bounds[i] = At(targets[i]).value;
  }
  EndCase();
  return bounds;
}

void Solver::Explore(Exploration& exploration) {
  auto& [targets, before, facts, joined, cases, hopeless] = exploration;
  if (!Suppose(facts)) return;
  const Known* widest = nullptr;
  std::vector<Value> bounds;
  for (const Ref target : targets) {
    const Known& known = At(target);
    bounds.push_back(known.value);
    if (known.cause != 0 &&
        SpreadOf(known.value) > (widest ? SpreadOf(widest->value) : kNearlyWide))
      widest = &known;
  }
  if (impossible_) return;

  if (widest && cases < kMostCases && facts.size() < kMostFacts) {
    cases += 2;
    for (const Fact& fact : CasesOf(widest->cause)) {
      facts.push_back(fact);
      if (!hopeless) Explore(exploration);
      facts.pop_back();
    }
    return;
  }
  if (joined.empty()) joined = bounds;
  // To be rid of a NaN is worth having, however wide the rest.
  bool narrow = true, was_finite = true, finite = true;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    joined[i] = Join(joined[i], bounds[i]);
    narrow &= SpreadOf(joined[i]) <= kWide;
    was_finite &= std::isfinite(SpreadOf(before[i])), finite &= std::isfinite(SpreadOf(joined[i]));
  }
  hopeless = was_finite ? !narrow : !finite;
}

bool Solver::NarrowByCases(std::span<const Ref> targets, Word path, std::vector<Value>& bounds) {
  Exploration exploration{targets, bounds, FactsOf(path)};
  Explore(exploration);
  EndCase();
  if (exploration.hopeless || exploration.joined.empty()) return false;
  bounds = exploration.joined;
  return exploration.cases > 0;
}

}  // namespace reference::dxbc
