// Makes a shader of any HLSL function: one pixel calls it with constants, which the compiler cannot
// fold, and stores each number that it gives back.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "check/compiled_shader.h"

namespace glassproof {

// Compiles the pass's file with more text after it, for the entry point that the pass names.
using CompileWith = std::function<CompiledShader(const JobPass& pass, const std::string& more)>;

// `code` is the pass's file after the preprocessor. Throws InputError.
CompiledShader CompileCall(const JobPass& pass, std::string_view code, const CompileWith& compile);

}  // namespace glassproof
