#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>
#include "bench/benchmarks.h"
#include "bench/jobs.h"
#include "bench/runner.h"
#include "cli/commands.h"
#include "cli/frames.h"
#include "device/compiler.h"
#include "device/gpu_pass.h"
#include "glass/d3d11/scene_verifier.h"
#include "glass/scene_file.h"
#include "io/hash.h"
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
  fs::path subject;   // a shader or a job; empty for the glass
  ShaderOptions shader;
  FrameOptions frame;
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

std::vector<Resolution> GivenResolutions(const BenchOptions& options) {
  std::vector<Resolution> resolutions;
  for (const std::string& text : options.resolutions) {
    Resolution resolution = ParseResolution(text);
    if (std::ranges::count(resolutions, resolution.name, &Resolution::name) == 0)
      resolutions.push_back(resolution);
  }
  return resolutions;
}

// Says what the device is, and takes its usual resolutions unless some are given.
void Announce(const DeviceInfo& device, std::vector<Resolution>& resolutions) {
  Print("{}{}", Headline(device), device.software ? ". These are not a GPU's times." : "");
  if (resolutions.empty() && device.software) {
    Print("To stay short, this runs at 192x108 only; --resolutions asks for others.");
    resolutions = {ParseResolution("192x108")};
  } else if (resolutions.empty()) {
    for (const char* name : {"720p", "1080p", "1440p", "4k"})
      resolutions.push_back(ParseResolution(name));
  }
}

// Google Benchmark's JSON, or nothing if the shaders fail.
struct Measured {
  DeviceInfo device;
  std::string json;
};

Measured BenchGlass(const BenchOptions& options, std::vector<Resolution> resolutions) {
  if (!WordsOf(options.shader).empty())
    throw InputError("{} needs a shader to time", WordsOf(options.shader)[0]);
  Gpu gpu(options.gpu);
  Announce(gpu.Info(), resolutions);
  if (!ShadersPass(gpu, options.gpu)) return {};
  return {gpu.Info(), RunBenchmarks(gpu, options.gpu, resolutions, options.filter)};
}

// The check shows that the passes end, and that the device does their work.
Measured BenchJob(const BenchOptions& options, std::vector<Resolution> resolutions) {
  if (!options.gpu.shaders.empty()) throw InputError("--shaders is for the glass alone");
  if (!options.shader.function.empty()) throw InputError("--function: a call has no resolution");
  const SharedCompiler compiler = LoadCompiler(options.gpu.compiler);
  const LoadedJob job = LoadJob(JobOf(options.subject, options.shader), LoaderOf(compiler));
  GpuOptions gpu = options.gpu;
  gpu.newest_level = true;
  TestDevice device(gpu);
  device.NoteShaders(fmt::format("{:016x}", HashOf(job.shaders.back().bytecode)),
                     NameOf(*compiler));
  Announce(device.Info(), resolutions);

  Print("Checking it first, at its own size. If that takes long, give a smaller --size.");
  const CheckResult check = CheckOnDevice(
      job.job, job.shaders, DeviceOf([&]() -> TestDevice& { return device; }, compiler),
      {.hunts = false, .effort = 0.1});
  if (!check.error.empty()) throw DeviceError(check.error);
  if (std::ranges::any_of(check.outputs, &CheckedOutput::IsOutside))
    return Print("Nothing was timed. {}", ReasonOf(check)), Measured();
  if (!check.Passed()) Print(stderr, "warning: check does not pass it. {}", ReasonOf(check));
  return {device.Info(), RunBenchmarks(job, device, compiler, resolutions, options.filter)};
}

Measured BenchFrame(const BenchOptions& options, const fs::path& job) {
  FrameCommand command = FrameCommandOf(job, options.frame, options.shader, options.gpu);
  if (!options.resolutions.empty()) command.other_words.emplace_back("--resolutions");
  if (!options.gpu.shaders.empty()) command.other_words.emplace_back("--shaders");
  Measured measured;
  BenchCapture(command, [&](const DeviceInfo& device, const std::string& name, const auto& time) {
    AddBenchmark(name, time);
    measured = {device, RunAddedBenchmarks(device, options.filter)};
  });
  return measured;
}

Status BenchInto(ReportFolder& folder, const BenchOptions& options) {
  const std::vector<Resolution> resolutions = GivenResolutions(options);
  const Timings baseline = options.baseline.empty() ? Timings{} : ReadTimings(options.baseline);
  folder.Begin({});
  const auto capture = CaptureAt(options.subject);
  if (!capture) RefuseWithoutCapture(options.frame);
  const auto [device, json] =
      capture ? BenchFrame(options, *capture)
              : (options.subject.empty() ? BenchGlass : BenchJob)(options, resolutions);
  if (json.empty()) {
    folder.Withdraw("nothing was timed: the shaders fail verification");
    return Status::Differs;
  }

  const DeferInterrupt defer;  // the figures and their page are replaced together
  folder.Write({{"bench.json", json}});
  const Timings timings = ReadTimings(options.output / "bench.json");
  folder.Finish({{"bench.html", TimingPage(timings, device, baseline)}});
  Print("\n{}\nPlots: {}", TimingTable(timings), options.output / "bench.html");
  return options.baseline.empty() ? Status::Passed : Compare(baseline, timings);
}

Status Bench(const BenchOptions& options) {
  ReportFolder folder(options.output, ReportKind::Timings, {options.baseline, options.subject});
  return folder.Run([&] { return BenchInto(folder, options); });
}

void DeclareBench(Command& command, BenchOptions& options) {
  command.File("shader", options.subject,
               "A shader, a job or a capture of your own; the glass unless given");
  command.Require(false);
  command.List("--resolutions", options.resolutions, "TEXT", "From 720p, 1080p, 1440p, 4k and WxH",
               true);
  command.Text("--filter", options.filter, "Only the benchmarks whose names match this regex");
  command.File("--out", options.output, "The folder for bench.json and bench.html");
  command.File("--baseline", options.baseline, "An earlier bench.json; a slowdown gives status 1");
  DeclareShader(command, options.shader);
  DeclareReplacements(command, options.frame);
  command.DeviceAndShaders(options.gpu);
}

}  // namespace

CommandSpec BenchCommand() {
  return SpecOf("bench", "Time passes and frames", DeclareBench, Bench, ReportKind::Timings);
}

}  // namespace glassproof
