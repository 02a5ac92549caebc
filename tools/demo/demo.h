#pragma once

#include <filesystem>
#include "device/gpu_options.h"

namespace glassproof {

struct DemoOptions {
  GpuOptions gpu;
  fs::path scene;  // may be empty
};

// Until its window is closed.
Status Demo(const DemoOptions& options);

}  // namespace glassproof
