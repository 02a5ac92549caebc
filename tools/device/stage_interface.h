// The inputs and outputs of a translation. SPIRV-Cross calls each a TEXCOORD after its location,
// where Direct3D and a mesh go by semantics, and stages link by register.
#pragma once

#include <vector>

#include "check/compiled_shader.h"
#include "device/listing.h"

namespace glassproof {

// Gives the inputs the semantics that their names suggest, and returns them. They are `located` if
// the source chose their locations.
std::vector<StageVariable> NameInputs(Listing& hlsl, dxbc::Stage stage, bool located);

// Gives a vertex shader's outputs the semantics and the order of the inputs that they feed. Throws
// InputError, with the cause alone, if one of those is not fed.
void LinkOutputs(Listing& hlsl, bool located, const std::vector<StageVariable>& inputs);

}  // namespace glassproof
