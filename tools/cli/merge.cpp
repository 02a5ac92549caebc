#include <filesystem>
#include <vector>

#include "cli/commands.h"
#include "io/text.h"
#include "report/run_report.h"
#include "report/suite_report.h"

namespace glassproof {
namespace {

struct MergeOptions {
  std::vector<fs::path> runs;
  fs::path output;
  bool annotate = false;
};

Status MergeInto(ReportFolder& folder, const MergeOptions& options) {
  if (AreChecks(options.runs)) {
    const SuiteReport report = MergeChecks(options.runs, folder);
    Print("{}{}", options.annotate ? WorkflowCommandsOf(report.Wrong().Annotations()) : "",
          report.Conclusions(options.output));
    return report.Result();
  }
  const auto [report, devices, error] = MergeReports(options.runs, folder);
  Print("{}Runs: {}, on {} device{}", report.Conclusions(), options.runs.size(), devices,
        devices == 1 ? "" : "s");
  if (!error.empty()) Print("Ended early: {}", error);
  Print("Report: {}", options.output / "index.html");
  Print("{}", report.Verdict());
  return report.Passed() && error.empty() ? Status::Passed : Status::Differs;
}

Status Merge(const MergeOptions& options) {
  for (const fs::path& run : options.runs) {
    if (SameFile(run, options.output))
      throw InputError("{}: the merged report would overwrite this run; give another --out", run);
  }
  ReportFolder folder(options.output);
  return folder.Run([&] { return MergeInto(folder, options); });
}

void DeclareMerge(Command& command, MergeOptions& options) {
  command.Files("runs", options.runs, "The folders that verify or check wrote");
  command.Require();
  command.File("--out", options.output, "The folder for the joined report");
  command.Require();
  command.Flag("--annotate", options.annotate, "Also print check's faults for GitHub Actions");
}

}  // namespace

CommandSpec MergeCommand() {
  return SpecOf("merge", "Join the reports of shards and devices into one", DeclareMerge, Merge,
                ReportKind::Results);
}

}  // namespace glassproof
