// The texture filter, and how far a conforming one may stray. Both the formulas and the bytecode
// sample through it. Positions are in texels, with texel i's centre at i.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "reference/numeric/interval.h"
#include "reference/texture/format.h"

namespace reference {

// What four channels may be.
struct Texel {
  static Texel Of(const Eigen::Array4f& known) { return {known, known, known}; }
  static const Texel& Of(const Texel& texel) { return texel; }

  void Include(const Texel& other) { lo = lo.min(other.lo), hi = hi.max(other.hi); }
  Eigen::Array4f Magnitude() const { return hi.max(-lo); }

  Eigen::Array4f nominal, lo, hi;
};

EIGEN_ALWAYS_INLINE Eigen::Array4f Mix(const Eigen::Array4f& a, const Eigen::Array4f& b,
                                       double share) {
  return a + (b - a) * static_cast<float>(share);
}
EIGEN_ALWAYS_INLINE Texel Mix(const Texel& a, const Texel& b, double share) {
  return {Mix(a.nominal, b.nominal, share), Mix(a.lo, b.lo, share), Mix(a.hi, b.hi, share)};
}

inline int FloorOf(double number) { return static_cast<int>(std::floor(number)); }

// Where along one axis a filter may really look.
struct Reach {
  int Texels() const { return last - first + 1; }

  double nominal = 0, lo = 0, hi = 0;
  double drift = 0;         // at a centre, how far from it; `lo` and `hi` are then the centre
  int first = 0, last = 0;  // the texels that can contribute
};
using Reaches = std::array<Reach, 3>;

// The exact filter's value. `texel(x, y, z)` gives a Texel, or an Array4f if it is known.
EIGEN_ALWAYS_INLINE auto Interpolate(const auto& texel, double x, double y, double z) {
  const int i = FloorOf(x), j = FloorOf(y), k = FloorOf(z);
  const auto row = [&](int at, int slice) {
    return x == i ? texel(i, at, slice) : Mix(texel(i, at, slice), texel(i + 1, at, slice), x - i);
  };
  const auto plane = [&](int slice) {
    return y == j ? row(j, slice) : Mix(row(j, slice), row(j + 1, slice), y - j);
  };
  return z == k ? plane(k) : Mix(plane(k), plane(k + 1), z - k);
}

struct Filter {
  // Of a position within kFurthestTexel of the origin.
  Reach ReachOf(const Interval& position) const;

  // All that a device may return. False if a texel is not finite.
  template <class Fetch>
  bool Apply(const Reaches& reaches, const Fetch& fetch, Texel& result,
             Eigen::Array4f* contrast = nullptr) const;

  // What one interpolation may lose, among texels of that magnitude.
  Eigen::Array4f Rounding(const Eigen::Array4f& magnitude) const;
  // From the exact filter's bounds, and the extremes of its texels.
  void Widen(Texel& result, const Reaches& reaches, const Texel& extremes) const;

  Encoding encoding;
  int axes = 2;
  bool linear = true;
  bool exact = false;     // leaves out the filter's own error
  bool compares = false;  // its texels are the results of comparisons, 0 or 1
};

template <class Fetch>
bool Filter::Apply(const Reaches& reaches, const Fetch& fetch, Texel& result,
                   Eigen::Array4f* contrast) const {
  const Reach &u = reaches[0], &v = reaches[1], &w = reaches[2];
  using Fetched = std::invoke_result_t<Fetch, int, int, int>;
  std::array<Fetched, 27> few;
  const std::size_t count = static_cast<std::size_t>(u.Texels()) * v.Texels() * w.Texels();
  std::vector<Fetched> many(count > few.size() ? count : 0);
  Fetched *const window = many.empty() ? few.data() : many.data(), *next = window;

  Texel extremes{{}, Eigen::Array4f::Constant(HUGE_VALF), Eigen::Array4f::Constant(-HUGE_VALF)};
  Eigen::Array4f total = Eigen::Array4f::Zero();  // shows a texel that is not finite
  for (int z = w.first; z <= w.last; ++z) {
    for (int y = v.first; y <= v.last; ++y) {
      for (int x = u.first; x <= u.last; ++x) {
        const Texel& texel = Texel::Of(*next++ = fetch(x, y, z));
        extremes.Include(texel);
        total += texel.hi - texel.lo;
      }
    }
  }
  if (!std::isfinite(total.sum())) return false;

  const auto texel = [&](int x, int y, int z) -> Fetched {
    return window[((z - w.first) * v.Texels() + y - v.first) * u.Texels() + x - u.first];
  };
  result = Texel::Of(Interpolate(texel, u.nominal, v.nominal, w.nominal));
  // The filter is linear between texel centres, so its extremes lie on them or at a reach's ends.
  const auto points = [this](const Reach& r) {
    return !linear ? 0 : r.lo == r.hi ? 1 : r.Texels();
  };
  const auto at = [](const Reach& r, int i) { return std::clamp<double>(r.first + i, r.lo, r.hi); };
  for (int k = 0; k < points(w); ++k) {
    for (int j = 0; j < points(v); ++j) {
      for (int i = 0; i < points(u); ++i)
        result.Include(Texel::Of(Interpolate(texel, at(u, i), at(v, j), at(w, k))));
    }
  }
  Widen(result, reaches, extremes);
  if (contrast) *contrast = extremes.hi - extremes.lo;
  return true;
}

}  // namespace reference
