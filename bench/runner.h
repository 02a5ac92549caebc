// Google Benchmark, as all our benchmarks use it.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

#include "judge/verdict.h"

namespace glassproof {

// `time` gives the seconds of one batch, which is one repetition. `count` may be empty.
void AddBenchmark(const std::string& name, std::function<double()> time,
                  std::function<benchmark::UserCounters()> count = {});

// Runs those whose names match `filter`, in order, and returns their JSON. Throws InputError.
std::string RunAddedBenchmarks(const DeviceInfo& info, const std::string& filter);

}  // namespace glassproof
