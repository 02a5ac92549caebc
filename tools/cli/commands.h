// The commands and their options. main.cpp fills the options in; each command has its own file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "reference/types/config.h"
#include "judge/findings.h"
#include "device/gpu_options.h"

namespace glassproof {

struct DiffOptions {
  fs::path a, b;
  fs::path output;  // may be empty
  double tolerance = 0;
  bool ignore_hidden = false;
};
Status Diff(const DiffOptions& options);

struct ImportOptions {
  fs::path icon, output;
  int size = 1024;
  bool dark = false;
};
Status Import(const ImportOptions& options);

struct RenderOptions {
  GpuOptions gpu;
  fs::path scene, output;
  fs::path dump;  // may be empty
  bool reference = false;
  Path path = Path::Auto;
};
Status Render(const RenderOptions& options);

struct MergeOptions {
  std::vector<fs::path> runs;
  fs::path output;
};
Status Merge(const MergeOptions& options);

// The rest need Direct3D, and so exist in the Windows program only.

inline constexpr const char* kDefaultOutput = "glassproof-out";

struct VerifyOptions {
  GpuOptions gpu;
  std::vector<fs::path> scenes;
  fs::path output = kDefaultOutput;
  std::string filter = "*";
  bool watch = false;
  bool verbose = false;
  bool accept = false;
  std::string shard;  // "I/N", or empty
};
Status Verify(const VerifyOptions& options);

// How to run a shader of the user's own, as the command line gives it.
struct ShaderOptions {
  std::string entry, stage, size, groups;                 // each may be empty
  std::vector<std::string> textures, constants, defines;  // each NAME=VALUE
  std::vector<std::string> include_folders;
  // These go with a job too.
  std::string unset, format;
  double min_proved = kWellProved;
};

struct CheckOptions {
  GpuOptions gpu;
  fs::path subject;  // a shader or a job
  ShaderOptions shader;
  fs::path candidate;  // may be empty
  bool strict = false;
  fs::path output = kDefaultOutput;
};
Status CheckShader(const CheckOptions& options);

struct CompareOptions {
  GpuOptions gpu;
  fs::path before, after;
  ShaderOptions shader;      // for two files
  std::string filter = "*";  // for two folders
  fs::path output = kDefaultOutput;
};
Status CompareShaders(const CompareOptions& options);

struct BenchOptions {
  GpuOptions gpu;
  std::vector<std::string> resolutions;  // empty: chosen by the kind of device
  std::string filter = ".";
  fs::path output = kDefaultOutput;
  fs::path baseline;  // may be empty
};
Status Bench(const BenchOptions& options);

struct SweepOptions {
  GpuOptions gpu;
  std::uint64_t seed = 1;
  int count = 200;
  fs::path output = kDefaultOutput;
};
Status Sweep(const SweepOptions& options);

struct MutateOptions {
  GpuOptions gpu;
  fs::path output = kDefaultOutput;
  std::string filter = "*";  // of shader files
  std::string fixtures = "*";
  int sample = 0;  // 0: every mutant
  std::uint64_t seed = 1;
  int threshold = -1;    // in levels; -1: the least that passes the good shaders on this device
  int time_limit = 60;   // seconds without progress on one mutant
  int jobs = 0;          // 0: by the number of cores
  int worker_from = -1;  // set in a worker process: its first mutant
};
Status Mutate(const MutateOptions& options);

struct DemoOptions {
  GpuOptions gpu;
  fs::path scene;  // may be empty
};
Status Demo(const DemoOptions& options);

struct BytecodeOptions {
  fs::path shaders, output;
};
Status Bytecode(const BytecodeOptions& options);

Status Info(const GpuOptions& options);

}  // namespace glassproof
