#include "reference/texture/srgb.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "reference/numeric/precision.h"

namespace reference {
namespace {

// The linear numbers above which each level gives way to the next.
class SrgbSteps {
 public:
  explicit SrgbSteps(double (*above)(int level)) {
    for (int level = 0; level < 255; ++level) limits_[level] = above(level);
    limits_[255] = HUGE_VAL;
    for (int bin = 0, level = 0; bin <= kBins; ++bin) {
      while (1.0 * bin / kBins > limits_[level]) ++level;
      least_[bin] = static_cast<std::uint8_t>(level);
    }
  }

  int LevelOf(double linear) const {
    const int level = least_[static_cast<int>(linear > 0 ? std::min(linear, 1.0) * kBins : 0)];
    return level + (linear > limits_[level] ? 1 : 0);
  }

 private:
  static constexpr int kBins = 4096;  // each is narrower than any level

  std::array<double, 256> limits_{};
  std::array<std::uint8_t, kBins + 1> least_{};  // the level at each bin's start
};

}  // namespace

double LinearFromSrgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double SrgbFromLinear(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

const std::array<float, 256>& SrgbLevels() {
  static const auto kLevels = [] {
    std::array<float, 256> levels{};
    for (int level = 0; level < 256; ++level)
      levels[level] = static_cast<float>(LinearFromSrgb(level / 255.0));
    return levels;
  }();
  return kLevels;
}

int NearestSrgbLevel(double linear) {
  static const SrgbSteps kSteps([](int level) { return LinearFromSrgb((level + 0.5) / 255); });
  return kSteps.LevelOf(linear);
}

int LeastSrgbLevel(double linear) {
  static const SrgbSteps kSteps(
      [](int level) { return LinearFromSrgb((level + kSrgbStoreError) / 255); });
  return kSteps.LevelOf(linear);
}

int MostSrgbLevel(double linear) {
  static const SrgbSteps kSteps(
      [](int level) { return LinearFromSrgb((level + 1 - kSrgbStoreError) / 255); });
  return kSteps.LevelOf(linear);
}

}  // namespace reference
