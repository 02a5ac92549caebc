#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/frames.h"
#include "device/device_pool.h"
#include "device/sources.h"
#include "suite/watched.h"

namespace glassproof {

struct CheckOptions {
  GpuOptions gpu{.newest_level = true};
  std::vector<fs::path> subjects;
  ShaderOptions shader;
  bool strict = false, accept = false, watch = false, annotate = false;
  double search = -1;  // the share of a whole one; negative if that is not given
  fs::path output = kDefaultOutput;

  // Of one shader or job. Each may be empty.
  fs::path candidate;
  std::string trace;

  // Of a suite.
  std::string filter = "*", shard;
  bool fresh = false;

  FrameOptions frame;  // of a capture
};

// What lasts from one run to the next of a command that watches.
struct CheckSession {
  SharedCompiler compiler;
  std::optional<TestDevice> device;
  std::unique_ptr<DevicePool> pool;
  std::optional<Watched> watched;
};

Status CheckOne(ReportFolder& folder, const CheckOptions& options, CheckSession& session);
Status CheckSuite(ReportFolder& folder, const CheckOptions& options, CheckSession& session);

// The command that does the same again, with `more` after its subjects. It accepts nothing.
std::string CheckAgain(const CheckOptions& options, const std::vector<std::string>& more = {});

}  // namespace glassproof
