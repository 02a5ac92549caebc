#pragma once

#include <span>
#include <string>
#include <string_view>
#include "glass/d3d11/gpu.h"

namespace glassproof {

struct Resolution {
  std::string name;
  int width, height;
};

// 720p, 1080p, 1440p, 4k or WxH. Throws InputError.
Resolution ParseResolution(const std::string& text);

// What is different in each frame of a benchmark.
enum class Change {
  Backdrop,    // its pixels count as new
  Position,    // the glass moves over a backdrop that stays
  Light,       // the light turns
  Everything,  // nothing is cached
  InPlace,     // the target's own pixels are the backdrop
  InPlaceNoUav,
  InPlaceTargetOnly,  // and no shader can read them
};

struct Workload {
  std::string_view name;
  Change change;
  Scene (*make)(const Resolution&);  // sizes scale with the resolution; the material does not
};

// The scenes of frame/<scene>.
std::span<const Workload> FrameWorkloads();

// Between them these run every pass over a whole frame: those of pass/<pass>.
std::span<const Workload> PassWorkloads();

// The scenes of startup/<scene>.
std::span<const Workload> StartupWorkloads();

// Runs the benchmarks whose names match `filter`, and returns Google Benchmark's JSON.
std::string RunBenchmarks(Gpu& gpu, const GpuOptions& options,
                          std::span<const Resolution> resolutions, const std::string& filter);

}  // namespace glassproof
