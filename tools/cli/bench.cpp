#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>
#include "bench/benchmarks.h"
#include "cli/commands.h"
#include "glass/d3d11/scene_verifier.h"
#include "glass/scene_file.h"
#include "io/text.h"
#include "report/report_folder.h"
#include "report/timings.h"

namespace glassproof {
namespace {

struct BenchOptions {
  GpuOptions gpu;
  std::vector<std::string> resolutions;  // empty: chosen by the kind of device
  std::string filter = ".";
  fs::path output = kDefaultOutput;
  fs::path baseline;  // may be empty
};

// The smoke fixtures run every shader. An edited one has to pass wherever any fixture runs it.
bool ShadersPass(Gpu& gpu, const GpuOptions& options) {
  SceneVerifier verifier(gpu);
  const auto all_pass = [&](const char* filter, const VerifySettings& settings) {
    return std::ranges::all_of(FindScenes({}, filter), [&](const SceneFile& fixture) {
      const SceneResult result = verifier.Verify(ReadScene(fixture.file), settings);
      if (const PassResult* failure = result.FirstFailure()) {
        Print(
            "Nothing was timed: the shaders fail verification on {}.\n{}\nIf the change is "
            "intended, compare times it, and verify --accept records it.",
            fixture.name, Describe(*failure));
      }
      return !result.FirstFailure();
    });
  };
  const std::vector<std::string> edited = ShadersToCompile(ReadShaders(options.shaders));
  Print("Verifying the shaders first.");
  return all_pass("smoke-*", {.stop_at_failure = true}) &&
         (edited.empty() || all_pass("*", {.stop_at_failure = true,
                                           .cold_only = true,
                                           .only_shaders = {{edited.begin(), edited.end()}}}));
}

Status Compare(const Timings& baseline, const Timings& now) {
  const auto [slowdowns, warnings, compared] = CompareTimings(baseline, now);
  for (const std::string& warning : warnings) Print(stderr, "warning: {}", warning);
  if (compared == 0) throw InputError("the baseline has none of the benchmarks that ran");
  for (const std::string& slowdown : slowdowns) Print("SLOWER {}", slowdown);
  Print("{} of {} benchmarks are slower than the baseline.", slowdowns.size(), compared);
  return slowdowns.empty() ? Status::Passed : Status::Differs;
}

Status BenchInto(ReportFolder& folder, const BenchOptions& options) {
  std::vector<Resolution> resolutions;
  for (const std::string& text : options.resolutions) {
    Resolution resolution = ParseResolution(text);
    if (std::ranges::count(resolutions, resolution.name, &Resolution::name) == 0)
      resolutions.push_back(resolution);
  }
  const Timings baseline = options.baseline.empty() ? Timings{} : ReadTimings(options.baseline);
  folder.Begin({});

  Gpu gpu(options.gpu);
  const bool software = gpu.Info().software;
  Print("{}{}", Headline(gpu.Info()), software ? ". These are not a GPU's times." : "");
  if (resolutions.empty() && software) {
    Print("To stay short, this runs at 192x108 only; --resolutions asks for others.");
    resolutions = {ParseResolution("192x108")};
  } else if (resolutions.empty()) {
    for (const char* name : {"720p", "1080p", "1440p", "4k"})
      resolutions.push_back(ParseResolution(name));
  }
  if (!ShadersPass(gpu, options.gpu)) {
    folder.Withdraw("nothing was timed: the shaders fail verification");
    return Status::Differs;
  }

  const std::string results = RunBenchmarks(gpu, options.gpu, resolutions, options.filter);
  const DeferInterrupt defer;  // the figures and their page are replaced together
  folder.Write({{"bench.json", results}});
  const Timings timings = ReadTimings(options.output / "bench.json");
  folder.Finish({{"bench.html", TimingPage(timings, gpu.Info())}});
  Print("\n{}\nPlots: {}", TimingTable(timings), options.output / "bench.html");
  return options.baseline.empty() ? Status::Passed : Compare(baseline, timings);
}

Status Bench(const BenchOptions& options) {
  ReportFolder folder(options.output, ReportKind::Timings, {options.baseline});
  return folder.Run([&] { return BenchInto(folder, options); });
}

void DeclareBench(Command& command, BenchOptions& options) {
  command.List("--resolutions", options.resolutions, "TEXT", "From 720p, 1080p, 1440p, 4k and WxH",
               true);
  command.Text("--filter", options.filter, "Only the benchmarks whose names match this regex");
  command.File("--out", options.output, "The folder for bench.json and bench.html");
  command.File("--baseline", options.baseline, "An earlier bench.json; a slowdown gives status 1");
  command.DeviceAndShaders(options.gpu);
}

}  // namespace

CommandSpec BenchCommand() {
  return SpecOf("bench", "Time passes and frames", DeclareBench, Bench, ReportKind::Timings);
}

}  // namespace glassproof
