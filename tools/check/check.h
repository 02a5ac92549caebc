// Runs a job's passes on the CPU and on a device, and judges each.
#pragma once

#include <functional>
#include <vector>

#include "io/image_file.h"
#include "judge/check_result.h"
#include "check/bound_pass.h"

namespace glassproof {

// What a device wrote, for each of a pass's outputs in order.
using DeviceRun =
    std::function<std::vector<dxbc::Resource>(const CompiledShader& shader, const BoundPass& pass)>;

// `shaders` has one for each pass. Each is judged on what the device's earlier passes really wrote,
// and is run there only once the CPU has seen it end. `result` comes with its standard, and has its
// device once that has run.
void CheckOnDevice(const Job& job, const std::vector<CompiledShader>& shaders, const DeviceRun& run,
                   CheckResult& result);

// Judges a picture of the last pass's output. Earlier outputs are known only within their bounds.
void CheckCandidate(const Job& job, const std::vector<CompiledShader>& shaders,
                    const ImageFile& candidate, CheckResult& result);

}  // namespace glassproof
