#pragma once

#include <windows.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "gpu/d3d11/shader_sources.h"

namespace LiquidGlass::detail {

enum class ShaderKind { Vertex, Pixel, Compute };

// Each level adds to the one before it, so that a feature which is off costs a shader nothing.
enum class Features {
  Plain,
  Extended,  // EXTENDED: continuous corners, legibility, colours beyond 0..1, a layer's dispersion
  Group,     // GROUP: panels that flow together
  Mixed,     // MIXED: and differ in their materials
};

// One compilation of one file.
struct ShaderVariant {
  std::string_view file;  // a literal
  ShaderKind kind = ShaderKind::Pixel;
  int radius = 0;             // RADIUS, for blur.hlsl
  bool unorm_target = false;  // UNORM_TARGET, for a shader that stores through a UAV
  Features features = Features::Plain;
  bool operator==(const ShaderVariant&) const = default;
  auto operator<=>(const ShaderVariant&) const = default;
};

// A d3dcompiler_47.dll, loaded at run time, so that a program that edits no shader needs none.
class ShaderCompiler {
 public:
  // With no file, the one beside the program or else the system's. Throws ShaderFailure.
  explicit ShaderCompiler(const std::filesystem::path& file = {});
  ShaderCompiler(const ShaderCompiler&) = delete;
  ShaderCompiler& operator=(const ShaderCompiler&) = delete;
  ~ShaderCompiler() { FreeLibrary(module_); }

  // The bytecode. Throws ShaderFailure with the compiler's message.
  std::string Compile(const ShaderSources& sources, const ShaderVariant& variant) const;

  HMODULE Module() const { return module_; }
  bool IsWines() const;

 private:
  HMODULE module_;
};

}  // namespace LiquidGlass::detail
