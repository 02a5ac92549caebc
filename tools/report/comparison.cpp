#include "report/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/image_difference.h"
#include "report/formats.h"
#include "report/timings.h"

namespace glassproof {
namespace {

const char* NameOf(Likeness likeness) {
  constexpr const char* kNames[] = {"identical", "equivalent", "inconclusive", "changed"};
  return kNames[static_cast<int>(likeness)];
}

double MillisecondsOf(std::span<const double> seconds) {
  return 1000 * Median({seconds.begin(), seconds.end()});
}

std::string InWords(const TimeRatio& time) {
  return fmt::format("{:.3f} (95%: {:.3f} to {:.3f})", time.ratio, time.low, time.high);
}

}  // namespace

// Each round gives one ratio. Their logarithms have Student's t distribution.
TimeRatio RatioOf(std::span<const PassTimes> passes) {
  static_assert(kTimingRounds == 10, "the quantile is for nine degrees of freedom");
  constexpr double kQuantile = 2.262, kShortest = 1e-9;
  double sum = 0, squares = 0;
  for (int round = 0; round < kTimingRounds; ++round) {
    double before = 0, after = 0;
    for (const PassTimes& pass : passes)
      before += pass.old_seconds[round], after += pass.new_seconds[round];
    const double ratio = std::log(std::max(after, kShortest) / std::max(before, kShortest));
    sum += ratio, squares += ratio * ratio;
  }
  const double mean = sum / kTimingRounds;
  const double variance = std::max(squares - sum * mean, 0.0) / (kTimingRounds - 1);
  const double margin = kQuantile * std::sqrt(variance / kTimingRounds);
  return {std::exp(mean), std::exp(mean - margin), std::exp(mean + margin)};
}

std::string Describe(const ShaderComparison& comparison) {
  std::string text = fmt::format(
      "Times at {}{}, in median milliseconds:\n  {:<16}{:<9}{:>9}{:>9}  new / old\n",
      comparison.timed_at, comparison.device.software ? ", on a software device and not a GPU" : "",
      "pass", "path", "old", "new");
  for (const PassTimes& pass : comparison.times) {
    text += fmt::format("  {:<16}{:<9}{:>9}{:>9}  {}  {}\n", pass.pass, pass.path,
                        Milliseconds(MillisecondsOf(pass.old_seconds)),
                        Milliseconds(MillisecondsOf(pass.new_seconds)),
                        InWords(RatioOf({&pass, 1})), NameOf(pass.likeness));
  }
  return text + fmt::format("Time, new over old: {}\n{}\nVerdict: {}",
                            InWords(RatioOf(comparison.times)), comparison.reason,
                            NameOf(comparison.verdict));
}

void WriteComparison(ReportFolder& folder, const ShaderComparison& comparison) {
  const ImageDifference difference = CompareImages(comparison.before, comparison.after, 0);
  const auto ratio = [](const TimeRatio& time) {
    return OrderedJson{{"time_ratio", Number(time.ratio)},
                       {"time_ratio_low", Number(time.low)},
                       {"time_ratio_high", Number(time.high)}};
  };
  OrderedJson json{{"verdict", NameOf(comparison.verdict)},
                   {"reason", comparison.reason},
                   {"old", comparison.old_name},
                   {"new", comparison.new_name},
                   {"device", ToJson(comparison.device)}};
  json.update(ratio(RatioOf(comparison.times)));
  json["timed_at"] = comparison.timed_at;
  json["passes"] = OrderedJson::array();
  for (const PassTimes& pass : comparison.times) {
    OrderedJson row{{"pass", pass.pass},
                    {"path", pass.path},
                    {"shader", pass.shader},
                    {"verdict", NameOf(pass.likeness)},
                    {"old_ms", Number(MillisecondsOf(pass.old_seconds))},
                    {"new_ms", Number(MillisecondsOf(pass.new_seconds))}};
    row.update(ratio(RatioOf({&pass, 1})));
    json["passes"].push_back(row);
  }
  json["pictures"] = {{"of", comparison.pictured},
                      {"rect", ToJson(comparison.before.Bounds())},
                      {"differing_pixels", difference.count},
                      {"bounds", ToJson(difference.box)},
                      {"worst",
                       {{"x", difference.worst_x},
                        {"y", difference.worst_y},
                        {"levels", std::lround(difference.worst)}}}};

  const bool changed = comparison.verdict >= Likeness::Inconclusive;
  const SceneRecord test{
      comparison.new_name, 0, false, "", changed ? comparison.reason : "", "compare"};
  folder.Finish(
      {{"before.png", EncodePng(comparison.before)},
       {"after.png", EncodePng(comparison.after)},
       {"diff.png", EncodePng(DrawDifference(comparison.before, comparison.after, difference, 0))},
       {"results.json", JsonLines(json)},
       {"junit.xml", JUnitXml({test}, json["device"], "")},
       {"index.html", WebPage("comparison", JsonText(json), {"viewer.js", "comparison.js"})}});
}

}  // namespace glassproof
