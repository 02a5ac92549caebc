#include "report/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/image_difference.h"
#include "report/formats.h"
#include "report/timings.h"

namespace glassproof {
namespace {

// In the heat map, a smaller difference is not red even if it is the largest.
constexpr float kLeastRedLevels = 64;

// Old and new in the two rounds whose ratios are the middle ones, so that new over old is the
// ratio. The median of each side by itself may come from other rounds, and disagree with it.
std::pair<double, double> MillisecondsOf(const PassTimes& pass) {
  std::array<int, kTimingRounds> rounds{};
  std::iota(rounds.begin(), rounds.end(), 0);
  std::ranges::sort(rounds, {}, [&](int round) {
    return std::atan2(pass.new_seconds[round], pass.old_seconds[round]);  // a time may be zero
  });
  const auto middle = [&](const auto& seconds) {
    return 1000 *
           std::sqrt(seconds[rounds[kTimingRounds / 2 - 1]] * seconds[rounds[kTimingRounds / 2]]);
  };
  return {middle(pass.old_seconds), middle(pass.new_seconds)};
}

std::string InWords(const TimeRatio& time) {
  return fmt::format("{:.3f} (95%: {:.3f} to {:.3f})", time.ratio, time.low, time.high);
}

std::string DescribeTimes(const ShaderComparison& comparison) {
  if (comparison.times.empty()) return "";
  std::size_t width = 15;
  for (const PassTimes& pass : comparison.times) width = std::max(width, pass.pass.size());
  std::string text = fmt::format(
      "Times at {}{}, in milliseconds, of the median rounds:\n  {:<{}} {:<9}{:>9}{:>9}  new / "
      "old\n",
      comparison.timed_at, comparison.device.software ? ", on a software device and not a GPU" : "",
      "pass", width, "path", "old", "new");
  for (const PassTimes& pass : comparison.times) {
    const auto [old_ms, new_ms] = MillisecondsOf(pass);
    text += fmt::format("  {:<{}} {:<9}{:>9}{:>9}  {}  {}\n", pass.pass, width, pass.path,
                        Milliseconds(old_ms), Milliseconds(new_ms), InWords(RatioOf({&pass, 1})),
                        NameOf(pass.likeness));
  }
  return text + fmt::format("Time, new over old: {}\n", InWords(RatioOf(comparison.times)));
}

// As a number, and in words.
std::pair<double, std::string> LargestOf(const ShaderComparison& comparison) {
  if (!comparison.largest.empty()) return {comparison.largest_difference, comparison.largest};
  const ImageDifference difference = CompareImages(comparison.before, comparison.after, 0);
  if (!comparison.errors.Empty() || difference.count == 0) return {0, "none"};
  return {difference.worst / 255,
          fmt::format("{:g} levels in {}, pixel ({}, {})", difference.worst, comparison.pictured,
                      difference.worst_x, difference.worst_y)};
}

// Where the exact results differ, or else where the pictures do.
std::pair<ImageDifference, IndexedImage> DifferenceOf(const ShaderComparison& comparison) {
  if (comparison.errors.Empty()) {
    const ImageDifference difference = CompareImages(comparison.before, comparison.after, 0);
    return {difference,
            DrawDifference(comparison.before, comparison.after, difference, 0, kLeastRedLevels)};
  }
  const auto [x, y, levels] = comparison.worst;
  ImageDifference difference{.worst = levels, .worst_x = x, .worst_y = y};
  comparison.errors.Bounds().ForEach([&](int i, int j) {
    if (comparison.errors(i, j) == 0) return;
    ++difference.count;
    difference.box = difference.box | Region{i, j, i + 1, j + 1};
  });
  return {difference, HeatMap(comparison.before, comparison.errors, kLeastRedLevels)};
}

}  // namespace

std::string Describe(const ShaderComparison& comparison, const std::string& setting) {
  std::string text =
      comparison.verdict != Likeness::Inconclusive
          ? ""
          : fmt::format("Inconclusive: {}\n{}\n", comparison.reason, DescribeAdvice(comparison));
  text += DescribeAssumptions(comparison) + setting + '\n';
  for (const int side : {0, 1}) {
    if (!comparison.hazards[side].empty())
      text += fmt::format("In the {} shader:\n{}", side == 0 ? "old" : "new",
                          Describe(comparison.hazards[side]));
  }
  return text + DescribeTimes(comparison) +
         fmt::format("Largest difference: {}\n{}\n{}Verdict: {}", LargestOf(comparison).second,
                     comparison.reason,
                     comparison.verdict == Likeness::Inconclusive ? "" : DescribeAdvice(comparison),
                     NameOf(comparison.verdict));
}

void WriteComparison(ReportFolder& folder, const ShaderComparison& comparison) {
  const auto [difference, heat_map] = DifferenceOf(comparison);
  const auto share = [](std::optional<double> value) {
    return value ? OrderedJson(Share(*value)) : OrderedJson();
  };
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
  const auto [largest, in_words] = LargestOf(comparison);
  json.update({{"largest_difference", Number(largest, 7)},
               {"largest", in_words},
               {"tolerance", comparison.tolerance},
               {"proved", share(comparison.proved)},
               {"coverage", share(comparison.coverage)},
               {"hazards", OrderedJson::array()}});
  for (HazardWriter writer(folder); const int side : {0, 1}) {
    for (const FoundHazard& hazard : comparison.hazards[side]) {
      json["hazards"].push_back(writer.Write(hazard));
      json["hazards"].back()["in"] = side == 0 ? "old" : "new";
    }
  }
  json.update(ToJson(static_cast<const Circumstances&>(comparison)));
  if (!comparison.times.empty()) json.update(ratio(RatioOf(comparison.times)));
  json["timed_at"] = comparison.timed_at;
  json["passes"] = OrderedJson::array();
  for (const PassTimes& pass : comparison.times) {
    const auto [old_ms, new_ms] = MillisecondsOf(pass);
    OrderedJson row{{"pass", pass.pass},        {"path", pass.path},
                    {"shader", pass.shader},    {"verdict", NameOf(pass.likeness)},
                    {"old_ms", Number(old_ms)}, {"new_ms", Number(new_ms)}};
    row.update(ratio(RatioOf({&pass, 1})));
    json["passes"].push_back(row);
  }
  json["pictures"] = {{"of", comparison.pictured},
                      {"white", comparison.white},
                      {"red", Number(std::max<double>(difference.worst, kLeastRedLevels))},
                      {"rect", ToJson(comparison.before.Bounds())},
                      {"differing_pixels", difference.count},
                      {"bounds", ToJson(difference.box)},
                      {"worst",
                       {{"x", difference.worst_x},
                        {"y", difference.worst_y},
                        {"levels", Number(difference.worst)}}}};

  const bool exact = !comparison.readings.tiles.empty();
  const PackedReadings of_pictures =
      exact ? PackedReadings() : ReadingsOfPictures(comparison.before, comparison.after);
  json["pictures"]["exact"] = exact;
  json["pictures"]["files"] = WriteViewerFiles(
      folder, comparison.before.Bounds(),
      {PictureFile("reference", "before.png", comparison.before),
       PictureFile("gpu", "after.png", comparison.after),
       {"diff", "diff.png", [&map = heat_map] { return EncodePng(map); }},
       ReadingsFile("pixel-readings.js", exact ? comparison.readings : of_pictures)});
  const std::string reason =
      comparison.verdict < Likeness::Inconclusive
          ? ""
          : fmt::format("{}: {}", NameOf(comparison.verdict), comparison.reason);
  const std::string text = JsonLines(json);
  json["note_passes"] = PassesOfNotes(comparison);
  folder.Finish(VerdictFiles(
      json, text, {OnlyCase("compare", comparison.new_name, 0, reason, Describe(comparison))},
      WebPage("comparison", JsonText(json),
              {"readings.js", "readout.js", "viewer.js", "findings.js", "hazards.js",
               "comparison.js"})));
}

}  // namespace glassproof
