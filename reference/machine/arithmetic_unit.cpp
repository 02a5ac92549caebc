// The instructions that work on each component by itself, and the hazards that arise in them.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "reference/machine/float_ops.h"
#include "reference/machine/integer_ops.h"
#include "reference/machine/machine.h"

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
  } else if (level != Effect::Possible && level != Effect::Absorbed) {
    taint = {Effect::Possible, KindOfNan({}), at_};
  }
}

template <class... Operands>
void Machine::Map(Value* results, bool gives_float, const auto& function,
                  const Operands&... columns) {
  const auto compute = [&](int lane) {
    // Made in place: a copy would wait for each of its small fields to be stored.
    Value& result = *new (results + lane) Value(function(columns[lane]...));
    result.taint = std::max({columns[lane].taint...});
    if (result.taint || (gives_float && (result.nan || !std::isfinite(result.Nominal()))))
      Settle(result, gives_float, (std::isinf(columns[lane].Nominal()) || ...));
  };
  // Neighbours often have the same operands: a loop's counter, say, and all that follows from it.
  const std::span<const int> running = lanes_.Running();
  const int first = running.front();
  const auto like_first = [&](int lane) {
    return ((columns[lane].SameAs(columns[first]) && columns[lane].taint == columns[first].taint &&
             columns[lane].mass == columns[first].mass) &&
            ...);
  };
  compute(first);
  std::size_t i = 1;
  for (; i < running.size() && like_first(running[i]); ++i) results[running[i]] = results[first];
  for (; i < running.size(); ++i) compute(running[i]);
}

void Machine::RunDotProduct(int length) {
  const Instruction& instruction = Now();
  const bool precise = (instruction.controls >> 19 & 15) != 0;
  Value *sum = NewColumn(), *product = NewColumn();
  for (int c = 0; c < length; ++c) {
    Value* to = c == 0 ? sum : product;
    if (SameNumber(instruction.operands[1], instruction.operands[2], c)) {
      Map(to, true, Squared, Source(1, c));
    } else {
      Map(to, true, Multiply, Source(1, c), Source(2, c));
    }
    if (c == 0) continue;
    Value* next = NewColumn();
    Map(
        next, true, [&](const Value& a, const Value& b) { return Add(a, b, precise); },
        Column{sum, 1}, Column{product, 1});
    sum = next;
  }
  for (int c = 0; c < 4; ++c) {
    if (Writes(c)) std::copy_n(sum, lanes_.Count(), Result(c));
  }
}

void Machine::RunFloat() {
  const Instruction& instruction = Now();
  const Op op = instruction.op;
  if (DotLength(op) > 0) return RunDotProduct(DotLength(op));

  for (int c = 0; c < 4; ++c) {
    if (op == Op::Sincos) {
      const bool exact = invocation_.only_rounding;
      const auto sine = [exact](const Value& x) { return Sine(x, exact); };
      const auto cosine = [exact](const Value& x) { return Cosine(x, exact); };
      if (Writes(c, 0)) Map(Result(c, 0), true, sine, Source(2, c));
      if (Writes(c, 1)) Map(Result(c, 1), true, cosine, Source(2, c));
      continue;
    }
    if (op == Op::Swapc) {
      const Column swaps = Source(2, c), a = Source(3, c), b = Source(4, c);
      for (const int lane : lanes_.Running()) {
        Result(c, 0)[lane] = Select(swaps[lane], b[lane], a[lane]);
        Result(c, 1)[lane] = Select(swaps[lane], a[lane], b[lane]);
      }
      continue;
    }
    if (!Writes(c)) continue;

    Value* results = Result(c);
    const Column a = Source(1, c), b = instruction.operands.size() > 2 ? Source(2, c) : a;
    const auto unary = [&](const auto& function) { Map(results, true, function, a); };
    const auto binary = [&](const auto& function) { Map(results, true, function, a, b); };
    const auto test = [&](const auto& function) { Map(results, false, function, a, b); };
    const auto add = [precise = instruction.Precise(c)](const Value& x, const Value& y) {
      return Add(x, y, precise);
    };
    const auto multiply = [&](Value* to) {
      SameNumber(instruction.operands[1], instruction.operands[2], c)
          ? Map(to, true, Squared, a)
          : Map(to, true, Multiply, a, b);
    };
    switch (op) {
      case Op::Mov:
        for (const int lane : lanes_.Running()) results[lane] = a[lane];
        break;
      case Op::Movc: {
        const Column otherwise = Source(3, c);
        for (const int lane : lanes_.Running())
          results[lane] = Select(a[lane], b[lane], otherwise[lane]);
        break;
      }
      case Op::Add: binary(add); break;
      case Op::Mul: multiply(results); break;
      case Op::Mad: {
        Value* products = NewColumn();
        multiply(products);
        Map(results, true, add, Column{products, 1}, Source(3, c));
        break;
      }
      case Op::Div: binary(Divide); break;
      case Op::Min: binary(Minimum); break;
      case Op::Max: binary(Maximum); break;
      case Op::Rcp: unary(Reciprocal); break;
      case Op::Sqrt: unary(SquareRoot); break;
      case Op::Rsq: unary(ReciprocalRoot); break;
      case Op::Exp: unary(Exp2); break;
      case Op::Log: unary(Log2); break;
      case Op::Frc: unary(Fraction); break;
      case Op::Lt: test(Less); break;
      case Op::Ge: test(AtLeast); break;
      case Op::Eq: test(Equal); break;
      case Op::Ne: test(Unequal); break;
      case Op::F32ToF16: Map(results, false, ToHalf, a); break;
      case Op::Ftoi:
      case Op::Ftou:
        Map(
            results, false, [op](const Value& x) { return ToInteger(x, op == Op::Ftoi); }, a);
        break;
      default: unary([op](const Value& x) { return Round(x, op); });
    }
  }
}

void Machine::RunInteger() {
  const Op op = Now().op;
  const OpInfo& info = InfoOf(op);
  const auto count = static_cast<std::size_t>(info.operands - info.destinations);
  for (int destination = 0; destination < info.destinations; ++destination) {
    for (int c = 0; c < 4; ++c) {
      if (!Writes(c, destination)) continue;
      Columns columns;
      for (std::size_t i = 0; i < count; ++i)
        columns[i] = Source(info.destinations + static_cast<int>(i), c, View::Integer);
      Value* results = Result(c, destination);
      if (op == Op::F16ToF32) {
        Map(results, true, FromHalf, columns[0]);
      } else if (op == Op::Itof || op == Op::Utof) {
        Map(
            results, true, [op](const Value& x) { return FromInteger(x, op == Op::Itof); },
            columns[0]);
      } else {
        for (const int lane : lanes_.Running()) {
          std::array<const Value*, 4> operands{};
          for (std::size_t i = 0; i < count; ++i) operands[i] = &columns[i][lane];
          results[lane] = Compute(op, std::span(operands).first(count), destination);
        }
      }
    }
  }
}

}  // namespace reference::dxbc
