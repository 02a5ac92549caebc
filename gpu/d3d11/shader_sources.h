// The HLSL as text: the library's own, and a user's edits of it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace LiquidGlass::detail {

// HLSL text by file name.
using ShaderSources = std::map<std::string, std::string, std::less<>>;

// The copy of shaders/ that is built into the library.
const ShaderSources& EmbeddedShaders();

// A file and all that it includes, whatever #if says. Files that are missing are left out.
ShaderSources WithIncludes(const ShaderSources& sources, std::string_view file);

// Hex digits that change with any file's name or text, but not with its line endings.
std::string Fingerprint(const ShaderSources& sources);

// A file whose part in its passes has changed since the first release says so in a line, such as
// `#define REVISION_PANEL 2`. These are those lines.
std::string RevisionsOf(const ShaderSources& sources);

// The embedded shaders, with a folder's files in place of those of the same names.
struct ShaderFolder {
  // `read` gives a file's text as UTF-8. Throws ShaderFailure if the folder holds no shader, or the
  // copy of a file at another revision.
  ShaderFolder(const std::filesystem::path& folder,
               const std::function<std::string(const std::filesystem::path&)>& read);

  ShaderSources sources = EmbeddedShaders();
  std::vector<std::string> unused;  // files that are named like shaders, but that no pass reads
};

// A folder's shaders, from UTF-8 or from UTF-16 as Visual Studio saves it. Throws ShaderFailure,
// also for a file that is unused.
ShaderSources LoadShaderFolder(const std::filesystem::path& folder);

}  // namespace LiquidGlass::detail
