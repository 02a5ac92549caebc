// A pass's source as a whole. These throw InputError, and ShaderFailure with the compiler's
// message.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "check/stages.h"
#include "device/hlsl.h"

namespace glassproof {

// As LoadShader, or for a pass that names a function, a shader that calls it.
ShaderLoader LoaderOf(const SharedCompiler& compiler);

struct PassSource {
  std::string text;  // of the file; empty if that is bytecode or SPIR-V
  // These are empty unless it is HLSL.
  std::string code;
  std::vector<fs::path> includes;
  std::string included;  // all their text
};
PassSource Preprocess(const SharedCompiler& compiler, const JobPass& pass);

// For HLSL that has no entry point. It only throws.
void CompileAsLibrary(const SharedCompiler& compiler, JobPass pass);

}  // namespace glassproof
