#include "gpu/d3d11/shader_sources.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <ios>
#include <iterator>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/d3d11/d3d.h"

namespace LiquidGlass::detail {
namespace {

void AddWithIncludes(ShaderSources& found, const ShaderSources& sources, std::string_view name) {
  const auto file = sources.find(name);
  if (file == sources.end() || !found.insert(*file).second) return;
  const std::string_view text = file->second;
  for (std::size_t at = 0; (at = text.find("include", at)) != text.npos;) {
    at = text.find_first_not_of(" \t", at + std::strlen("include"));
    if (at == text.npos || (text[at] != '"' && text[at] != '<')) continue;
    const std::size_t end = text.find_first_of("\">\n", ++at);
    AddWithIncludes(found, sources, text.substr(at, end - at));
  }
}

// True of blur.hlsl.txt and blur.fx too, but not of the files that editors keep beside a shader.
bool NamedLikeShader(std::string name) {
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  constexpr const char* kEndings[] = {".fx",    ".fxh",      ".hls",      ".hlsl",
                                      ".hlsli", ".hlsl.txt", ".hlsli.txt"};
  return !name.starts_with('.') &&
         std::ranges::any_of(kEndings, [&](auto end) { return name.ends_with(end); });
}

std::string ReadShaderText(const std::filesystem::path& file) {
  constexpr std::uintmax_t kMostBytes = 1 << 20;
  const std::uintmax_t size = std::filesystem::file_size(file);
  if (size > kMostBytes) throw ShaderFailure(Utf8Of(file) + ": is larger than 1 MiB");
  std::string bytes(size, 0);
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw ShaderFailure(Utf8Of(file) + ": cannot be read");
  }
  if (bytes.starts_with("\xef\xbb\xbf")) return bytes.substr(3);
  if (!bytes.starts_with("\xff\xfe")) return bytes;
  std::u16string units(bytes.size() / 2 - 1, 0);
  std::memcpy(units.data(), bytes.data() + 2, 2 * units.size());
  return Utf8Of(units);
}

// Names the files that were copied from another release, and no longer fit their passes.
void RefuseOtherRevisions(const std::filesystem::path& folder, const ShaderSources& sources) {
  std::string names, example;
  for (const auto& [name, text] : EmbeddedShaders()) {
    const std::string wanted = RevisionsOf({{name, text}});
    if (RevisionsOf({{name, sources.at(name)}}) == wanted) continue;
    names += (names.empty() ? "" : ", ") + name;
    if (!wanted.empty()) example = wanted.substr(0, wanted.find('\n'));
  }
  if (names.empty()) return;
  throw ShaderFailure(Utf8Of(folder) + ": copied from " +
                      (example.empty() ? "a later" : "an earlier") +
                      " release, and no longer fit for this one's passes: " + names +
                      ". Delete those that you did not edit. Copy the others again from this "
                      "release's shaders, and repeat your edits" +
                      (example.empty() ? "." : ", keeping lines such as \"" + example + "\"."));
}

}  // namespace

std::string RevisionsOf(const ShaderSources& sources) {
  std::string lines;
  for (const auto& [name, text] : sources) {
    const std::size_t at = text.find("REVISION_");
    if (at == text.npos) continue;
    std::istringstream line(text.substr(at, 80));
    std::string macro, number;
    line >> macro >> number;
    lines.append("#define ").append(macro).append(" ").append(number) += '\n';
  }
  return lines;
}

const ShaderSources& EmbeddedShaders() {
  static const ShaderSources sources{
#include "shaders.inc"
  };
  return sources;
}

ShaderSources WithIncludes(const ShaderSources& sources, std::string_view file) {
  ShaderSources found;
  AddWithIncludes(found, sources, file);
  return found;
}

std::string Fingerprint(const ShaderSources& sources) {
  unsigned long long hash = 0xcbf29ce484222325;  // FNV-1a
  for (const auto& [name, text] : sources) {
    for (const unsigned char byte : name + '\0' + text + '\0') {
      if (byte != '\r') hash = (hash ^ byte) * 0x100000001b3;
    }
  }
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016llx", hash);
  return digits;
}

ShaderFolder::ShaderFolder(const std::filesystem::path& folder,
                           const std::function<std::string(const std::filesystem::path&)>& read) {
  if (!std::filesystem::is_directory(folder)) {
    throw ShaderFailure(Utf8Of(folder) + ": no such folder of shaders");
  }
  for (const std::filesystem::directory_entry& entry :
       std::filesystem::directory_iterator(folder)) {
    const std::string name = Utf8Of(entry.path().filename());
    if (entry.is_directory() || !NamedLikeShader(name)) continue;
    sources[name] = read(entry.path());
    unused.push_back(name);
  }
  if (unused.empty()) throw ShaderFailure(Utf8Of(folder) + ": holds no shader (*.hlsl)");
  RefuseOtherRevisions(folder, sources);

  // The copy of a built-in file may stay, though an edit has dropped its #include.
  ShaderSources used;
  for (const auto& [name, text] : EmbeddedShaders()) AddWithIncludes(used, sources, name);
  std::erase_if(unused, [&](const std::string& name) { return used.contains(name); });
  std::ranges::sort(unused);
}

ShaderSources LoadShaderFolder(const std::filesystem::path& folder) {
  const auto [sources, unused] = ShaderFolder(folder, ReadShaderText);
  if (unused.empty()) return sources;
  throw ShaderFailure(Utf8Of(folder) + ": no pass uses " + unused.front());
}

}  // namespace LiquidGlass::detail
