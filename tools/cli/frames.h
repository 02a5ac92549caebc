// What `check`, `compare` and `bench` do when they are given a capture.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "cli/job_options.h"
#include "frame/find.h"
#include "judge/comparison.h"

namespace glassproof {

struct FrameOptions {
  std::vector<std::string> replacements;  // each SHADER=FILE, or SHADER=FILE:ENTRY
  // Of check alone.
  std::vector<std::string> saved_calls;
  bool replay = false;
  double min_judged = 1;
};

// A capture, and what the command's other options say.
struct FrameCommand {
  fs::path job;
  FrameOptions options;
  GpuOptions gpu;
  std::vector<std::string> defines, include_folders, flags;  // for the replacements
  std::vector<std::string> other_words;  // of options that a capture does not take
  double min_proved = 0;
  bool strict = false;
  std::vector<std::string> allowed;
};

inline void DeclareReplacements(Command& command, FrameOptions& options) {
  command.List("--replace", options.replacements, "SHADER=FILE[:ENTRY]",
               "In a capture, an edited shader to take the place of one");
}

inline void DeclareFrameCheck(Command& command, FrameOptions& options) {
  command.Flag("--replay", options.replay, "Judge a capture's replay here, and not its recording");
  command.List("--save-call", options.saved_calls, "N",
               "Save a capture's call as a job of its own");
  command.Number("--min-judged", options.min_judged,
                 "The share of a capture's draws that a pass must judge", "SHARE");
}

inline FrameCommand FrameCommandOf(const fs::path& job, const FrameOptions& options,
                                   ShaderOptions shader, const GpuOptions& gpu) {
  FrameCommand command{job, options, gpu};
  command.defines.swap(shader.defines), command.flags.swap(shader.flags);
  command.include_folders.swap(shader.include_folders), command.allowed.swap(shader.allowed);
  command.min_proved = std::exchange(shader.min_proved, kWellProved);
  command.other_words = WordsOf(shader);
  return command;
}

// Throws InputError if any is given.
void RefuseWithoutCapture(const FrameOptions& options);

Status CheckCapture(ReportFolder& folder, const FrameCommand& command);
ShaderComparison CompareCapture(ReportFolder& folder, const FrameCommand& command,
                                double tolerance);

// Gets a benchmark's name, and what gives its seconds.
using FrameTimer =
    std::function<void(const DeviceInfo&, const std::string&, std::function<double()>)>;
// It does not call `time` if the device draws what the edited shaders do not allow.
void BenchCapture(const FrameCommand& command, const FrameTimer& time);

}  // namespace glassproof
