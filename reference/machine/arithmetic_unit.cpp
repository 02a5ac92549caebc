// The instructions that work on each component by itself, and the hazards that arise in them.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "reference/machine/machine.h"
#include "reference/machine/narrowing.h"

namespace reference::dxbc {
namespace {

// Whether two operands are the same number in a component, so that their product is a square.
bool SameNumber(const Operand& a, const Operand& b, int component) {
  return a.file == b.file && a.array_size > 0 && a.relative.empty() && b.relative.empty() &&
         a.first_register + a.index == b.first_register + b.index &&
         a.swizzle[component] == b.swizzle[component] && a.negate == b.negate &&
         a.absolute == b.absolute;
}

}  // namespace

HazardKind Machine::KindOfNan(Taint operand) const {
  const Op op = Now().op;
  if (op == Op::Log) return HazardKind::PowOfNegative;
  if (op == Op::Sqrt || op == Op::Rsq) return HazardKind::RootOfNegative;
  if (operand && program_.code[operand.Origin()].op == Op::Rsq) return HazardKind::NormalizeZero;
  if (op != Op::Div) return HazardKind::Nan;

  // A division by a length, which the last instruction to write the divisor has made.
  const Operand& divisor = Now().operands[2];
  for (Word at = at_; at-- > 0 && at + 8 > at_;) {
    const Instruction& earlier = program_.code[at];
    if (InfoOf(earlier.op).destinations == 0) continue;
    const Operand& to = earlier.operands[0];
    if (to.file == divisor.file && to.index == divisor.index && (to.mask >> divisor.swizzle[0] & 1))
      return earlier.op == Op::Sqrt ? HazardKind::NormalizeZero : HazardKind::Nan;
  }
  return HazardKind::Nan;
}

// `result` has the most serious taint of its operands. This makes it the result's own. An infinity
// that comes `of_infinity`, such as a literal one, is no new hazard.
void Machine::Settle(Value& result, bool gives_float, bool of_infinity) const {
  Taint& taint = result.taint;
  if (taint && !taint.OfArithmetic() && result.IsExact()) taint = {};
  if (!gives_float) {
    taint = taint.Absorbed();
    return;
  }
  const Effect level = taint.Level();
  if (level == Effect::Undefined) return;
  if (std::isnan(result.Nominal())) {
    if (level == Effect::Nan) return;
    const HazardKind kind = KindOfNan(level == Effect::Infinite ? taint : Taint());
    const bool at_root = kind == HazardKind::NormalizeZero && level == Effect::Infinite;
    taint = {Effect::Nan, kind, at_root ? taint.Origin() : at_};
  } else if (std::isinf(result.Nominal())) {
    if (level != Effect::Infinite && !of_infinity)
      taint = {Effect::Infinite, HazardKind::Infinity, at_};
  } else if (!result.nan) {
    taint = taint.Absorbed();
  } else if (level == Effect::Infinite && program_.code[taint.Origin()].op == Op::Log) {
    taint = {Effect::Possible, HazardKind::PowOfNegative,
             taint.Origin()};  // its base was 0, or less
  } else if (level != Effect::Possible && level != Effect::Absorbed) {
    taint = {Effect::Possible, KindOfNan({}), at_};
  }
}

Value Machine::Settled(Rule rule, std::span<const Value> operands) const {
  const bool narrow = precision_ != Precision::Full && !rule.CarriesTaints();
  Value result = narrow ? ApplyAt(precision_, rule, operands) : Apply(rule, operands);
  if (!rule.CarriesTaints()) {
    result.taint = std::ranges::max(operands, std::less(), &Value::taint).taint;
    Settle(result, rule.GivesFloat(), std::ranges::any_of(operands, [](const Value& one) {
             return std::isinf(one.Nominal());
           }));
  }
  if (narrow && rule.GivesFloat()) result = Narrowed(result, precision_, at_);
  if (narrows_ && result.taint) WeighOverflow(result);
  return result;
}

Value Machine::InLane(Rule rule, const Columns& operands, int lane) const {
  const int count = rule.Operands();
  std::array<Value, 4> values;
  for (int i = 0; i < count; ++i) values[i] = operands[i][lane];
  const std::span all = std::span(values).first(count);
  if (rule.op != Op::Mad && rule.op != Op::SquareAndAdd) return Settled(rule, all);
  // A hazard may arise in either step.
  all[count - 2] = Settled({rule.op == Op::Mad ? Op::Mul : Op::Square}, all.first(count - 1));
  return Settled({Op::Add}, all.last(2));
}

Column Machine::Map(Component& to, Rule rule, const Columns& operands) {
  if (std::ranges::all_of(operands, &Column::IsUniform)) {
    to.Fill(InLane(rule, operands, 0));
  } else {
    Pack* results = to.Overwrite();
    const std::span<LaneMask> lanes = Pending();
    if (precision_ == Precision::Full || rule.CarriesTaints())
      kernels_.apply(rule, operands, results, lanes);
    ForEachLane(pending_, [&](int lane) { to.Set(lane, InLane(rule, operands, lane)); });
  }
  return to.View();
}

// Of the first two sources.
Column Machine::Product(Component& to, int component) {
  const Column a = Source(1, component);
  if (SameNumber(Now().operands[1], Now().operands[2], component))
    return Map(to, {Op::Square}, {a});
  return Map(to, {Op::Mul}, {a, Source(2, component)});
}

Column Machine::ProductPlus(Component& to, int component, const Column& addend, bool precise) {
  const Column a = Source(1, component), b = Source(2, component);
  if (precise || (a.IsUniform() && b.IsUniform()))
    return Map(to, {precise ? Op::PreciseAdd : Op::Add}, {Product(NewColumn(), component), addend});
  return SameNumber(Now().operands[1], Now().operands[2], component)
             ? Map(to, {Op::SquareAndAdd}, {a, addend})
             : Map(to, {Op::Mad}, {a, b, addend});
}

void Machine::RunDotProduct(int length) {
  const int first = std::countr_zero(static_cast<unsigned>(Now().operands[0].mask | 8));
  Column sum = Product(NewColumn(), 0);
  for (int c = 1; c < length; ++c)
    sum = ProductPlus(c + 1 < length ? NewColumn() : Result(first), c, sum, Now().precise != 0);
  for (int c = first + 1; c < 4; ++c) {
    if (Writes(c)) Result(c).Copy(sum);
  }
}

void Machine::RunComponent(int c, int destination) {
  const Instruction& instruction = Now();
  const OpInfo& info = InfoOf(instruction.op);
  Component& result = Result(c, destination);
  if (instruction.op == Op::Mul) return void(Product(result, c));
  if (instruction.op == Op::Mad)
    return void(ProductPlus(result, c, Source(3, c), instruction.Precise(c)));

  Columns sources;
  for (int i = info.destinations; i < info.operands; ++i)
    sources[i - info.destinations] =
        Source(i, c, info.unit == Unit::Float ? View::Float : View::Integer);
  Rule rule{instruction.op, destination == 1};
  switch (rule.op) {
    case Op::Mov: return result.Copy(sources[0]);
    case Op::Add:
      if (instruction.Precise(c)) rule.op = Op::PreciseAdd;
      break;
    case Op::Swapc:
      if (!rule.second) std::swap(sources[1], sources[2]);
      rule = {Op::Movc};
      break;
    case Op::Sincos:
      if (invocation_.only_rounding) rule.op = Op::RoundedSincos;
      break;
    case Op::Eq:
    case Op::Ne:
      if (SameNumber(instruction.operands[1], instruction.operands[2], c))
        rule.op = rule.op == Op::Eq ? Op::SelfEq : Op::SelfNe;
      break;
    default: break;
  }
  Map(result, rule, sources);
}

void Machine::RunArithmetic() {
  const Op op = Now().op;
  for (int destination = 0; destination < InfoOf(op).destinations; ++destination) {
    const Precision least = Now().operands[destination].precision;
    precision_ = IsOfFloats(least) && InfoOf(op).unit == Unit::Float ? least : Precision::Full;
    if (DotLength(op) > 0) RunDotProduct(DotLength(op));
    for (int c = 0; c < 4 && DotLength(op) == 0; ++c) {
      if (Writes(c, destination)) RunComponent(c, destination);
    }
  }
  precision_ = Precision::Full;
}

}  // namespace reference::dxbc
