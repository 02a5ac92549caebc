#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/parser.h"
#include "device/hlsl.h"

namespace glassproof {

// How to run a shader of the user's own, as the command line gives it.
struct ShaderOptions {
  std::string entry, stage, size, groups, vertex, mesh, samples;  // each may be empty
  std::vector<std::string> textures, constants, defines, inputs, constant_files;  // each NAME=VALUE
  std::vector<std::string> include_folders, flags;
  // These go with a job too.
  std::string unset, format;
  std::vector<std::string> ranges;
  double min_proved = kWellProved;
};

void DeclareShader(Command& command, ShaderOptions& options);

// The job of a job file, or of one shader and the command line. Throws InputError.
Job JobOf(const fs::path& subject, const ShaderOptions& options);

// As LoadStages does. Throws InputError, also for an option that none of them can follow.
std::vector<CompiledShader> ShadersOf(Job& job, const SharedCompiler& compiler);

// The options as they would be typed.
std::vector<std::string> WordsOf(const ShaderOptions& options);

}  // namespace glassproof
