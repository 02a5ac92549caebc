#include "device/hlsl_source.h"

#include <d3dcompiler.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "device/listing.h"
#include "gpu/d3d11/d3d.h"
#include "gpu/d3d11/include_trail.h"
#include "io/text.h"
#include "judge/findings.h"

namespace glassproof {
namespace {

using detail::ComPtr;

template <class Function>
Function* Exported(const SharedCompiler& compiler, const char* name) {
  const FARPROC entry = GetProcAddress(compiler->Module(), name);
  if (!entry) throw InputError("the shader compiler lacks {}", name);
  return reinterpret_cast<Function*>(reinterpret_cast<void*>(entry));
}

std::string BytesOf(const ComPtr<ID3DBlob>& blob) {
  return blob ? std::string(static_cast<const char*>(blob->GetBufferPointer()),
                            blob->GetBufferSize())
              : "";
}

// Looks beside the including file, then beside the shader, and then in the folders of -I.
class FileIncluder final : public ID3DInclude {  // NOLINT(*-virtual-class-destructor)
 public:
  explicit FileIncluder(const JobPass& pass)
      : shader_(pass.shader), folders_(pass.include_folders) {}

  HRESULT STDMETHODCALLTYPE Open(D3D_INCLUDE_TYPE, const char* name, const void* parent,
                                 const void** data, UINT* size) noexcept override try {
    constexpr std::size_t kMostIncludes = 1024;
    if (error) return E_FAIL;
    if (trail_.Count() == kMostIncludes)
      throw InputError("{}: has more than {} includes", shader_, kMostIncludes);
    const detail::IncludeTrail::File* including = trail_.Including(parent);
    fs::path file =
        ResolveName((including ? PathFromUtf8(including->name) : shader_).parent_path(), name);
    if (!fs::exists(file)) file = ResolveName(shader_.parent_path(), name);
    for (const fs::path& folder : folders_) {
      if (!fs::exists(file)) file = ResolveName(folder, name);
    }
    if (!fs::exists(file)) return E_FAIL;  // which the compiler reports with its line
    const auto* opened = trail_.Open({ToUtf8(file.lexically_normal()),
                                      Decoded(file, ReadFile(file, kMostShaderBytes)), including});
    if (!opened) throw InputError("{}: {}", shader_, trail_.Cycle());
    texts += opened->text;
    files.try_emplace(ToUtf8(file.filename()), opened->name);
    *data = opened->text.data();
    *size = static_cast<UINT>(opened->text.size());
    return S_OK;
  } catch (...) {
    error = std::current_exception();
    return E_FAIL;
  }
  HRESULT STDMETHODCALLTYPE Close(const void*) noexcept override { return S_OK; }

  std::exception_ptr error;
  std::string texts;                         // of all that it has opened
  std::map<std::string, std::string> files;  // their paths, by their own names

