// `check` of many cases, side by side on one device.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cli/check.h"
#include "cli/repeats.h"
#include "io/progress.h"
#include "reference/numeric/parallel.h"
#include "report/suite_report.h"
#include "suite/case_checker.h"
#include "suite/discovery.h"
#include "suite/record.h"

namespace glassproof {
namespace {

class SuiteRun {
 public:
  SuiteRun(const CheckOptions& options, CheckSession& session, const CaseList& list,
           SuiteReport& report)
      : options_(options),
        session_(session),
        cases_(list.cases),
        report_(report),
        checker_({options.output, options.strict, options.accept, options.fresh}, session.compiler,
                 report.heading.devices[0]) {}

  void CheckAll() {
    constexpr int kMostWorkers = 8;
    progress_.emplace("check", std::chrono::seconds(30));
    NoteAwaited();
    std::vector<std::future<void>> workers;
    for (int i = 0; i < std::min(reference::Cores(), kMostWorkers); ++i)
      workers.push_back(std::async(std::launch::async, [this] { Work(); }));
    for (std::future<void>& worker : workers) worker.get();
    progress_.reset();
    for (const auto& [index, checked] : waiting_) Report(checked);
  }

  // Only a run of all the cases can tell these.
  void LookOverTheWhole() {
    checker_.Cache().ForgetAllBut(cases_);
    std::set<std::string> unused;
    for (const Case& one : cases_) unused.insert(one.shared.begin(), one.shared.end());
    std::erase_if(unused, [this](const std::string& name) { return used_.contains(name); });
    if (!unused.empty())
      Warn(fmt::format("no case has these names, which are given to it: {}",
                       fmt::join(unused, ", ")));
    if (const std::vector<fs::path> orphans = OrphansOf(cases_); !orphans.empty())
      Warn(
          fmt::format("{} records have no case, such as {}. If the case is gone for good, delete "
                      "its files there.",
                      orphans.size(), orphans[0]));
  }

  void LookOverRecords() {
    std::map<fs::path, bool> in_use;
    std::vector<std::string> without, renamed;
    for (const Case& one : cases_) {
      if (!in_use.contains(one.records))
        in_use[one.records] = HasRecords(one.records.parent_path());
      if (in_use[one.records] && !fs::exists(RecordToRead(one))) without.push_back(one.name);
      if (RecordToRead(one) != RecordFileOf(one)) renamed.push_back(one.name);
    }
    for (const auto& [folder, has_any] : in_use) {
      if (has_any && options_.accept) RemoveUnusedData(folder), Print("Records: {}", folder);
    }
    if (!renamed.empty())
      Warn(
          fmt::format("cases that are held to the record of another name: {}, such as {}. Run "
                      "--accept to give them their own.",
                      renamed.size(), renamed[0]));
    if (!without.empty())
      Warn(fmt::format(
          "cases that have no record, so that no change to them is seen: {}, such as {}",
          without.size(), without[0]));
  }

 private:
  void Warn(std::string text) { report_.heading.warnings.push_back(std::move(text)); }

  void Work() {
    for (std::size_t index = next_++; index < cases_.size() && !IsHopeless(); index = next_++) {
      CheckedCase checked = Check(cases_[index]);
      // The report has them in order, whichever ends first.
      const std::lock_guard lock(mutex_);
      waiting_[index] = std::move(checked);
      for (; waiting_.contains(reported_); waiting_.erase(reported_++)) Report(waiting_[reported_]);
      NoteAwaited();
    }
  }

  void NoteAwaited() {
    if (reported_ < cases_.size()) progress_->Reach("at " + cases_[reported_].name);
  }

  bool IsHopeless() const { return losses_ >= 3; }

  // A case may lose the device for all that are on it, so each gets one more try, alone.
  CheckedCase Check(const Case& one) {
    const std::string reproduce = CheckAgain(options_, {"--filter", one.name});
    for (bool alone = false;; alone = true) try {
        return checker_.Check(one, reproduce,
                              alone ? session_.pool->Alone() : session_.pool->Shared());
      } catch (const DeviceError& error) {
        const std::lock_guard lock(mutex_);
        if (report_.heading.error.empty() || alone)
          report_.heading.error = fmt::format("{}, in {}", error.what(), one.name);
        if (!alone) continue;
        ++losses_;
        CheckedCase lost{CaseOf({Cause::Kind::Device, error.what(), {ToUtf8(one.file)}}),
                         one.shared};
        lost.result.name = one.name, lost.result.reproduce = reproduce;
        return lost;
      }
  }

  void Report(const CheckedCase& checked) {
    const std::string line = report_.Add(checked.result);
    Print("[{}/{}] {}", report_.Count(), cases_.size(), line);
    used_.insert(checked.used.begin(), checked.used.end());
    if (session_.watched) session_.watched->Add(checked.files);
  }

  const CheckOptions& options_;
  CheckSession& session_;
  const std::vector<Case>& cases_;
  SuiteReport& report_;
  CaseChecker checker_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<int> losses_ = 0;  // cases that lost a device of their own

  std::mutex mutex_;  // for the report and these
  std::map<std::size_t, CheckedCase> waiting_;
  std::size_t reported_ = 0;
  std::set<std::string> used_;
  std::optional<Progress> progress_;
};

}  // namespace

Status CheckSuite(ReportFolder& folder, const CheckOptions& options, CheckSession& session) {
  if (!options.candidate.empty() || !options.trace.empty())
    throw InputError("{} is for one shader or job",
                     options.trace.empty() ? "--candidate" : "--trace");
  CaseList list = FindCases(options.subjects, options.shader, session.compiler);
  if (session.watched) session.watched->Add(list.read);
  Filter(list, options.filter);
  SuiteReport report;
  SuiteReport::Heading& heading =
      report.heading = {"check", fmt::to_string(fmt::join(options.subjects, " ")),
                        {},      TakeShard(options.shard, list.cases, "cases"),
                        {},      list.skipped};
  for (Case& one : list.cases) {
    if (options.search >= 0) one.effort = options.search;
  }
  folder.Begin({}, {kSarifFile});

  if (!session.pool) session.pool = std::make_unique<DevicePool>(options.gpu, session.compiler);
  DeviceInfo& device = heading.devices.emplace_back(session.pool->Info());
  device.compiler = NameOf(*session.compiler);
  Print("Device: {}\nCompiler: {}", Headline(device), device.compiler);
  if (session.compiler->IsWines())
    heading.warnings.emplace_back(
        "Wine's compiler gives no lines, and lacks parts of HLSL. Give --compiler microsoft.");

  SuiteRun run(options, session, list, report);
  run.CheckAll();
  if (list.is_whole && !heading.shard && heading.error.empty()) run.LookOverTheWhole();
  run.LookOverRecords();
  report.Finish(folder);
  Print("\n{}{}",
        options.annotate ? WorkflowCommandsOf(report.Wrong().Annotations(), heading.warnings) : "",
        report.Conclusions(options.output, options.accept));
  if (!heading.error.empty()) throw DeviceError(heading.error);
  return report.Result();
}

}  // namespace glassproof
