// How to run a shader of the user's own, in the words of the command line. These throw InputError.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "check/versions.h"

namespace glassproof {

struct ShaderOptions {
  std::string entry, stage, size, groups, vertex, mesh, samples;  // each may be empty
  std::string function, arguments, expected;
  std::vector<std::string> textures, constants, defines, inputs, constant_files;  // each NAME=VALUE
  std::vector<std::string> include_folders, flags;
  // These go with a job too.
  std::string unset, format;
  std::vector<std::string> ranges, allowed;
  double min_proved = kWellProved;
};

bool IsJobName(const fs::path& file);
dxbc::Int3 SizeIn(const char* option, const std::string& text);

// The job of a job file, or of one shader and the options.
Job JobOf(const fs::path& subject, const ShaderOptions& options);
// Its two steps: the options of a job's only pass, and those that go with any job.
void AddShaderOptions(const ShaderOptions& options, Job& job);
void AddJobOptions(const ShaderOptions& options, Job& job);

// As LoadStages does. It also refuses an option that none of the shaders can follow.
LoadedJob LoadJob(Job job, const ShaderLoader& load);

// The options as they would be typed.
std::vector<std::string> WordsOf(const ShaderOptions& options);
// Takes one of those pairs of words.
void SetOption(ShaderOptions& options, const std::string& option, const std::string& value);

}  // namespace glassproof
