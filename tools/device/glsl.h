// GLSL into SPIR-V, by glslang.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "check/job.h"
#include "device/rewording.h"
#include "device/workshop.h"

namespace glassproof {

// By its name, unless its text says otherwise.
bool IsGlsl(const fs::path& file, std::string_view text);

struct GlslModule {
  Listing source;  // as glslang was given it
  dxbc::Stage stage = dxbc::Stage::Pixel;
  Dialect dialect = Dialect::OpenGl;
  bool locates_varyings = false;  // it gives them locations, and so does not link them by name
};

// What the workshop's two files are called.
inline constexpr const char* kGlslFile = "reworded.glsl";
inline constexpr const char* kSpirvFile = "module.spv";

// Leaves kSpirvFile in the workshop. Throws InputError, with the lines of the user's files.
GlslModule CompileGlsl(const Workshop& workshop, const JobPass& pass, const std::string& text);

}  // namespace glassproof
