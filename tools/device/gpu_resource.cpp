#include "device/gpu_resource.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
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

DXGI_FORMAT DxgiOf(const dxbc::Resource& shape) {
  return shape.Typed()                       ? static_cast<DXGI_FORMAT>(shape.format.dxgi)
         : shape.dimension == Dimension::Raw ? DXGI_FORMAT_R32_TYPELESS
                                             : DXGI_FORMAT_UNKNOWN;
}

// A depth texture has no type of its own, so that a shader can read it.
struct DepthFormats {
  DXGI_FORMAT texture, view;
};
DepthFormats DepthFormatsOf(const Format& format) {
  switch (format.dxgi) {
    case DXGI_FORMAT_D16_UNORM: return {DXGI_FORMAT_R16_TYPELESS, DXGI_FORMAT_R16_UNORM};
    case DXGI_FORMAT_D24_UNORM_S8_UINT:
      return {DXGI_FORMAT_R24G8_TYPELESS, DXGI_FORMAT_R24_UNORM_X8_TYPELESS};
    case DXGI_FORMAT_D32_FLOAT: return {DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_R32_FLOAT};
    default: return {DXGI_FORMAT_R32G8X24_TYPELESS, DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS};
  }
}

bool IsDepth(const dxbc::Resource& shape) { return shape.Typed() && shape.format.IsDepth(); }

void CheckSupport(ID3D11Device* device, const dxbc::Resource& resource, UINT bind) {
  const bool draws = bind == D3D11_BIND_RENDER_TARGET,
             unordered = bind == D3D11_BIND_UNORDERED_ACCESS;
  const std::string_view use = draws       ? "a render target"
                               : unordered ? "a UAV"
                                           : "an input of this kind";
  const Format& format = resource.format;
  const std::string_view obstacle = ObstacleTo(draws       ? dxbc::Usage::Draw
                                               : unordered ? dxbc::Usage::Unordered
                                                           : dxbc::Usage::Read,
                                               resource);
  if (!obstacle.empty())
    throw InputError("{} cannot be the format of {}: {}", format.name, use, obstacle);

  UINT needed = resource.IsBuffer()    ? D3D11_FORMAT_SUPPORT_BUFFER
                : resource.IsCube()    ? D3D11_FORMAT_SUPPORT_TEXTURECUBE
                : resource.Axes() == 1 ? D3D11_FORMAT_SUPPORT_TEXTURE1D
                : resource.Axes() == 2 ? D3D11_FORMAT_SUPPORT_TEXTURE2D
                                       : D3D11_FORMAT_SUPPORT_TEXTURE3D;
  if (draws) needed |= D3D11_FORMAT_SUPPORT_RENDER_TARGET;
  if (unordered) needed |= D3D11_FORMAT_SUPPORT_TYPED_UNORDERED_ACCESS_VIEW;
  UINT support = 0;
  device->CheckFormatSupport(DxgiOf(resource), &support);
  if ((support & needed) != needed)
    throw InputError("this device cannot use the format {} for {}", format.name, use);
}

int LayersOf(const dxbc::Resource& shape) { return shape.Layered() ? shape.size[shape.Axes()] : 1; }

// One layer of a mip, in bytes.
struct Layout {
  Layout(const dxbc::Resource& shape, int mip = 0)
      : size(shape.SizeOf(mip)),
        rows(shape.Axes() > 1 ? size[1] : 1),
        slices(shape.Axes() > 2 ? size[2] : 1),
        row(static_cast<UINT>(size[0] * shape.ElementBytes())),
        slice(row * rows) {}

  dxbc::Int3 size;
  UINT rows, slices, row, slice;
};

// For a texture that takes its contents only as it is made: of depths, or of blocks. `wide` gets
// the texels of d32fs8, which have room for a stencil on the device.
std::vector<D3D11_SUBRESOURCE_DATA> FirstContents(const dxbc::Resource& from,
                                                  std::vector<std::uint64_t>& wide) {
  if (from.format.dxgi == DXGI_FORMAT_D32_FLOAT_S8X24_UINT)
    wide.assign(from.words.begin(), from.words.end());
  std::vector<D3D11_SUBRESOURCE_DATA> data;
  for (int layer = 0; layer < LayersOf(from); ++layer) {
    for (int mip = 0; mip < from.mips; ++mip) {
      Layout layout(from, mip);
      const std::uint8_t* first = from.BytesOf(from.StartOf(mip));
      if (from.format.IsCompressed()) {
        first = &from.blocks[from.BlocksBefore(mip)];
        layout.row = static_cast<UINT>((layout.size[0] + 3) / 4 * from.format.BlockBytes());
        layout.slice = (layout.rows + 3) / 4 * layout.row;
      } else if (!wide.empty()) {
        first = reinterpret_cast<const std::uint8_t*>(&wide[from.StartOf(mip)]);
        layout.row *= 2, layout.slice *= 2;
      }
      data.push_back({first + std::size_t{layout.slice} * layer, layout.row, layout.slice});
    }
  }
  return data;
}

