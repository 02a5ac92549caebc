// What verify and sweep share: a run of scenes that ends in a report, however it ends.
#pragma once

#include <cstdlib>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include "cli/reproduce.h"
#include "glass/d3d11/scene_verifier.h"
#include "io/text.h"
#include "report/run_report.h"

namespace glassproof {

// Has `scenes` fill a report, and prints the verdict. If it throws, the report has the reason.
Status WithReport(ReportFolder& folder, const Gpu& gpu, const auto& verifier,
                  const std::function<void(RunReport&)>& scenes,
                  const std::optional<Shard>& shard = {}) {
  RunReport report(folder, gpu.Info(), shard);
  try {
    scenes(report);
  } catch (const std::exception& error) {
    report.Finish(verifier.Summary(), InWords(error));
    throw;
  }
  report.Finish(verifier.Summary());
  Print("\n{}Device: {}\nCompiler: {}", report.Conclusions(), Headline(gpu.Info()),
        gpu.Info().compiler);
  Print("Report: {}", folder.Location() / "index.html");
  Print("{}", report.Verdict());
  return report.Passed() ? Status::Passed : Status::Differs;
}

// The command that verifies one scene again. `words` are a file, or `--filter` and a name.
inline std::string VerifyAgain(std::vector<std::string> words, const GpuOptions& gpu) {
  return CommandLine("verify", std::move(words), gpu);
}

}  // namespace glassproof
