#include "bench/runner.h"

#include <cstddef>
#include <cstdio>
#include <functional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "io/text.h"

namespace glassproof {
namespace {

constexpr int kRepetitions = 5;

// Writes the JSON, and a line of progress for each benchmark.
class Reporter : public benchmark::JSONReporter {
 public:
  void ReportRuns(const std::vector<Run>& runs) override {
    JSONReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      if (run.aggregate_name != "median") continue;
      Print(stderr, "{}  {:g} ms", run.run_name.function_name, run.GetAdjustedRealTime());
      if (!run.counters.contains("worst_error")) continue;
      Print(stderr, "  levels from a true Gaussian: {:.2f} at worst, {:.2f} RMS",
            run.counters.at("worst_error").value, run.counters.at("rms_error").value);
    }
  }
};

}  // namespace

void AddBenchmark(const std::string& name, std::function<double()> time,
                  std::function<benchmark::UserCounters()> count) {
  const auto run = [time = std::move(time), count = std::move(count),
                    counters = benchmark::UserCounters()](benchmark::State& state) mutable {
    if (count && counters.empty()) counters = count();
    while (state.KeepRunning()) state.SetIterationTime(time());
    state.counters = counters;
  };
  benchmark::RegisterBenchmark(name, run)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(kRepetitions)
      ->Unit(benchmark::kMillisecond);
}

std::string RunAddedBenchmarks(const DeviceInfo& info, const std::string& filter) {
  char program[] = "glassproof";
  char* arguments[] = {program, nullptr};
  int count = 1;
  benchmark::Initialize(&count, arguments);
  benchmark::AddCustomContext("adapter", info.adapter);
  benchmark::AddCustomContext("driver", info.driver);
  benchmark::AddCustomContext("runtime", info.runtime);
  benchmark::AddCustomContext("compiler", info.compiler);
  benchmark::AddCustomContext("shader_hash", info.shader_hash);
  benchmark::AddCustomContext("software_device", info.software ? "true" : "false");

  std::ostringstream json, complaints;
  Reporter reporter;
  reporter.SetOutputStream(&json);
  reporter.SetErrorStream(&complaints);
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks(&reporter, filter);
  benchmark::ClearRegisteredBenchmarks();
  if (matched == 0)
    throw InputError("--filter: " + complaints.str().substr(0, complaints.str().find('\n')));
  return json.str();
}

}  // namespace glassproof
