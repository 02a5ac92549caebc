// Choosing the HLSL compiler, and naming it.
#pragma once

#include <memory>
#include <string>

#include "device/gpu_options.h"
#include "gpu/d3d11/d3d.h"
#include "gpu/d3d11/shader_compiler.h"

namespace glassproof {

// Unless Wine's is asked for, it is the file that GLASSPROOF_D3DCOMPILER names, or else the one
// that Windows finds. Throws InputError if that is not the one that was asked for.
std::shared_ptr<const detail::ShaderCompiler> LoadCompiler(Compiler choice);

// Whose it is and its version, from the file that was loaded.
std::string NameOf(const detail::ShaderCompiler& compiler);

// The compiler's message, and for Wine's how to get Microsoft's.
std::string Explain(const detail::ShaderFailure& failure);

}  // namespace glassproof
