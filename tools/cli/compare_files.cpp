#include <filesystem>
#include <string>
#include <utility>

#include "check/compare.h"
#include "cli/compare.h"
#include "cli/job_options.h"
#include "device/compiler.h"
#include "device/gpu_pass.h"
#include "device/time_ratio.h"
#include "io/hash.h"

namespace glassproof {

ShaderComparison CompareFiles(const CompareOptions& options) {
  const SharedCompiler compiler = LoadCompiler(options.gpu.compiler);
  const auto load = [&](const fs::path& file) {
    LoadedJob loaded{JobOf(file, options.shader)};
    loaded.shaders = ShadersOf(loaded.job, compiler);
    return loaded;
  };
  const LoadedJob before = load(options.before), after = load(options.after);

  GpuOptions gpu = options.gpu;
  gpu.newest_level = true;
  TestDevice device(gpu);
  device.NoteShaders(fmt::format("{:016x}", HashOf(after.shaders.back().bytecode)),
                     NameOf(*compiler));
  ShaderComparison comparison{{.min_proved = options.shader.min_proved}};
  comparison.device = device.Info();
  const auto [old_bound, new_bound] = CompareJobs(
      before, after, DeviceOf([&]() -> TestDevice& { return device; }, compiler), comparison);

  GpuPass old_pass(device, compiler, before.shaders.back(), old_bound),
      new_pass(device, compiler, after.shaders.back(), new_bound);
  const dxbc::Int3& size = new_bound.resources.at(new_bound.outputs.back().resource)->size;
  comparison.timed_at = fmt::format("{}x{}", size[0], size[1]);
  GpuTimer timer(device);
  PassTimes& times = comparison.times.emplace_back(TimeBoth(
      timer, [&] { old_pass.Run(); }, [&] { new_pass.Run(); }));
  times.pass = after.job.passes.back().entry;
  constexpr const char* kStages[] = {"pixel", "vertex", "compute"};
  times.path = kStages[static_cast<int>(after.shaders.back().program.stage)];
  times.shader = ToUtf8(options.after.filename());
  times.likeness = comparison.verdict;
  return comparison;
}

}  // namespace glassproof
