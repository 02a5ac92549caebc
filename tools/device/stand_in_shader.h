#pragma once

#include <string>

#include "device/hlsl.h"

namespace glassproof {

// The vertex shader of the full-screen triangle, with the outputs that a pixel shader takes.
std::string TriangleFor(const SharedCompiler& compiler, const dxbc::Program& pixel_shader,
                        const dxbc::Invocation& invocation);

}  // namespace glassproof
