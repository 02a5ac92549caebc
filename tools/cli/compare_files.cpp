#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "check/chain.h"
#include "check/compare.h"
#include "cli/compare.h"
#include "device/compiler.h"
#include "device/time_ratio.h"
#include "device/timed_job.h"
#include "io/hash.h"

namespace glassproof {
namespace {

GpuOptions AtNewestLevel(GpuOptions gpu) {
  gpu.newest_level = true;
  return gpu;
}

}  // namespace

JobComparer::JobComparer(const CompareOptions& options, SharedCompiler compiler)
    : options_(options),
      time_size_(options.time_size.empty()
                     ? std::nullopt
                     : std::optional(SizeIn("--time-size", options.time_size))),
      compiler_(std::move(compiler)),
      device_(AtNewestLevel(options.gpu)),
      runner_(DeviceOf([this]() -> TestDevice& { return device_; }, compiler_)) {
  device_.NoteShaders("", NameOf(*compiler_));
}

ShaderComparison JobComparer::Compare(const LoadedJob& before, const LoadedJob& after,
                                      double min_proved) {
  ShaderComparison comparison{{.min_proved = min_proved}, options_.tolerance};
  comparison.by_name = options_.by_name, comparison.device = device_.Info();
  comparison.device.shader_hash = fmt::format("{:016x}", HashOf(after.shaders.back().bytecode));
  CompareJobs(before, after, runner_, comparison);
  if (comparison.inputs_moved) comparison.advice.emplace_back("If it does follow: --by-name");
  Time(before, after, comparison);
  return comparison;
}

void JobComparer::Time(LoadedJob before, LoadedJob after, ShaderComparison& to) {
  const bool aligned = AreAligned(before, after);
  if (aligned) MatchNames(before, after);
  if (time_size_) {
    before = Resized(before, *time_size_, runner_, to.notes);
    after = Resized(after, *time_size_, runner_, to.notes);
  }
  const std::vector<TimedJob> jobs =
      aligned ? PrepareForTiming({&before, &after}, device_, compiler_)
              : std::vector{PrepareForTiming({&before}, device_, compiler_)[0],
                            PrepareForTiming({&after}, device_, compiler_)[0]};
  const dxbc::Int3 size = time_size_.value_or(jobs[1].passes.back().size);
  to.timed_at = fmt::format("{}x{}", size[0], size[1]);
  if (!timer_) timer_.emplace(device_);
  const auto time = [&](const auto& old_one, const auto& new_one) -> PassTimes& {
    return to.times.emplace_back(TimeBoth(
        *timer_, [&] { old_one.Run(); }, [&] { new_one.Run(); }));
  };
  if (!aligned) {
    PassTimes& times = time(jobs[0], jobs[1]);
    times.pass = "all passes", times.likeness = to.verdict;
    return;
  }
  for (std::size_t i = 0; const TimedPass& pass : jobs[1].passes) {
    PassTimes& times = time(jobs[0].passes[i], pass);
    times.pass = jobs[1].passes.size() == 1 ? after.job.passes.back().entry : pass.name;
    times.path = pass.stage, times.shader = pass.shader, times.likeness = to.passes[i++];
  }
}

}  // namespace glassproof
