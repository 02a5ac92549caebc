#include "report/check_report.h"

#include <fmt/format.h>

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

constexpr const char* kOutcomes[] = {"passed", "failed", "inconclusive"};

bool Counts(const FoundHazard& hazard) { return hazard.reach == FoundHazard::Reach::Output; }
bool IsOutside(const CheckedOutput& output) { return output.result.failure && !output.excused; }

std::string VerdictOf(const CheckResult& result) {
  const char* drawn = result.of_candidate ? "The candidate has" : "The GPU drew";
  if (!result.error.empty()) return "The check did not finish";
  if (std::ranges::any_of(result.outputs, IsOutside))
    return drawn + std::string(" what the shader does not allow");
  if (std::ranges::any_of(result.hazards, Counts)) return "A hazard reaches the output";
  if (result.Verdict() == Outcome::Failed)
    return "A hazard is possible, which fails under --strict";
  if (!result.Passed()) return "Too little was proved";
  return drawn + std::string(" what the shader allows");
}

std::string ReasonOf(const CheckResult& result) {
  if (result.Verdict() == Outcome::Inconclusive)
    return fmt::to_string(fmt::join(result.doubts, " "));
  const auto outside = std::ranges::find_if(result.outputs, IsOutside);
  if (!result.error.empty()) return result.error;
  if (outside != result.outputs.end()) {
    return fmt::format("{}: {} of {} is outside its bounds in {} of {} places.", VerdictOf(result),
                       outside->name, outside->result.pass, outside->result.failure->bad_pixels,
                       outside->result.pixels);
  }
  if (result.Passed()) {
    return fmt::format("{}: {} is proved, and {} of the instructions reach an output.",
                       VerdictOf(result), Percent(result.proved), Percent(result.Coverage()));
  }
  auto hazard = std::ranges::find_if(result.hazards, Counts);
  if (hazard == result.hazards.end())
    hazard = std::ranges::find_if(result.hazards, &FoundHazard::IsFinding);
  return fmt::format("{}: {}, at {}.", VerdictOf(result), hazard->description,
                     Describe(hazard->place));
}

std::string DescribeOutput(const CheckedOutput& output, bool of_candidate) {
  const PassResult& result = output.result;
  const std::string unit = result.unit.empty() ? "" : " " + result.unit;
  const std::string text = fmt::format(
      "{}: {}, {}, {} {}\n  proved         {} of the {} written\n"
      "  half width     median {}{}, 99th percentile {}\n  unconstrained  {}",
      result.pass, output.name, result.target, result.pixels,
      result.unit.empty() ? "elements" : "pixels", Percent(output.proved), output.written,
      Significant(output.median_width, 3), unit, Significant(output.p99_width, 3),
      result.unconstrained);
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
      of_candidate || output.excused
          ? ""
          : fmt::format("\n  at fault       {}", Explain(Blame::Driver)));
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
          {"written", output.written},
          {"proved", Share(output.proved)},
          {"unconstrained", result.unconstrained},
          {"median_half_width", Number(output.median_width)},
          {"p99_half_width", Number(output.p99_width)},
          {"worst_error", Number(result.worst_error)},
          {"failure", result.failure ? ToJson(result, *result.failure) : OrderedJson()},
          {"files", names}};
}

}  // namespace

Outcome CheckResult::Verdict() const {
  if (!error.empty() || std::ranges::any_of(outputs, IsOutside) ||
      std::ranges::any_of(hazards, Counts) ||
      (strict && std::ranges::any_of(hazards, &FoundHazard::IsFinding)))
    return Outcome::Failed;
  return doubts.empty() && !outputs.empty() ? Outcome::Passed : Outcome::Inconclusive;
}

std::string Describe(const CheckResult& result, const std::string& setting) {
  constexpr const char* kLabels[] = {"PASS", "FAIL", "INCONCLUSIVE"};
  const bool inconclusive = result.Verdict() == Outcome::Inconclusive;
  std::string text = !inconclusive ? ""
                                   : fmt::format("Inconclusive: {}\n{}\n", ReasonOf(result),
                                                 DescribeAdvice(result));
  text += DescribeAssumptions(result) + setting + '\n';
  for (const CheckedOutput& output : result.outputs)
    text += DescribeOutput(output, result.of_candidate) + '\n';
  text += fmt::format("Coverage: {} of {} instructions ran and reached an output\n",
                      Percent(result.Coverage()), result.instructions);
  if (!result.unreached.empty())
    text += fmt::format("  not reached    {}\n", Describe(result.unreached));
  text += Describe(result.hazards);
  return fmt::format("{}{}: {}{}", text, kLabels[static_cast<int>(result.Verdict())],
                     inconclusive ? result.doubts[0] : VerdictOf(result), inconclusive ? "" : ".");
}

void WriteCheckReport(ReportFolder& folder, const CheckResult& result, const fs::path& candidate) {
  std::size_t unconstrained = 0;
  for (const CheckedOutput& output : result.outputs) unconstrained += output.result.unconstrained;
  OrderedJson json{{"passed", result.Passed()},
                   {"outcome", kOutcomes[static_cast<int>(result.Verdict())]},
                   {"verdict", VerdictOf(result)},
                   {"reason", ReasonOf(result)},
                   {"error", result.error.empty() ? OrderedJson() : OrderedJson(result.error)},
                   {"proved", Share(result.outputs.empty() ? 0 : result.proved)},
                   {"coverage", Share(result.outputs.empty() ? 0 : result.Coverage())}};
  json.update(ToJson(static_cast<const Circumstances&>(result)));
  if (result.Verdict() != Outcome::Inconclusive) json["next"].clear();
  json.update({{"subject", result.subject},
               {"reproduce", result.reproduce},
               {"candidate", result.of_candidate},
               {"device", ToJson(result.device)},
               {"unconstrained", unconstrained},
               {"median_half_width",
                Number(result.outputs.empty() ? 0 : result.outputs.back().median_width)},
               {"seconds", Number(result.seconds, 3)}});
  for (const char* list : {"hazards", "possible_hazards", "unreached", "outputs"})
    json[list] = OrderedJson::array();
  for (const FoundHazard& hazard : result.hazards)
    json[hazard.IsFinding() ? "possible_hazards" : "hazards"].push_back(ToJson(hazard));
  for (const Place& place : result.unreached) json["unreached"].push_back(ToJson(place));
  std::map<std::string, std::string> files;
  for (std::size_t i = 0; i < result.outputs.size(); ++i) {
    const std::string prefix =
        i + 1 == result.outputs.size() ? "" : fmt::format("output-{}-", i + 1);
    json["outputs"].push_back(OutputJson(result.outputs[i], prefix, files));
  }

  std::vector<SceneRecord> cases;
  if (result.error.empty()) {
    const std::string whole = Describe(result) + "\nReproduce with: " + result.reproduce;
    const std::string headline = result.Verdict() == Outcome::Failed ? "" : "Inconclusive: ";
    cases.push_back({result.subject, result.seconds, false, "",
                     result.Passed() ? "" : headline + ReasonOf(result) + '\n' + whole, "check",
                     result.Passed() ? whole : ""});
  }
  files["results.json"] = JsonLines(json);
  files["junit.xml"] = JUnitXml(cases, json["device"], result.error);
  files["index.html"] = WebPage("check", files["results.json"],
                                {"viewer.js", "failure.js", "findings.js", "check.js"});
  if (SameFile(candidate, folder.Location() / "gpu.png")) files.erase("gpu.png");
  folder.Finish(files);
}

}  // namespace glassproof
