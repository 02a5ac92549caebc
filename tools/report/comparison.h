// What `compare` found, and the files that it leaves behind, as docs/changes.md describes them.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "report/report_folder.h"
#include "report/verdict.h"

namespace glassproof {

// From the best to the worst.
enum class Likeness { Identical, Equivalent, Inconclusive, Changed };

inline constexpr int kTimingRounds = 10;

struct PassTimes {
  std::array<double, kTimingRounds> old_seconds{}, new_seconds{};
  std::string pass, path, shader;
  Likeness likeness = Likeness::Identical;
};

// New over old, with its 95% confidence interval.
struct TimeRatio {
  double ratio = 1, low = 1, high = 1;
};
TimeRatio RatioOf(std::span<const PassTimes> passes);  // of their sum

struct ShaderComparison {
  std::string old_name, new_name;
  DeviceInfo device;
  Likeness verdict = Likeness::Identical;
  std::string reason;    // in words
  std::string pictured;  // what the pictures show
  Image8 before, after;
  std::string timed_at;  // the resolution
  std::vector<PassTimes> times;
};

std::string Describe(const ShaderComparison& comparison);
void WriteComparison(ReportFolder& folder, const ShaderComparison& comparison);

}  // namespace glassproof
