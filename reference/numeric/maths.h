// The functions that the formulas use, for `double` and for `Interval`.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <numbers>
#include <numeric>
#include <type_traits>

#include "reference/numeric/interval.h"
#include "reference/types/config.h"

namespace reference {

using namespace LiquidGlass;  // NOLINT(google-build-using-namespace): the types are common ground

template <class Real>
using Vec2 = Eigen::Array<Real, 2, 1>;
template <class Real>
using Vec4 = Eigen::Array<Real, 4, 1>;
template <class Real>
inline constexpr bool kBounded = std::is_same_v<Real, Interval>;
// Keeps an argument out of template deduction, so that a literal converts.
template <class T>
using Same = std::type_identity_t<T>;

inline double Value(double a) { return a; }
inline double Value(const Interval& a) { return a.value; }
inline bool IsZero(double a) { return a == 0; }
inline bool IsZero(const Interval& a) { return a.lo == 0 && a.hi == 0; }

inline double Most(const Interval& a) { return a.hi; }
double Most(const auto& a) { return Value(a); }
// False only if no device can find it negative.
bool MayBeNegative(const auto& a) { return Value(a) < 0; }
inline bool MayBeNegative(const Interval& a) { return a.lo < 0; }

inline double Min(double a, double b) { return std::min(a, b); }
inline double Max(double a, double b) { return std::max(a, b); }
inline Interval Min(const Interval& a, const Interval& b) {
  return {Min(a.value, b.value), Min(a.lo, b.lo), Min(a.hi, b.hi)};
}
inline Interval Max(const Interval& a, const Interval& b) {
  return {Max(a.value, b.value), Max(a.lo, b.lo), Max(a.hi, b.hi)};
}

inline double Abs(double a) { return std::abs(a); }
inline Interval Abs(const Interval& a) {
  return {Abs(a.value), Max(Max(a.lo, -a.hi), 0.0), a.Magnitude()};
}

inline double Sqrt(double a) { return std::sqrt(Max(a, 0)); }
inline Interval Sqrt(const Interval& a) {
  return Interval{Sqrt(a.value), Sqrt(a.lo), Sqrt(a.hi)}.Rounded(kUlp);
}

inline double Log2(double a) { return std::log2(a); }
inline Interval Log2(const Interval& a) {
  const auto at = [](double x) { return x > 0 ? std::log2(x) : -kUnbounded; };
  const double low = at(a.lo), high = at(a.hi);
  return {at(a.value), low - kExpLogError * Max(1, Abs(low)),
          high + kExpLogError * Max(1, Abs(high))};
}

inline double Exp2(double a) { return std::exp2(a); }
inline Interval Exp2(const Interval& a) {
  const Interval power = Interval{Exp2(a.value), Exp2(a.lo), Exp2(a.hi)}.Rounded(kExpLogError);
  return {power.value, power.lo < kDenormal ? 0 : power.lo, power.hi};
}

// As a GPU takes it. The base is not negative, and the exponent is positive.
template <class Real>
Real Pow(const Real& base, const Same<Real>& exponent) {
  return Exp2(exponent * Log2(base));
}

// f(x) for an f that only rises or only falls. However often f names x, its doubt counts once.
template <class Real>
Real Monotonic(const auto& f, const Real& x) {
  if constexpr (kBounded<Real>) {
    const auto at = [&](double point) -> Interval { return f(Interval(point, point, point)); };
    const Interval low = at(x.lo), high = at(x.hi);
    return {f(x.value), Min(low.lo, high.lo), Max(low.hi, high.hi)};
  } else {
    return f(x);
  }
}

// A subtraction that stands alone, and so rounds by its result only: equal operands give zero.
inline double Difference(double a, double b) { return a - b; }
inline Interval Difference(const Interval& a, const Interval& b) {
  return Interval{a.value - b.value, a.lo - b.hi, a.hi - b.lo}.Rounded(kUlp);
}

// A sum whose terms may cancel, and which a compiler may add up in any order. Each add rounds a
// partial sum, which is at most that of all the terms of one sign.
template <class Real>
Real Sum(std::initializer_list<Real> terms) {
  if constexpr (kBounded<Real>) {
    Interval sum(0, 0, 0);
    double positive = 0, negative = 0;
    for (const Interval& term : terms) {
      sum = {sum.value + term.value, sum.lo + term.lo, sum.hi + term.hi};
      positive += Max(term.hi, 0);
      negative += Max(-term.lo, 0);
    }
    return sum.Widened(ReorderingError(static_cast<int>(terms.size()), Max(positive, negative)));
  } else {
    return std::accumulate(terms.begin(), terms.end(), Real(0));
  }
}

// `test < 0 ? yes : no`. Where rounding could tip the test, a GPU may take either.
inline double IfNegative(double test, double yes, double no) { return test < 0 ? yes : no; }
inline Interval IfNegative(const Interval& test, const Interval& yes, const Interval& no) {
  if (test.hi < 0) return yes;
  if (test.lo >= 0) return no;
  return {test.value < 0 ? yes.value : no.value, Min(yes.lo, no.lo), Max(yes.hi, no.hi)};
}
template <class Real>
Vec2<Real> IfNegative(const Real& test, const Vec2<Real>& yes, const Same<Vec2<Real>>& no) {
  return {IfNegative(test, yes.x(), no.x()), IfNegative(test, yes.y(), no.y())};
}

// The same for two functions, of which only one is called unless the test could tip.
template <class Real>
auto Branch(const Real& test, const auto& yes, const auto& no) {
  if (!MayBeNegative(test)) return no();
  return Most(test) < 0 ? yes() : IfNegative(test, yes(), no());
}

template <class Real>
Real Square(const Real& a) {
  return Abs(a) * Abs(a);
}
inline Interval Square(const Interval& a) {
  const Interval size = Abs(a);
  return Interval{a.value * a.value, size.lo * size.lo, size.hi * size.hi}.Rounded(kUlp);
}

template <class Real>
Real Clamp(const Real& a, const Same<Real>& low, const Same<Real>& high) {
  return Min(Max(a, low), high);
}

template <class Real>
Real Saturate(const Real& a) {
  return Clamp(a, 0, 1);
}

inline double Lerp(double a, double b, double t) { return a + (b - a) * t; }
inline Interval Lerp(const Interval& a, const Interval& b, const Interval& t) {
  // With a and b named once each, their widths are not counted twice. The rounding is that of the
  // form above, which is the one that a GPU evaluates.
  return (a * (1 - t) + b * t).Widened(kUlp * (a.Magnitude() + b.Magnitude()) * t.Magnitude());
}
template <class Real>
Vec4<Real> Lerp(const Vec4<Real>& a, const Same<Vec4<Real>>& b, const Same<Real>& t) {
  return {Lerp(a[0], b[0], t), Lerp(a[1], b[1], t), Lerp(a[2], b[2], t), Lerp(a[3], b[3], t)};
}

template <class Real>
Vec2<Real> Lerp(const Vec2<Real>& a, const Same<Vec2<Real>>& b, const Same<Real>& t) {
  return {Lerp(a.x(), b.x(), t), Lerp(a.y(), b.y(), t)};
}

// The smaller of a and b, less up to k / 4 where they are within k of each other.
template <class Real>
Real SmoothMin(const Real& a, const Same<Real>& b, const Same<Real>& k) {
  return Min(a, b) - Square(Max(k - Abs(a - b), Real(0))) / (4 * k);
}

template <class Real>
Real Smoothstep(const Same<Real>& from, const Same<Real>& to, const Real& x) {
  const Real along = x - from, length = to - from;
  if constexpr (kBounded<Real>) {  // most pixels are far beyond one end, and need no division
    if (length.lo > 0 && along.hi < 0) return 0;
    if (length.lo > 0 && along.lo > 2 * length.hi) return 1;
  }
  const Real t = Saturate(along / length);
  const auto curve = [](const auto& s) { return s * s * (3 - 2 * s); };
  if constexpr (kBounded<Real>) {
    const Interval exact{curve(t.value), curve(t.lo), curve(t.hi)};
    return t.lo == 1 ? exact : exact.Rounded(3 * kUlp);  // three operations, exact at the ends
  } else {
    return curve(t);
  }
}

// 1 - smoothstep(from, to, x), which is exactly zero beyond `to`.
template <class Real>
Real Fade(const Same<Real>& from, const Same<Real>& to, const Real& x) {
  const Real step = Smoothstep<Real>(from, to, x);
  return IsZero(Difference(Real(1), step)) ? Real(0) : 1 - step;
}

template <class Real>
Real Dot(const Vec2<Real>& a, const Same<Vec2<Real>>& b) {
  return a.x() * b.x() + a.y() * b.y();
}

template <class Real>
Real Length(const Vec2<Real>& v) {
  return Sqrt(Square(v.x()) + Square(v.y()));
}

// The unit vector along v, or zero for zero.
inline Vec2<double> Normalized(const Vec2<double>& v) {
  const double length = Length(v);
  return length == 0 ? v : v / length;
}
inline Vec2<Interval> Normalized(const Vec2<Interval>& v) {
  // Dividing by the length's interval would give no bound near zero. But a component of the result
  // grows with its own part of v and shrinks with the other, so its extremes lie at two points.
  const auto at = [](double own, double other) {
    const Vec2<Interval> point(Interval(own, own, own), Interval(other, other, other));
    return own == 0 ? point.x() : point.x() / Length(point);
  };
  const Vec2<double> exact = Normalized(Vec2<double>(v.x().value, v.y().value));
  const auto component = [&](int i) -> Interval {
    const Interval &own = v[i], other = Abs(v[1 - i]);
    return {exact[i], at(own.lo, own.lo < 0 ? other.lo : other.hi).lo,
            at(own.hi, own.hi > 0 ? other.lo : other.hi).hi};
  };
  return {component(0), component(1)};
}

template <class Real>
Vec2<Real> PixelCentre(int x, int y) {
  return {x + 0.5, y + 0.5};
}

// The unit vector at an angle in degrees clockwise from the top.
template <class Real>
Vec2<Real> Heading(double degrees) {
  const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
  return {std::sin(radians), -std::cos(radians)};
}

template <class Real>
Vec2<Real> ToVec(const Point& point) {
  return {point.x, point.y};
}
template <class Real>
Vec4<Real> ToVec(const Color& color) {
  return {color.r, color.g, color.b, color.a};
}

}  // namespace reference
