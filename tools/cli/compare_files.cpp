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
  const auto version_of = [&](const fs::path& file) -> Version {
    Job job = JobOf(file, options.shader);
    if (job.passes.size() > 1) throw InputError("compare takes jobs of one pass only");
    CompiledShader shader = std::move(ShadersOf(job, compiler)[0]);
    return {std::move(job), std::move(shader)};
  };
  const Version before = version_of(options.before), after = version_of(options.after);

  TestDevice device(options.gpu);
  device.NoteShaders(fmt::format("{:016x}", HashOf(after.shader.bytecode)), NameOf(*compiler));
  ShaderComparison comparison{{.min_proved = options.shader.min_proved}};
  comparison.device = device.Info();
  const auto [old_bound, new_bound] = CompareVersions(
      before, after, DeviceOf([&]() -> TestDevice& { return device; }, compiler), comparison);

  GpuPass old_pass(device, compiler, before.shader, old_bound),
      new_pass(device, compiler, after.shader, new_bound);
  const dxbc::Int3& size = new_bound.resources.at(new_bound.outputs.back().resource)->size;
  comparison.timed_at = fmt::format("{}x{}", size[0], size[1]);
  GpuTimer timer(device);
  PassTimes& times = comparison.times.emplace_back(TimeBoth(
      timer, [&] { old_pass.Run(); }, [&] { new_pass.Run(); }));
  times.pass = after.job.passes[0].entry;
  times.path = after.shader.program.stage == dxbc::Stage::Compute ? "compute" : "pixel";
  times.shader = ToUtf8(options.after.filename());
  times.likeness = comparison.verdict;
  return comparison;
}

}  // namespace glassproof
