#pragma once

#include <string>

#include "gpu/d3d11/pass.h"
#include "device/test_device.h"

namespace glassproof {

// Runs `bytecode` on the CPU as the executor would run the call, on what its inputs hold when it is
// first used. The device, the bytecode and all that the call refers to must outlive it.
Emulator EmulatorOf(TestDevice& device, const detail::PassCall& call, const std::string& bytecode);

}  // namespace glassproof
