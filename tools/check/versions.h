// The two sides of a comparison.
#pragma once

#include "check/compiled_shader.h"

namespace glassproof {

// A job of one pass.
struct Version {
  Job job;
  CompiledShader shader;
};

// Lets both take the same inputs, though one lacks some or has renamed them.
void MatchNames(Version& before, Version& after);

}  // namespace glassproof
