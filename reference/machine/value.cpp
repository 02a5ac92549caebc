#include "reference/machine/value.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "reference/machine/fields.h"

namespace reference::dxbc {
namespace {

using Kind = Value::Kind;

Floats FloatsOfPattern(Word bits) {
  const float number = AsFloat(bits);
  if (std::isnan(number)) return kNanAlone;
  if (number == 0 || std::abs(number) >= kLeastNormal) return {number, number};
  return {std::min(number, -0.0f), std::max(number, 0.0f)};
}

bool LooksLikeFloats(const Value& value) {
  const auto looks = [](Word bits) { return bits == 0 || std::isnormal(AsFloat(bits)); };
  return value.kind == Kind::Floats ||
         (value.kind != Kind::Integers && looks(value.low) && looks(value.high));
}

Value Union(const Value& a, const Value& b) {
  if (a.IsExact() && b.IsExact()) return {a.nominal, a.low, b.low, {}, Kind::Either};
  const auto within = [](const Value& few, const Value& all) {
    return all.kind == Kind::Either && few.kind <= Kind::Either && all.Admits(few.low) &&
           all.Admits(few.high);
  };
  if (within(b, a)) return a;
  if (within(a, b)) return {a.nominal, b.low, b.high, {}, Kind::Either};
  if (a.kind == Kind::Floats || b.kind == Kind::Floats ||
      (LooksLikeFloats(a) && LooksLikeFloats(b)))
    return Value::Of(a.Nominal(), a.AsFloats() | b.AsFloats());

  const auto hull = [](const Integers& x, const Integers& y) {
    return Integers{std::min(x.lo, y.lo), std::max(x.hi, y.hi)};
  };
  const Integers range =
      std::min(hull(a.AsUnsigned(), b.AsUnsigned()), hull(a.AsSigned(), b.AsSigned()),
               [](auto& x, auto& y) { return x.Count() < y.Count(); });
  if ((a.Cuts() | b.Cuts()) != 0) {
    const Fields fields = Fields::Of(a) | Fields::Of(b);
    if (fields.Count() < range.Count()) return fields.AsValue(a.nominal);
  }
  return Value::Of(a.nominal, range);
}

}  // namespace

Value Value::Of(Word nominal, const Integers& range) {
  if (range.lo == range.hi) return Exactly(static_cast<Word>(range.lo));
  if (range.hi - range.lo >= kTrue) return {nominal, 0, kTrue, {}, Kind::Integers};
  return {nominal, static_cast<Word>(range.lo), static_cast<Word>(range.hi), {}, Kind::Integers};
}

Floats Value::OtherAsFloats() const {
  const bool one_sign = low <= high && (low & kSignBit) == (high & kSignBit);
  if (kind == Kind::Integers && (!one_sign || std::isnan(AsFloat(high)))) return kAnyFloat;
  return FloatsOfPattern(low) | FloatsOfPattern(high);
}

Integers Value::AsUnsigned() const {
  const bool ordered = kind == Kind::Floats ? !nan && (low & kSignBit) == (high & kSignBit)
                                            : kind != Kind::Integers || low <= high;
  return ordered ? Integers{std::min(low, high), std::max(low, high)} : Integers{0, kTrue};
}

Integers Value::AsSigned() const {
  using Limits = std::numeric_limits<std::int32_t>;
  const auto from = static_cast<std::int32_t>(low), to = static_cast<std::int32_t>(high);
  const bool ordered =
      kind == Kind::Floats ? !nan && (from < 0) == (to < 0) : kind != Kind::Integers || from <= to;
  return ordered ? Integers{std::min(from, to), std::max(from, to)}
                 : Integers{Limits::min(), Limits::max()};
}

bool Value::Admits(Word bits) const {
  if (Cuts() != 0) return Fields::Of(*this).Admits(bits);
  if (kind == Kind::Integers) return bits - low <= high - low;
  if (kind != Kind::Floats) return bits == low || bits == high;
  return std::isnan(AsFloat(bits)) ? nan : AsFloats().Holds(AsFloat(bits));
}

Value Join(const Value& nominal, const Value& other) {
  Value joined = nominal.SameAs(other) ? nominal : Union(nominal, other);
  joined.taint = nominal.taint;
  if (!joined.taint && other.taint.Level() != Effect::Absorbed)
    joined.taint = other.taint.As(Effect::Possible);
  return joined;
}

Value Select(const Value& condition, const Value& yes, const Value& no) {
  const bool nominal = condition.nominal != 0;
  Value chosen = nominal ? yes : no;
  if (condition.MayBeZero() && condition.MayBeNonzero()) chosen = Join(chosen, nominal ? no : yes);
  if (condition.taint.Level() == Effect::Undefined && !chosen.IsExact())
    chosen.taint = std::max(chosen.taint, condition.taint);
  return chosen;
}

}  // namespace reference::dxbc
