#pragma once

#include "device/gpu_options.h"
#include "reference/types/scene.h"

namespace glassproof {

// The seconds of CPU time that a new Renderer on a new device takes over its
// first frame of a scene, from BeginFrame to the end of the context's Flush. Making the scene's
// shapes and the host's textures is not counted, and nor is Prepare.
double TimeFirstFrame(const GpuOptions& options, const Scene& scene, bool prepared);

}  // namespace glassproof
