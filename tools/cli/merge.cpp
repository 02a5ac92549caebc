#include <filesystem>

#include "cli/commands.h"
#include "io/text.h"
#include "report/run_report.h"

namespace glassproof {
namespace {

Status MergeInto(ReportFolder& folder, const MergeOptions& options) {
  const auto [report, devices, error] = MergeReports(options.runs, folder);
  Print("{}Runs: {}, on {} device{}", report.Conclusions(), options.runs.size(), devices,
        devices == 1 ? "" : "s");
  if (!error.empty()) Print("Ended early: {}", error);
  Print("Report: {}", options.output / "index.html");
  Print("{}", report.Verdict());
  return report.Passed() && error.empty() ? Status::Passed : Status::Differs;
}

}  // namespace

Status Merge(const MergeOptions& options) {
  for (const fs::path& run : options.runs) {
    if (SameFile(run, options.output))
      throw InputError("{}: the merged report would overwrite this run; give another --out", run);
  }
  ReportFolder folder(options.output);
  return folder.Run([&] { return MergeInto(folder, options); });
}

}  // namespace glassproof
