#pragma once

#include <map>
#include <string>

#include "device/gpu_surface.h"

namespace glassproof {

// One shader on a device, with its own copy of the constants, samplers and resources that it reads.
class GpuStage {
 public:
  // A pixel shader may have no bytecode. Throws InputError.
  GpuStage(TestDevice& device, const SharedCompiler& compiler, const std::string& bytecode,
           const dxbc::Program& program, const dxbc::Invocation& invocation);

  void Bind() const;

 private:
  ID3D11DeviceContext* context_;
  dxbc::Stage stage_;
  ComPtr<ID3D11VertexShader> vertex_;
  ComPtr<ID3D11PixelShader> pixel_;
  ComPtr<ID3D11ComputeShader> compute_;
  std::map<Word, ComPtr<ID3D11Buffer>> constants_;
  std::map<Word, ComPtr<ID3D11SamplerState>> samplers_;
  std::map<Word, ComPtr<ID3D11ShaderResourceView>> views_;
};

}  // namespace glassproof
