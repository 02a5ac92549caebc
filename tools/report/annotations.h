// What is wrong at a line of source, in the forms that put it on a pull request.
#pragma once

#include <span>
#include <string>

#include "judge/findings.h"

namespace glassproof {

struct Annotation {
  std::string rule, title, message;
  Place place;
  bool fails = true;
  std::string identity;  // stays the same when its line moves
};

// SARIF 2.1.0. A file is named from the root of its Git repository, or else of the working folder.
std::string SarifOf(std::span<const Annotation> annotations, bool finished);

// The same as workflow commands of GitHub Actions, a line each. The warnings are of the whole run.
std::string WorkflowCommandsOf(std::span<const Annotation> annotations,
                               std::span<const std::string> warnings = {});

}  // namespace glassproof
