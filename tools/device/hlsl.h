#pragma once

#include <memory>
#include <string>

#include "check/check.h"
#include "gpu/d3d11/shader_compiler.h"

namespace glassproof {

using SharedCompiler = std::shared_ptr<const detail::ShaderCompiler>;

// A pass's HLSL, or its bytecode if the file holds that. Throws InputError, and ShaderFailure with
// the compiler's message.
CompiledShader LoadShader(const SharedCompiler& compiler, const JobPass& pass);

// The same for HLSL that is already in memory.
CompiledShader CompileShader(const SharedCompiler& compiler, const JobPass& pass,
                             const std::string& text);

// The vertex shader of the full-screen triangle, with the outputs that a pixel shader takes.
std::string TriangleFor(const SharedCompiler& compiler, const dxbc::Program& pixel_shader,
                        const dxbc::Invocation& invocation);

// Microsoft's or Wine's own listing of the instructions. Empty if it makes none.
std::string Disassemble(const SharedCompiler& compiler, const std::string& bytecode);

}  // namespace glassproof
