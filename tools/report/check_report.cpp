#include "report/check_report.h"

#include <fmt/format.h>

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/image_file.h"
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

std::string CheckPage(OrderedJson json, const CheckResult& result) {
  json["note_passes"] = PassesOfNotes(result);
  json["sources"] = OrderedJson::array();
  for (const SourceFile& file : result.sources)
    json["sources"].push_back({{"name", file.name}, {"lines", file.lines}});
  return WebPage("check", JsonText(json),
                 {"readings.js", "readout.js", "viewer.js", "failure.js", "findings.js",
                  "hazards.js", "source.js", "outputs.js", "check.js"});
}

}  // namespace

void WritePictures(ReportFolder& folder, std::size_t index, const CheckedOutput& output) {
  WriteViewerFiles(folder, output.pictured, PicturesOf(output, PrefixOf(index)));
}

void WriteCheckReport(ReportFolder& folder, const CheckResult& result, const fs::path& candidate) {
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
                             result.Passed() ? "" : headline + ReasonOf(result),
                             Describe(result) + "\nReproduce with: " + result.reproduce));
  }
  folder.Finish(VerdictFiles(json, JsonLines(json), cases, CheckPage(json, result)));
}

}  // namespace glassproof
