// The vertex stage of a pixel shader that has none: a shader that passes on what a buffer holds.
#pragma once

#include <string>

#include "device/hlsl.h"

namespace glassproof {

struct StandIn {
  std::string bytecode;
  dxbc::Mesh mesh;
};

// Of the invocation's geometry, or else of the triangle that covers the screen. Throws InputError.
StandIn StandInFor(const SharedCompiler& compiler, const dxbc::Program& pixel_shader,
                   const dxbc::Invocation& invocation);

}  // namespace glassproof
