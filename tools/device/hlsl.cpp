#include "device/hlsl.h"

#include <d3dcompiler.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/explain.h"
#include "device/compiler_flags.h"
#include "device/glsl.h"
#include "device/listing.h"
#include "device/translation.h"
#include "gpu/d3d11/d3d.h"
#include "gpu/d3d11/include_trail.h"
#include "io/text.h"
#include "reference/dxbc/container.h"

namespace glassproof {
namespace {

using detail::ComPtr;

constexpr std::size_t kMostSourceBytes = std::size_t{16} << 20;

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

std::string Decoded(const fs::path& file, std::string_view bytes) try {
  return DecodeText(bytes) + '\n';
} catch (const InputError& error) {
  throw InputError("{}: {}", file, error.what());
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
                                      Decoded(file, ReadFile(file, kMostSourceBytes)), including});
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

struct Product {
  std::string bytes, messages;
  std::string included;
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

// One pass's source, on its way through the compiler.
struct Source {
  // `step` calls the compiler with the macros, the includer, and blobs for its result and messages.
  Product Through(const auto& step) const {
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
    throw detail::ShaderFailure(ToUtf8(pass.shader) + " does not compile:\n" + said,
                                compiler->IsWines());
  }

  Product Compile(const std::string& profile, UINT more_flags = 0) const {
    return Through([&](auto* macros, auto* includer, auto** code, auto** messages) {
      return Exported<decltype(D3DCompile)>(compiler, "D3DCompile")(
          text.data(), text.size(), ToUtf8(pass.shader).c_str(), macros, includer,
          pass.entry.c_str(), profile.c_str(), flags.bits | more_flags, 0, code, messages);
    });
  }

  Product Preprocess() const {
    return Through([&](auto* macros, auto* includer, auto** result, auto** messages) {
      return Exported<decltype(D3DPreprocess)>(compiler, "D3DPreprocess")(
          text.data(), text.size(), ToUtf8(pass.shader).c_str(), macros, includer, result,
          messages);
    });
  }

  // One a line, each once, with its file named as a hazard's is.
  std::vector<std::string> Warnings(const std::string& messages) const {
    std::vector<std::string> warnings;
    for (std::string line : LinesOf(messages)) {
      const std::size_t place = line.rfind('(', line.find("): warning"));
      if (line.find("): warning") != line.npos && place != line.npos)
        line = FileIn(line.substr(0, place)) + line.substr(place);
      if (!line.empty()) AddOnce(warnings, line);
    }
    return warnings;
  }

  // The listing of a build with debugging information says where each instruction came from.
  std::map<Word, SourceLine> Lines(const std::string& profile, const std::string& bytecode) const {
    if (compiler->IsWines()) return {};
    const std::string debugged = Compile(profile, D3DCOMPILE_DEBUG).bytes;
    if (dxbc::CodeOf(debugged) != dxbc::CodeOf(bytecode)) return {};
    std::map<Word, SourceLine> lines = SourceLinesOf(compiler, debugged);
    for (auto& [number, line] : lines)
      line.file = line.file.empty() ? ToUtf8(pass.shader) : FileIn(line.file);
    return lines;
  }

