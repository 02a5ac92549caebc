#include "check/draws.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <string>
#include <vector>

#include "check/names.h"
#include "io/text.h"

namespace glassproof {
namespace {

bool IsFloat(const Knob& knob) {
  return knob.use.as_float.value_or(knob.first.scalar == dxbc::Scalar::Float);
}

bool IsTransform(const Knob& knob) { return knob.first.OfMatrix() && IsFloat(knob); }

// From 0 to 1. Successive seeds are far apart, and none repeats.
double Spread(int seed) { return std::fmod(0.7 + seed * std::numbers::phi, 1); }

double ThreeDigits(double number) {
  if (number == 0) return 0;
  const double scale = std::pow(10, 2 - std::floor(std::log10(std::abs(number))));
  return std::round(number * scale) / scale;
}

// Options 0 and 1 turn a little and move a little, whether vectors are rows or columns. Option 2
// mixes like a matrix of colours.
double TransformAt(int option, int row, int column, int seed) {
  const double jitter = Spread(seed + 4 * row + column);
  if (row == 3 || column == 3) return row == column ? 1 : 0.02 + 0.05 * jitter;
  if (option == 2) return (row == column ? 0.6 : 0.05) + 0.15 * jitter;
  const Eigen::Vector3d axis(0.3 + 0.2 * Spread(seed), 0.6 + 0.2 * Spread(seed + 1), 1);
  const double angle = (option == 0 ? 0.15 : -0.5) * (1 + Spread(seed + 2));
  return Eigen::AngleAxisd(angle, axis.normalized()).matrix()(row, column) * (0.98 + 0.02 * jitter);
}

std::vector<Draw> FloatDraws(const Knob& knob) {
  const bool of_array = knob.name.find("[]") != knob.name.npos;
  switch (knob.use.use) {
    case Use::Weight: return {of_array ? Draw{0.04, 0.14} : Draw{0.2, 0.45}, {0.3, 0.1}};
    case Use::Scale: return {{0.85, 0.97}, {0.6, 0.4}};
    case Use::Period: return {{2.2, 3.8}, {5, 12}};
    case Use::Exponent: return {{1.6, 2.4}, {0.4, 0.8}};
    case Use::Offset: return {{0.35, 0.9}, {0.3, 0.6, &Sizes::picture}};
    case Use::Level: return {{0.6, 1.4}, {0}};
    case Use::Extent:
      return {{1, 1, &Sizes::picture}, {0.7, 0.9, &Sizes::picture}};  // or a source's
    case Use::Texel:
      if (of_array) return {{-3, 3, &Sizes::picture, -1}};
      return {{1, 1, &Sizes::picture, -1}, {1.1, 1.9, &Sizes::picture, -1}};
    default: return {};
  }
}

std::vector<Draw> WholeDraws(const Knob& knob, double shortest) {
  switch (knob.use.use) {
    case Use::Scale: return IsFloat(knob) ? std::vector<Draw>{} : std::vector<Draw>{{1}, {2}};
    case Use::Offset:
    case Use::Level: return IsFloat(knob) ? std::vector<Draw>{} : std::vector<Draw>{{1, 2}, {0}};
    case Use::Extent: return {{1, 1, &Sizes::picture}};
    case Use::Bound: return {{1, 1, &Sizes::threads}};
    case Use::Index: return {{std::min(shortest - 1, 1.0), std::min(shortest - 1, 3.0)}, {0}};
    case Use::Count:
      return {{std::min(shortest, 3.0), std::min(shortest, 6.0)}, {std::min(shortest, 2.0)}};
    default: return {};
  }
}

}  // namespace

bool Knob::MayBeLarge() const {
  if (range || options == 1) return false;
  if (kind == Kind::Contents) return first.scalar != dxbc::Scalar::Float || !data.integers.empty();
  return kind == Kind::Constant && use.use <= Use::Level && !use.IsChoice() &&
         first.scalar != dxbc::Scalar::Bool && !IsFloat(*this);
}

void AddDraws(Knob& knob, Word shortest_array) {
  ConstantUse& use = knob.use;
  std::vector<Draw>& draws = knob.draws = {};
  const auto add = [&](std::initializer_list<Draw> more) { draws.insert(draws.end(), more); };
  if (IsTransform(knob) || knob.first.scalar == dxbc::Scalar::Bool) {
    add({{1}, {0}});
    knob.options = knob.usual = IsTransform(knob) ? 3 : 2;
    return;
  }
  if (use.use == Use::Any && !use.IsChoice()) {
    use.use = SuggestedUse(knob.name);
    use.axis = Lowercase(knob.name).find("height") != knob.name.npos ? 1 : knob.component % 2;
  }
  if (IsFloat(knob)) draws = FloatDraws(knob);
  if (draws.empty()) draws = WholeDraws(knob, shortest_array);

  const auto add_cases = [&] {
    for (const double number : use.cases) {
      if (number > 0 || (number < 0 && knob.first.scalar != dxbc::Scalar::Uint)) add({{number}});
    }
    if (use.cases.contains(0)) add({{0}});
  };
  if (draws.empty() && use.IsChoice()) add_cases();
  const auto fitting = static_cast<int>(draws.size());
  if (use.use == Use::Any && use.IsChoice() && fitting > 0) {
    knob.options = knob.usual = fitting;
    return;
  }
  if (!IsFloat(knob)) {
    add({{2, 7}, {7, 2}, {1}});
  } else if (SuggestsUpperEnd(knob.name)) {
    add({{1.5, 3}, {12, 6}, {0.6, 0.9}});
  } else {
    add({{0.35, 0.9}, {0.9, 0.35}, {1.1, 2.5}, {0.1, 0.3}});
  }
  add_cases();
  knob.usual = fitting > 0 ? fitting : static_cast<int>(draws.size());

  if (use.use == Use::Bound) add({{0.7, 0.9, &Sizes::threads}});
  if (IsFloat(knob)) {
    const auto& [larger, largest, smaller] = kOtherMagnitudes;
    add({smaller, larger, {-0.9, -0.35}, {1}, largest, {1, 1, &Sizes::picture, -1}});
    if (use.use == Use::Offset) add({{0}});
  } else {
    add({{8}, {16}, {64}, {0}});
  }
  if (use.use != Use::Count) add({{1, 1, &Sizes::picture}});
  knob.options = static_cast<int>(draws.size());
}

Word Drawn(const Knob& knob, int option, const dxbc::Constant& constant, int seed,
           const Sizes& sizes) {
  if (option == Knob::kZero) return 0;
  // A float holds it exactly, and it has bits that no thread's place in its group has.
  if (option == Knob::kLarge) return 0x10e00 | static_cast<Word>(0x100000 * Spread(seed));
  if (IsTransform(knob)) {
    const int row = constant.component / constant.columns,
              column = constant.component % constant.columns;
    return dxbc::AsWord(static_cast<float>(ThreeDigits(TransformAt(option, row, column, seed))));
  }
  const Draw& draw = knob.draws[option];
  double number = draw.low + (draw.high - draw.low) * Spread(seed);
  if (draw.size) {
    const auto [width, height, depth] = sizes.*draw.size;
    const int axis = knob.use.use >= Use::Offset ? knob.use.axis : knob.component % 2;
    number *= std::pow(axis == kAllAxes ? 1.0 * width * height * depth : (sizes.*draw.size)[axis],
                       draw.power);
  }
  const bool whole = knob.use.use >= Use::Index && option < knob.usual;
  if (!IsFloat(knob)) return static_cast<Word>(static_cast<std::int64_t>(std::llround(number)));
  return dxbc::AsWord(static_cast<float>(whole                   ? std::round(number)
                                         : draw.low == draw.high ? number
                                                                 : ThreeDigits(number)));
}

}  // namespace glassproof
