// Names in a job that nothing uses, which are most often slips of the pen.
#pragma once

#include <string>
#include <vector>

#include "check/compiled_shader.h"

namespace glassproof {

// Returns a warning for each resource that no pass uses, or that is written in vain. Throws
// InputError if a job of made-up inputs has a name much like one that would be made up.
std::vector<std::string> CheckSpelling(const Job& job, const std::vector<CompiledShader>& shaders);

}  // namespace glassproof
