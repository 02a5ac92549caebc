// One component of a register: all that a conforming device may hold in it.
//
// A register has no type, so a value is a set of 32-bit patterns, which each instruction views as
// floats or as integers. A set may be too large, but never too small.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "reference/dxbc/program.h"
#include "reference/machine/hazard.h"

namespace reference::dxbc {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kLeastNormal = std::numeric_limits<float>::min();
inline constexpr Word kTrue = ~Word{0}, kSignBit = Word{1} << 31;

// The floats from `lo` to `hi`, and perhaps NaN. With `lo` above `hi`, only NaN.
struct Floats {
  bool OnlyNan() const { return lo > hi; }
  bool Holds(float number) const { return lo <= number && number <= hi; }
  float Magnitude() const { return std::max(-lo, hi); }
  bool Finite() const { return !nan && Magnitude() < kInfinity; }
  Floats operator|(const Floats& other) const {
    return {std::min(lo, other.lo), std::max(hi, other.hi), nan || other.nan};
  }

  float lo, hi;
  bool nan = false;
};
inline constexpr Floats kNanAlone{kInfinity, -kInfinity, true};
inline constexpr Floats kAnyFloat{-kInfinity, kInfinity, true};

struct Integers {
  std::int64_t Count() const { return hi - lo + 1; }
  std::int64_t lo, hi;
};

struct Value {
  enum class Kind : std::uint8_t {
    Exact,
    Either,    // `low` or `high`, and nothing between: an undecided comparison, for one
    Floats,    // from `low` to `high`, as floats
    Integers,  // counting up from `low` to `high`, which may wrap around
  };

  static Value Exactly(Word bits) { return {bits, bits, bits}; }
  static Value Exactly(float number) { return Exactly(AsWord(number)); }
  static Value Anything(Taint why = {}) { return {0, 0, kTrue, why, Kind::Integers}; }
  static Value Of(Word nominal, const Integers& range);
  static Value Of(float nominal, const Floats& range) {
    if (range.lo == range.hi && !range.nan)
      return Exactly(nominal == range.lo ? nominal : range.lo);  // with the nominal zero's sign
    return {AsWord(nominal), AsWord(range.lo), AsWord(range.hi), {}, Kind::Floats, range.nan};
  }
  static Value Truth(bool nominal, bool may_be_true, bool may_be_false) {
    if (may_be_true != may_be_false) return Exactly(may_be_true ? kTrue : 0);
    return {nominal ? kTrue : 0, 0, kTrue, {}, Kind::Either};
  }

  bool IsExact() const { return kind == Kind::Exact; }
  float Nominal() const { return AsFloat(nominal); }

  // A denormal may be flushed to zero.
  Floats AsFloats() const {
    const float lo = AsFloat(low);
    if (kind == Kind::Floats) return {lo, AsFloat(high), nan};
    if (kind == Kind::Exact && (std::abs(lo) >= kLeastNormal || low == 0)) return {lo, lo};
    return OtherAsFloats();
  }
  Integers AsUnsigned() const;
  Integers AsSigned() const;

  // Of Integers that are several numbers side by side, where those meet. See fields.h.
  Word Cuts() const { return kind == Kind::Integers ? AsWord(mass) : 0; }

  bool Admits(Word bits) const;
  bool MayBeZero() const { return IsExact() ? low == 0 : Admits(0); }
  bool MayBeNonzero() const { return !IsExact() || low != 0; }
  bool SameAs(const Value& other) const {
    return kind == other.kind && low == other.low && high == other.high && nan == other.nan &&
           nominal == other.nominal && Cuts() == other.Cuts();
  }

  Word nominal = 0;  // what a device gets that rounds each step to nearest and filters exactly
  Word low = 0, high = 0;
  Taint taint;
  Kind kind = Kind::Exact;
  bool nan = false;

  // Of the result of a chain of additions, which a driver may reorder.
  std::uint8_t terms = 1;
  // If it is exact, every term is a multiple of 2 to this power. If not, it has two terms and one
  // of them is 2 to this power, or else this is -128.
  std::int8_t grain = 0;
  float mass = 0;  // the sum of the terms' magnitudes. Integers keep their cuts in its bits.

 private:
  Floats OtherAsFloats() const;
};

// Holds all that either holds. The nominal value is the first's.
Value Join(const Value& nominal, const Value& other);

// `yes` where the condition is not zero, and else `no`.
Value Select(const Value& condition, const Value& yes, const Value& no);

}  // namespace reference::dxbc