// Of a part of a texture or a buffer.
D3D11_BOX BoxOf(const dxbc::Resource& part, int mip = 0) {
  const Layout layout(part, mip);
  const auto top = static_cast<UINT>(part.top);
  return {0,
          top,
          0,
          part.IsBuffer() ? layout.row : static_cast<UINT>(layout.size[0]),
          top + layout.rows,
          layout.slices};
}

// With no `bind`, it is for reading back.
ComPtr<ID3D11Resource> Create(ID3D11Device* device, const dxbc::Resource& shape, UINT bind,
                              const D3D11_SUBRESOURCE_DATA* data) {
  const D3D11_USAGE usage = bind ? D3D11_USAGE_DEFAULT : D3D11_USAGE_STAGING;
  const UINT access = bind ? 0 : D3D11_CPU_ACCESS_READ;
  const UINT width = shape.size[0], height = shape.size[1], depth = shape.size[2];
  const UINT mips = shape.mips, layers = LayersOf(shape);
  const auto make = [&]<class Made, class Description>(
                        HRESULT (STDMETHODCALLTYPE ID3D11Device::*create)(
                            const Description*, const D3D11_SUBRESOURCE_DATA*, Made**),
                        const Description& description) -> ComPtr<ID3D11Resource> {
    ComPtr<Made> made;
    Check((device->*create)(&description, data, &made), "Creating a shader's resource");
    return made.Get();
  };
  if (shape.IsBuffer()) {
    const UINT kind = !bind || shape.Typed() ? 0
                      : shape.dimension == Dimension::Raw
                          ? D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS
                          : D3D11_RESOURCE_MISC_BUFFER_STRUCTURED;
    return make(&ID3D11Device::CreateBuffer,
                D3D11_BUFFER_DESC{static_cast<UINT>(width * shape.ElementBytes()), usage, bind,
                                  access, kind, bind ? 4 * shape.stride : 0});
  }
  if (shape.Axes() == 1)
    return make(&ID3D11Device::CreateTexture1D,
                D3D11_TEXTURE1D_DESC{width, mips, layers, DxgiOf(shape), usage, bind, access, 0});
  if (shape.Axes() == 3)
    return make(
        &ID3D11Device::CreateTexture3D,
        D3D11_TEXTURE3D_DESC{width, height, depth, mips, DxgiOf(shape), usage, bind, access, 0});
  const bool is_depth = IsDepth(shape);
  return make(&ID3D11Device::CreateTexture2D,
              D3D11_TEXTURE2D_DESC{width,
                                   height,
                                   mips,
                                   layers,
                                   is_depth ? DepthFormatsOf(shape.format).texture : DxgiOf(shape),
                                   {1, 0},
                                   usage,
                                   is_depth ? bind | D3D11_BIND_DEPTH_STENCIL : bind,
                                   access,
                                   shape.IsCube() ? UINT{D3D11_RESOURCE_MISC_TEXTURECUBE} : 0});
}

}  // namespace

D3D11_SAMPLER_DESC DescriptionOf(const dxbc::Sampler& sampler, bool compares) {
  const auto mode = [&](int axis) {
    return static_cast<D3D11_TEXTURE_ADDRESS_MODE>(static_cast<int>(sampler.address[axis]) + 1);
  };
  const int filter = (sampler.linear ? D3D11_FILTER_MIN_POINT_MAG_LINEAR_MIP_POINT : 0) |
                     (sampler.linear_min ? D3D11_FILTER_MIN_LINEAR_MAG_MIP_POINT : 0) |
                     (sampler.linear_mips ? D3D11_FILTER_MIN_MAG_POINT_MIP_LINEAR : 0) |
                     (sampler.anisotropy > 1 ? D3D11_FILTER_ANISOTROPIC : 0) |
                     (compares ? D3D11_FILTER_COMPARISON_MIN_MAG_MIP_POINT : 0);
  D3D11_SAMPLER_DESC description{
      .Filter = static_cast<D3D11_FILTER>(filter),
      .AddressU = mode(0),
      .AddressV = mode(1),
      .AddressW = mode(2),
      .MipLODBias = sampler.lod_bias,
      .MaxAnisotropy = static_cast<UINT>(sampler.anisotropy),
      .ComparisonFunc =
          compares ? static_cast<D3D11_COMPARISON_FUNC>(static_cast<int>(sampler.comparison) + 1)
                   : D3D11_COMPARISON_NEVER,
      .MinLOD = sampler.min_lod,
      .MaxLOD = std::max(sampler.min_lod, sampler.max_lod)};
  std::ranges::copy(sampler.border, description.BorderColor);
  return description;
}

