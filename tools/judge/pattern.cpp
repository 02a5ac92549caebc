#include "judge/pattern.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

using Eigen::Array4d;
using Spot = std::pair<int, int>;

Array4d ColorAt(const Image8& image, int x, int y) {
  const Rgba8& pixel = image.Clamped(x, y);
  return Array4d(pixel[0], pixel[1], pixel[2], pixel[3]);
}

Array4d Bilinear(const Image8& image, double x, double y) {
  const int i = static_cast<int>(std::floor(x)), j = static_cast<int>(std::floor(y));
  const auto row = [&](int at) -> Array4d {
    return ColorAt(image, i, at) * (1 - (x - i)) + ColorAt(image, i + 1, at) * (x - i);
  };
  return row(j) * (1 - (y - j)) + row(j + 1) * (y - j);
}

std::string ShiftInWords(double x, double y) {
  std::string text = "shifted";
  if (x != 0) text += fmt::format(" {} px {}", std::abs(x), x > 0 ? "right" : "left");
  if (y != 0)
    text += fmt::format("{} {} px {}", x != 0 ? " and" : "", std::abs(y), y > 0 ? "down" : "up");
  return text;
}

// Keeps the guess that comes nearest to the actual picture.
struct Contest {
  double ErrorOf(const std::function<Array4d(int, int)>& guess) const {
    double error = 0;
    for (const auto& [x, y] : places) {
      error += (guess(x, y) - ColorAt(actual, x, y)).abs().sum();
      if (error > to_beat) break;
    }
    return error;
  }

  void Try(std::string name, const std::function<Array4d(int, int)>& guess) {
    if (const double error = ErrorOf(guess); error < to_beat)
      to_beat = error, best = std::move(name);
  }

  const Image8& actual;
  std::vector<Spot> places;
  double to_beat = HUGE_VAL;
  std::string best;
};

void TryPlaces(Contest& contest, const Image8& expected) {
  const Region bounds = expected.Bounds();
  const int right = bounds.left + bounds.right - 1, bottom = bounds.top + bounds.bottom - 1;
  contest.Try("flipped top to bottom",
              [&](int x, int y) { return ColorAt(expected, x, bottom - y); });
  contest.Try("flipped left to right",
              [&](int x, int y) { return ColorAt(expected, right - x, y); });
  contest.Try("flipped both ways",
              [&](int x, int y) { return ColorAt(expected, right - x, bottom - y); });
  constexpr double kShifts[] = {0, 1, -1, 0.5, -0.5, 2, -2, 3, -3, 4, -4};
  for (const double dy : kShifts) {
    for (const double dx : kShifts)
      contest.Try(ShiftInWords(dx, dy),
                  [&](int x, int y) { return Bilinear(expected, x - dx, y - dy); });
  }
}

void TryColors(Contest& contest, const Image8& expected) {
  for (std::array order{0, 1, 2, 3}; std::ranges::next_permutation(order).found;) {
    std::string name = "like swapped channels: RGBA holds ";
    for (const int channel : order) name += "RGBA"[channel];
    contest.Try(name, [&](int x, int y) -> Array4d { return ColorAt(expected, x, y)(order); });
  }
  const auto try_curve = [&](const std::string& what, const auto& curve) {
    std::array<double, 256> levels{};
    for (int level = 0; level < 256; ++level) levels[level] = 255 * curve(level / 255.0);
    contest.Try("like a gamma error: " + what, [&](int x, int y) {
      const Rgba8& pixel = expected(x, y);
      return Array4d(levels[pixel[0]], levels[pixel[1]], levels[pixel[2]], pixel[3]);
    });
  };
  try_curve("encoded as sRGB once too often", [](double v) {
    return v < 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
  });
  try_curve("decoded from sRGB once too often",
            [](double v) { return v < 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); });
  for (int tenths = 11; tenths <= 26; ++tenths) {
    const double gamma = tenths / 10.0;
    try_curve(fmt::format("raised to the power {}", gamma),
              [=](double v) { return std::pow(v, gamma); });
    try_curve(fmt::format("raised to the power 1 / {}", gamma),
              [=](double v) { return std::pow(v, 1 / gamma); });
  }
}

}  // namespace

std::string PatternOf(const Image8& expected, const Image8& actual) {
  // Pixels that differ by more than rounding, and enough of them to rule out luck.
  constexpr std::size_t kFewest = 16, kMost = 1000;
  std::vector<Spot> differing;
  expected.Bounds().ForEach([&](int x, int y) {
    if ((ColorAt(expected, x, y) - ColorAt(actual, x, y)).abs().maxCoeff() > 1)
      differing.emplace_back(x, y);
  });
  if (differing.size() < kFewest) return {};
  Contest contest{actual};
  const std::size_t count = std::min(differing.size(), kMost);
  for (std::size_t i = 0; i < count; ++i)
    contest.places.push_back(differing[i * differing.size() / count]);

  // A guess must explain most of the difference. Over one flat colour, too many guesses would.
  const auto as_first = [&](const Spot& place) {
    return expected(place.first, place.second) == expected(differing[0].first, differing[0].second);
  };
  contest.to_beat = contest.ErrorOf([&](int x, int y) { return ColorAt(expected, x, y); }) / 6;
  TryPlaces(contest, expected);
  if (!std::ranges::all_of(contest.places, as_first)) TryColors(contest, expected);
  return contest.best;
}

}  // namespace glassproof
