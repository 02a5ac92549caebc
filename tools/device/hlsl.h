#pragma once

#include <map>
#include <memory>
#include <string>

#include "check/check.h"
#include "gpu/d3d11/shader_compiler.h"

namespace glassproof {

using SharedCompiler = std::shared_ptr<const detail::ShaderCompiler>;

// A pass's HLSL, bytecode, GLSL or SPIR-V, whichever the file holds. A vertex shader that is
// translated is linked to `pixel_shader`. Throws InputError, and ShaderFailure with the compiler's
// message.
CompiledShader LoadShader(const SharedCompiler& compiler, const JobPass& pass,
                          const CompiledShader* pixel_shader = nullptr);

// The same for HLSL that is already in memory.
CompiledShader CompileShader(const SharedCompiler& compiler, const JobPass& pass,
                             const std::string& text);

// The bytecode of a shader that the harness itself needs.
std::string CompileOwn(const SharedCompiler& compiler, const std::string& text,
                       const char* profile);

// Of bytecode with debugging information, by the number of the instruction. Files are named as the
// compiler has them. Wine's compiler tells nothing.
std::map<Word, SourceLine> SourceLinesOf(const SharedCompiler& compiler,
                                         const std::string& bytecode);

// Microsoft's or Wine's own listing of the instructions. Empty if it makes none.
std::string Disassemble(const SharedCompiler& compiler, const std::string& bytecode);

}  // namespace glassproof
