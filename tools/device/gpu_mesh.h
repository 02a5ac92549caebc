#pragma once

#include <span>
#include <string>
#include <vector>

#include "check/job.h"
#include "device/test_device.h"

namespace glassproof {

ComPtr<ID3D11Buffer> CreateBuffer(TestDevice& device, std::span<const Word> words, UINT bind,
                                  UINT misc = 0);

// A mesh's buffers and its input layout on a device.
class GpuMesh {
 public:
  // Throws InputError.
  GpuMesh(TestDevice& device, const dxbc::Mesh& mesh, const std::string& vertex_shader);

  // Its own call.
  void Draw() const;
  // Each vertex that the call shades, once, as a point.
  void DrawPoints() const;

 private:
  void Bind(D3D11_PRIMITIVE_TOPOLOGY topology) const;

  ID3D11DeviceContext* context_;
  dxbc::Topology topology_;
  dxbc::DrawCall call_;
  int base_;
  UINT points_;
  DXGI_FORMAT index_format_;
  ComPtr<ID3D11InputLayout> layout_;
  std::vector<ComPtr<ID3D11Buffer>> buffers_;
  std::vector<UINT> strides_, offsets_;
  ComPtr<ID3D11Buffer> indices_, ids_, arguments_;
};

}  // namespace glassproof
