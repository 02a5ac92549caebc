#pragma once

#include <vector>

#include "device/gpu_options.h"
#include "glass/scene_file.h"

namespace glassproof {

// Records the bytecode of each edited shader that fails the formulas on these scenes, and drops the
// records that it shows to be obsolete. False, with nothing changed, if a failure is not an edit's.
bool Accept(const GpuOptions& options, const std::vector<SceneFile>& scenes);

}  // namespace glassproof
