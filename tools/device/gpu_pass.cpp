#include "device/gpu_pass.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "device/stand_in_shader.h"

namespace glassproof {

GpuPass::GpuPass(TestDevice& device, const SharedCompiler& compiler, const CompiledShader& shader,
                 const BoundPass& bound)
    : device_(device),
      program_(shader.program),
      outputs_(bound.outputs),
      viewport_(bound.invocation.viewport),
      groups_(bound.invocation.groups) {
  ID3D11Device* d3d = device.Device();
  const dxbc::Invocation& invocation = bound.invocation;
  CreateShaders(compiler, shader, invocation);
  for (const auto& [slot, words] : invocation.constants) {
    const D3D11_BUFFER_DESC description{static_cast<UINT>(4 * words.size()), D3D11_USAGE_IMMUTABLE,
                                        D3D11_BIND_CONSTANT_BUFFER};
    const D3D11_SUBRESOURCE_DATA data{words.data()};
    detail::Check(d3d->CreateBuffer(&description, &data, &constants_[slot]),
                  "Creating a constant buffer");
  }
  for (const auto& [slot, sampler] : invocation.samplers) {
    const D3D11_SAMPLER_DESC description =
        DescriptionOf(sampler, shader.program.samplers.at(slot).compares);
    detail::Check(d3d->CreateSamplerState(&description, &samplers_[slot]), "Creating a sampler");
  }
  for (const auto& [slot, from] : invocation.resources)
    resources_.try_emplace(slot, device, *from, D3D11_BIND_SHADER_RESOURCE, true);
  for (const auto& [slot, from] : invocation.uavs) {
    if (program_.uavs.at(slot).stored) continue;
    uavs_[slot] = read_uavs_
                      .try_emplace(slot, device, *from, D3D11_BIND_UNORDERED_ACCESS,
                                   program_.uavs.at(slot).read)
                      .first->second.As<ID3D11UnorderedAccessView>();
  }
  for (const BoundPass::Output& output : outputs_)
    shapes_.push_back(bound.resources.at(output.resource)->Shape());
  const D3D11_RASTERIZER_DESC rasteriser{.FillMode = D3D11_FILL_SOLID,
                                         .CullMode = D3D11_CULL_BACK,
                                         .DepthClipEnable = TRUE,
                                         .ScissorEnable = TRUE};
  detail::Check(d3d->CreateRasterizerState(&rasteriser, &scissored_),
                "Creating a rasteriser state");
}

// The output, made in the format of `like` if this is its first use so.
GpuResource& GpuPass::Bind(std::size_t index, const dxbc::Resource& like, bool redraws) {
  const BoundPass::Output& output = outputs_[index];
  dxbc::Resource shape = shapes_[index];
  shape.format = like.format;
  if (redraws) shape.size[1] = std::min(shape.size[1], RowsRedrawn(shape.size[0]));
  GpuResource& resource =
      written_
          .try_emplace({index, redraws}, device_, shape,
                       output.is_uav ? D3D11_BIND_UNORDERED_ACCESS : D3D11_BIND_RENDER_TARGET,
                       output.is_uav && program_.uavs.at(output.slot).read)
          .first->second;
  if (output.is_uav) {
    uavs_[output.slot] = resource.As<ID3D11UnorderedAccessView>();
  } else {
    targets_[output.slot] = resource.As<ID3D11RenderTargetView>();
  }
  return resource;
}

void GpuPass::Run(std::span<dxbc::Resource> outputs) {
  const auto format = [](const dxbc::Resource& output) { return output.format.dxgi; };
  const bool redraws = !std::ranges::equal(outputs, shapes_, {}, format, format);
  for (std::size_t i = 0; i < outputs.size(); ++i)
    Bind(i, outputs[i], redraws).Write(device_, outputs[i]);
  Issue(dxbc::ComesInBands(program_) ? outputs[0].Bounds() : viewport_);
  for (std::size_t i = 0; i < outputs.size(); ++i)
    Bind(i, outputs[i], redraws).Read(device_, outputs[i]);
}

void GpuPass::Run() {
  for (std::size_t i = 0; i < shapes_.size(); ++i) Bind(i, shapes_[i], false);
  Issue(viewport_);
}

void GpuPass::CreateShaders(const SharedCompiler& compiler, const CompiledShader& shader,
                            const dxbc::Invocation& invocation) {
  ID3D11Device* d3d = device_.Device();
  const std::string& code = shader.bytecode;
  const bool computes = shader.program.stage == dxbc::Stage::Compute;
  const HRESULT result =
      computes ? d3d->CreateComputeShader(code.data(), code.size(), nullptr, &compute_)
               : d3d->CreatePixelShader(code.data(), code.size(), nullptr, &pixel_);
  if (result == E_INVALIDARG) throw InputError("the device does not take the shader's bytecode");
  detail::Check(result, "Creating a shader");
  if (computes) return;
  const std::string triangle = TriangleFor(compiler, shader.program, invocation);
  detail::Check(d3d->CreateVertexShader(triangle.data(), triangle.size(), nullptr, &vertex_),
                "Creating a shader");
}

void GpuPass::Issue(const Region& scissor) {
  using Context = ID3D11DeviceContext;
  Context* context = device_.Context();
  const bool computes = compute_ != nullptr;
  for (const auto& [slot, buffer] : constants_)
    (context->*(computes ? &Context::CSSetConstantBuffers : &Context::PSSetConstantBuffers))(
        slot, 1, buffer.GetAddressOf());
  for (const auto& [slot, sampler] : samplers_)
    (context->*(computes ? &Context::CSSetSamplers : &Context::PSSetSamplers))(
        slot, 1, sampler.GetAddressOf());
  for (const auto& [slot, resource] : resources_) {
    auto* view = resource.As<ID3D11ShaderResourceView>();
    (context->*(computes ? &Context::CSSetShaderResources : &Context::PSSetShaderResources))(
        slot, 1, &view);
  }

  if (computes) {
    context->CSSetShader(compute_.Get(), nullptr, 0);
    context->CSSetUnorderedAccessViews(0, 8, uavs_.data(), nullptr);
    context->Dispatch(groups_[0], groups_[1], groups_[2]);
  } else {
    UINT count = 8;
    while (count > 0 && !targets_[count - 1]) --count;
    const D3D11_RECT rect{scissor.left, scissor.top, scissor.right, scissor.bottom};
    const D3D11_VIEWPORT viewport{
        0, 0, static_cast<float>(viewport_.Width()), static_cast<float>(viewport_.Height()), 0, 1};
    context->OMSetRenderTargetsAndUnorderedAccessViews(count, targets_.data(), nullptr, count,
                                                       program_.uavs.empty() ? 0 : 8 - count,
                                                       &uavs_[count], nullptr);
    context->RSSetState(scissored_.Get());
    context->RSSetScissorRects(1, &rect);
    context->RSSetViewports(1, &viewport);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context->VSSetShader(vertex_.Get(), nullptr, 0);
    context->PSSetShader(pixel_.Get(), nullptr, 0);
    context->Draw(3, 0);
  }
  context->ClearState();
}

Device DeviceOf(const std::function<TestDevice&()>& open, const SharedCompiler& compiler) {
  const auto prepare = [open, compiler](const CompiledShader& shader, const BoundPass& bound) {
    open().NoteScene();
    return [pass = std::make_shared<GpuPass>(open(), compiler, shader, bound)](
               std::span<dxbc::Resource> outputs) { pass->Run(outputs); };
  };
  return {prepare, [open] { return open().Info(); }};
}

}  // namespace glassproof
