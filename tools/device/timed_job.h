// A job's passes as they are timed: each with all its inputs on the device, to be run many times.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "check/versions.h"
#include "device/gpu_pass.h"

namespace glassproof {

// One pass as it was given. A draw has both its shaders.
struct TimedPass {
  void Run() const { on_device->Run(); }

  std::string name, stage, shader;
  dxbc::Int3 size;
  std::shared_ptr<const BoundPass> bound;
  std::shared_ptr<GpuPass> on_device;
};

struct TimedJob {
  void Run() const {
    for (const TimedPass& pass : passes) pass.Run();
  }

  std::vector<TimedPass> passes;
};

const char* StageName(const CompiledShader& shader);

// As for BindOnDevice. Throws InputError.
std::vector<TimedJob> PrepareForTiming(const std::vector<const LoadedJob*>& jobs,
                                       TestDevice& device, const SharedCompiler& compiler);

}  // namespace glassproof
