// Judges a change to a shader by the exact results of the old and the new.
#pragma once

#include <array>

#include "check/check.h"
#include "check/versions.h"
#include "judge/comparison.h"

namespace glassproof {

// Fills in all of `comparison` but its names, its device and its times. Returns the two passes as
// they should be timed. Throws InputError.
std::array<BoundPass, 2> CompareVersions(Version before, Version after, const Device& device,
                                         ShaderComparison& comparison);

}  // namespace glassproof
