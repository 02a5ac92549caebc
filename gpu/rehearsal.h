#pragma once

#include "gpu/passes/pipeline.h"
#include "gpu/pixels.h"

namespace LiquidGlass::detail {

// Draws every pass that `path` may run into a scratch target of this size, and waits for the GPU.
// Creating a shader is not enough, since a driver finishes it when it is first drawn with. What
// stays is the pipeline's shaders, buffers and pooled textures.
void Rehearse(ID3D11Device* device, Pipeline& pipeline, Path path, const Region& size,
              DXGI_FORMAT format);

}  // namespace LiquidGlass::detail
