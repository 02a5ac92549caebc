// The hook is loaded before the program's own code runs. In a process that `capture` did not start,
// it does nothing.
#include "capture/hook/device_hooks.h"
#include "capture/hook/patches.h"
#include "capture/hook/tap.h"

namespace glassproof::capture {
namespace {

Tap* tap;  // never destroyed: Direct3D may be gone by then
decltype(&D3D11CreateDevice) real_create;
decltype(&D3D11CreateDeviceAndSwapChain) real_create_with_chain;

// A program may ask for any of the three alone.
void Adopt(ID3D11Device** device, ID3D11DeviceContext** context, IDXGISwapChain** chain) {
  ComPtr<ID3D11Device> made = device ? *device : nullptr;
  if (!made && context && *context) (*context)->GetDevice(&made);
  if (!made && chain && *chain) (*chain)->GetDevice(IID_PPV_ARGS(&made));
  if (!made) return;
  ++tap->session.devices;
  HookDevice(made.Get());
  if (chain && *chain) HookSwapChain(*chain);
}

HRESULT WINAPI Create(IDXGIAdapter* adapter, D3D_DRIVER_TYPE type, HMODULE software, UINT flags,
                      const D3D_FEATURE_LEVEL* levels, UINT count, UINT version,
                      ID3D11Device** device, D3D_FEATURE_LEVEL* level,
                      ID3D11DeviceContext** context) {
  const Inside inside;
  const HRESULT result =
      real_create(adapter, type, software, flags, levels, count, version, device, level, context);
  if (SUCCEEDED(result) && !inside.was_already) Adopt(device, context, nullptr);
  return result;
}

HRESULT WINAPI CreateWithChain(IDXGIAdapter* adapter, D3D_DRIVER_TYPE type, HMODULE software,
                               UINT flags, const D3D_FEATURE_LEVEL* levels, UINT count,
                               UINT version, const DXGI_SWAP_CHAIN_DESC* description,
                               IDXGISwapChain** chain, ID3D11Device** device,
                               D3D_FEATURE_LEVEL* level, ID3D11DeviceContext** context) {
  const Inside inside;
  const HRESULT result =
      real_create_with_chain(adapter, type, software, flags, levels, count, version, description,
                             chain, device, level, context);
  if (SUCCEEDED(result) && !inside.was_already) Adopt(device, context, chain);
  return result;
}

template <class Function>
bool Redirect(const char* name, Function*& real, Function* ours) {
  // This module imports it, so it is the one that the program would get, and it stays.
  real = reinterpret_cast<Function*>(
      RedirectExport(GetModuleHandleW(L"d3d11.dll"), name, reinterpret_cast<void*>(ours)));
  return real != nullptr;
}

void Start() {
  HANDLE memory =
      OpenFileMappingW(FILE_MAP_WRITE, FALSE, Session::NameFor(GetCurrentProcessId()).c_str());
  auto* session = static_cast<Session*>(MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0));
  if (!session) return;
  tap = new Tap(*session);
  if (!Redirect("D3D11CreateDevice", real_create, Create) ||
      !Redirect("D3D11CreateDeviceAndSwapChain", real_create_with_chain, CreateWithChain))
    session->phase = Phase::Starting;
}

}  // namespace

Tap& TheTap() { return *tap; }

}  // namespace glassproof::capture

extern "C" BOOL WINAPI DllMain(HINSTANCE, DWORD reason, void*) {
  if (reason == DLL_PROCESS_ATTACH) glassproof::capture::Start();
  return TRUE;
}
