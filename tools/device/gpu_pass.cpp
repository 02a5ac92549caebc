#include "device/gpu_pass.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

D3D11_SAMPLER_DESC DescriptionOf(const dxbc::Sampler& sampler, bool compares) {
  const auto mode = [&](int axis) {
    return static_cast<D3D11_TEXTURE_ADDRESS_MODE>(static_cast<int>(sampler.address[axis]) + 1);
  };
  const int filter = (sampler.linear ? D3D11_FILTER_MIN_MAG_LINEAR_MIP_POINT : 0) |
                     (sampler.linear_mips ? D3D11_FILTER_MIN_MAG_POINT_MIP_LINEAR : 0) |
                     (compares ? D3D11_FILTER_COMPARISON_MIN_MAG_MIP_POINT : 0);
  D3D11_SAMPLER_DESC description{
      .Filter = static_cast<D3D11_FILTER>(filter),
      .AddressU = mode(0),
      .AddressV = mode(1),
      .AddressW = mode(2),
      .ComparisonFunc =
          compares ? static_cast<D3D11_COMPARISON_FUNC>(static_cast<int>(sampler.comparison) + 1)
                   : D3D11_COMPARISON_NEVER,
      .MaxLOD = D3D11_FLOAT32_MAX};
  std::ranges::copy(sampler.border, description.BorderColor);
  return description;
}

}  // namespace

GpuPass::GpuPass(TestDevice& device, const SharedCompiler& compiler, const CompiledShader& shader,
                 const BoundPass& bound)
    : device_(device),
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
    resources_.try_emplace(slot, d3d, *from, D3D11_BIND_SHADER_RESOURCE, true);
  for (const auto& [slot, from] : invocation.targets)
    targets_.try_emplace(slot, d3d, *from, D3D11_BIND_RENDER_TARGET, false);
  for (const auto& [slot, from] : invocation.uavs)
    uavs_.try_emplace(slot, d3d, *from, D3D11_BIND_UNORDERED_ACCESS,
                      shader.program.uavs.at(slot).read);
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

void GpuPass::Run() {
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
  std::array<ID3D11RenderTargetView*, 9> targets{};
  std::array<ID3D11UnorderedAccessView*, 9> uavs{};
  for (const auto& [slot, target] : targets_) targets[slot] = target.As<ID3D11RenderTargetView>();
  for (const auto& [slot, uav] : uavs_) uavs[slot] = uav.As<ID3D11UnorderedAccessView>();

  if (computes) {
    context->CSSetShader(compute_.Get(), nullptr, 0);
    context->CSSetUnorderedAccessViews(0, 8, uavs.data(), nullptr);
    context->Dispatch(groups_[0], groups_[1], groups_[2]);
  } else {
    const UINT count = targets_.empty() ? 0 : targets_.rbegin()->first + 1;
    const D3D11_VIEWPORT viewport{
        0, 0, static_cast<float>(viewport_.Width()), static_cast<float>(viewport_.Height()), 0, 1};
    context->OMSetRenderTargetsAndUnorderedAccessViews(count, targets.data(), nullptr, count,
                                                       uavs_.empty() ? 0 : 8 - count, &uavs[count],
                                                       nullptr);
    context->RSSetViewports(1, &viewport);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context->VSSetShader(vertex_.Get(), nullptr, 0);
    context->PSSetShader(pixel_.Get(), nullptr, 0);
    context->Draw(3, 0);
  }
  context->ClearState();
}

std::vector<dxbc::Resource> GpuPass::Read() {
  std::vector<dxbc::Resource> written;
  for (const BoundPass::Output& output : outputs_)
    written.push_back((output.is_uav ? uavs_ : targets_).at(output.slot).Read(device_));
  return written;
}

DeviceRun RunsOn(std::function<TestDevice&()> device, const SharedCompiler& compiler) {
  return
      [device = std::move(device), compiler](const CompiledShader& shader, const BoundPass& bound) {
        GpuPass pass(device(), compiler, shader, bound);
        pass.Run();
        return pass.Read();
      };
}

}  // namespace glassproof
