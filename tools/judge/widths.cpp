#include "judge/widths.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>

namespace glassproof {

void ProofCount::AddWide(const Eigen::Array4d& half_widths, const Eigen::Array4d& range) {
  const Eigen::Array4d wide = (half_widths <= kShare * range).select(0, half_widths);
  const double needed = (wide < 1e36).select(wide / kShare, HUGE_VAL).maxCoeff();
  needed_.push_back(static_cast<float>(needed));
}

void ProofCount::Add(const ProofCount& other) {
  pixels_ += other.pixels_;
  needed_.insert(needed_.end(), other.needed_.begin(), other.needed_.end());
}

std::size_t ProofCount::Proved(double range) const {
  return pixels_ - std::ranges::count_if(needed_, [range](float needed) { return needed > range; });
}

// A float's exponent and the first five bits of its fraction number its bin.
void Widths::Add(double width, std::uint64_t count) {
  const auto bits =
      std::bit_cast<std::int32_t>(static_cast<float>(std::min(width, 1e30) * 0.99999));
  const int bin = (bits >> 18) - (127 + kSmallestExponent) * kBinsAnOctave + 1;
  bins_[std::clamp(bin, 0, kBinsAnOctave * kOctaves)] += count;
}

void Widths::Add(const Widths& other) {
  std::ranges::transform(bins_, other.bins_, bins_.begin(), std::plus{});
}

double Widths::Quantile(double share) const {
  const auto total =
      static_cast<double>(std::accumulate(bins_.begin(), bins_.end(), std::uint64_t{0}));
  int bin = 0;
  for (std::uint64_t below = bins_[0]; static_cast<double>(below) < share * total;)
    below += bins_[++bin];
  return bin == 0 ? 0
                  : std::bit_cast<float>((bin + (127 + kSmallestExponent) * kBinsAnOctave) << 18);
}

}  // namespace glassproof
