#include "device/presenter.h"

#include <chrono>

namespace glassproof {

Presenter::Presenter(ID3D11Device* device)
    : window_(
          CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 8, 8, nullptr, nullptr, nullptr, nullptr)) {
  DXGI_SWAP_CHAIN_DESC description{.BufferDesc = {.Format = DXGI_FORMAT_B8G8R8A8_UNORM},
                                   .SampleDesc = {1, 0},
                                   .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                   .BufferCount = 1,
                                   .OutputWindow = window_,
                                   .Windowed = TRUE};
  // If this fails, a short run or an older Mesa does as well without.
  Microsoft::WRL::ComPtr<IDXGIFactory> factory;
  if (SUCCEEDED(LiquidGlass::detail::AdapterOf(device)->GetParent(IID_PPV_ARGS(&factory))))
    factory->CreateSwapChain(device, &description, &chain_);
}

Presenter::~Presenter() {
  chain_.Reset();
  DestroyWindow(window_);
}

void Presenter::PresentIfDue() {
  using namespace std::chrono_literals;
  const auto now = std::chrono::steady_clock::now();
  if (!chain_ || now - last_ < 250ms) return;
  chain_->Present(0, 0);
  last_ = now;
}

}  // namespace glassproof
