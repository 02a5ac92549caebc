#include "reference/machine/rules.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "reference/machine/float_ops.h"
#include "reference/machine/integer_ops.h"

namespace reference::dxbc {
namespace {

bool ConvertsToFloat(Op op) { return op == Op::Itof || op == Op::Utof || op == Op::F16ToF32; }

Value SaturateTainted(const Value& a) {
  Value result = Saturate(a);
  result.taint = a.taint.Absorbed();
  return result;
}

}  // namespace

int Rule::Operands() const {
  if (op >= Op::Square) return op == Op::PreciseAdd || op == Op::SquareAndAdd ? 2 : 1;
  return InfoOf(op).operands - InfoOf(op).destinations;
}

bool Rule::CarriesTaints() const {
  return op == Op::Movc || op == Op::Negate || op == Op::Absolute || op == Op::Saturate ||
         (InfoOf(op).unit == Unit::Integer && !ConvertsToFloat(op));
}

bool Rule::GivesFloat() const {
  return !Compares(op) && op != Op::SelfEq && op != Op::SelfNe && op != Op::Ftoi &&
         op != Op::Ftou && op != Op::F32ToF16;
}

std::span<const Rule> Rules() {
  static const std::vector<Rule> all = [] {
    std::vector<Rule> rules{{Op::RoundedSincos, true}};
    for (int number = 0; number <= static_cast<int>(Op::RoundedSincos); ++number) {
      const auto op = static_cast<Op>(number);
      const OpInfo& info = InfoOf(op);
      const bool in_steps = op == Op::Mov || op == Op::Swapc || DotLength(op) > 0;
      if (op >= Op::Square) rules.push_back({op});
      if (in_steps || (info.unit != Unit::Float && info.unit != Unit::Integer)) continue;
      for (int i = 0; i < info.destinations; ++i) rules.push_back({op, i == 1});
    }
    return rules;
  }();
  return all;
}

Value Apply(Rule rule, std::span<const Value> operands) {
  const Value &a = operands.front(), &b = operands.back();
  switch (rule.op) {
    case Op::Add: return Add(a, b);
    case Op::PreciseAdd: return Add(a, b, true);
    case Op::Mul: return Multiply(a, b);
    case Op::Square: return Squared(a);
    case Op::Mad: return Add(Multiply(a, operands[1]), b);
    case Op::SquareAndAdd: return Add(Squared(a), b);
    case Op::Div: return Divide(a, b);
    case Op::Min: return Minimum(a, b);
    case Op::Max: return Maximum(a, b);
    case Op::Negate: return Negate(a);
    case Op::Absolute: return Absolute(a);
    case Op::Saturate: return SaturateTainted(a);
    case Op::Movc: return Select(a, operands[1], b);
    case Op::Rcp: return Reciprocal(a);
    case Op::Sqrt: return SquareRoot(a);
    case Op::Rsq: return ReciprocalRoot(a);
    case Op::Exp: return Exp2(a);
    case Op::Log: return Log2(a);
    case Op::Sincos:
    case Op::RoundedSincos: return (rule.second ? Cosine : Sine)(a, rule.op != Op::Sincos);
    case Op::Frc: return Fraction(a);
    case Op::RoundNe:
    case Op::RoundNi:
    case Op::RoundPi:
    case Op::RoundZ: return Round(a, rule.op);
    case Op::Lt: return Less(a, b);
    case Op::Ge: return AtLeast(a, b);
    case Op::Eq:
    case Op::SelfEq: return Equal(a, b);
    case Op::Ne:
    case Op::SelfNe: return Unequal(a, b);
    case Op::Ftoi:
    case Op::Ftou: return ToInteger(a, rule.op == Op::Ftoi);
    case Op::Itof:
    case Op::Utof: return FromInteger(a, rule.op == Op::Itof);
    case Op::F32ToF16: return ToHalf(a);
    case Op::F16ToF32: return FromHalf(a);
    default: {
      std::array<const Value*, 4> each{};
      for (std::size_t i = 0; i < operands.size(); ++i) each[i] = &operands[i];
      return Compute(rule.op, std::span(each).first(operands.size()), rule.second ? 1 : 0);
    }
  }
}

Value Slope(const Value& to, const Value& from) {
  Value slope = Add(to, Negate(from), true);
  slope.taint = std::max(to.taint, from.taint);
  return slope;
}

}  // namespace reference::dxbc
