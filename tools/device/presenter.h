#pragma once

#include <chrono>

#include "gpu/d3d11/d3d.h"

namespace glassproof {

// DXVK reuses descriptor sets only after a Present or when their pool is full, which lavapipe's
// never is. Mesa 25 maps memory for each set, and crashes at Linux's limit of 65,530 mappings. So
// on that device, work off screen presents to a hidden window now and then.
class Presenter {
 public:
  explicit Presenter(ID3D11Device* device);
  Presenter(const Presenter&) = delete;
  ~Presenter();

  void PresentIfDue();

 private:
  HWND window_;
  Microsoft::WRL::ComPtr<IDXGISwapChain> chain_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace glassproof
