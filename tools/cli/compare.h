#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/frames.h"
#include "device/gpu_timer.h"
#include "device/sources.h"
#include "report/comparison.h"

namespace glassproof {

struct CompareOptions {
  GpuOptions gpu;
  fs::path before, after;
  std::string filter = "*";  // for two folders
  fs::path output = kDefaultOutput;
  // For the user's own shaders.
  ShaderOptions shader;
  double tolerance = 0;
  bool by_name = false;
  std::string time_size;  // may be empty
  FrameOptions frame;     // of a capture
};

// Judges and times the user's own shaders and jobs, on one device.
class JobComparer {
 public:
  JobComparer(const CompareOptions& options, SharedCompiler compiler);

  const DeviceInfo& Info() const { return device_.Info(); }
  ShaderComparison Compare(const LoadedJob& before, const LoadedJob& after, double min_proved);

 private:
  void Time(LoadedJob before, LoadedJob after, ShaderComparison& to);

  const CompareOptions& options_;
  std::optional<dxbc::Int3> time_size_;
  SharedCompiler compiler_;
  TestDevice device_;
  Device runner_;
  std::optional<GpuTimer> timer_;
};

// Whether they are edited copies of shaders/, and not shaders of the user's own.
bool AreEditsOfGlass(const fs::path& before, const fs::path& after);
ShaderComparison CompareFolders(const CompareOptions& options);

// Two folders of any shaders, case by case.
Status CompareSuites(ReportFolder& folder, const CompareOptions& options);

}  // namespace glassproof
