#include "device/gpu_resource.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace glassproof {
namespace {

using detail::Check;
using dxbc::Dimension;

// Direct3D 11 promises a typed load from a UAV only of one 32-bit channel.
void CheckUavLoad(ID3D11Device* device, const Format& format, DXGI_FORMAT dxgi) {
  D3D11_FEATURE_DATA_FORMAT_SUPPORT2 support{dxgi};
  device->CheckFeatureSupport(D3D11_FEATURE_FORMAT_SUPPORT2, &support, sizeof support);
  const bool promised = format.channels == 1 && format.Bytes() == 4;
  if (!promised && !(support.OutFormatSupport2 & D3D11_FORMAT_SUPPORT2_UAV_TYPED_LOAD))
    throw InputError("this device cannot read a UAV of the format {}", format.name);
}

}  // namespace

DXGI_FORMAT GpuResource::Dxgi() const {
  return shape_.Typed() ? static_cast<DXGI_FORMAT>(shape_.format.dxgi)
         : shape_.dimension == Dimension::Raw ? DXGI_FORMAT_R32_TYPELESS
                                              : DXGI_FORMAT_UNKNOWN;
}

GpuResource::GpuResource(ID3D11Device* device, const dxbc::Resource& from, UINT bind, bool read)
    : shape_(from.Shape()) {
  if (bind == D3D11_BIND_UNORDERED_ACCESS && read && shape_.Typed())
    CheckUavLoad(device, shape_.format, Dxgi());
  const std::size_t each = shape_.ElementBytes();
  dxbc::Resource zeros = shape_;
  if (from.words.empty()) zeros.Allocate();
  const std::uint8_t* bytes = (from.words.empty() ? zeros : from).BytesOf(0);

  std::vector<D3D11_SUBRESOURCE_DATA> data;
  for (int layer = 0; layer < Layers(); ++layer) {
    for (int mip = 0; mip < from.mips; ++mip) {
      const auto [width, height, depth] = from.SizeOf(mip);
      const std::size_t row = each * width, slice = from.Axes() == 1 ? row : row * height;
      data.push_back({&bytes[each * from.StartOf(mip) + layer * slice], static_cast<UINT>(row),
                      static_cast<UINT>(slice)});
    }
  }
  resource_ = Create(device, bind, data.data());
  CreateView(device, bind);
}

// With no `bind`, it is for reading back.
ComPtr<ID3D11Resource> GpuResource::Create(ID3D11Device* device, UINT bind,
                                           const D3D11_SUBRESOURCE_DATA* data) const {
  const D3D11_USAGE usage = bind ? D3D11_USAGE_DEFAULT : D3D11_USAGE_STAGING;
  const UINT access = bind ? 0 : D3D11_CPU_ACCESS_READ;
  const UINT width = shape_.size[0], height = shape_.size[1], depth = shape_.size[2];
  const UINT mips = shape_.mips, layers = Layers();
  const auto make = [&]<class Made, class Description>(
                        HRESULT (STDMETHODCALLTYPE ID3D11Device::*create)(
                            const Description*, const D3D11_SUBRESOURCE_DATA*, Made**),
                        const Description& description) -> ComPtr<ID3D11Resource> {
    ComPtr<Made> made;
    Check((device->*create)(&description, data, &made), "Creating a shader's resource");
    return made.Get();
  };
  if (shape_.IsBuffer()) {
    const UINT kind = !bind || shape_.Typed() ? 0
                      : shape_.dimension == Dimension::Raw
                          ? D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS
                          : D3D11_RESOURCE_MISC_BUFFER_STRUCTURED;
    return make(&ID3D11Device::CreateBuffer,
                D3D11_BUFFER_DESC{static_cast<UINT>(width * shape_.ElementBytes()), usage, bind, access,
                                  kind, bind ? 4 * shape_.stride : 0});
  }
  if (shape_.Axes() == 1)
    return make(&ID3D11Device::CreateTexture1D,
                D3D11_TEXTURE1D_DESC{width, mips, layers, Dxgi(), usage, bind, access, 0});
  if (shape_.Axes() == 3)
    return make(&ID3D11Device::CreateTexture3D,
                D3D11_TEXTURE3D_DESC{width, height, depth, mips, Dxgi(), usage, bind, access, 0});
  const bool is_depth = Dxgi() == DXGI_FORMAT_D32_FLOAT;
  return make(&ID3D11Device::CreateTexture2D,
              D3D11_TEXTURE2D_DESC{width,
                                   height,
                                   mips,
                                   layers,
                                   is_depth ? DXGI_FORMAT_R32_TYPELESS : Dxgi(),
                                   {1, 0},
                                   usage,
                                   is_depth ? bind | D3D11_BIND_DEPTH_STENCIL : bind,
                                   access,
                                   0});
}

