#pragma once

#include <string>

#include "io/errors.h"
#include "reference/types/image.h"

namespace glassproof {

// Names the difference between two pictures of one region, if it is a shift, a flip, swapped
// channels or a gamma error. Else it is empty. This is a hint, and no verdict depends on it.
std::string PatternOf(const Image8& expected, const Image8& actual);

}  // namespace glassproof
