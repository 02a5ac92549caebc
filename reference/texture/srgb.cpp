#include "reference/texture/srgb.h"

#include <array>
#include <cmath>

#include "reference/numeric/precision.h"

namespace reference {
namespace {

// The linear numbers above which each level gives way to the next.
class SrgbSteps {
 public:
  explicit SrgbSteps(double (*above)(int level)) {
    for (int level = 0; level < 255; ++level) limits_[level] = above(level);
  }

  int LevelOf(double linear) const {
    int level = 0;
    for (int step = 128; step > 0; step /= 2)
      level += linear > limits_[level + step - 1] ? step : 0;
    return level;
  }

 private:
  std::array<double, 255> limits_{};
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