void GpuResource::CreateView(ID3D11Device* device, UINT bind) {
  const UINT elements = shape_.size[0] / (shape_.stride == 0 ? 1 : shape_.stride),
             mips = shape_.mips, layers = Layers();
  const bool raw = shape_.dimension == Dimension::Raw;
  const auto kind = static_cast<int>(shape_.dimension);
  if (bind == D3D11_BIND_RENDER_TARGET) {
    ComPtr<ID3D11RenderTargetView> view;
    Check(device->CreateRenderTargetView(resource_.Get(), nullptr, &view), "Creating a view");
    view_ = view.Get();
  } else if (bind == D3D11_BIND_UNORDERED_ACCESS) {
    constexpr D3D11_UAV_DIMENSION kKinds[] = {
        D3D11_UAV_DIMENSION_BUFFER,         D3D11_UAV_DIMENSION_BUFFER,
        D3D11_UAV_DIMENSION_BUFFER,         D3D11_UAV_DIMENSION_TEXTURE1D,
        D3D11_UAV_DIMENSION_TEXTURE1DARRAY, D3D11_UAV_DIMENSION_TEXTURE2D,
        D3D11_UAV_DIMENSION_TEXTURE2DARRAY, D3D11_UAV_DIMENSION_TEXTURE3D};
    D3D11_UNORDERED_ACCESS_VIEW_DESC description{Dxgi(), kKinds[kind]};
    // The members of every kind of texture lie alike.
    description.Texture3D = {0, 0, shape_.Axes() == 3 ? static_cast<UINT>(shape_.size[2]) : layers};
    if (shape_.IsBuffer())
      description.Buffer = {0, elements, raw ? UINT{D3D11_BUFFER_UAV_FLAG_RAW} : 0};
    ComPtr<ID3D11UnorderedAccessView> view;
    Check(device->CreateUnorderedAccessView(resource_.Get(), &description, &view),
          "Creating a view");
    view_ = view.Get();
  } else {
    constexpr D3D11_SRV_DIMENSION kKinds[] = {
        D3D11_SRV_DIMENSION_BUFFEREX,       D3D11_SRV_DIMENSION_BUFFEREX,
        D3D11_SRV_DIMENSION_BUFFEREX,       D3D11_SRV_DIMENSION_TEXTURE1D,
        D3D11_SRV_DIMENSION_TEXTURE1DARRAY, D3D11_SRV_DIMENSION_TEXTURE2D,
        D3D11_SRV_DIMENSION_TEXTURE2DARRAY, D3D11_SRV_DIMENSION_TEXTURE3D};
    D3D11_SHADER_RESOURCE_VIEW_DESC description{
        Dxgi() == DXGI_FORMAT_D32_FLOAT ? DXGI_FORMAT_R32_FLOAT : Dxgi(), kKinds[kind]};
    description.Texture2DArray = {0, mips, 0, layers};
    if (shape_.IsBuffer())
      description.BufferEx = {0, elements, raw ? UINT{D3D11_BUFFEREX_SRV_FLAG_RAW} : 0};
    ComPtr<ID3D11ShaderResourceView> view;
    Check(device->CreateShaderResourceView(resource_.Get(), &description, &view),
          "Creating a view");
    view_ = view.Get();
  }
}

dxbc::Resource GpuResource::Read(TestDevice& device) const {
  const ComPtr<ID3D11Resource> staging = Create(device.Device(), 0, nullptr);
  device.Context()->CopyResource(staging.Get(), resource_.Get());
  device.Finish();

  dxbc::Resource contents = shape_;
  contents.Allocate();
  std::uint8_t* to = contents.BytesOf(0);
  const std::size_t row_bytes = shape_.size[0] * shape_.ElementBytes();
  const int rows = shape_.Axes() > 1 ? shape_.size[1] : 1,
            slices = shape_.Axes() > 2 ? shape_.size[2] : 1;
  for (int layer = 0; layer < Layers(); ++layer) {
    D3D11_MAPPED_SUBRESOURCE mapped;
    Check(device.Context()->Map(staging.Get(), layer, D3D11_MAP_READ, 0, &mapped),
          "Reading a resource back");
    for (int row = 0; row < rows * slices; ++row) {
      const std::byte* from = static_cast<const std::byte*>(mapped.pData) +
                              std::size_t{mapped.DepthPitch} * (row / rows) +
                              std::size_t{mapped.RowPitch} * (row % rows);
      std::memcpy(to, from, row_bytes);
      to += row_bytes;
    }
    device.Context()->Unmap(staging.Get(), layer);
  }
  return contents;
}

}  // namespace glassproof
