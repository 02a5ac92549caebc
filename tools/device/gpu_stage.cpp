#include "device/gpu_stage.h"

#include <string>

#include "device/gpu_mesh.h"

namespace glassproof {

GpuStage::GpuStage(TestDevice& device, const SharedCompiler& compiler, const std::string& bytecode,
                   const dxbc::Program& program, const dxbc::Invocation& invocation)
    : context_(device.Context()), stage_(program.stage) {
  if (bytecode.empty()) return;
  ID3D11Device* d3d = device.Device();
  const HRESULT result =
      stage_ == dxbc::Stage::Vertex
          ? d3d->CreateVertexShader(bytecode.data(), bytecode.size(), nullptr, &vertex_)
      : stage_ == dxbc::Stage::Pixel
          ? d3d->CreatePixelShader(bytecode.data(), bytecode.size(), nullptr, &pixel_)
          : d3d->CreateComputeShader(bytecode.data(), bytecode.size(), nullptr, &compute_);
  if (result == E_INVALIDARG) throw InputError("the device does not take the shader's bytecode");
  detail::Check(result, "Creating a shader");

  for (const auto& [slot, words] : invocation.constants)
    constants_[slot] = CreateBuffer(device, words, D3D11_BIND_CONSTANT_BUFFER);
  for (const auto& [slot, sampler] : invocation.samplers) {
    const D3D11_SAMPLER_DESC description =
        DescriptionOf(sampler, program.samplers.at(slot).compares);
    detail::Check(d3d->CreateSamplerState(&description, &samplers_[slot]), "Creating a sampler");
  }
  for (const auto& [slot, from] : invocation.resources) {
    if (from->dimension < dxbc::Dimension::Texture2DMS) {
      views_[slot] = GpuResource(device, *from, D3D11_BIND_SHADER_RESOURCE, true)
                         .As<ID3D11ShaderResourceView>();
    } else {
      GpuSurface surface(device, compiler, *from);
      surface.Write(*from);
      views_[slot] = surface.ShaderView();
    }
  }
}

void GpuStage::Bind() const {
  using Context = ID3D11DeviceContext;
  const auto of_stage = [this](auto vertex, auto pixel, auto compute) {
    return stage_ == dxbc::Stage::Vertex ? vertex : stage_ == dxbc::Stage::Pixel ? pixel : compute;
  };
  const auto set = [this](auto function, const auto& by_slot) {
    for (const auto& [slot, object] : by_slot)
      (context_->*function)(slot, 1, object.GetAddressOf());
  };
  set(of_stage(&Context::VSSetConstantBuffers, &Context::PSSetConstantBuffers,
               &Context::CSSetConstantBuffers),
      constants_);
  set(of_stage(&Context::VSSetSamplers, &Context::PSSetSamplers, &Context::CSSetSamplers),
      samplers_);
  set(of_stage(&Context::VSSetShaderResources, &Context::PSSetShaderResources,
               &Context::CSSetShaderResources),
      views_);
  if (vertex_) context_->VSSetShader(vertex_.Get(), nullptr, 0);
  if (pixel_) context_->PSSetShader(pixel_.Get(), nullptr, 0);
  if (compute_) context_->CSSetShader(compute_.Get(), nullptr, 0);
}

}  // namespace glassproof
