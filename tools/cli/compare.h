#pragma once

#include <filesystem>
#include <string>

#include "cli/job_options.h"
#include "report/comparison.h"

namespace glassproof {

struct CompareOptions {
  GpuOptions gpu;
  fs::path before, after;
  ShaderOptions shader;      // for two files
  std::string filter = "*";  // for two folders
  fs::path output = kDefaultOutput;
};

// Two shaders of the user's own.
ShaderComparison CompareFiles(const CompareOptions& options);
// Two folders of edits to the library's shaders.
ShaderComparison CompareFolders(const CompareOptions& options);

}  // namespace glassproof
