#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "io/text.h"
#include "report/case_json.h"
#include "report/own_files.h"
#include "report/runs.h"
#include "report/suite_report.h"

namespace glassproof {
namespace {

DeviceInfo DeviceFrom(const OrderedJson& json) {
  return {json.at("adapter"),     json.at("driver"),   json.at("runtime"),
          json.at("shader_hash"), json.at("software"), json.at("compiler")};
}

// With the hazards that the run lists for each. A run that stopped before its work has none.
std::vector<CaseResult> CasesIn(const OrderedJson& run) {
  if (!run.contains("cases"))
    return run.contains("outcome") ? std::vector{CaseFrom(run)} : std::vector<CaseResult>();
  std::vector<CaseResult> cases;
  std::map<std::string, std::size_t> places;
  for (const OrderedJson& one : run["cases"])
    places[one.at("name")] = cases.size(), cases.push_back(CaseFrom(one));
  for (const char* list : {"hazards", "possible_hazards"}) {
    for (const OrderedJson& hazard : run.at(list)) {
      for (const OrderedJson& name : hazard.at("cases")) {
        if (places.contains(name)) cases[places[name]].hazards.push_back(HazardFrom(hazard));
      }
    }
  }
  return cases;
}

// By their names within the run's folder.
std::vector<std::string> FilesOfCase(const RunResults& run, const CaseResult& one) {
  std::vector<std::string> names;
  fs::path folder = PathFromUtf8(one.report);
  if (!run.json.contains("cases")) {
    for (const auto& [name, set] : RecogniseOwnFiles(run.folder)) {
      if (set == SetOf(ReportKind::Results) && name.find_first_of("/\\") == name.npos)
        names.push_back(name);
    }
    folder = one.pictures.empty() ? "" : "change";
  } else if (!folder.empty() &&
             (folder.parent_path() != kCaseReports || folder.filename() == "..")) {
    throw InputError("{}: results.json names {}, which is not in its folder of cases", run.folder,
                     Quoted(one.report));
  }
  if (folder.empty() || !fs::is_directory(fs::symlink_status(run.folder / folder))) return names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(run.folder / folder)) {
    if (fs::is_regular_file(entry.symlink_status()) &&
        entry.path().filename() != OutputFolder::kRecord)
      names.push_back(ToUtf8(entry.path().lexically_relative(run.folder)));
  }
  return names;
}

}  // namespace

bool AreChecks(const std::vector<fs::path>& folders) {
  return std::ranges::any_of(folders, [](const fs::path& folder) {
    return ReadResults(folder / "results.json").contains("possible_hazards");
  });
}

SuiteReport MergeChecks(const std::vector<fs::path>& folders, ReportFolder& out) try {
  OrderedJson devices;
  const std::vector<RunResults> runs =
      ReadRuns(folders, "check", {"possible_hazards", "scene_count"}, out.Location(), devices);
  SuiteReport report;
  SuiteReport::Heading& heading = report.heading;
  heading.error = ErrorsOf(runs);
  std::vector<std::string> subjects;
  for (const RunResults& run : runs) {
    if (run.json.contains("scene_count") && TextIn(run.json, "error").empty())
      throw InputError("{}: is of verify, and cannot be joined with those of check", run.folder);
    if (run.json.contains("subject")) AddOnce(subjects, run.json["subject"]);
    if (heading.command != "compare") heading.command = run.json.value("command", "check");
    if (!run.json.contains("cases")) continue;
    for (const OrderedJson& text : run.json.at("warnings")) AddOnce(heading.warnings, text);
    for (const OrderedJson& text : run.json.at("skipped")) AddOnce(heading.skipped, text);
  }
  heading.subject = fmt::to_string(fmt::join(subjects, " "));
  for (const OrderedJson& device : devices) heading.devices.push_back(DeviceFrom(device));
  out.Begin({}, {kSarifFile});

  for (std::size_t number = 1; const RunResults& run : runs) {
    const std::string copies = fmt::format("run-{}", number++);
    const auto move = [&](std::string& name) { name = name.empty() ? "" : copies + '/' + name; };
    for (CaseResult& one : CasesIn(run.json)) {
      for (const std::string& name : FilesOfCase(run, one))
        out.Write(
            {{copies + '/' + name, ReadFile(run.folder / PathFromUtf8(name), kMostReportBytes)}});
      move(one.report), move(one.pictures);
      for (FoundHazard& hazard : one.hazards) move(hazard.witness);
      if (!run.json.contains("cases")) one.report = copies;
      one.device = run.device;
      report.Add(one);
    }
  }
  report.Finish(out);
  return report;
} catch (const OrderedJson::exception& error) {
  throw InputError("a results.json is not as check writes it: {}", error.what());
}

}  // namespace glassproof
