#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <ranges>
#include <string>

#include "cli/commands.h"
#include "cli/verification.h"
#include "glass/scene_file.h"
#include "glass/test_scenes.h"
#include "io/text.h"

namespace glassproof {
namespace {

struct SweepOptions {
  GpuOptions gpu;
  std::uint64_t seed = 1;
  int count = 200;
  fs::path output = kDefaultOutput;
};

Status SweepInto(ReportFolder& folder, const SweepOptions& options) {
  constexpr std::size_t kMostFailures = 10;  // more would be the same fault again
  const ShaderSources sources = ReadShaders(options.gpu.shaders);
  folder.Begin({});
  Gpu gpu(options.gpu);
  SceneVerifier verifier(gpu), scratch(gpu);
  Print("{}", Headline(gpu.Info()));
  EditCoverage coverage(sources, options.gpu.compiler);
  return WithReport(folder, gpu, verifier, [&](RunReport& report) {
    for (int done = 0; done < options.count;) {
      if (report.Failed() == kMostFailures)
        return Print("Stopped after {} failures.", kMostFailures);
      const std::string name = fmt::format("seed-{}", options.seed + done);
      const Scene scene = RandomScene(options.seed + done);
      SceneResult result = verifier.Verify(scene, {.stop_at_failure = true, .coverage = &coverage});

      if (const std::string pass = result.FailingPass(); !pass.empty()) {
        const Scene least = Shrink(scene, [&](const Scene& simpler) {
          return scratch.Verify(simpler, {.stop_at_failure = true}).FailingPass() == pass;
        });
        const fs::path file = options.output / (name + ".json");
        folder.Keep(EncodeScene(file, least));
        // A fault that comes and goes is still reported as it was first seen.
        if (SceneResult shrunk = scratch.Verify(least); shrunk.FirstFailure()) result = shrunk;
        result.reproduce = VerifyAgain({ToUtf8(file)}, options.gpu);
        Print("FAIL {}, shrunk to {}\n{}", name, file, Describe(*result.FirstFailure()));
      } else {
        // The summary has the rest, in constant space.
        const auto last_first = result.passes | std::views::reverse;
        result.passes = {std::ranges::max(last_first, {}, &PassResult::unconstrained),
                         std::ranges::min(last_first, {}, &PassResult::proved)};
      }
      result.name = name;
      result.random = true;
      report.Add(result);
      if (++done % 100 == 0) Print("[{}/{}]", done, options.count);
    }
    for (const ShaderEdit& edit : coverage.Conclude(gpu.accepted)) report.Add(edit);
  });
}

Status Sweep(const SweepOptions& options) {
  ReportFolder folder(options.output);
  return folder.Run([&] { return SweepInto(folder, options); });
}

void DeclareSweep(Command& command, SweepOptions& options) {
  command.Number("--seed", options.seed, "Of the first scene; each next one's is one more");
  command.Within("--count", options.count, 1, INT_MAX, "How many scenes");
  command.File("--out", options.output, "The folder for the report and the shrunk scenes");
  command.DeviceAndShaders(options.gpu);
}

}  // namespace

CommandSpec SweepCommand() {
  return SpecOf("sweep", "Verify random scenes and shrink any failure", DeclareSweep, Sweep,
                ReportKind::Results);
}

}  // namespace glassproof
