#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "device/gpu_resource.h"
#include "device/hlsl.h"

namespace glassproof {

// One pass of a job on a device, with its own copy of all that it is bound to. The shader must
// outlive it.
class GpuPass {
 public:
  GpuPass(TestDevice& device, const SharedCompiler& compiler, const CompiledShader& shader,
          const BoundPass& bound);

  // As a DevicePass does. Leaves nothing bound.
  void Run(std::span<dxbc::Resource> outputs);
  // All of it, on outputs that are not read back.
  void Run();

 private:
  void CreateShaders(const SharedCompiler& compiler, const CompiledShader& shader,
                     const dxbc::Invocation& invocation);

  GpuResource& Bind(std::size_t index, const dxbc::Resource& like, bool redraws);
  void Issue(const Region& scissor);

  TestDevice& device_;
  const dxbc::Program& program_;
  std::vector<BoundPass::Output> outputs_;
  std::vector<dxbc::Resource> shapes_;  // of those
  Region viewport_;
  std::array<Word, 3> groups_;
  ComPtr<ID3D11VertexShader> vertex_;
  ComPtr<ID3D11PixelShader> pixel_;
  ComPtr<ID3D11ComputeShader> compute_;
  std::map<Word, ComPtr<ID3D11Buffer>> constants_;
  std::map<Word, ComPtr<ID3D11SamplerState>> samplers_;
  ComPtr<ID3D11RasterizerState> scissored_;
  std::map<Word, GpuResource> resources_, read_uavs_;
  // By output, and whether it is redrawn.
  std::map<std::pair<std::size_t, bool>, GpuResource> written_;
  std::array<ID3D11RenderTargetView*, 9> targets_{};
  std::array<ID3D11UnorderedAccessView*, 9> uavs_{};
};

// The device that `open` gives, which is not asked for until a pass is to run.
Device DeviceOf(const std::function<TestDevice&()>& open, const SharedCompiler& compiler);

}  // namespace glassproof