 private:
  fs::path shader_;
  std::vector<fs::path> folders_;
  detail::IncludeTrail trail_;
};

// Of a listing's line that ends as in `// r0.x <- ray.x; r0.y <- ray.y`.
std::map<std::string, std::string> VariablesIn(std::string line) {
  std::map<std::string, std::string> variables;
  line.erase(0, line.find("// "));
  std::ranges::replace(line, ';', '\n');
  for (const std::string& item : LinesOf(line)) {
    const std::size_t arrow = item.find(" <- ");
    if (arrow == item.npos) continue;
    const std::size_t start = item.rfind(' ', arrow - 1) + 1;
    variables.try_emplace(item.substr(start, arrow - start),
                          item.substr(arrow + 4, item.find_last_not_of("\r ") - arrow - 3));
  }
  return variables;
}

}  // namespace

std::string Decoded(const fs::path& file, std::string_view bytes) try {
  return DecodeText(bytes) + '\n';
} catch (const InputError& error) {
  throw InputError("{}: {}", file, error.what());
}

// `step` calls the compiler with the macros, the includer, and blobs for its result and messages.
HlslSource::Product HlslSource::Through(const auto& step) const {
  std::vector<D3D_SHADER_MACRO> macros;
  for (const auto& [name, value] : pass.defines) macros.push_back({name.c_str(), value.c_str()});
  macros.push_back({nullptr, nullptr});
  FileIncluder includer(pass);
  ComPtr<ID3DBlob> result, messages;
  const HRESULT status =
      step(macros.data(), &includer, result.GetAddressOf(), messages.GetAddressOf());
  if (includer.error) std::rethrow_exception(includer.error);
  includes->merge(includer.files);
  std::string said = BytesOf(messages).c_str();
  while (said.ends_with('\n')) said.pop_back();
  if (SUCCEEDED(status)) return {BytesOf(result), said, std::move(includer.texts)};
  throw detail::ShaderFailure(ToUtf8(pass.shader) + " does not compile:\n" +
                                  fmt::to_string(fmt::join(Messages(said), "\n")),
                              compiler->IsWines());
}

HlslSource::Product HlslSource::Compile(const std::string& profile, unsigned more_flags) const {
  return Through([&](auto* macros, auto* includer, auto** code, auto** messages) {
    return Exported<decltype(D3DCompile)>(compiler, "D3DCompile")(
        text.data(), text.size(), ToUtf8(pass.shader).c_str(), macros, includer, pass.entry.c_str(),
        profile.c_str(), flags.bits | more_flags, 0, code, messages);
  });
}

HlslSource::Product HlslSource::Preprocess() const {
  return Through([&](auto* macros, auto* includer, auto** result, auto** messages) {
    return Exported<decltype(D3DPreprocess)>(compiler, "D3DPreprocess")(
        text.data(), text.size(), ToUtf8(pass.shader).c_str(), macros, includer, result, messages);
  });
}

std::vector<std::string> HlslSource::Messages(const std::string& messages) const {
  std::vector<std::string> warnings;
  for (std::string line : LinesOf(messages)) {
    const std::size_t end = std::min(line.find("): warning"), line.find("): error"));
    if (const std::size_t place = line.rfind('(', end); end != line.npos && place != line.npos)
      line = FileIn(line.substr(0, place)) + line.substr(place);
    if (!line.empty()) AddOnce(warnings, line);
  }
  return warnings;
}

// The listing of a build with debugging information says where each instruction came from.
std::map<Word, SourceLine> HlslSource::Lines(const std::string& profile,
                                             const std::string& bytecode) const {
  if (compiler->IsWines()) return {};
  const std::string debugged = Compile(profile, D3DCOMPILE_DEBUG).bytes;
  if (dxbc::CodeOf(debugged) != dxbc::CodeOf(bytecode)) return {};
  std::map<Word, SourceLine> lines = SourceLinesOf(compiler, debugged);
  for (auto& [number, line] : lines)
    line.file = line.file.empty() ? ToUtf8(pass.shader) : FileIn(line.file);
  return lines;
}

// The compiler puts the working folder before a name, and loses what is not ASCII.
std::string HlslSource::FileIn(std::string listed) const {
  std::ranges::replace(listed, '\\', '/');
  const std::string name = listed.substr(listed.rfind('/') + 1);
  const auto ascii = [](std::string part) {
    std::erase_if(part, [](unsigned char c) { return c > 127 || c == '?'; });
    return part;
  };
  return ascii(name) == ascii(ToUtf8(pass.shader.filename())) ? ToUtf8(pass.shader)
         : includes->contains(name)                           ? includes->at(name)
                                                              : name;
}

std::map<Word, SourceLine> SourceLinesOf(const SharedCompiler& compiler,
                                         const std::string& bytecode) {
  std::map<Word, SourceLine> lines;
  if (compiler->IsWines()) return lines;
  SourceLine place;
  for (const std::string& line : LinesOf(Disassemble(compiler, bytecode))) {
    char* end = nullptr;
    if (ReadLineDirective(line, place)) continue;
    if (const Word number = std::strtoul(line.c_str(), &end, 10);
        end != line.c_str() && *end == ':')
      lines[number] = {place.file, place.line, VariablesIn(line)};
  }
  return lines;
}

std::string Disassemble(const SharedCompiler& compiler, const std::string& bytecode) {
  ComPtr<ID3DBlob> listing;
  Exported<decltype(D3DDisassemble)>(compiler, "D3DDisassemble")(
      bytecode.data(), bytecode.size(),
      compiler->IsWines() ? 0 : D3D_DISASM_ENABLE_INSTRUCTION_NUMBERING, nullptr, &listing);
  return BytesOf(listing);
}

}  // namespace glassproof
