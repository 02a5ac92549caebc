// The folder of a command's report, through which all of its files are written. However a run ends,
// the last run's verdict does not stand for it. docs/reports.md gives the rules.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/output_folder.h"

namespace glassproof {

// Reports of different kinds can stand side by side in one folder.
enum class ReportKind {
  Results,  // results.json, junit.xml and index.html
  Timings,  // bench.json and bench.html
  Mutants,  // mutants.json
};

inline constexpr const char* kSarifFile = "results.sarif";  // of `check`

// Throws InputError if a name that it needs is an input's or the user's, or another run has the
// folder. A file with no bytes is one that this run does not have.
class ReportFolder {
 public:
  // Changes nothing. `inputs` are those that the command line names.
  explicit ReportFolder(const fs::path& folder, ReportKind kind = ReportKind::Results,
                        const std::vector<fs::path>& inputs = {});

  const fs::path& Location() const { return folder_.Location(); }

  // Withdraws the last report and calls `work`. If that throws before Finish, the error is the
  // report, and is thrown on.
  Status Run(const std::function<Status()>& work);

  // Once all the inputs are known, and before the work: removes the last report's other files.
  // `needed` are names that the run is sure to write, so that it is refused for them now.
  void Begin(const std::vector<fs::path>& inputs, const std::vector<std::string>& needed = {});

  // Files of any names, all or none.
  void Write(NamedFiles files);
  // The same for files that outlast the report: a later run may replace them, but removes none.
  void Keep(const NamedFiles& files);
  // The same for the report's last files, which hold its verdict.
  void Finish(NamedFiles files);

  // If there is a report here, one of an unfinished run takes its place.
  void Withdraw(const std::string& error);

 private:
  void PutStopped(const std::string& error);

  OutputFolder folder_;
  ReportKind kind_;
  bool begun_ = false, finished_ = false;
};

// For a report within another's folder: removes what a run wrote, and the folder if that is all.
void RemoveReport(const fs::path& folder);

}  // namespace glassproof
