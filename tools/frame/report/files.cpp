#include <fmt/format.h>
#include <libdeflate.h>

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "frame/calls.h"
#include "frame/layout.h"
#include "frame/report/report.h"
#include "io/image_file.h"
#include "io/text.h"
#include "report/formats.h"

namespace glassproof::frame {
namespace {

OrderedJson NumberOrNull(Word number) { return number == 0 ? OrderedJson() : OrderedJson(number); }
OrderedJson PartyOrNull(Party party) {
  return party == Party::Nobody ? OrderedJson() : OrderedJson(NameOf(party));
}

OrderedJson WriteFault(ReportFolder& folder, Word number, const CheckedOutput& output) {
  const std::string stem = fmt::format("calls/{}-", number);
  const auto& failure = output.result.failure;
  std::vector<ViewerFile> files{
      PictureFile("reference", stem + "expected.png", output.expected),
      PictureFile("gpu", stem + "gpu.png", output.actual),
      {"unconstrained", stem + "unconstrained.png", [&] { return EncodePng(output.widths); }},
      ReadingsFile(stem + "readings.js", output.readings)};
  if (failure && !failure->diff.Empty())
    files.push_back(PictureFile("diff", stem + "diff.png", failure->diff));
  return {{"name", output.name},
          {"format", output.result.target},
          {"failure", failure ? ToJson(output.result, *failure) : OrderedJson()},
          {"files", WriteViewerFiles(folder, output.pictured, files)}};
}

OrderedJson WriteCall(ReportFolder& folder, const FrameReport& report, Word number) {
  constexpr const char* kVerdicts[] = {"passed", "unproved", "failed", "not judged", "given"};
  const Capture& capture = report.capture;
  const Call& call = capture[Id<Call>{number}];
  const CallResult& result = report.result.calls[number - 1];
  OrderedJson json{
      {"number", number},
      {"call", Label(call)},
      {"marker", NumberOrNull(call.marker.number)},
      {"verdict", kVerdicts[static_cast<int>(result.verdict)]},
      {"fault", PartyOrNull(result.party)},
      {"reason", TextOrNull(result.reason)},
      {"written", result.written},
      {"proved", result.written == 0 ? OrderedJson()
                                     : OrderedJson(Share(1.0 * result.proved / result.written))},
      {"outside", result.outside}};
  const std::vector<Subresource> written = WrittenBy(capture, call);
  if (const auto picture = PictureOf(capture, call)) {
    const Layout layout(capture[picture->resource], picture->index);
    json["target"] = Label(capture, picture->resource);
    json["size"] = {layout.width, layout.height};
    json["thumbnail"] = result.thumbnail;
  } else if (!written.empty()) {
    json["target"] = Label(capture, written[0].resource);
  }
  if (!result.touched.Empty()) json["touched"] = ToJson(result.touched);
  for (const Id<Stage> stage : call.stages)
    json["shaders"].push_back(Label(capture, capture[stage].shader));
  if (result.picture) json["output"] = WriteFault(folder, number, *result.picture);
  if (!result.saved.empty()) json["saved"] = result.saved;
  return json;
}

OrderedJson WritePicture(ReportFolder& folder, const FrameResult& result) {
  if (result.picture.Empty()) return {};
  folder.Write({{"gpu.png", EncodePngQuickly(result.picture)}});
  std::map<Word, std::pair<std::size_t, std::size_t>> spoilt;  // the first pixel, and the count
  for (std::size_t i = 0; i < result.culprits.size(); ++i) {
    if (result.culprits[i]) ++spoilt.try_emplace(result.culprits[i], i, 0).first->second.second;
  }
  const auto width = static_cast<std::size_t>(result.picture.Width());
  OrderedJson json{{"file", "gpu.png"},
                   {"size", {width, result.picture.Height()}},
                   {"spoilt", OrderedJson::array()}};
  for (const auto& [call, pixels] : spoilt) {
    json["spoilt"].push_back({{"call", call},
                              {"pixels", pixels.second},
                              {"first", {pixels.first % width, pixels.first / width}}});
  }
  return json;
}

// As web/readings.js inflates it.
std::string Packed(const std::vector<Word>& words) {
  const std::shared_ptr<libdeflate_compressor> compressor(libdeflate_alloc_compressor(3),
                                                          libdeflate_free_compressor);
  std::string packed(libdeflate_zlib_compress_bound(nullptr, 4 * words.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), words.data(), 4 * words.size(),
                                         packed.data(), packed.size()));
  return Base64(packed);
}

std::string WritePage(ReportFolder& folder, OrderedJson json, const FrameResult& result) {
  for (const char* list : {"sources", "sheets", "unreached", "note_passes"})
    json[list] = OrderedJson::array();
  for (const SourceFile& file : result.sources)
    json["sources"].push_back({{"name", file.name}, {"lines", file.lines}});
  for (const std::string& sheet : result.thumbnails.sheets) {
    const std::string name = fmt::format("calls/thumbnails-{}.png", json["sheets"].size() + 1);
    folder.Write({{name, sheet}});
    json["sheets"].push_back(name);
  }
  json["cell"] = {Thumbnails::kWidth, Thumbnails::kHeight, Thumbnails::kColumns,
                  Thumbnails::kOnASheet};
  if (!result.picture.Empty())
    json["culprits"] = Packed(result.culprits), json["writers"] = Packed(result.writers);
  return WebPage("check", JsonText(json),
                 {"readings.js", "readout.js", "viewer.js", "failure.js", "findings.js",
                  "hazards.js", "source.js", "frame_calls.js", "frame_picture.js", "frame.js"});
}

}  // namespace

