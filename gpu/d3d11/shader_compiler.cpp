#include "gpu/d3d11/shader_compiler.h"

#include <d3dcompiler.h>

#include <filesystem>
#include <new>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gpu/d3d11/d3d.h"
#include "gpu/d3d11/include_trail.h"

namespace LiquidGlass::detail {
namespace {

// Serves #include from the sources.
class Includer final : public ID3DInclude {  // NOLINT(*-virtual-class-destructor)
 public:
  explicit Includer(const ShaderSources& sources) : sources_(sources) {}

  HRESULT STDMETHODCALLTYPE Open(D3D_INCLUDE_TYPE, const char* name, const void* parent,
                                 const void** data, UINT* size) noexcept override try {
    const auto source = sources_.find(name);
    if (source == sources_.end()) return E_FAIL;
    const IncludeTrail::File* file = trail.Open({name, source->second, trail.Including(parent)});
    if (!file) return E_FAIL;
    *data = file->text.data();
    *size = static_cast<UINT>(file->text.size());
    return S_OK;
  } catch (const std::bad_alloc&) {
    return E_OUTOFMEMORY;
  }
  HRESULT STDMETHODCALLTYPE Close(const void*) noexcept override { return S_OK; }

  IncludeTrail trail;

 private:
  const ShaderSources& sources_;
};

// Wine's compiler counts lines through all the included files. Its preprocessor drops #line, but
// its parser takes one between declarations. So a macro puts one before each unindented paragraph.
ShaderSources WithLineDirectives(ShaderSources sources) {
  for (auto& [name, text] : sources) {
    std::istringstream lines(std::exchange(text, "#undef HASH_SIGN\n#define HASH_SIGN #\n"));
    bool gap = true;
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      if (gap && line.find_first_not_of(" \t\r#}") == 0) {
        text += "HASH_SIGN line " + std::to_string(number) + " \"" + name + "\"\n";
      }
      gap = line.empty() || line == "\r" || line.starts_with('#');
      text.append(line) += '\n';
    }
  }
  return sources;
}

std::string TextOf(ID3DBlob* blob) {
  if (!blob) return {};
  std::string text(static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize());
  while (text.ends_with('\0') || text.ends_with('\n')) text.pop_back();
  return text;
}

pD3DCompile EntryOf(HMODULE module) {
  return reinterpret_cast<pD3DCompile>(
      reinterpret_cast<void*>(GetProcAddress(module, "D3DCompile")));
}

}  // namespace

ShaderCompiler::ShaderCompiler(const std::filesystem::path& file)
    : module_(LoadLibraryExW(file.empty() ? L"d3dcompiler_47.dll" : file.c_str(), nullptr,
                             LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
  if (module_ && EntryOf(module_)) return;
  if (module_) FreeLibrary(module_);
  throw ShaderFailure("edited shaders need d3dcompiler_47.dll, which could not be loaded");
}

// Wine marks its own libraries in the DOS stub.
bool ShaderCompiler::IsWines() const {
  const char* stub = reinterpret_cast<const char*>(module_) + sizeof(IMAGE_DOS_HEADER);
  return std::string_view(stub, 5) == "Wine ";
}

std::string ShaderCompiler::Compile(const ShaderSources& sources,
                                    const ShaderVariant& variant) const {
  const std::string name(variant.file), radius = std::to_string(variant.radius);
  const bool vertex = variant.kind == ShaderKind::Vertex, pixel = variant.kind == ShaderKind::Pixel;
  std::vector<D3D_SHADER_MACRO> macros{{"RADIUS", radius.c_str()}};
  if (!vertex && !pixel) macros.push_back({"COMPUTE", "1"});
  if (variant.unorm_target) macros.push_back({"UNORM_TARGET", "1"});
  if (variant.features >= Features::Extended) macros.push_back({"EXTENDED", "1"});
  if (variant.features >= Features::Group) macros.push_back({"GROUP", "1"});
  if (variant.features >= Features::Mixed) macros.push_back({"MIXED", "1"});
  macros.push_back({nullptr, nullptr});

  ComPtr<ID3DBlob> code, messages;
  const auto compiles = [&](const ShaderSources& files) {
    Includer includer(files);
    const std::string& text = files.at(name);
    const char* profile = vertex ? "vs_5_0" : pixel ? "ps_5_0" : "cs_5_0";
    const HRESULT status =
        EntryOf(module_)(text.data(), text.size(), name.c_str(), macros.data(), &includer, "Main",
                         profile, D3DCOMPILE_OPTIMIZATION_LEVEL3, 0, &code, &messages);
    if (!includer.trail.Cycle().empty()) throw ShaderFailure(name + ": " + includer.trail.Cycle());
    return SUCCEEDED(status);
  };
  if (compiles(sources)) {
    return {static_cast<const char*>(code->GetBufferPointer()), code->GetBufferSize()};
  }

  std::string text = TextOf(messages.Get());
  const bool from_wines_parser = IsWines() && text.find(": E5") != text.npos;
  if (from_wines_parser && !compiles(WithLineDirectives(sources))) {
    std::string placed = TextOf(messages.Get());
    if (placed.find("PRE_LINE") == placed.npos) text = std::move(placed);  // or we caused it
  }
  throw ShaderFailure(name + " does not compile:\n" + text, IsWines());
}

}  // namespace LiquidGlass::detail
