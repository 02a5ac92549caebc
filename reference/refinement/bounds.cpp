#include "reference/refinement/bounds.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include "reference/machine/fields.h"

namespace reference::dxbc {
namespace {

using Kind = Value::Kind;

// A zero's sign is not always kept, so either will do for the other.
bool MayBe(const Value& value, Word bits) {
  if (value.kind != Kind::Floats)
    return value.Admits(bits) || (bits << 1 == 0 && value.Admits(bits ^ kSignBit));
  const Floats x = value.AsFloats(), y = Value::Exactly(bits).AsFloats();
  return y.nan ? x.nan : x.lo <= y.hi && y.lo <= x.hi;
}

std::optional<Value> MeetOfFew(const Value& few, const Value& other) {
  const bool low = MayBe(other, few.low), high = MayBe(other, few.high);
  if (low == high) return low ? std::optional(few) : std::nullopt;
  return Value::Exactly(low ? few.low : few.high);
}

std::optional<Value> MeetOfFloats(Value value, const Floats& y) {
  const Floats x = value.AsFloats();
  const float lo = std::max(x.lo, y.lo), hi = std::min(x.hi, y.hi);
  value.nan = x.nan && y.nan;
  if (lo > hi) return value.nan ? std::optional(Value::Of(NAN, kNanAlone)) : std::nullopt;
  value.low = AsWord(lo), value.high = AsWord(hi);
  if (value.low == value.high && !value.nan) return Value::Exactly(lo);
  const float nominal = value.Nominal();
  if (!std::isnan(nominal) || !value.nan)
    value.nominal = AsWord(std::isnan(nominal) ? lo : std::clamp(nominal, lo, hi));
  return value;
}

std::optional<Value> MeetOfIntegers(const Value& value, const Value& other) {
  const auto common = [](const Integers& a, const Integers& b) {
    return Integers{std::max(a.lo, b.lo), std::min(a.hi, b.hi)};
  };
  const Integers range = std::min(common(value.AsUnsigned(), other.AsUnsigned()),
                                  common(value.AsSigned(), other.AsSigned()),
                                  [](auto& a, auto& b) { return a.Count() < b.Count(); });
  if (range.Count() <= 0) return {};
  const auto count = [](const Value& one) {
    return one.Cuts() != 0 ? Fields::Of(one).Count() : std::int64_t{one.high - one.low} + 1;
  };
  Value least = std::min({value, other, Value::Of(value.nominal, range)},
                         [&](auto& a, auto& b) { return count(a) < count(b); });
  least.nominal = least.Admits(value.nominal) ? value.nominal : least.low;
  return least;
}

}  // namespace

double SpreadOf(const Value& value) {
  if (value.IsExact()) return 0;
  const auto is_float = [](Word bits) {
    return bits << 1 == 0 || std::abs(AsFloat(bits)) >= kLeastNormal;
  };
  if (value.kind == Kind::Floats ||
      (value.kind == Kind::Either && is_float(value.low) && is_float(value.high))) {
    const Floats x = value.AsFloats();
    return x.Finite() ? (double{x.hi} - x.lo) / std::max({1.0f, x.lo, -x.hi}) : HUGE_VAL;
  }
  if (const int cuts = std::popcount(value.Cuts()); cuts > 0) {
    constexpr double kLevels = 256;  // of a field, whose true size is not known
    const auto count = static_cast<double>(Fields::Of(value).Count());
    return (std::pow(count, 1.0 / (cuts + 1)) - 1) / kLevels;
  }
  const Word apart = value.high - value.low;
  if (value.kind == Kind::Integers && apart == kTrue) return HUGE_VAL;
  return 1.0 * (value.kind == Kind::Either ? std::min(apart, 0 - apart) : apart) /
         std::max(std::min(value.nominal, 0 - value.nominal), Word{1});
}

Value AllOf(Floats range) {
  // A denormal may have been flushed.
  if (range.lo >= 0 && range.lo < kLeastNormal) range.lo = -0.0f;
  if (range.hi <= 0 && range.hi > -kLeastNormal) range.hi = 0;
  return {AsWord(range.lo), AsWord(range.lo), AsWord(range.hi), {}, Kind::Floats, range.nan};
}

float JustBelow(float number) {
  if (std::abs(number) < kLeastNormal) return -kLeastNormal;
  return number == kLeastNormal ? 0 : std::nextafter(number, -kInfinity);
}

float JustAbove(float number) { return -JustBelow(-number); }

std::optional<Value> Meet(const Value& value, const Value& other) {
  if (value.kind <= Kind::Either) return MeetOfFew(value, other);
  if (other.kind <= Kind::Either) {
    std::optional<Value> few = MeetOfFew(other, value);
    if (few && few->Admits(value.nominal)) few->nominal = value.nominal;
    return few;
  }
  if (value.kind != other.kind) return value;
  return value.kind == Kind::Floats ? MeetOfFloats(value, other.AsFloats())
                                    : MeetOfIntegers(value, other);
}

}  // namespace reference::dxbc
