// What `compare` found, and the files that it leaves behind, as docs/changes.md describes them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/findings.h"
#include "report/report_folder.h"
#include "judge/verdict.h"

namespace glassproof {

// From the best to the worst.
enum class Likeness { Identical, Equivalent, Inconclusive, Changed };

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
  std::string old_name, new_name;
  DeviceInfo device;
  Likeness verdict = Likeness::Identical;
  std::string reason;    // in words
  std::string pictured;  // what the pictures show
  Image8 before, after;
  double white = 1;  // the value that they show as 255

  // Of two files. For folders, the pictures' own differences stand for these.
  struct Worst {
    int x = 0, y = 0;
    double levels = 0;
  } worst;
  Image<float> errors;  // of the exact results, in levels
  std::string largest;  // the largest of those, in words
  double largest_difference = 0;
  std::optional<double> proved, coverage;
  std::array<std::vector<FoundHazard>, 2> hazards;  // the old shader's, and the new one's

  std::string timed_at;  // the resolution
  std::vector<PassTimes> times;
};

// `setting` is lines on where it ran, to stand after the notes.
std::string Describe(const ShaderComparison& comparison, const std::string& setting = "");
void WriteComparison(ReportFolder& folder, const ShaderComparison& comparison);

}  // namespace glassproof
