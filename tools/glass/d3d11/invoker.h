#pragma once

#include "device/test_device.h"
#include "gpu/d3d11/pass.h"

namespace glassproof {

// A call as the library would issue it, on what its inputs hold when this is first used. The device
// and all that the call refers to must outlive it.
Invoker InvokerOf(TestDevice& device, const detail::PassCall& call);

}  // namespace glassproof
