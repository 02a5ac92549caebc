// Runs a job's passes on the CPU and on a device, and judges each. It prints nothing.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "check/device.h"
#include "io/image_file.h"
#include "judge/check_result.h"

namespace glassproof {

struct Subject;
struct Prediction;

struct CheckSettings {
  double min_proved = kWellProved;
  bool strict = false;  // findings fail
  // Is told the pass that runs, and the share of the job that is done. It may be empty.
  std::function<void(const std::string& pass, double share)> progress;
  // If this is given, it gets each output but the last, whose pictures the result then lacks.
  std::function<void(std::size_t index, const CheckedOutput& output)> take_pictures;
  // Saves a job, and returns its name. Without this, no hazard has a witness.
  std::function<std::string(const Job& witness)> save_witness;
  std::optional<std::array<int, 2>> trace;  // a pixel
  bool hunts = true;                        // for values that raise a hazard, and for instability
  double effort = 1;                        // the share of their usual work that the searches do
  // Whether a hazard is to be allowed because it is known. It may be empty.
  std::function<bool(const FoundHazard& hazard)> is_known;
  // If this is given, it gets the run of the last pass that is judged, with all that was written.
  std::function<void(const Subject& subject, const Prediction& run)> inspect;
};

// `shaders` has one for each pass. Each is judged on what the device's earlier passes really wrote.
// If the device fails, the result has the error, and what was judged until then. Throws InputError.
CheckResult CheckOnDevice(const Job& job, const std::vector<CompiledShader>& shaders,
                          const Device& device, const CheckSettings& settings = {});

// With no device: finds the hazards, the proof and what becomes of the expectations.
CheckResult CheckOnCpu(const Job& job, const std::vector<CompiledShader>& shaders,
                       const CheckSettings& settings = {});

// Judges a picture of the last pass's output. Earlier outputs are known only within their bounds.
CheckResult CheckCandidate(const Job& job, const std::vector<CompiledShader>& shaders,
                           const ImageFile& candidate, const CheckSettings& settings = {});

}  // namespace glassproof
