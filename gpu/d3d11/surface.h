#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "gpu/d3d11/d3d.h"
#include "reference/types/image.h"

namespace LiquidGlass::detail {

inline constexpr DXGI_FORMAT kRgba8 = DXGI_FORMAT_R8G8B8A8_UNORM;
inline constexpr DXGI_FORMAT kBgra8 = DXGI_FORMAT_B8G8R8A8_UNORM;
inline constexpr DXGI_FORMAT kRgb10A2 = DXGI_FORMAT_R10G10B10A2_UNORM;
inline constexpr DXGI_FORMAT kRgba16 = DXGI_FORMAT_R16G16B16A16_UNORM;
inline constexpr DXGI_FORMAT kHalf4 = DXGI_FORMAT_R16G16B16A16_FLOAT;

// The format that reads an sRGB format's bytes as they are.
constexpr DXGI_FORMAT WithoutSrgb(DXGI_FORMAT format) {
  if (format == DXGI_FORMAT_B8G8R8A8_UNORM_SRGB) return kBgra8;
  return format == DXGI_FORMAT_R8G8B8A8_UNORM_SRGB ? kRgba8 : format;
}

// Feature level 11.0 has no stores to BGRA8 or to sRGB.
constexpr bool TakesStores(DXGI_FORMAT format) {
  return format != kBgra8 && format == WithoutSrgb(format);
}

inline D3D11_BOX BoxOf(const Region& area) {
  return {static_cast<UINT>(area.left),  static_cast<UINT>(area.top),    0,
          static_cast<UINT>(area.right), static_cast<UINT>(area.bottom), 1};
}

// A texture with its views. One of the host's has only the views that the host gave.
struct Surface {
  static Surface Create(ID3D11Device* device, const std::string& name, int width, int height,
                        DXGI_FORMAT format);
  static Surface Upload(ID3D11Device* device, const std::string& name, const Image8& image);
  // With each view that it can be bound as. One for an `optional` bind flag may fail, and be null.
  static Surface WithViews(ID3D11Device* device, const std::string& name, ID3D11Texture2D* texture,
                           UINT optional = 0);
  // For reading its mip 0 back: all of it, unless a part is given.
  static Surface StagingFor(ID3D11Texture2D* texture, const Region& part = {});
  static Surface Viewing(ID3D11ShaderResourceView* view);
  static Surface Viewing(ID3D11RenderTargetView* view, ID3D11UnorderedAccessView* unordered);

  Region Bounds() const { return Region::OfSize(width, height); }
  std::size_t Bytes() const;

  ComPtr<ID3D11Texture2D> texture;
  ComPtr<ID3D11ShaderResourceView> srv;
  ComPtr<ID3D11RenderTargetView> rtv;
  ComPtr<ID3D11UnorderedAccessView> uav;
  int width = 0, height = 0;
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;  // of the views
};

// A surface goes back to its pool when the last of these lets go.
using SharedSurface = std::shared_ptr<const Surface>;

// Lends surfaces, so that a frame like the last one creates none.
class SurfacePool {
 public:
  explicit SurfacePool(ID3D11Device* device) : device_(device) {}

  // Its pixels are undefined.
  SharedSurface Acquire(int width, int height, DXGI_FORMAT format);

  // Releases the idle surfaces that nothing has asked for lately.
  void EndFrame();

  std::size_t Bytes() const;
  std::size_t Created() const { return created_; }

 private:
  struct Entry {
    bool Idle() const { return surface.use_count() <= 1; }
    Region bounds;
    DXGI_FORMAT format;
    SharedSurface surface;  // null for a while after it is released, to notice if it is missed
    int idle_frames = 0;
    bool missed = false;
  };

  ID3D11Device* device_;
  std::vector<Entry> entries_;
  std::size_t created_ = 0;
};

}  // namespace LiquidGlass::detail