void WriteReport(ReportFolder& folder, const FrameReport& report) {
  const FrameResult& result = report.result;
  const Capture& capture = report.capture;
  const Outcome outcome = result.Verdict();
  const Word first = result.FirstFailure();
  OrderedJson json{
      {"passed", outcome == Outcome::Passed},
      {"outcome", NameOf(outcome)},
      {"verdict", VerdictOf(report)},
      {"reason", ReasonOf(report)},
      {"error", nullptr},
      {"first_failure", NumberOrNull(first)},
      {"fault", PartyOrNull(first ? result.calls[first - 1].party : Party::Nobody)},
      {"proved", Share(result.proved)},
      {"draws", result.work},
      {"judged", result.judged},
      {"next", outcome == Outcome::Inconclusive ? result.advice : std::vector<std::string>()},
      {"subject", report.subject},
      {"program", capture.program},
      {"span", capture.span},
      {"reproduce", report.reproduce},
      {"device", ToJson(report.device)},
      {"of_replay", report.of_replay},
      {"same_picture", report.same_picture ? OrderedJson(*report.same_picture) : OrderedJson()},
      {"replay", report.replay},
      {"seconds", Number(report.seconds, 3)},
      {"picture", WritePicture(folder, result)}};
  for (const char* list : {"not_judged", "hazards", "possible_hazards", "markers", "calls"})
    json[list] = OrderedJson::array();
  for (const auto& [reason, calls] : result.unjudged)
    json["not_judged"].push_back({{"reason", reason}, {"calls", calls}});
  for (HazardWriter writer(folder); const FrameHazard& hazard : result.hazards) {
    OrderedJson one = writer.Write(hazard);
    one.update({{"fault", NameOf(hazard.party)},
                {"origin", NumberOrNull(hazard.origin)},
                {"calls", hazard.calls}});
    json[hazard.IsFinding() ? "possible_hazards" : "hazards"].push_back(std::move(one));
  }
  for (const Marker& marker : capture.All<Marker>())
    json["markers"].push_back(
        {{"name", marker.name}, {"parent", NumberOrNull(marker.parent.number)}});
  OrderedJson& calls = json["calls"];
  for (Word number = 1; number <= result.calls.size(); ++number)
    calls.push_back(WriteCall(folder, report, number));

  const char* headline = outcome == Outcome::Failed ? "" : "Inconclusive: ";
  const TestCase only = OnlyCase("check", report.subject, report.seconds,
                                 outcome == Outcome::Passed ? "" : headline + ReasonOf(report),
                                 Describe(report) + "\nReproduce with: " + report.reproduce);
  folder.Finish(VerdictFiles(json, JsonLines(json), {only}, WritePage(folder, json, result)));
}

}  // namespace glassproof::frame
