#include "device/compiler.h"

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "device/test_device.h"

namespace glassproof {
namespace {

using detail::ShaderCompiler;

constexpr const char* kHowToGetMicrosofts =
    "Run glassproof's launcher with --compiler microsoft, which fetches it, or set "
    "GLASSPROOF_D3DCOMPILER to your own copy of d3dcompiler_47.dll.";

fs::path SystemCompiler() {
  wchar_t folder[MAX_PATH] = {};
  GetSystemDirectoryW(folder, MAX_PATH);
  return fs::path(folder) / "d3dcompiler_47.dll";
}

std::string FileVersion(HMODULE module) {
  std::vector<wchar_t> file(1 << 15);
  GetModuleFileNameW(module, file.data(), static_cast<DWORD>(file.size()));
  std::vector<char> block(GetFileVersionInfoSizeW(file.data(), nullptr));
  void* found = nullptr;
  UINT size = 0;
  if (!GetFileVersionInfoW(file.data(), 0, static_cast<DWORD>(block.size()), block.data()) ||
      !VerQueryValueW(block.data(), L"\\", &found, &size)) {
    return "of unknown version";
  }
  const auto& info = *static_cast<const VS_FIXEDFILEINFO*>(found);
  return fmt::format("{}.{}.{}.{}", HIWORD(info.dwFileVersionMS), LOWORD(info.dwFileVersionMS),
                     HIWORD(info.dwFileVersionLS), LOWORD(info.dwFileVersionLS));
}

std::shared_ptr<const ShaderCompiler> LoadNamed(const fs::path& file) try {
  if (!fs::is_regular_file(file))
    throw InputError("GLASSPROOF_D3DCOMPILER: {}: no such file", file);
  return std::make_shared<ShaderCompiler>(fs::absolute(file).make_preferred());
} catch (const detail::ShaderFailure&) {
  throw InputError("GLASSPROOF_D3DCOMPILER: {}: is not a 64-bit d3dcompiler_47.dll", file);
}

}  // namespace

std::shared_ptr<const ShaderCompiler> LoadCompiler(Compiler choice) {
  if (choice == Compiler::Wine) {
    auto compiler = std::make_shared<const ShaderCompiler>(SystemCompiler());
    if (compiler->IsWines()) return compiler;
    throw InputError("--compiler wine: the system's compiler is {}", NameOf(*compiler));
  }
  const wchar_t* named = _wgetenv(L"GLASSPROOF_D3DCOMPILER");
  auto compiler = named && *named ? LoadNamed(named) : std::make_shared<const ShaderCompiler>();
  if (choice == Compiler::Auto || !compiler->IsWines()) return compiler;
  throw InputError("--compiler microsoft: only Wine's compiler is here. {}", kHowToGetMicrosofts);
}

std::string NameOf(const ShaderCompiler& compiler) {
  return compiler.IsWines() ? "Wine's d3dcompiler_47.dll (vkd3d-shader), of Wine " + WineVersion()
                            : "Microsoft's d3dcompiler_47.dll " + FileVersion(compiler.Module());
}

std::string Explain(const detail::ShaderFailure& failure) {
  if (!failure.from_wines_compiler) return failure.what();
  return fmt::format(
      "{}\nThis is Wine's compiler, which lacks parts of HLSL such as structured buffers, "
      "barriers, atomics and isnan, "
      "and counts lines with the included ones. "
      "If the shader is right, it needs Microsoft's. {}",
      failure.what(), kHowToGetMicrosofts);
}

}  // namespace glassproof
