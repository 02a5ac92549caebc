// A float32 as a simulated device computes it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "reference/numeric/maths.h"

namespace simulated {

// The liberties that a device takes. The defaults take none.
struct Device {
  const char* name = "";
  bool fuses = false;           // a product goes into a sum unrounded
  bool regroups = false;        // a chain of sums takes its positive terms first
  double reciprocal_error = 0;  // relative; of exp2 and log2 too
  double root_error = 0;
  int export_bits = 0;     // of the mantissa that a colour for an 8-bit target is truncated to
  int filter_bits = 8;     // of a coordinate's fraction
  bool truncates = false;  // coordinates and weights, which are otherwise rounded and exact
  bool filters_in_levels = false;  // and so rounds each row, and the result, to 8 bits
};

// All of the allowance that is left once the result is rounded to a float.
inline constexpr double kReciprocal = reference::kReciprocalError - reference::kUlp / 2,
                        kRoot = reference::kUlp / 2 * (1 - reference::kUlp);

inline constexpr Device kLikeAmd{.name = "exports through float16, fuses, and filters in levels",
                                 .fuses = true,
                                 .reciprocal_error = kReciprocal,
                                 .root_error = kRoot,
                                 .export_bits = 10,
                                 .filters_in_levels = true};
inline constexpr Device kLikeWarp{.name = "truncates filter weights, and regroups sums",
                                  .regroups = true,
                                  .reciprocal_error = -kReciprocal,
                                  .root_error = -kRoot,
                                  .truncates = true,
                                  .filters_in_levels = true};

inline constexpr Device kBeyondTheModel[] = {
    {.name = "exports with one bit less", .export_bits = 9},
    {.name = "filters with 4 bits", .filter_bits = 4, .truncates = true},
    {.name = "divides 4 times as loosely", .reciprocal_error = 4 * kReciprocal}};

inline Device device;  // the one that computes

// A sum stays a list of terms until something else is done with it, so that it can be regrouped.
class Number {
 public:
  Number() = default;
  Number(double value) : terms_{Rounded(value)} {}  // NOLINT(*-explicit-*)

  friend double Value(const Number& a) {
    if (a.count_ == 1) return Rounded(a.terms_[0]);
    double sum = 0;
    for (const bool late : {false, true}) {
      for (const double term : a.Terms()) {
        if ((device.regroups && term < 0) == late) sum = Rounded(sum + term);
      }
    }
    return sum;
  }

  friend Number operator+(const Number& a, const Number& b) {
    Number sum = device.regroups && a.count_ < kMostTerms ? a : Number(Value(a));
    const bool whole = b.count_ == 1 || (device.regroups && sum.count_ + b.count_ <= kMostTerms);
    for (const Number rest = whole ? b : Number(Value(b)); const double term : rest.Terms()) {
      sum.terms_[sum.count_++] = term;
    }
    return sum;
  }
  friend Number operator-(Number a) {
    for (double& term : a.terms_) term = -term;
    return a;
  }
  friend Number operator-(const Number& a, const Number& b) { return a + -b; }
  friend Number operator*(const Number& a, const Number& b) {
    Number product = Value(a) * Value(b);
    if (device.fuses) product.terms_[0] = Value(a) * Value(b);
    return product;
  }
  friend Number operator/(const Number& a, const Number& b) { return a * Reciprocal(Value(b)); }
  friend Number& operator+=(Number& a, const Number& b) { return a = a + b; }

  friend bool IsZero(const Number& a) { return Value(a) == 0; }
  friend Number Min(const Number& a, const Number& b) { return std::min(Value(a), Value(b)); }
  friend Number Max(const Number& a, const Number& b) { return std::max(Value(a), Value(b)); }
  friend Number Abs(const Number& a) { return std::abs(Value(a)); }
  friend Number Difference(const Number& a, const Number& b) { return Value(a) - Value(b); }
  friend Number Lerp(const Number& a, const Number& b, const Number& t) { return a + (b - a) * t; }
  friend Number Sqrt(const Number& a) {
    return reference::Sqrt(Value(a)) * (1 + device.root_error);
  }
  friend Number Log2(const Number& a) {
    const double exact = std::log2(Value(a));
    return Value(a) > 0 ? exact + device.reciprocal_error * std::max(1.0, std::abs(exact)) : -1e30;
  }
  friend Number Exp2(const Number& a) {
    return std::exp2(Value(a)) * (1 + device.reciprocal_error);
  }
  friend Number& operator*=(Number& a, const Number& b) { return a = a * b; }
  friend Number IfNegative(const Number& test, const Number& yes, const Number& no) {
    return Value(test) < 0 ? yes : no;
  }

  static Number Reciprocal(double of) { return (1 + device.reciprocal_error) / of; }

 private:
  static constexpr int kMostTerms = 7;

  static double Rounded(double value) {
    return std::abs(value) < reference::kDenormal ? 0 : static_cast<float>(value);
  }
  std::span<const double> Terms() const { return std::span(terms_).first(count_); }

  std::array<double, kMostTerms> terms_{};
  int count_ = 1;
};

}  // namespace simulated

template <>
struct Eigen::NumTraits<simulated::Number> : Eigen::GenericNumTraits<double> {
  using Real = simulated::Number;
  using NonInteger = Real;
  using Nested = Real;
  using Literal = Real;
  enum { RequireInitialization = 1, ReadCost = 3, AddCost = 10, MulCost = 15 };
};

namespace simulated {

inline reference::Vec2<Number> Normalized(const reference::Vec2<Number>& v) {
  const double squared = Value(reference::Dot(v, v));
  return squared == 0 ? v : v * Number::Reciprocal(std::sqrt(squared));
}

}  // namespace simulated
