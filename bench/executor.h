// The CPU's interval executor beside a device, on the same draw.
#pragma once

#include <array>
#include <string_view>

#include "device/gpu_pass.h"

namespace glassproof {

// Each is a shader in this folder: arithmetic, sampling, and group memory.
inline constexpr std::array<std::string_view, 3> kExecutorLoads{"lights", "taps", "tile"};

class ExecutorTrial {
 public:
  ExecutorTrial(TestDevice& device, const SharedCompiler& compiler, std::string_view load,
                int width, int height);

  void RunOnCpu();
  void RunOnDevice() { pass_.Run(); }
  // Executed, over all threads.
  double Instructions();

 private:
  Job job_;
  CompiledShader shader_;
  BoundPass bound_;
  GpuPass pass_;
  double instructions_ = 0;
};

}  // namespace glassproof
