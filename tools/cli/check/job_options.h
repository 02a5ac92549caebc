#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "device/hlsl.h"

namespace glassproof {

// The job of a job file, or of one shader and the command line. Throws InputError.
Job JobOf(const fs::path& subject, const ShaderOptions& options);

// One for each pass. Throws InputError, also for an option that none of them can follow.
std::vector<CompiledShader> ShadersOf(const Job& job, const SharedCompiler& compiler);

// The options as they would be typed.
std::vector<std::string> WordsOf(const ShaderOptions& options);

}  // namespace glassproof
