#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "cli/commands.h"
#include "cli/repeats.h"
#include "cli/verification.h"
#include "device/compiler.h"
#include "glass/d3d11/accept.h"
#include "glass/d3d11/suite.h"
#include "glass/memory_need.h"
#include "glass/scene_file.h"
#include "io/hash.h"
#include "io/text.h"

namespace glassproof {
namespace {

struct VerifyOptions {
  GpuOptions gpu;
  std::vector<fs::path> scenes;
  fs::path output = kDefaultOutput;
  std::string filter = "*";
  bool watch = false;
  bool verbose = false;
  bool accept = false;
  std::string shard;  // "I/N", or empty
};

void PrintSummary(const std::vector<PassSummary>& summary) {
  Print("\npass          path     target   worst error   half width: median       99%");
  for (const PassSummary& row : summary) {
    const auto is_stored = [&](const PassSummary& other) {
      return other.pass == row.pass && other.path == row.path && other.target == "rgba8";
    };
    if (row.target == "float32" && std::ranges::any_of(summary, is_stored)) continue;
    Print("{:<14}{:<9}{:<9}{:>11.3g}{:>21.3g}{:>10.3g}  {}", row.pass, row.path, row.target,
          row.worst_error, row.median_width, row.p99_width, row.unit);
  }
  Print("A large error is no failure where the scene magnifies rounding: its interval is as wide.");
}

struct Suite {
  std::vector<SceneFile> scenes;
  std::optional<Shard> shard;
  std::vector<fs::path> inputs;  // the files that the scenes are made from
  double most_memory = 0;        // that any one of them takes
};

// Reads every scene, so that bad input is refused before anything runs, and begins the report.
void Load(const VerifyOptions& options, Suite& suite, ReportFolder& folder) {
  suite = {FindScenes(options.scenes, options.filter)};
  suite.shard = TakeShard(options.shard, suite.scenes, "scenes",
                          Hash().Add(detail::Fingerprint(ReadShaders(options.gpu.shaders))));
  for (const SceneFile& file : suite.scenes) {
    const Scene scene = ReadScene(file.file, &suite.inputs);
    CheckMemory(file.file, scene, Work::Verify);
    suite.most_memory = std::max(suite.most_memory, MemoryNeed(scene, Work::Verify));
  }
  folder.Begin(suite.inputs);
}

Status Check(const VerifyOptions& options, const Suite& suite, Gpu& gpu, SuiteVerifier& verifier,
             ReportFolder& folder) {
  const std::vector<SceneFile>& scenes = suite.scenes;
  return WithReport(
      folder, gpu, verifier,
      [&](RunReport& report) {
        EditCoverage coverage(ReadShaders(options.gpu.shaders), options.gpu.compiler);
        verifier.Verify(scenes, {.remember = options.watch, .coverage = &coverage},
                        [&](const SceneFile& scene, SceneResult result) {
                          const auto& [name, file, built_in] = scene;
                          result.name = name;
                          result.reproduce = built_in ? VerifyAgain({"--filter", name}, options.gpu)
                                                      : VerifyAgain({ToUtf8(file)}, options.gpu);
                          const PassResult* failure = result.FirstFailure();
                          std::string remarks;
                          if (const std::size_t open = result.Unconstrained(); open > 0)
                            remarks += fmt::format(" ({} pixels are unconstrained)", open);
                          if (result.Proved() < kWellProved)
                            remarks += fmt::format(" ({}% proved)",
                                                   static_cast<int>(100 * result.Proved()));
                          Print("[{}/{}] {} {}{}", report.Count() + 1, scenes.size(),
                                failure ? "FAIL" : "ok  ", name, remarks);
                          if (failure) Print("{}", Describe(*failure));
                          report.Add(result);
                        });
        for (const ShaderEdit& edit : coverage.Conclude(gpu.accepted)) report.Add(edit);
        if (options.verbose) PrintSummary(verifier.Summary());
      },
      suite.shard);
}

// Small scenes run side by side. A large one takes all the cores, and much memory, by itself.
unsigned DevicesFor(const VerifyOptions& options, const Suite& suite, const Gpu& gpu) {
  constexpr double kSmall = 600e6;
  if (suite.most_memory > kSmall || suite.scenes.size() < 16 || options.watch ||
      gpu.SimulatesFault())
    return 1;
  return std::clamp(std::thread::hardware_concurrency(), 1u, 8u);
}

// Changes whenever a scene, one of its `inputs` or a shader is saved, comes or goes.
std::uint64_t Fingerprint(const VerifyOptions& options, const std::vector<fs::path>& inputs) {
  Hash hash;
  const auto add = [&](const auto& read) {
    try {
      read();
    } catch (const std::runtime_error& error) {
      hash.Add(error.what());  // an editor may have a file away for a moment
    }
  };
  add([&] {
    for (const SceneFile& scene : FindScenes(options.scenes, options.filter)) hash.Add(scene.name);
  });
  add([&] { hash.Add(ShaderHash(ReadShaders(options.gpu.shaders))); });
  for (const fs::path& file : std::set(inputs.begin(), inputs.end())) {
    add([&] { hash.Add(ReadFile(file, 1 << 30)); });
  }
  return hash.Value();
}

Status Verify(const VerifyOptions& options) {
  ReportFolder folder(options.output, ReportKind::Results, options.scenes);
  Suite suite;
  std::optional<Gpu> gpu;
  std::optional<SuiteVerifier> verifier;
  const Status status = folder.Run([&] {
    Load(options, suite, folder);
    if (options.accept && !options.shard.empty())
      throw InputError("--accept needs all the scenes, and so takes no --shard");
    if (options.accept && !Accept(options.gpu, suite.scenes)) {
      folder.Withdraw("--accept met a failure that is not an edit's own, and accepted nothing");
      return Status::Differs;
    }
    gpu.emplace(options.gpu);
    verifier.emplace(*gpu, options.gpu, DevicesFor(options, suite, *gpu));
    Print("{}", Headline(gpu->Info()));
    return options.watch ? Status::Passed : Check(options, suite, *gpu, *verifier, folder);
  });
  if (!options.watch || status != Status::Passed) return status;

  std::uint64_t seen = 0;
  const auto again = [&] {
    seen = Fingerprint(options, suite.inputs);
    folder.Run([&] {
      gpu->SetShaders(ReadShaders(options.gpu.shaders));
      gpu->accepted = ReadAccepted(options.gpu.shaders);
      Load(options, suite, folder);
      return Check(options, suite, *gpu, *verifier, folder);
    });
  };
  Watch(again, [&] { return Fingerprint(options, suite.inputs) != seen; });
}

void DeclareVerify(Command& command, VerifyOptions& options) {
  command.Files("scenes", options.scenes,
                "Scene files and folders; the built-in fixtures unless given");
  command.File("--out", options.output, "The folder for the report");
  command.Text("--filter", options.filter, "Only the scenes whose names match this glob");
  command.Flag("--watch", options.watch, "Check again whenever a shader or scene is saved");
  command.Flag("--verbose", options.verbose, "Also print each pass's error and tolerance");
  command.Flag("--accept", options.accept, "Record the edits in --shaders as intended");
  command.Text("--shard", options.shard, "Only this part of the scenes, for merge", "I/N");
  command.DeviceAndShaders(options.gpu);
}

}  // namespace

CommandSpec VerifyCommand() {
  return SpecOf("verify", "Check the GPU against the reference, pass by pass", DeclareVerify,
                Verify, ReportKind::Results);
}

}  // namespace glassproof
