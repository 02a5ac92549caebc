// Runs a pass on the CPU and on a device, band by band, and holds the one to the other. The device
// runs nothing until the CPU has seen it end.
#pragma once

#include <vector>

#include "check/device.h"
#include "check/prediction.h"

namespace glassproof {

// Of what the device wrote, which only a later pass needs.
enum class Retain : bool { Nothing, Contents };

// The prediction keeps no pixels of its own, but has what the device wrote and how that was judged.
Prediction Examine(const Subject& subject, BoundPass bound, Scale scale, const Device& device,
                   Retain retain = Retain::Contents);

// Only what the device writes. The pass must be known to end.
std::vector<dxbc::Resource> RunWhole(const Device& device, const CompiledShader& shader,
                                     const BoundPass& bound);

}  // namespace glassproof
