// Interval arithmetic under the rounding rules of Direct3D 11.
//
// The reference's formulas are templates on their number type. With `double` they give the value
// of a pixel; with `Interval` they also give all that a conforming GPU may return for it.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/numeric/precision.h"

namespace reference {

// The bound of an interval that has none.
inline constexpr double kUnbounded = std::numeric_limits<float>::max();

struct Interval {
  Interval() = default;
  Interval(double exact, double low, double high) : value(exact), lo(low), hi(high) {}
  // A constant or a parameter, which reaches the GPU as the nearest float.
  Interval(double exact)  // NOLINT(*-explicit-*)
      : value(exact),
        lo(std::min<double>(exact, static_cast<float>(exact))),
        hi(std::max<double>(exact, static_cast<float>(exact))) {}

  double Magnitude() const { return std::max(-lo, hi); }
  Interval Widened(double error) const { return {value, lo - error, hi + error}; }
  // Each end moves by a share of itself, so that zero stays zero and a sign stays that sign.
  Interval Rounded(double share) const {
    return {value, lo - share * std::abs(lo), hi + share * std::abs(hi)};
  }

  double value, lo, hi;
};

inline Interval operator-(const Interval& a) { return {-a.value, -a.hi, -a.lo}; }

// A compiler may regroup a chain of sums, so the rounding goes by the operands as well.
EIGEN_ALWAYS_INLINE Interval operator+(const Interval& a, const Interval& b) {
  const Interval sum{a.value + b.value, a.lo + b.lo, a.hi + b.hi};
  return sum.Widened(kUlp * std::max(std::max(a.Magnitude(), b.Magnitude()), sum.Magnitude()));
}
EIGEN_ALWAYS_INLINE Interval operator-(const Interval& a, const Interval& b) { return a + -b; }

EIGEN_ALWAYS_INLINE Interval operator*(const Interval& a, const Interval& b) {
  const double p = a.lo * b.lo, q = a.lo * b.hi, r = a.hi * b.lo, s = a.hi * b.hi;
  return Interval{a.value * b.value, std::min(std::min(p, q), std::min(r, s)),
                  std::max(std::max(p, q), std::max(r, s))}
      .Rounded(kUlp);
}

inline Interval operator/(const Interval& a, const Interval& b) {
  if (b.lo <= 0 && b.hi >= 0)
    return {b.value == 0 ? 0 : a.value / b.value, -kUnbounded, kUnbounded};
  return a * Interval{1 / b.value, 1 / b.hi, 1 / b.lo}.Rounded(kReciprocalError);
}

inline Interval& operator+=(Interval& a, const Interval& b) { return a = a + b; }
inline Interval& operator*=(Interval& a, const Interval& b) { return a = a * b; }

}  // namespace reference

template <>
struct Eigen::NumTraits<reference::Interval> : Eigen::GenericNumTraits<double> {
  using Real = reference::Interval;
  using NonInteger = reference::Interval;
  using Nested = reference::Interval;
  using Literal = reference::Interval;
  enum { ReadCost = 3, AddCost = 10, MulCost = 15 };
};
