// The files that a run of many cases leaves behind, as docs/suites.md describes them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/faults.h"
#include "report/run_report.h"

namespace glassproof {

// The folder, within a suite's, that has one for each case with a report of its own.
inline constexpr const char* kCaseReports = "cases";

class SuiteReport {
 public:
  struct Heading {
    std::string command, subject;
    std::vector<DeviceInfo> devices;  // several only after a merge
    std::optional<Shard> shard;
    std::vector<std::string> warnings;
    std::vector<std::string> skipped;  // files and functions that are no cases, each with why
    std::string error;                 // why it ended early, or what befell the device
  };

  // Returns a line for the console.
  std::string Add(const CaseResult& one);
  void Finish(ReportFolder& folder) const;

  std::size_t Count() const { return cases_.size(); }
  const Faults& Wrong() const { return faults_; }
  // The worst of the cases'.
  Status Result() const;
  // All that the console shows at the end.
  std::string Conclusions(const fs::path& folder, bool lists_known = false) const;

  Heading heading;

 private:
  std::string Tally() const;

  std::vector<std::string> cases_;  // their lines of results.json, which take less than trees
  std::vector<TestCase> tests_;
  Faults faults_;
  std::map<std::string, std::size_t> counts_;  // by outcome, and of those known and cached
  CaseOutcome worst_ = CaseOutcome::Passed;
  bool all_identical_ = true;
};

// Whether any of these folders has a report of `check`.
bool AreChecks(const std::vector<fs::path>& folders);

// Joins those of shards, of devices and of single shaders. Throws InputError if a shard is missing.
SuiteReport MergeChecks(const std::vector<fs::path>& folders, ReportFolder& out);

}  // namespace glassproof
