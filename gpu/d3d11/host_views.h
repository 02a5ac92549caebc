// Checks what a host hands over. Each refusal is a Failure that names the cause.
#pragma once

#include <string>
#include "LiquidGlass.h"
#include "gpu/d3d11/surface.h"

namespace LiquidGlass::detail {

void CheckHostDevice(ID3D11Device* device, ID3D11DeviceContext* context);

// Allows RGBA8 and BGRA8, sRGB too, and RGB10A2 and float16. Returns the bounds of the target.
Region CheckHostFrame(ID3D11Device* device, const HostFrame& frame);

// A view for reading a target, or null if its texture allows none. To keep it beyond a frame would
// stop the host from resizing its swap chain.
ComPtr<ID3D11ShaderResourceView> ReadingViewOf(ID3D11Device* device,
                                               ID3D11RenderTargetView* target);

// Allows a single-sample RGBA8 or BGRA8 texture of `device`, sRGB or typeless too.
void CheckPicture(ID3D11Device* device, ID3D11Texture2D* texture, const std::string& role);

}  // namespace LiquidGlass::detail
