#include "device/timed_job.h"

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "check/chain.h"
#include "check/examination.h"

namespace glassproof {
namespace {

// A draw that is repeated meets its own depths, and a strict test would leave it nothing to shade.
BoundPass Repeatable(BoundPass bound) {
  using dxbc::Comparison;
  if (!bound.invocation.geometry) return bound;
  dxbc::Geometry geometry = *bound.invocation.geometry;
  Comparison& test = geometry.state.depth_test;
  if (geometry.state.writes_depth && test == Comparison::Less) test = Comparison::LessEqual;
  if (geometry.state.writes_depth && test == Comparison::Greater) test = Comparison::GreaterEqual;
  bound.invocation.geometry = std::make_shared<dxbc::Geometry>(std::move(geometry));
  return bound;
}

TimedPass Prepared(const JobPass& pass, const CompiledShader& shader, BoundPass bound,
                   TestDevice& device, const SharedCompiler& compiler) {
  TimedPass timed{pass.name, StageName(shader), ToUtf8(pass.shader.filename()), bound.sizes.picture,
                  std::make_shared<BoundPass>(Repeatable(std::move(bound)))};
  timed.on_device = std::make_shared<GpuPass>(device, compiler, shader, *timed.bound);
  // A first run gives its outputs the contents that they start with.
  const auto prepare = [&](const CompiledShader&, const BoundPass&) -> DevicePass {
    return [&](std::span<dxbc::Resource> outputs) { timed.on_device->Run(outputs); };
  };
  RunWhole({prepare}, shader, *timed.bound);
  return timed;
}

}  // namespace

const char* StageName(const CompiledShader& shader) {
  constexpr const char* kNames[] = {"pixel", "vertex", "compute"};
  return kNames[static_cast<int>(shader.program.stage)];
}

std::vector<TimedJob> PrepareForTiming(const std::vector<const LoadedJob*>& jobs,
                                       TestDevice& device, const SharedCompiler& compiler) {
  std::vector<std::vector<BoundPass>> bound =
      BindOnDevice(jobs, DeviceOf([&]() -> TestDevice& { return device; }, compiler));
  std::vector<TimedJob> timed(jobs.size());
  for (std::size_t side = 0; side < jobs.size(); ++side) {
    for (std::size_t i = 0; i < bound[side].size(); ++i) {
      const JobPass& pass = jobs[side]->job.passes[i];
      if (!pass.wanted)
        timed[side].passes.push_back(
            Prepared(pass, jobs[side]->shaders[i], std::move(bound[side][i]), device, compiler));
    }
  }
  return timed;
}

}  // namespace glassproof
