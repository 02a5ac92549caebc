#pragma once

#include <d3d11.h>

namespace glassproof::capture {

// With its contexts, and the swap chains that will be made for it.
void HookDevice(ID3D11Device* device);
void HookSwapChain(IDXGISwapChain* chain);

}  // namespace glassproof::capture
