// Benchmark results: reading, printing, comparing and plotting them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>
#include "io/files.h"
#include "judge/verdict.h"

namespace glassproof {

struct Timing {
  std::string name;                  // <kind>/<subject>/<path>/<resolution>
  std::vector<double> milliseconds;  // one a repetition
  double instructions = 0;           // that a shader executes, over all its threads
};

// 0 for no values.
double Median(std::vector<double> values);

// With three or four significant digits, and no exponent.
std::string Milliseconds(double value);

struct Timings {
  std::string adapter;
  std::vector<Timing> entries;
};

// Reads Google Benchmark's JSON. Skipped and failed benchmarks have no time and are left out.
Timings ReadTimings(const fs::path& bench_json);

// Medians by resolution: a table of passes, and one of frames with their ratios.
std::string TimingTable(const Timings& timings);

struct Comparison {
  std::vector<std::string> slowdowns, warnings;
  std::size_t compared = 0;
};

// Finds what is slower by more than the noise of both runs. docs/reports.md gives the rule.
Comparison CompareTimings(const Timings& baseline, const Timings& now);

// Plots time against resolution for each pass and path, with the ratio to any baseline.
std::string TimingPage(const Timings& timings, const DeviceInfo& device,
                       const Timings& baseline = {});

}  // namespace glassproof