  // The compiler puts the working folder before a name, and loses what is not ASCII.
  std::string FileIn(std::string listed) const {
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

  SharedCompiler compiler;
  JobPass pass;
  std::string text;
  CompilerFlags flags{pass.flags};
  std::shared_ptr<std::map<std::string, std::string>> includes =
      std::make_shared<std::map<std::string, std::string>>();
};

const char* NameOf(dxbc::Stage stage) {
  return stage == dxbc::Stage::Pixel    ? "pixel"
         : stage == dxbc::Stage::Vertex ? "vertex"
                                        : "compute";
}

std::string AskForSpirv(const JobPass& pass, dxbc::Stage stage) {
  return fmt::format(
      "DXC's -spirv output is accepted, if it needs no feature that Direct3D 11 lacks: dxc -spirv "
      "-Zi -T {}_6_0 -E {} SOURCE -Fo shader.spv",
      CompilerFlags().ProfileFor(stage).substr(0, 2), pass.entry);
}

CompiledShader Read(const JobPass& pass, std::string bytecode) try {
  if (dxbc::HasChunk(bytecode, "DXIL"))
    throw dxbc::Refusal(fmt::format("it is of shader model 6 (DXIL). {}",
                                    AskForSpirv(pass, pass.stage.value_or(dxbc::Stage::Pixel))));
  dxbc::Program program = dxbc::ReadProgram(bytecode);
  if (pass.stage && pass.stage != program.stage)
    throw dxbc::Refusal(fmt::format("it is a {} shader, and not a {} shader", NameOf(program.stage),
                                    NameOf(*pass.stage)));
  CompiledShader shader{std::move(bytecode), std::move(program)};
  if (dxbc::HasChunk(shader.bytecode, "Aon9")) {
    shader.notes.push_back(fmt::format(
        "{} is for feature level 9. Its code of shader model 4 is judged, which runs from level 10 "
        "up. Its code for Direct3D 9 hardware is not.",
        pass.shader.filename()));
  }
  return shader;
} catch (const dxbc::Refusal& refusal) {
  throw InputError("{}: {}", pass.shader, refusal.what());
}

}  // namespace

CompiledShader LoadShader(const SharedCompiler& compiler, const JobPass& pass,
                          const CompiledShader* pixel_shader) {
  std::string bytes = ReadFile(pass.shader, kMostSourceBytes);
  if (bytes.starts_with("DXBC") || Lowercase(ToUtf8(pass.shader.extension())) == ".cso") {
    if (!pass.flags.empty())
      throw InputError("{}: is compiled already, and takes no flags of the compiler", pass.shader);
    return Read(pass, std::move(bytes));
  }
  if (IsSpirv(bytes)) return TranslateSpirv(compiler, pass, bytes, pixel_shader);
  if (Lowercase(ToUtf8(pass.shader.extension())) == ".spv")
    throw InputError("{}: is not SPIR-V", pass.shader);
  const std::string text = Decoded(pass.shader, bytes);
  return IsGlsl(pass.shader, text) ? TranslateGlsl(compiler, pass, text, pixel_shader)
                                   : CompileShader(compiler, pass, text);
}

CompiledShader CompileShader(const SharedCompiler& compiler, const JobPass& pass,
                             const std::string& text) {
  const Source source{compiler, pass, text};
  const Product code = source.Preprocess();
  const std::vector<EntryPoint> entries = EntryPointsOf(code.bytes);
  const auto entry = std::ranges::find(entries, pass.entry, &EntryPoint::name);
  if (entry != entries.end() && !entry->other_stage.empty()) {
    throw InputError(
        "{}: {} is a {} shader, and only vertex, pixel and compute shaders can be checked",
        pass.shader, pass.entry, entry->other_stage);
  }
  const dxbc::Stage stage = pass.stage.value_or(
      source.flags.stage.value_or(entry == entries.end() ? dxbc::Stage::Pixel : entry->stage));
  const std::string profile = source.flags.ProfileFor(stage);
  std::vector<std::string> unused;
  for (const auto& [name, value] : pass.defines) {
    const auto in_value = [&macro = name](const auto& other) {
      return Mentions(other.second, macro);
    };
    if (!Mentions(text, name) && !Mentions(code.included, name) &&
        std::ranges::none_of(pass.defines, in_value))
      unused.push_back(name);
  }
  std::string hint;
  for (const std::string& name : unused) hint += '\n' + UnusedDefine(pass, name);
  Product compiled;
  try {
    compiled = source.Compile(profile);
  } catch (const detail::ShaderFailure& failure) {
    if (const std::string need = NeedOfDxc(code.bytes); !need.empty()) {
      throw InputError("{}\nIt uses {}, which only DXC compiles. {}", failure.what(), need,
                       AskForSpirv(pass, stage));
    }
    const std::string said = Lowercase(failure.what());
    if (entry != entries.end() ||
        (said.find("x3501") == said.npos && said.find("entry point") == said.npos))
      throw detail::ShaderFailure(failure.what() + hint, failure.from_wines_compiler);
    std::vector<std::string> names;
    for (const EntryPoint& other : entries) AddOnce(names, other.name);
    throw InputError(
        "{}: has no entry point named {}. {}{}", pass.shader, Quoted(pass.entry),
        names.empty() ? "It has none: no function has semantics or [numthreads]."
                      : fmt::format("Give one of these with --entry: {}", fmt::join(names, ", ")),
        hint);
  }

  CompiledShader shader = Read(pass, std::move(compiled.bytes));
  shader.warnings = source.Warnings(compiled.messages);
  shader.sampler_states = SamplerStatesOf(code.bytes);
  shader.unused_defines = unused;
  shader.unset_variables = UnsetVariablesOf(code.bytes);
  for (UnsetVariable& variable : shader.unset_variables)
    variable.file = variable.file.empty() ? ToUtf8(pass.shader) : source.FileIn(variable.file);
  using Lines = std::map<Word, SourceLine>;
  shader.source_lines = [source, profile, bytecode = shader.bytecode,
                         lines = std::make_shared<std::optional<Lines>>()]() -> const Lines& {
    if (!*lines) *lines = source.Lines(profile, bytecode);
    return **lines;
  };
  return shader;
}

std::string CompileOwn(const SharedCompiler& compiler, const std::string& text,
                       const char* profile) {
  return Source{compiler, {.shader = "a shader of glassproof's"}, text}.Compile(profile).bytes;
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
