// A program of one command, which needs none of the glass, so that a first check comes sooner.
#include <vector>

#include "cli/commands.h"

namespace glassproof {

std::vector<CommandSpec> Commands() { return {CheckCommand()}; }

}  // namespace glassproof
