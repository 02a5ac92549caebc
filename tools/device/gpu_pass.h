#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "device/gpu_resource.h"
#include "device/hlsl.h"

namespace glassproof {

// One pass of a job on a device, with its own copy of all that it is bound to.
class GpuPass {
 public:
  GpuPass(TestDevice& device, const SharedCompiler& compiler, const CompiledShader& shader,
          const BoundPass& bound);

  // Leaves nothing bound.
  void Run();
  // Each of its outputs, in order.
  std::vector<dxbc::Resource> Read();

 private:
  void CreateShaders(const SharedCompiler& compiler, const CompiledShader& shader,
                     const dxbc::Invocation& invocation);

  TestDevice& device_;
  std::vector<BoundPass::Output> outputs_;
  Region viewport_;
  std::array<Word, 3> groups_;
  ComPtr<ID3D11VertexShader> vertex_;
  ComPtr<ID3D11PixelShader> pixel_;
  ComPtr<ID3D11ComputeShader> compute_;
  std::map<Word, ComPtr<ID3D11Buffer>> constants_;
  std::map<Word, ComPtr<ID3D11SamplerState>> samplers_;
  std::map<Word, GpuResource> resources_, targets_, uavs_;
};

// Runs each pass once on the device that `device` gives.
DeviceRun RunsOn(std::function<TestDevice&()> device, const SharedCompiler& compiler);

}  // namespace glassproof
