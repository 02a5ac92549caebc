// The shaders that a run uses, and where their bytecode comes from.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/d3d11/shader_compiler.h"
#include "io/files.h"

namespace glassproof {

using detail::ShaderSources;

inline constexpr const char* kVertexShader = "triangle.hlsl";

// The built-in shaders, with the files of `folder`, if one is given, in place of theirs.
ShaderSources ReadShaders(const fs::path& folder);
std::string ShaderHash(const ShaderSources& sources);

// The .hlsl files that have no shipped bytecode as they and their includes now are.
std::vector<std::string> ShadersToCompile(const ShaderSources& sources);

// The files that are not as they were when the shipped bytecode was made.
std::set<std::string> EditedFiles(const ShaderSources& sources);
// A line for each file, from which EditedFiles can tell. It is shipped with the bytecode.
std::string Manifest(const ShaderSources& sources);

// Each way in which the library compiles a file, whose name must outlive them.
std::vector<detail::ShaderVariant> VariantsOf(std::string_view file);

// Bytecode by the name of its variant.
using Bytecodes = std::map<std::string, std::string>;

// What `verify --accept` has recorded in a folder of shaders.
fs::path AcceptedFile(const fs::path& folder, const detail::ShaderVariant& variant);
Bytecodes ReadAccepted(const fs::path& folder);

// Beside a record stand the revisions of the files that its pass was made of, if they have any.
fs::path RevisionsFile(const fs::path& folder, const detail::ShaderVariant& variant);
std::string RevisionsOf(const detail::ShaderVariant& variant);
bool FitsItsPass(const fs::path& folder, const detail::ShaderVariant& variant);

// The name and version of the compiler that made the shipped bytecode.
std::string ShippedCompiler();

}  // namespace glassproof
