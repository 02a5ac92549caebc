// How much intervals say. These meanings hold for every command.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "judge/verdict.h"
#include "reference/numeric/interval.h"

namespace glassproof {

// Whether a number is unconstrained: it is in doubt by all of `white`, and by its own size.
inline bool MayBeAnything(const reference::Interval& allowed, double white = 1) {
  return !(allowed.hi - allowed.lo < std::max(white, std::abs(allowed.value)));
}

// Counts the pixels that are proved: whose half widths are all within kProvedLevels 255ths of the
// output's range. That range may be known only once all have been seen.
class ProofCount {
 public:
  // `range` is as much of it as is known.
  void Add(const Eigen::Array4d& half_widths, const Eigen::Array4d& range) {
    ++pixels_;
    if (!(half_widths <= kShare * range).all()) AddWide(half_widths, range);
  }
  void Add(const ProofCount& other);

  std::size_t Pixels() const { return pixels_; }
  std::size_t Proved(double range) const;

 private:
  static constexpr double kShare = (kProvedLevels + 1e-4) / 255;  // bounds of 8 bits are floats

  void AddWide(const Eigen::Array4d& half_widths, const Eigen::Array4d& range);

  std::size_t pixels_ = 0;
  std::vector<float> needed_;  // the range that would excuse each of the wide ones
};

// The half widths of many intervals, kept in bins that are 2% wide.
class Widths {
 public:
  void Add(double width, std::uint64_t count = 1);
  void Add(const Widths& other);
  // The upper edge of the bin below which this share of the widths lies.
  double Quantile(double share) const;

 private:
  static constexpr int kBinsAnOctave = 32, kOctaves = 48, kSmallestExponent = -24;
  std::vector<std::uint64_t> bins_ = std::vector<std::uint64_t>(kBinsAnOctave * kOctaves + 1);
};

}  // namespace glassproof
