// The floats that a device wrote, for gpu.exr.
#pragma once

#include "io/exr.h"
#include "reference/machine/resource.h"

namespace glassproof {

// Adds a band of `whole`, if that is a texture of floats or depths. Its samples lie side by side,
// and its slices below one another.
void KeepFloats(const reference::dxbc::Resource& whole, const reference::dxbc::Resource& band,
                FloatImage& image);

}  // namespace glassproof
