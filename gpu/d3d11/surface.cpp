#include "gpu/d3d11/surface.h"
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace LiquidGlass::detail {
namespace {

Surface Holding(ID3D11Texture2D* texture) {
  D3D11_TEXTURE2D_DESC desc;
  texture->GetDesc(&desc);
  return {.texture = texture,
          .width = static_cast<int>(desc.Width),
          .height = static_cast<int>(desc.Height),
          .format = desc.Format};
}

template <class Description>
Surface SurfaceBehind(auto* view) {
  ComPtr<ID3D11Resource> resource;
  view->GetResource(&resource);
  ComPtr<ID3D11Texture2D> texture;
  Check(resource.As(&texture), "Taking a view as a 2D texture");
  Description description;
  view->GetDesc(&description);
  Surface surface = Holding(texture.Get());
  surface.format = description.Format;
  return surface;
}

Surface NewSurface(ID3D11Device* device, const std::string& name, int width, int height,
                   DXGI_FORMAT format, UINT bind, const D3D11_SUBRESOURCE_DATA* pixels) {
  D3D11_TEXTURE2D_DESC desc{static_cast<UINT>(width), static_cast<UINT>(height), 1, 1, format, {1}};
  desc.BindFlags = bind | D3D11_BIND_SHADER_RESOURCE;
  ComPtr<ID3D11Texture2D> texture;
  Check(device->CreateTexture2D(&desc, pixels, &texture), "Creating a texture");
  return Surface::WithViews(device, name, texture.Get());
}

}  // namespace

Surface Surface::WithViews(ID3D11Device* device, const std::string& name, ID3D11Texture2D* texture,
                           UINT optional) {
  D3D11_TEXTURE2D_DESC desc;
  texture->GetDesc(&desc);
  SetDebugName(texture, name);
  const auto add = [&](UINT bind, auto create, auto& view, const char* kind) {
    if (!(desc.BindFlags & bind)) return;
    const HRESULT result = (device->*create)(texture, nullptr, &view);
    if (!(bind & optional)) Check(result, "Creating a view");
    if (view) SetDebugName(view.Get(), name + kind);
  };
  Surface surface = Holding(texture);
  add(D3D11_BIND_SHADER_RESOURCE, &ID3D11Device::CreateShaderResourceView, surface.srv, " SRV");
  add(D3D11_BIND_RENDER_TARGET, &ID3D11Device::CreateRenderTargetView, surface.rtv, " RTV");
  add(D3D11_BIND_UNORDERED_ACCESS, &ID3D11Device::CreateUnorderedAccessView, surface.uav, " UAV");
  return surface;
}

Surface Surface::Create(ID3D11Device* device, const std::string& name, int width, int height,
                        DXGI_FORMAT format) {
  const UINT unordered = TakesStores(format) ? UINT{D3D11_BIND_UNORDERED_ACCESS} : 0;
  return NewSurface(device, name, width, height, format, D3D11_BIND_RENDER_TARGET | unordered,
                    nullptr);
}

Surface Surface::Upload(ID3D11Device* device, const std::string& name, const Image8& image) {
  const D3D11_SUBRESOURCE_DATA pixels{image.Pixels().data(),
                                      static_cast<UINT>(sizeof(Rgba8) * image.Width())};
  return NewSurface(device, name, image.Width(), image.Height(), kRgba8, 0, &pixels);
}

Surface Surface::StagingFor(ID3D11Texture2D* texture, const Region& part) {
  ComPtr<ID3D11Device> device;
  texture->GetDevice(&device);
  D3D11_TEXTURE2D_DESC desc;
  texture->GetDesc(&desc);
  if (!part.Empty()) {
    desc.Width = part.Width();
    desc.Height = part.Height();
  }
  desc.MipLevels = 1;
  desc.Usage = D3D11_USAGE_STAGING;
  desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
  desc.BindFlags = desc.MiscFlags = 0;
  ComPtr<ID3D11Texture2D> staging;
  Check(device->CreateTexture2D(&desc, nullptr, &staging), "Creating a staging texture");
  return WithViews(device.Get(), "readback", staging.Get());
}

Surface Surface::Viewing(ID3D11ShaderResourceView* view) {
  Surface surface = SurfaceBehind<D3D11_SHADER_RESOURCE_VIEW_DESC>(view);
  surface.srv = view;
  return surface;
}

Surface Surface::Viewing(ID3D11RenderTargetView* view, ID3D11UnorderedAccessView* unordered) {
  Surface surface = SurfaceBehind<D3D11_RENDER_TARGET_VIEW_DESC>(view);
  surface.rtv = view;
  if (TakesStores(surface.format)) surface.uav = unordered;
  return surface;
}

std::size_t Surface::Bytes() const {
  switch (format) {
    case DXGI_FORMAT_R32G32B32A32_FLOAT: return 16 * Bounds().Area();
    case DXGI_FORMAT_R32G32_FLOAT:
    case kHalf4:
    case kRgba16: return 8 * Bounds().Area();
    default: return 4 * Bounds().Area();
  }
}

SharedSurface SurfacePool::Acquire(int width, int height, DXGI_FORMAT format) {
  const Region bounds = Region::OfSize(width, height);
  Entry* found = nullptr;
  for (Entry& entry : entries_) {
    const bool fits = entry.Idle() && entry.bounds == bounds && entry.format == format;
    if (fits && !(found && found->surface)) found = &entry;
  }
  if (!found || !found->surface) {
    // Many passes may write one texture, so its name is none of theirs. Event markers tell them
    // apart.
    const std::string name = "pooled texture " + std::to_string(++created_);
    auto surface = std::make_shared<Surface>(Surface::Create(device_, name, width, height, format));
    if (!found) return entries_.emplace_back(Entry{bounds, format, std::move(surface)}).surface;
    found->surface = std::move(surface);
    found->missed = true;
  }
  found->idle_frames = 0;
  return found->surface;
}

// A window being resized asks for new sizes in each frame, so a surface goes soon. But a program
// that draws each of its windows in a frame of its own comes back for it later, and then it stays.
void SurfacePool::EndFrame() {
  constexpr int kPatience = 2, kLongPatience = 32;
  for (Entry& entry : entries_) {
    entry.idle_frames = entry.Idle() ? entry.idle_frames + 1 : 0;
    if (entry.idle_frames > kPatience && !entry.missed) entry.surface.reset();
  }
  std::erase_if(entries_, [](const Entry& entry) { return entry.idle_frames > kLongPatience; });
}

std::size_t SurfacePool::Bytes() const {
  std::size_t bytes = 0;
  for (const Entry& entry : entries_) bytes += entry.surface ? entry.surface->Bytes() : 0;
  return bytes;
}

}  // namespace LiquidGlass::detail
