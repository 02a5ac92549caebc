#pragma once

#include <string>

#include "io/diff.h"

namespace glassproof {

// Compares two files, prints the verdict, and returns whether they match. A pair that has a `name`
// is one of many, and leaves no trace if it matches.
bool DiffImages(const DiffOptions& options, const std::string& name = "");

}  // namespace glassproof
