// The Direct3D basics that the library's files share.
#pragma once

#include <d3d11_1.h>
#include <wrl/client.h>

#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace LiquidGlass::detail {

using Microsoft::WRL::ComPtr;

// Thrown inside the library, and caught before it reaches a user of LiquidGlass.h.
struct Failure : std::runtime_error {
  explicit Failure(const std::string& what, HRESULT code = E_INVALIDARG)
      : std::runtime_error(what), result(code) {}
  HRESULT result;
};

// A shader cannot be read, or does not compile. A compiler's message has the file and the line.
struct ShaderFailure : Failure {
  explicit ShaderFailure(const std::string& what, bool wines = false)
      : Failure(what), from_wines_compiler(wines) {}
  bool from_wines_compiler;
};

// For a Failure's message.
inline std::string Utf8Of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

inline void Check(HRESULT result, const char* doing) {
  if (SUCCEEDED(result)) return;
  char code[16];
  std::snprintf(code, sizeof code, "0x%08lX", static_cast<unsigned long>(result));
  throw Failure(std::string(doing) + " failed (" + code + ")", result);
}

// WKPDID_D3DDebugObjectName, which would otherwise put dxguid on every user's link line.
inline constexpr GUID kDebugNameGuid{
    0x429b8c22, 0x9188, 0x4b0c, {0x87, 0x42, 0xac, 0xb0, 0xbf, 0x85, 0xc2, 0x00}};

// Names a Direct3D or DXGI object for captures and for the debug layer.
void SetDebugName(auto* object, std::string_view name) {
  const std::string full = std::string("LiquidGlass ").append(name);
  object->SetPrivateData(kDebugNameGuid, static_cast<UINT>(full.size()), full.data());
}

// A device of feature level 11.0 on `adapter`, or with none on a driver of `type`.
inline HRESULT CreateDeviceOn(IDXGIAdapter* adapter, D3D_DRIVER_TYPE type, ID3D11Device** device,
                              D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0) {
  return D3D11CreateDevice(adapter, adapter ? D3D_DRIVER_TYPE_UNKNOWN : type, nullptr,
                           D3D11_CREATE_DEVICE_BGRA_SUPPORT, &level, 1, D3D11_SDK_VERSION, device,
                           nullptr, nullptr);
}

inline ComPtr<IDXGIAdapter> AdapterOf(ID3D11Device* device) {
  ComPtr<IDXGIDevice> dxgi;
  ComPtr<IDXGIAdapter> adapter;
  Check(device->QueryInterface(IID_PPV_ARGS(&dxgi)), "asking for the DXGI device");
  Check(dxgi->GetAdapter(&adapter), "asking for the adapter");
  return adapter;
}

// Whether it is one of NVIDIA's Hopper cards, which run pixel shaders on only a few of their cores.
inline bool IsComputeCard(ID3D11Device* device) {
  DXGI_ADAPTER_DESC description{};
  AdapterOf(device)->GetDesc(&description);
  const std::wstring_view name = description.Description;
  return name.starts_with(L"NVIDIA H") || name.starts_with(L"NVIDIA GH");
}

// Whether the device runs on the CPU.
inline bool IsSoftware(ID3D11Device* device) {
  DXGI_ADAPTER_DESC description{};
  AdapterOf(device)->GetDesc(&description);
  const std::wstring_view name = description.Description;
  return name.find(L"llvmpipe") != name.npos || name.find(L"SwiftShader") != name.npos ||
         (description.VendorId == 0x1414 && description.DeviceId == 0x8c);  // WARP
}

}  // namespace LiquidGlass::detail
