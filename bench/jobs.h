// The benchmarks of a user's own shader or job.
#pragma once

#include <span>
#include <string>

#include "bench/benchmarks.h"
#include "check/versions.h"
#include "device/sources.h"

namespace glassproof {

// Each pass at each resolution, and all of them together. Its passes must be known to end. Returns
// Google Benchmark's JSON.
std::string RunBenchmarks(const LoadedJob& job, TestDevice& device, const SharedCompiler& compiler,
                          std::span<const Resolution> resolutions, const std::string& filter);

}  // namespace glassproof
