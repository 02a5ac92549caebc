// Judges a change to a shader by the exact results of the old and the new.
#pragma once

#include <array>
#include <vector>

#include "check/check.h"
#include "check/versions.h"
#include "judge/comparison.h"

namespace glassproof {

// Fills in all of `comparison` but its names, its device and its times. Returns the two passes as
// they should be timed. Throws InputError.
std::array<BoundPass, 2> CompareVersions(Version before, Version after, const Device& device,
                                         ShaderComparison& comparison);

// A job of one pass or one whole draw, as LoadStages leaves it.
struct LoadedJob {
  Job job;
  std::vector<CompiledShader> shaders;
};

// The same for those. A draw's vertex shaders are compared first, and then all that follows them.
std::array<BoundPass, 2> CompareJobs(const LoadedJob& before, const LoadedJob& after,
                                     const Device& device, ShaderComparison& comparison);

}  // namespace glassproof
