#include "bench/jobs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "bench/runner.h"
#include "check/chain.h"
#include "device/gpu_timer.h"
#include "device/timed_job.h"
#include "io/text.h"

namespace glassproof {
namespace {

class JobBenchmarks {
 public:
  JobBenchmarks(const LoadedJob& job, TestDevice& device, const SharedCompiler& compiler)
      : job_(job), device_(device), compiler_(compiler), timer_(device) {}

  void Register(const Resolution& resolution) {
    std::set<std::string> taken;
    std::size_t count = 0;
    for (std::size_t i = 0; i < job_.shaders.size(); ++i) {
      if (job_.job.passes[i].wanted) continue;
      // Google Benchmark's own parts of a name have these marks.
      std::string name = job_.job.passes[i].name;
      std::ranges::replace_if(
          name, [](char c) { return c == '/' || c == ':'; }, '-');
      if (!taken.insert(name).second) name += fmt::format(" ({})", count + 1);
      AddBenchmark(fmt::format("pass/{}/{}/{}", name, StageName(job_.shaders[i]), resolution.name),
                   [&, index = count++] { return Time(At(resolution).passes[index]); });
    }
    if (count > 1)
      AddBenchmark("frame/all passes/device/" + resolution.name,
                   [&] { return Time(At(resolution)); });
  }

 private:
  double Time(const auto& work) {
    return timer_.Time([&] { work.Run(); });
  }

  // The last is kept, since the benchmarks of one resolution run one after another.
  const TimedJob& At(const Resolution& resolution) {
    if (std::exchange(resolution_, &resolution) == &resolution) return timed_;
    timed_ = {};
    const std::size_t told = notes_.size();
    resized_ = Resized(job_, {resolution.width, resolution.height, 1},
                       DeviceOf([this]() -> TestDevice& { return device_; }, compiler_), notes_);
    for (std::size_t i = told; i < notes_.size(); ++i) Print("note: {}", notes_[i]);
    return timed_ = PrepareForTiming({&resized_}, device_, compiler_)[0];
  }

  const LoadedJob& job_;
  TestDevice& device_;
  const SharedCompiler& compiler_;
  GpuTimer timer_;
  const Resolution* resolution_ = nullptr;
  LoadedJob resized_;
  TimedJob timed_;
  std::vector<std::string> notes_;
};

}  // namespace

std::string RunBenchmarks(const LoadedJob& job, TestDevice& device, const SharedCompiler& compiler,
                          std::span<const Resolution> resolutions, const std::string& filter) {
  JobBenchmarks benchmarks(job, device, compiler);
  for (const Resolution& resolution : resolutions) {
    if (resolution.width * resolution.height > kMaxTexels)
      throw InputError("--resolutions: {} has more than {} pixels", resolution.name, kMaxTexels);
    benchmarks.Register(resolution);
  }
  return RunAddedBenchmarks(device.Info(), filter);
}

}  // namespace glassproof
