// What a check asks of a device. device/gpu_pass.h has the one that is Direct3D's.
#pragma once

#include <functional>
#include <span>

#include "check/bound_pass.h"
#include "judge/verdict.h"

namespace glassproof {

// Runs a pass. `outputs`, in the order of the bound pass's, come with what they hold beforehand and
// leave with what it wrote. A draw's may be only some of their rows, or in another format.
using DevicePass = std::function<void(std::span<dxbc::Resource> outputs)>;

// Only so many rows from the top are drawn in another format, to save memory: all of a 4K frame.
inline int RowsRedrawn(int width) { return (1 << 23) / width; }

struct Device {
  std::function<DevicePass(const CompiledShader& shader, const BoundPass& bound)> prepare;
  std::function<DeviceInfo()> info;
};

}  // namespace glassproof
