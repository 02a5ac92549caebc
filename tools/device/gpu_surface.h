#pragma once

#include <array>
#include <map>
#include <string>
#include <utility>

#include "device/gpu_resource.h"
#include "device/hlsl.h"

namespace glassproof {

// A texture that no copy can fill or read in part: a multisampled one, or a depth buffer. Its
// contents come and go by drawing, through a plain texture in which a pixel's samples lie side by
// side.
class GpuSurface {
 public:
  // `quality` is that of its samples. Throws InputError if the device has no such texture.
  GpuSurface(TestDevice& device, SharedCompiler compiler, const dxbc::Resource& shape,
             UINT quality = static_cast<UINT>(D3D11_STANDARD_MULTISAMPLE_PATTERN));

  ID3D11Texture2D* Texture() const { return texture_.Get(); }
  ComPtr<ID3D11ShaderResourceView> ShaderView() const;
  ID3D11RenderTargetView* TargetView() const { return target_.Get(); }
  ID3D11DepthStencilView* DepthView() const { return depth_.Get(); }

  // `part` is some of its rows. In a depth buffer, one of integers is its stencil. Of an array, all
  // the layers are written.
  void Write(const dxbc::Resource& part);
  void Read(dxbc::Resource& part);

 private:
  enum class Plane { Color, Depth, Stencil };

  Plane PlaneOf(const dxbc::Resource& part) const;
  dxbc::Resource CarrierFor(const dxbc::Resource& part) const;
  GpuResource& Carrier(const dxbc::Resource& part, UINT bind);
  // What a shader reads of it.
  dxbc::Resource Fetch(const dxbc::Resource& part);
  ComPtr<ID3D11ShaderResourceView> ViewToRead(DXGI_FORMAT format) const;
  ComPtr<ID3D11RenderTargetView> ViewToDraw(DXGI_FORMAT format, UINT layer) const;
  ComPtr<ID3D11DepthStencilView> ViewToTest(UINT layer) const;
  void Cover(const std::string& pixel_shader, ID3D11ShaderResourceView* from,
             const dxbc::PipelineState& state, const Region& target, const Region& rows,
             std::array<Word, 4> constants);

  TestDevice& device_;
  SharedCompiler compiler_;
  dxbc::Resource shape_;
  ComPtr<ID3D11Texture2D> texture_;
  ComPtr<ID3D11RenderTargetView> target_;
  ComPtr<ID3D11DepthStencilView> depth_;
  std::map<std::pair<Plane, UINT>, GpuResource> carriers_;
  ComPtr<ID3D11VertexShader> triangle_;
  std::map<std::string, ComPtr<ID3D11PixelShader>> shaders_;
};

}  // namespace glassproof
