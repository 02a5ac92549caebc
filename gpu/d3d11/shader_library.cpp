#include "gpu/d3d11/shader_library.h"

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace LiquidGlass::detail {
namespace {

#include "bytecode.inc"  // kShipped

template <class Object>
ComPtr<ID3D11DeviceChild> CreateAs(ID3D11Device* device, auto create, const std::string& code) {
  ComPtr<Object> object;
  Check((device->*create)(code.data(), code.size(), nullptr, &object), "Creating a shader");
  return object.Get();
}

// Wine's compiler has none.
bool NeedsBarriers(const std::string& text) { return text.find("groupshared ") != text.npos; }

}  // namespace

std::span<const ShippedShader> ShippedShaders() { return std::span(kShipped).subspan(1); }

std::string VariantName(const ShaderVariant& variant) {
  constexpr const char* kStages[] = {".vs", ".ps", ".cs"};
  std::string name(variant.file.substr(0, variant.file.rfind('.')));
  name += kStages[static_cast<int>(variant.kind)];
  if (variant.radius != 0) name += ".r" + std::to_string(variant.radius);
  if (variant.unorm_target) name += ".unorm";
  constexpr const char* kFeatures[] = {"", ".extended", ".group", ".mixed"};
  name += kFeatures[static_cast<int>(variant.features)];
  return name;
}

std::string BytecodeName(const ShaderVariant& variant, const ShaderSources& files) {
  return VariantName(variant) + '.' + Fingerprint(files) + ".cso";
}

const ShaderLibrary::Shader& ShaderLibrary::Get(const ShaderVariant& variant) {
  const auto known = shaders_.find(variant);
  if (known != shaders_.end()) return known->second;
  return shaders_.emplace(variant, Create(variant)).first->second;
}

void ShaderLibrary::SetSources(ShaderSources sources) {
  sources_ = std::move(sources);
  std::erase_if(shaders_, [this](const auto& entry) {
    return entry.second.files != WithIncludes(sources_, entry.first.file);
  });
}

ShaderLibrary::Shader ShaderLibrary::Create(const ShaderVariant& variant) {
  Shader shader{.files = WithIncludes(sources_, variant.file)};
  const std::string name = BytecodeName(variant, shader.files);
  const std::span<const ShippedShader> shipped = ShippedShaders();
  const auto found = std::ranges::find(shipped, name, &ShippedShader::name);
  const auto beyond_compiler = [&] {
    return compiler_ && compiler_->IsWines() &&
           NeedsBarriers(shader.files.at(std::string(variant.file)));
  };
  shader.shipped = found != shipped.end() && (use_shipped_ || beyond_compiler());
  if (shader.shipped) {
    shader.code.assign(found->code.begin(), found->code.end());
  } else {
    if (!compiler_) compiler_ = std::make_shared<ShaderCompiler>();
    shader.code = compiler_->Compile(shader.files, variant);
  }

  const std::string& code = shader.code;
  shader.object =
      variant.kind == ShaderKind::Vertex
          ? CreateAs<ID3D11VertexShader>(device_, &ID3D11Device::CreateVertexShader, code)
      : variant.kind == ShaderKind::Pixel
          ? CreateAs<ID3D11PixelShader>(device_, &ID3D11Device::CreatePixelShader, code)
          : CreateAs<ID3D11ComputeShader>(device_, &ID3D11Device::CreateComputeShader, code);
  SetDebugName(shader.object.Get(), variant.file);
  return shader;
}

}  // namespace LiquidGlass::detail
