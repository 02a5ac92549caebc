#include "report/check_report.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/image_file.h"
#include "report/case_json.h"
#include "report/faults.h"
#include "report/formats.h"

namespace glassproof {
namespace {

std::string PrefixOf(std::size_t index) { return fmt::format("output-{}-", index + 1); }

std::vector<ViewerFile> PicturesOf(const CheckedOutput& output, const std::string& prefix) {
  std::vector<ViewerFile> files{
      {"reference", prefix + "expected.png", [&] { return EncodePngQuickly(output.expected); }},
      {"gpu", prefix + "gpu.png", [&] { return EncodePngQuickly(output.actual); }},
      {"unconstrained", prefix + "unconstrained.png", [&] { return EncodePng(output.widths); }}};
  if (!output.floats.channels.empty())
    files.push_back({"floats", prefix + "gpu.exr", [&] { return EncodeExr(output.floats); }});
  if (output.readings.channels > 0)
    files.push_back(ReadingsFile(prefix + "pixel-readings.js", output.readings));
  for (ViewerFile& file : files) {
    if (output.expected.Empty()) file.bytes = nullptr;  // they were written earlier
  }
  return files;
}

// Writes the output's files, but for a gpu.png that `is_candidate`.
OrderedJson WriteOutput(ReportFolder& folder, const CheckedOutput& output,
                        const std::string& prefix, bool is_candidate) {
  const PassResult& result = output.result;
  std::vector<ViewerFile> files = PicturesOf(output, prefix);
  if (is_candidate) files[1].bytes = nullptr;
  if (result.failure && !result.failure->diff.Empty())
    files.push_back(PictureFile("diff", prefix + "diff.png", result.failure->diff));
  OrderedJson json{{"pass", result.pass},
                   {"name", output.name},
                   {"format", result.target},
                   {"unit", result.unit}};
  json.update(FiguresOf(result));
  json.update({{"proved", Share(output.proved)},  // of those written
               {"pixels", result.pixels},
               {"written", output.written},
               {"median_half_width", Number(output.median_width)},
               {"p99_half_width", Number(output.p99_width)},
               {"failure", result.failure ? ToJson(result, *result.failure) : OrderedJson()},
               {"files", WriteViewerFiles(folder, output.pictured, files)}});
  return json;
}

OrderedJson WriteAssertions(ReportFolder& folder, const std::vector<Assertion>& assertions) {
  OrderedJson all = OrderedJson::array();
  for (const Assertion& assertion : assertions) {
    const PassFailure& pictures = assertion.pictures;
    const std::string prefix = fmt::format("expectation-{}-", all.size() + 1);
    OrderedJson& json = all.emplace_back(OrderedJson{{"pass", assertion.pass},
                                                     {"claim", assertion.claim},
                                                     {"outcome", NameOf(assertion.outcome)},
                                                     {"finding", TextOrNull(assertion.finding)},
                                                     {"pattern", TextOrNull(pictures.pattern)}});
    if (pictures.diff.Empty()) continue;
    json["files"] =
        WriteViewerFiles(folder, pictures.diff.Bounds(),
                         {PictureFile("wanted", prefix + "wanted.png", pictures.reference),
                          PictureFile("shader", prefix + "shader.png", pictures.gpu),
                          PictureFile("diff", prefix + "diff.png", pictures.diff)});
  }
  return all;
}

// Null for both unless a function was called.
OrderedJson ToJson(const std::vector<ReturnedNumber>& returned) {
  OrderedJson values, details;
  for (const auto& [name, value, low, high, on_device, is_float] : returned) {
    const auto number = [whole = !is_float](double one) {
      return whole ? OrderedJson(static_cast<std::int64_t>(one)) : Number(one, 9);
    };
    values.push_back(number(value));
    details.push_back({{"name", name},
                       {"value", number(value)},
                       {"low", number(low)},
                       {"high", number(high)},
                       {"device", on_device ? number(*on_device) : OrderedJson()}});
  }
  return {{"value", values}, {"returned", details}};
}

std::string CheckPage(OrderedJson json, const CheckResult& result) {
  json["note_passes"] = PassesOfNotes(result);
  json["sources"] = OrderedJson::array();
  for (const SourceFile& file : result.sources)
    json["sources"].push_back({{"name", file.name}, {"lines", file.lines}});
  return WebPage("check", JsonText(json),
                 {"readings.js", "readout.js", "viewer.js", "failure.js", "findings.js",
                  "hazards.js", "source.js", "outputs.js", "assertions.js", "check.js"});
}

}  // namespace

void WritePictures(ReportFolder& folder, std::size_t index, const CheckedOutput& output) {
  WriteViewerFiles(folder, output.pictured, PicturesOf(output, PrefixOf(index)));
}

void WriteCheckReport(ReportFolder& folder, const CheckResult& result, const fs::path& candidate,
                      const Place& origin) {
  std::size_t unconstrained = 0;
  for (const CheckedOutput& output : result.outputs) unconstrained += output.result.unconstrained;
  OrderedJson json{{"passed", result.Passed()},
                   {"outcome", NameOf(result.Verdict())},
                   {"verdict", VerdictOf(result)},
                   {"reason", ReasonOf(result)},
                   {"error", TextOrNull(result.error)},
                   {"proved", Share(result.outputs.empty() ? 0 : result.proved)},
                   {"coverage", Share(result.outputs.empty() ? 0 : result.Coverage())}};
  json.update(ToJson(static_cast<const Circumstances&>(result)));
  if (result.Verdict() != Outcome::Inconclusive) json["next"].clear();
  json.update(
      {{"subject", result.subject},
       {"reproduce", result.reproduce},
       {"candidate", result.of_candidate},
       {"device", ToJson(result.device)},
       {"unconstrained", unconstrained},
       {"median_half_width",
        Number(result.outputs.empty() ? 0 : result.outputs.back().median_width)},
       {"seconds", Number(result.seconds, 3)},
       {"hazard_free", result.hazard_free ? OrderedJson(*result.hazard_free) : OrderedJson()},
       {"ranges", TextOrNull(result.of_ranges)},
       {"blocker", result.blocker ? ToJson(*result.blocker) : OrderedJson()}});
  for (const char* list : {"hazards", "possible_hazards", "unreached", "outputs"})
    json[list] = OrderedJson::array();
  for (HazardWriter writer(folder); const FoundHazard& hazard : result.hazards)
    json[hazard.IsFinding() ? "possible_hazards" : "hazards"].push_back(writer.Write(hazard));
  json.update(ToJson(std::span(result.traces)));
  json.update(ToJson(result.returned));
  json["expectations"] = WriteAssertions(folder, result.assertions);
  const CaseResult as_case = CaseOf(result, origin.file.empty() ? Place{result.subject} : origin);
  const OrderedJson of_case = ToJson(as_case);
  for (const char* key : {"known", "record", "pictures_in", "causes"}) json[key] = of_case[key];
  if (result.regression) json["change"] = result.regression->reason;
  for (const Place& place : result.unreached) json["unreached"].push_back(ToJson(place));
  for (std::size_t i = 0; i < result.outputs.size(); ++i) {
    const bool last = i + 1 == result.outputs.size();
    json["outputs"].push_back(
        WriteOutput(folder, result.outputs[i], last ? "" : PrefixOf(i),
                    last && SameFile(candidate, folder.Location() / "gpu.png")));
  }

  std::vector<TestCase> cases;
  if (result.error.empty()) {
    const char* headline = result.Verdict() == Outcome::Failed ? "" : "Inconclusive: ";
    cases.push_back(OnlyCase("check", result.subject, result.seconds,
                             result.IsGood() ? "" : headline + ReasonOf(result),
                             Describe(result) + "\nReproduce with: " + result.reproduce));
    if (as_case.known) cases.back().skipped = "Known: " + ReasonOf(result);
  }
  NamedFiles files = VerdictFiles(json, JsonLines(json), cases, CheckPage(json, result));
  Faults faults;
  faults.Add(as_case);
  files[kSarifFile] = SarifOf(faults.Annotations(), result.error.empty());
  folder.Finish(std::move(files));
}

}  // namespace glassproof
