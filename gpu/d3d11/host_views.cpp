#include "gpu/d3d11/host_views.h"
#include <string>

namespace LiquidGlass::detail {
namespace {

void CheckOwner(ID3D11Device* device, ID3D11DeviceChild* child, const std::string& role) {
  ComPtr<ID3D11Device> owner;
  child->GetDevice(&owner);
  // COM objects are the same when their IUnknown pointers are.
  ComPtr<IUnknown> ours, theirs;
  Check(device->QueryInterface(IID_PPV_ARGS(&ours)), "identifying the device");
  Check(owner.As(&theirs), "identifying the device");
  if (ours.Get() != theirs.Get()) throw Failure(role + " belongs to another device");
}

bool HasEightBits(DXGI_FORMAT format) {
  return WithoutSrgb(format) == kRgba8 || WithoutSrgb(format) == kBgra8;
}

[[noreturn]] void RefuseFormat(DXGI_FORMAT format, const std::string& role, const char* allowed) {
  throw Failure(role + " is of an unsupported format (DXGI_FORMAT " + std::to_string(format) +
                "); it must be " + allowed);
}

D3D11_TEXTURE2D_DESC CheckPlainTexture(ID3D11Device* device, ID3D11Texture2D* texture,
                                       const std::string& role) {
  CheckOwner(device, texture, role);
  D3D11_TEXTURE2D_DESC desc;
  texture->GetDesc(&desc);
  if (desc.SampleDesc.Count > 1) {
    throw Failure(role +
                  " is multisampled; resolve it first with ResolveSubresource, and use the "
                  "single-sample texture");
  }
  if (desc.ArraySize > 1) throw Failure(role + " is a texture array");
  return desc;
}

UINT FirstMip(const D3D11_TEX2D_SRV& view) { return view.MostDetailedMip; }
UINT FirstMip(const auto& view) { return view.MipSlice; }

template <class Description>
Surface CheckView(ID3D11Device* device, auto* view, auto texture_2d, const std::string& role) {
  Description desc;
  view->GetDesc(&desc);
  ComPtr<ID3D11Resource> resource;
  view->GetResource(&resource);
  Surface surface;
  if (FAILED(resource.As(&surface.texture))) throw Failure(role + " is not a 2D texture");
  const D3D11_TEXTURE2D_DESC texture = CheckPlainTexture(device, surface.texture.Get(), role);
  if (!HasEightBits(desc.Format) && desc.Format != kRgb10A2 && desc.Format != kHalf4) {
    RefuseFormat(desc.Format, role,
                 "R8G8B8A8 or B8G8R8A8, as UNORM or sRGB, R10G10B10A2_UNORM or R16G16B16A16_FLOAT");
  }
  surface.format = desc.Format;
  if (desc.ViewDimension != texture_2d || FirstMip(desc.Texture2D) != 0) {
    throw Failure(role + " is not a TEXTURE2D view of mip 0");
  }
  surface.width = static_cast<int>(texture.Width);
  surface.height = static_cast<int>(texture.Height);
  return surface;
}

std::string SizeInWords(const Surface& surface) {
  return std::to_string(surface.width) + "x" + std::to_string(surface.height);
}

}  // namespace

void CheckHostDevice(ID3D11Device* device, ID3D11DeviceContext* context) {
  if (!device) throw Failure("the device is null");
  if (!context) throw Failure("the context is null");
  if (context->GetType() != D3D11_DEVICE_CONTEXT_IMMEDIATE) {
    throw Failure("the context is deferred; it must be the immediate context");
  }
  CheckOwner(device, context, "the context");
  if (device->GetFeatureLevel() < D3D_FEATURE_LEVEL_11_0) {
    throw Failure("the device's feature level is below 11.0");
  }
}

Region CheckHostFrame(ID3D11Device* device, const HostFrame& frame) {
  if (!frame.target) throw Failure("the target is null");
  const Surface target = CheckView<D3D11_RENDER_TARGET_VIEW_DESC>(
      device, frame.target, D3D11_RTV_DIMENSION_TEXTURE2D, "the target");
  if (frame.backdrop) {
    const Surface backdrop = CheckView<D3D11_SHADER_RESOURCE_VIEW_DESC>(
        device, frame.backdrop, D3D11_SRV_DIMENSION_TEXTURE2D, "the backdrop");
    if (backdrop.Bounds() != target.Bounds()) {
      throw Failure("the backdrop's size, " + SizeInWords(backdrop) + ", is not the target's, " +
                    SizeInWords(target));
    }
    if (backdrop.format != target.format &&
        !(HasEightBits(backdrop.format) && HasEightBits(target.format))) {
      throw Failure("the backdrop's format is not the target's; only 8-bit formats can be mixed");
    }
  }
  if (frame.target_uav) {
    const Surface unordered = CheckView<D3D11_UNORDERED_ACCESS_VIEW_DESC>(
        device, frame.target_uav, D3D11_UAV_DIMENSION_TEXTURE2D, "target_uav");
    if (unordered.texture.Get() != target.texture.Get()) {
      throw Failure("target_uav is a view of another texture than the target");
    }
  }
  return target.Bounds();
}

ComPtr<ID3D11ShaderResourceView> ReadingViewOf(ID3D11Device* device,
                                               ID3D11RenderTargetView* target) {
  const Surface surface = Surface::Viewing(target, nullptr);
  D3D11_TEXTURE2D_DESC texture;
  surface.texture->GetDesc(&texture);
  if (!(texture.BindFlags & D3D11_BIND_SHADER_RESOURCE)) return nullptr;

  D3D11_SHADER_RESOURCE_VIEW_DESC description{surface.format, D3D11_SRV_DIMENSION_TEXTURE2D};
  description.Texture2D.MipLevels = 1;
  ComPtr<ID3D11ShaderResourceView> view;
  Check(device->CreateShaderResourceView(surface.texture.Get(), &description, &view),
        "Creating a view of the target");
  SetDebugName(view.Get(), "view of the target");
  return view;
}

void CheckPicture(ID3D11Device* device, ID3D11Texture2D* texture, const std::string& role) {
  if (!texture) throw Failure(role + "'s texture is null");
  const DXGI_FORMAT format = CheckPlainTexture(device, texture, role).Format;
  if (!HasEightBits(format) && format != DXGI_FORMAT_R8G8B8A8_TYPELESS &&
      format != DXGI_FORMAT_B8G8R8A8_TYPELESS) {
    RefuseFormat(format, role, "R8G8B8A8 or B8G8R8A8");
  }
}

}  // namespace LiquidGlass::detail
