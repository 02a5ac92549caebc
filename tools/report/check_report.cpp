#include "report/check_report.h"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/image_file.h"
#include "report/formats.h"

namespace glassproof {
namespace {

using Reach = FoundHazard::Reach;

bool ReachesOutput(const FoundHazard& hazard) { return hazard.reach == Reach::Output; }
bool IsOutside(const CheckedOutput& output) { return output.result.failure.has_value(); }

std::string VerdictOf(const CheckResult& result) {
  const char* drawn = result.of_candidate ? "The candidate has" : "The GPU drew";
  if (!result.error.empty()) return "The check did not finish";
  if (std::ranges::any_of(result.outputs, IsOutside))
    return drawn + std::string(" what the shader does not allow");
  if (std::ranges::any_of(result.hazards, ReachesOutput)) return "A hazard reaches the output";
  if (result.ConstrainsNothing()) return "Nothing was proved: every pixel is unconstrained";
  return drawn + std::string(" what the shader allows");
}

OrderedJson HazardJson(const FoundHazard& hazard) {
  const auto or_null = [](bool known, const OrderedJson& value) {
    return known ? value : OrderedJson();
  };
  return {{"kind", hazard.kind},
          {"description", hazard.description},
          {"reaches_output", ReachesOutput(hazard)},
          {"pass", hazard.pass},
          {"instruction", or_null(hazard.number >= 0, hazard.instruction)},
          {"instruction_number", or_null(hazard.number >= 0, hazard.number)},
          {"file", hazard.file},
          {"line", or_null(hazard.line > 0, hazard.line)},
          {"pixels", hazard.count},
          {"first", {hazard.x, hazard.y}}};
}

std::string DescribeOutput(const CheckedOutput& output, bool of_candidate) {
  const PassResult& result = output.result;
  const std::string unit = result.unit.empty() ? "" : " " + result.unit;
  const std::string text = fmt::format(
      "{}: {}, {}, {} {}\n  half width     median {}{}, 99th percentile {}\n  unconstrained  {}",
      result.pass, output.name, result.target, result.pixels,
      result.unit.empty() ? "elements" : "pixels", Significant(output.median_width, 3), unit,
      Significant(output.p99_width, 3), result.unconstrained);
  if (!result.failure) return text + "\n  outside        0";

  const PassFailure& failure = *result.failure;
  if (!failure.cause.empty())
    return fmt::format("{}\n  outside        {}; {}", text, failure.bad_pixels, failure.cause);
  const auto worst = [&](const Float4& of) { return Significant(of[failure.worst_channel], 7); };
  return fmt::format(
      "{}\n  outside        {}; the worst is ({}, {}), whose {} is {} and not in [{}, {}]{}{}",
      text, failure.bad_pixels, failure.worst_x, failure.worst_y, "RGBA"[failure.worst_channel],
      worst(failure.worst.actual), worst(failure.worst.low), worst(failure.worst.high),
      failure.pattern.empty() ? "" : "\n  looks          " + failure.pattern,
      of_candidate ? "" : fmt::format("\n  at fault       {}", Explain(Blame::Driver)));
}

// Gathers the output's files, by name. One that this run does not have is empty.
OrderedJson OutputJson(const CheckedOutput& output, const std::string& prefix,
                       std::map<std::string, std::string>& files) {
  const PassResult& result = output.result;
  OrderedJson names{{"rect", ToJson(output.expected.Bounds())}};
  const auto add = [&](const char* key, const std::string& name, const std::string& bytes) {
    files[prefix + name] = bytes;
    if (!bytes.empty()) names[key] = prefix + name;
  };
  const bool pictured = result.failure && !result.failure->diff.Empty();
  add("reference", "expected.png", EncodePng(output.expected));
  add("gpu", "gpu.png", EncodePng(output.actual));
  add("unconstrained", "unconstrained.png", EncodePng(output.widths));
  add("diff", "diff.png", pictured ? EncodePng(result.failure->diff) : "");
  const bool read = pictured && !result.failure->readings.Empty();
  add("readings", "pixel-readings.js",
      read ? ReadingsScript(result.failure->readings, result.failure->readings.Bounds()) : "");
  return {{"pass", result.pass},
          {"name", output.name},
          {"format", result.target},
          {"unit", result.unit},
          {"passed", !result.failure},
          {"pixels", result.pixels},
          {"unconstrained", result.unconstrained},
          {"median_half_width", Number(output.median_width)},
          {"p99_half_width", Number(output.p99_width)},
          {"worst_error", Number(result.worst_error)},
          {"failure", result.failure ? ToJson(result, *result.failure) : OrderedJson()},
          {"files", names}};
}

}  // namespace

bool CheckResult::Passed() const {
  return error.empty() && !ConstrainsNothing() && std::ranges::none_of(outputs, IsOutside) &&
         std::ranges::none_of(hazards, ReachesOutput);
}

std::string Describe(const FoundHazard& hazard) {
  constexpr const char* kLabels[] = {"hazard", "warning", "warning"};
  constexpr const char* kReaches[] = {"reaches the output at", "is absorbed before the output at",
                                      "may occur, if rounding goes one way, at"};
  const auto reach = static_cast<int>(hazard.reach);
  return fmt::format(
      "{}{}: {}: {}\n{}  {} {} pixel{}, first at ({}, {})", hazard.file,
      hazard.line > 0 ? fmt::format(":{}", hazard.line) : "", kLabels[reach], hazard.description,
      hazard.number < 0 ? ""
                        : fmt::format("  instruction {}: {}\n", hazard.number, hazard.instruction),
      kReaches[reach], hazard.count, hazard.count == 1 ? "" : "s", hazard.x, hazard.y);
}

std::string Describe(const CheckResult& result) {
  constexpr std::size_t kMostHazards = 10;
  std::string text;
  for (const CheckedOutput& output : result.outputs)
    text += DescribeOutput(output, result.of_candidate) + '\n';
  for (std::size_t i = 0; i < std::min(result.hazards.size(), kMostHazards); ++i)
    text += Describe(result.hazards[i]) + '\n';
  if (result.hazards.size() > kMostHazards)
    text += fmt::format("The report has {} more.\n", result.hazards.size() - kMostHazards);
  return text + (result.Passed() ? "PASS: " : "FAIL: ") + VerdictOf(result) + '.';
}

void WriteCheckReport(ReportFolder& folder, const CheckResult& result, const fs::path& candidate) {
  std::size_t unconstrained = 0;
  for (const CheckedOutput& output : result.outputs) unconstrained += output.result.unconstrained;
  OrderedJson json{{"passed", result.Passed()},
                   {"verdict", VerdictOf(result)},
                   {"error", result.error.empty() ? OrderedJson() : OrderedJson(result.error)},
                   {"subject", result.subject},
                   {"reproduce", result.reproduce},
                   {"candidate", result.of_candidate},
                   {"device", ToJson(result.device)},
                   {"unconstrained", unconstrained},
                   {"median_half_width",
                    Number(result.outputs.empty() ? 0 : result.outputs.back().median_width)},
                   {"hazards", OrderedJson::array()},
                   {"possible_hazards", OrderedJson::array()},
                   {"notes", result.notes},
                   {"seconds", Number(result.seconds, 3)},
                   {"outputs", OrderedJson::array()}};
  for (const FoundHazard& hazard : result.hazards)
    json[hazard.reach == Reach::Possible ? "possible_hazards" : "hazards"].push_back(
        HazardJson(hazard));
  std::map<std::string, std::string> files;
  for (std::size_t i = 0; i < result.outputs.size(); ++i) {
    const std::string prefix =
        i + 1 == result.outputs.size() ? "" : fmt::format("output-{}-", i + 1);
    json["outputs"].push_back(OutputJson(result.outputs[i], prefix, files));
  }

  std::vector<SceneRecord> cases;
  if (result.error.empty()) {
    const std::string failure =
        VerdictOf(result) + '\n' + Describe(result) + "\nReproduce with: " + result.reproduce;
    cases.push_back(
        {result.subject, result.seconds, false, "", result.Passed() ? "" : failure, "check"});
  }
  files["results.json"] = JsonLines(json);
  files["junit.xml"] = JUnitXml(cases, json["device"], result.error);
  files["index.html"] =
      WebPage("check", files["results.json"], {"viewer.js", "failure.js", "check.js"});
  if (SameFile(candidate, folder.Location() / "gpu.png")) files.erase("gpu.png");
  folder.Finish(files);
}

}  // namespace glassproof
