// What `compare` found.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "judge/findings.h"
#include "judge/verdict.h"

namespace glassproof {

// From the best to the worst.
enum class Likeness { Identical, Equivalent, Inconclusive, Changed };

const char* NameOf(Likeness likeness);

inline constexpr int kTimingRounds = 10;

struct PassTimes {
  std::array<double, kTimingRounds> old_seconds{}, new_seconds{};
  std::string pass, path, shader;
  Likeness likeness = Likeness::Identical;
};

// New over old, with a confidence interval of at least 95%.
struct TimeRatio {
  double ratio = 1, low = 1, high = 1;
};
TimeRatio RatioOf(std::span<const PassTimes> passes);  // of their sum

struct ShaderComparison : Circumstances {
  double tolerance = 0;  // in levels, of a change that is meant to be lossy
  double effort = 1;     // the share of a whole search that looks for inputs
  bool by_name = false;  // the program finds each input by reflection, wherever it has moved
  std::string old_name, new_name;
  DeviceInfo device;
  Likeness verdict = Likeness::Identical;
  bool inputs_moved = false;  // which is all that leaves it inconclusive
  std::string reason;         // in words
  std::string pictured;       // what the pictures show
  Image8 before, after;
  double white = 1;  // the value that they show as 255

  // Of two files. For folders, the pictures' own differences stand for these.
  struct Worst {
    int x = 0, y = 0;
    double levels = 0;
  } worst;
  Image<float> errors;      // of the exact results, in levels
  PackedReadings readings;  // of the exact results
  std::string largest;      // the largest of those, in words
  double largest_difference = 0;
  std::optional<double> proved, coverage;
  std::array<std::vector<FoundHazard>, 2> hazards;  // the old shader's, and the new one's

  std::vector<Likeness> passes;  // of two aligned jobs, the verdict on each pass as it was given
  std::string timed_at;          // the resolution
  std::vector<PassTimes> times;
};

// Its reason, and of a change the largest difference.
inline std::string WithLargest(const ShaderComparison& comparison) {
  return comparison.verdict == Likeness::Changed && comparison.largest_difference > 0
             ? comparison.reason + " The largest difference is " + comparison.largest + '.'
             : comparison.reason;
}

}  // namespace glassproof
