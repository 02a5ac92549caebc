// GLSL and SPIR-V as engines ship them on Direct3D 11: made into HLSL by glslang and SPIRV-Cross.
#pragma once

#include <string>
#include <string_view>

#include "device/hlsl.h"

namespace glassproof {

bool IsSpirv(std::string_view bytes);

// The result has the names and the lines of the user's source. The rest is as for LoadShader.
CompiledShader TranslateGlsl(const SharedCompiler& compiler, const JobPass& pass,
                             const std::string& text, const CompiledShader* pixel_shader = nullptr);
CompiledShader TranslateSpirv(const SharedCompiler& compiler, const JobPass& pass,
                              const std::string& bytes,
                              const CompiledShader* pixel_shader = nullptr);

}  // namespace glassproof
