#include "report/check_report.h"

#include <fmt/format.h>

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
