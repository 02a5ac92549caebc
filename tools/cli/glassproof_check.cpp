// A program of the commands that need none of the glass, so that a first check comes sooner.
#include <vector>

#include "cli/commands.h"

namespace glassproof {

std::vector<CommandSpec> Commands() { return {CheckCommand(), CompileCommand()}; }

}  // namespace glassproof
