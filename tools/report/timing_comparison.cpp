#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "report/timings.h"

namespace glassproof {
namespace {

constexpr double kSigmas = 5;
constexpr double kSmallestShare = 0.10;           // clocks drift this much between runs
constexpr double kSmallestMilliseconds = 0.0005;  // near the timestamps' own step
constexpr std::size_t kFewestRepetitions = 3;

struct Measurement {
  double median = 0, fastest = 0;
  double noise = 0;  // a standard deviation, as a share of the median
  bool noise_known = false;
};
using Measurements = std::map<std::string, Measurement>;

// The scaled median absolute deviation, which a stray slow repetition does not move.
double RobustSigma(std::vector<double> values, double median) {
  for (double& value : values) value = std::abs(value - median);
  return 1.4826 * Median(values);
}

// A few repetitions often agree by luck, so no entry counts as quieter than the run's typical one.
Measurements Measure(const Timings& timings) {
  Measurements measurements;
  std::vector<double> noises;
  for (const auto& [name, values, instructions] : timings.entries) {
    if (values.empty()) continue;
    Measurement measurement{Median(values), std::ranges::min(values)};
    if (values.size() >= kFewestRepetitions && measurement.median > 0) {
      measurement.noise = RobustSigma(values, measurement.median) / measurement.median;
      measurement.noise_known = true;
      noises.push_back(measurement.noise);
    }
    measurements[name] = measurement;
  }
  const double typical = Median(noises);
  for (auto& entry : measurements) entry.second.noise = std::max(entry.second.noise, typical);
  return measurements;
}

// "N <what>: a, b, c, ..."
void WarnOf(const std::vector<std::string>& names, const std::string& what, Comparison& to) {
  constexpr std::size_t kNamed = 3;
  if (names.empty()) return;
  std::string text = std::to_string(names.size()) + " " + what + ": " + names[0];
  for (std::size_t i = 1; i < std::min(names.size(), kNamed); ++i) text += ", " + names[i];
  to.warnings.push_back(names.size() > kNamed ? text + ", ..." : text);
}

}  // namespace

double Median(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Comparison CompareTimings(const Timings& baseline, const Timings& now) {
  Comparison comparison;
  if (baseline.adapter != now.adapter) {
    comparison.warnings.push_back("the adapter differs: the baseline ran on \"" + baseline.adapter +
                                  "\", this run on \"" + now.adapter + "\"");
  }

  const Measurements before = Measure(baseline), after = Measure(now);
  std::vector<std::string> only_before, only_after, unrepeated;
  for (const auto& entry : before) {
    if (!after.contains(entry.first)) only_before.push_back(entry.first);
  }
  for (const auto& [name, current] : after) {
    if (!before.contains(name)) {
      only_after.push_back(name);
      continue;
    }
    const Measurement& old = before.at(name);
    ++comparison.compared;
    if (!old.noise_known || !current.noise_known) unrepeated.push_back(name);

    const double least = std::max(kSmallestShare * old.median, kSmallestMilliseconds);
    const double noise = kSigmas * std::hypot(old.noise, current.noise) * old.median;
    // Interference only ever adds time, so a real slowdown shows in the fastest repetition too.
    if (current.median - old.median > noise && current.fastest - old.median > least) {
      comparison.slowdowns.push_back(fmt::format(
          "{}: {} ms, was {} ms; noise explains up to {} ms", name, Milliseconds(current.median),
          Milliseconds(old.median), Milliseconds(old.median + std::max(noise, least))));
    }
  }
  WarnOf(only_before, "in the baseline but not timed now", comparison);
  WarnOf(only_after, "missing from the baseline", comparison);
  WarnOf(unrepeated, "with too few repetitions to measure their noise", comparison);
  return comparison;
}

}  // namespace glassproof
