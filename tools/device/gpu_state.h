#pragma once

#include "check/job.h"
#include "device/test_device.h"

namespace glassproof {

// The fixed stages of a draw on a device.
class GpuState {
 public:
  GpuState(TestDevice& device, const dxbc::PipelineState& state, const Region& target, int samples);

  // For the pixels of `rows`, and hardly any more.
  void Apply(const Region& rows) const;

 private:
  ID3D11DeviceContext* context_;
  dxbc::PipelineState state_;
  Region target_;
  ComPtr<ID3D11RasterizerState> raster_;
  ComPtr<ID3D11DepthStencilState> depth_;
  ComPtr<ID3D11BlendState> blend_;
};

}  // namespace glassproof