GpuResource::GpuResource(TestDevice& device, const dxbc::Resource& from, UINT bind, bool read)
    : shape_(from.Shape()) {
  if (shape_.Typed()) CheckSupport(device.Device(), from, bind);
  if (bind == D3D11_BIND_UNORDERED_ACCESS && read && shape_.Typed())
    CheckUavLoad(device.Device(), shape_.format, DxgiOf(shape_));
  const bool at_once = (IsDepth(from) || !from.blocks.empty()) && !from.words.empty();
  std::vector<std::uint64_t> wide;
  resource_ =
      Create(device.Device(), shape_, bind, at_once ? FirstContents(from, wide).data() : nullptr);
  CreateView(device.Device(), bind);
  if (!at_once && !from.words.empty()) Write(device, from);
}

void GpuResource::CreateView(ID3D11Device* device, UINT bind) {
  const UINT elements = shape_.size[0] / (shape_.stride == 0 ? 1 : shape_.stride),
             mips = shape_.mips, layers = LayersOf(shape_);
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
    D3D11_UNORDERED_ACCESS_VIEW_DESC description{DxgiOf(shape_), kKinds[kind]};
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
        D3D11_SRV_DIMENSION_TEXTURE2DARRAY, D3D11_SRV_DIMENSION_TEXTURE3D,
        D3D11_SRV_DIMENSION_TEXTURECUBE,    D3D11_SRV_DIMENSION_TEXTURECUBEARRAY};
    D3D11_SHADER_RESOURCE_VIEW_DESC description{
        IsDepth(shape_) ? DepthFormatsOf(shape_.format).view : DxgiOf(shape_), kKinds[kind]};
    description.Texture2DArray = {0, mips, 0, shape_.IsCube() ? layers / 6 : layers};
    if (shape_.IsBuffer())
      description.BufferEx = {0, elements, raw ? UINT{D3D11_BUFFEREX_SRV_FLAG_RAW} : 0};
    ComPtr<ID3D11ShaderResourceView> view;
    Check(device->CreateShaderResourceView(resource_.Get(), &description, &view),
          "Creating a view");
    view_ = view.Get();
  }
}

// A large texture goes in pieces, since the driver keeps a copy of what it has yet to take in.
void GpuResource::Write(TestDevice& device, const dxbc::Resource& part) const {
  constexpr UINT kMostBytes = 4 << 20;
  for (int layer = 0; layer < LayersOf(part); ++layer) {
    for (int mip = 0; mip < part.mips; ++mip) {
      const Layout layout(part, mip);
      const std::uint8_t* bytes =
          part.BytesOf(part.StartOf(mip)) + std::size_t{layout.slice} * layer;
      const UINT rows = std::max(kMostBytes / (layout.row * layout.slices), 1u);
      for (UINT row = 0; row < layout.rows; row += rows) {
        if (row > 0) device.Finish();
        D3D11_BOX box = BoxOf(part, mip);
        box.top += row, box.bottom = std::min(box.bottom, box.top + rows);
        device.Context()->UpdateSubresource(resource_.Get(), layer * shape_.mips + mip, &box,
                                            bytes + std::size_t{layout.row} * row, layout.row,
                                            layout.slice);
      }
    }
  }
}

void GpuResource::Read(TestDevice& device, dxbc::Resource& part) {
  if (part.size[1] > staging_rows_) {
    staging_ = Create(device.Device(), part, 0, nullptr);
    staging_rows_ = part.size[1];
  }
  const Layout layout(part);
  const D3D11_BOX box = BoxOf(part);
  for (int layer = 0; layer < LayersOf(part); ++layer)
    device.Context()->CopySubresourceRegion(staging_.Get(), layer, 0, 0, 0, resource_.Get(), layer,
                                            &box);

  std::uint8_t* to = part.BytesOf(0);
  for (int layer = 0; layer < LayersOf(part); ++layer) {
    const TestDevice::Mapping mapped(device, staging_.Get(), layer);
    for (UINT row = 0; row < layout.rows * layout.slices; ++row, to += layout.row)
      std::memcpy(to, mapped.Row(row % layout.rows, row / layout.rows), layout.row);
  }
}

}  // namespace glassproof
