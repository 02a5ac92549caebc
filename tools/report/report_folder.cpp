#include "report/report_folder.h"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <functional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "report/formats.h"
#include "report/own_files.h"

namespace glassproof {
namespace {

constexpr const char* kUnfinished = "the run was stopped, or is still going";

// There is no bench.json without figures, since it would be taken for a baseline.
NamedFiles StoppedReport(ReportKind kind, const std::string& error) {
  OrderedJson json{{"passed", false}, {"error", error}, {"device", ToJson(DeviceInfo{})}};
  const std::string page = WebPage("report", JsonText(json), {"stopped.js"});
  if (kind == ReportKind::Timings) return {{"bench.json", ""}, {"bench.html", page}};
  if (kind == ReportKind::Mutants) return {{"mutants.json", JsonLines(json)}};

  json["scene_count"] = json["failed_count"] = 0;
  for (const char* list : {"causes", "accepted", "equivalent", "summary", "scenes"})
    json[list] = OrderedJson::array();
  NamedFiles files = VerdictFiles(json, JsonLines(json), {}, page);
  files[kSarifFile] = "";
  return files;
}

}  // namespace

NamedFiles VerdictFiles(const OrderedJson& head, std::string results,
                        const std::vector<TestCase>& cases, std::string page) {
  const OrderedJson error = head.value("error", OrderedJson());
  NamedFiles files;
  files["results.json"] = std::move(results);
  files["junit.xml"] =
      JUnitXml(cases, head.at("device"), error.is_null() ? "" : error.get<std::string>());
  files["index.html"] = std::move(page);
  return files;
}

ReportFolder::ReportFolder(const fs::path& folder, ReportKind kind,
                           const std::vector<fs::path>& inputs)
    : folder_(folder, RecogniseOwnFiles), kind_(kind) {
  folder_.Protect(inputs);
}

Status ReportFolder::Run(const std::function<Status()>& work) {
  begun_ = finished_ = false;
  Withdraw(kUnfinished);
  bool claimed = false;
  try {
    folder_.Claim(MainFilesOf(kind_));
    claimed = true;
    return work();
  } catch (const std::exception& error) {
    try {
      // A run that is refused the folder adds nothing to it.
      const bool refused = !claimed || (!begun_ && dynamic_cast<const NameIsTaken*>(&error));
      if (!finished_) refused ? Withdraw(InWords(error)) : PutStopped(InWords(error));
    } catch (const std::exception&) {  // the first error is the one to tell
    }
    throw;
  }
}

void ReportFolder::Begin(const std::vector<fs::path>& inputs,
                         const std::vector<std::string>& needed) {
  folder_.Protect(inputs);
  folder_.Claim(needed);
  Write(StoppedReport(kind_, kUnfinished));
  begun_ = true;
  folder_.Clear(SetOf(kind_), MainFilesOf(kind_));
}

void ReportFolder::Write(NamedFiles files) { folder_.Write(SetOf(kind_), std::move(files)); }

void ReportFolder::Keep(const NamedFiles& files) { folder_.Write(kLastingSet, files); }

void ReportFolder::Finish(NamedFiles files) {
  Write(std::move(files));
  finished_ = true;
}

void ReportFolder::Withdraw(const std::string& error) {
  const auto owned = [&](const std::string& name) { return folder_.Owns(name); };
  const std::vector<std::string> names = MainFilesOf(kind_);
  // A report that is this run's input stays whole.
  const auto is_input = [&](const std::string& name) { return folder_.IsInput(name); };
  if (std::ranges::any_of(names, owned) && std::ranges::none_of(names, is_input)) PutStopped(error);
}

void RemoveReport(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::exists(folder / OutputFolder::kRecord, ignored)) return;
  OutputFolder(folder).Clear(SetOf(ReportKind::Results));
  if (fs::is_empty(folder / OutputFolder::kRecord, ignored))
    fs::remove(folder / OutputFolder::kRecord, ignored);
  if (fs::is_empty(folder, ignored)) fs::remove(folder, ignored);
}

void ReportFolder::PutStopped(const std::string& error) {
  NamedFiles files = StoppedReport(kind_, error);
  std::erase_if(files, [&](const auto& file) {
    std::error_code ignored;
    return fs::exists(Location() / file.first, ignored) && !folder_.Owns(file.first);
  });
  try {
    Write(files);
  } catch (const InputError&) {
    // On a full disk, no report is better than one that is not true.
    for (const auto& [name, bytes] : files) {
      std::error_code ignored;
      if (folder_.Owns(name)) fs::remove(Location() / name, ignored);
    }
    throw;
  }
}

}  // namespace glassproof
