// Looks in the declared ranges for values on which two shaders differ.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "check/versions.h"

namespace glassproof {

struct Parting {
  std::array<Version, 2> versions;  // with those values given, at the size of a trial
  std::string when;
};

std::optional<Parting> FindParting(const std::array<Version, 2>& versions, double min_proved,
                                   double tolerance);

}  // namespace glassproof
