#include "capture/hook/device_hooks.h"

#include <dxgi1_2.h>

#include <memory>
#include <span>
#include <tuple>

#include "capture/hook/command_list.h"
#include "capture/hook/context_hooks.h"
#include "capture/hook/history.h"
#include "capture/hook/notes.h"
#include "capture/hook/patches.h"
#include "capture/hook/tap.h"

namespace glassproof::capture {
namespace {

using frame::As, frame::ShaderStage;

// What a call made, which is its last argument. Null if it only tested the others.
auto* MadeBy(HRESULT result, auto... arguments) {
  auto** made = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
  return SUCCEEDED(result) && made && !TheTap().IsOver() ? *made : nullptr;
}

void NoteShader(ID3D11DeviceChild* made, const frame::Shader& shader, const void* code,
                SIZE_T size) {
  Attached<ShaderNote>::To(made, std::make_shared<ShaderNote>(
                                     ShaderNote{shader, {static_cast<const char*>(code), size}}));
}

template <ShaderStage kStage>
constexpr auto kCreateShader =
    [](const auto& real, IUnknown*, const void* code, SIZE_T size, auto... rest) {
      const HRESULT result = real();
      if (auto* made = MadeBy(result, rest...)) NoteShader(made, {.stage = kStage}, code, size);
      return result;
    };

constexpr auto kCreateStreamOutput = [](const auto& real, IUnknown*, const void* code, SIZE_T size,
                                        const D3D11_SO_DECLARATION_ENTRY* entries, UINT count,
                                        const UINT* strides, UINT buffers, UINT rasterised,
                                        auto... rest) {
  const HRESULT result = real();
  auto* made = MadeBy(result, rest...);
  if (!made) return result;
  frame::Shader shader{.stage = ShaderStage::Geometry, .rasterised = rasterised};
  for (const D3D11_SO_DECLARATION_ENTRY& one : std::span(entries, entries ? count : 0)) {
    shader.streams.push_back({one.Stream, one.SemanticName ? one.SemanticName : "",
                              one.SemanticIndex, one.StartComponent, one.ComponentCount,
                              one.OutputSlot});
  }
  if (strides) shader.strides.assign(strides, strides + buffers);
  NoteShader(made, shader, code, size);
  return result;
};

constexpr auto kCreateLayout = [](const auto& real, IUnknown*,
                                  const D3D11_INPUT_ELEMENT_DESC* elements, UINT count,
                                  const void* code, SIZE_T size, ID3D11InputLayout** layout) {
  const HRESULT result = real();
  auto* made = MadeBy(result, layout);
  if (!made) return result;
  const auto note = std::make_shared<LayoutNote>();
  note->signature.assign(static_cast<const char*>(code), size);
  for (const D3D11_INPUT_ELEMENT_DESC& one : std::span(elements, count)) {
    note->layout.elements.push_back(
        {one.SemanticName, one.SemanticIndex, static_cast<Word>(one.Format), one.InputSlot,
         one.AlignedByteOffset, one.InputSlotClass == D3D11_INPUT_PER_INSTANCE_DATA,
         one.InstanceDataStepRate});
  }
  Attached<LayoutNote>::To(made, note);
  return result;
};

constexpr auto kCreateTexture = [](const auto& real, IUnknown*, const auto*,
                                   const D3D11_SUBRESOURCE_DATA* contents, auto** texture) {
  const HRESULT result = real();
  if (auto* made = MadeBy(result, texture); made && !contents) NoteBlank(made);
  return result;
};

constexpr auto kCreateContext = [](const auto& real, IUnknown*, UINT, auto** context) {
  const HRESULT result = real();
  if (auto* made = MadeBy(result, context)) HookContext(made), CommandList::Restart(made, nullptr);
  return result;
};

constexpr auto kCreateSwapChain = [](const auto& real, IUnknown*, auto... arguments) {
  const HRESULT result = real();
  if (auto* made = MadeBy(result, arguments...)) HookSwapChain(made);
  return result;
};

constexpr auto kPresent = [](const auto& real, IDXGISwapChain* chain, UINT, UINT flags, auto...) {
  if ((flags & DXGI_PRESENT_TEST) || TheTap().IsOver()) return real();
  TheTap().BeforePresent(chain);
  const HRESULT result = real();
  TheTap().AfterPresent();
  if (ComPtr<ID3D11Device> device; SUCCEEDED(chain->GetDevice(IID_PPV_ARGS(&device)))) {
    ComPtr<ID3D11DeviceContext> context;
    device->GetImmediateContext(&context);
    HookContext(context.Get());
  }
  return result;
};

struct DeviceHooks {
  DeviceHooks() {
    using Device = ID3D11Device;
    device.Add<&Device::CreateVertexShader>(kCreateShader<ShaderStage::Vertex>);
    device.Add<&Device::CreateHullShader>(kCreateShader<ShaderStage::Hull>);
    device.Add<&Device::CreateDomainShader>(kCreateShader<ShaderStage::Domain>);
    device.Add<&Device::CreateGeometryShader>(kCreateShader<ShaderStage::Geometry>);
    device.Add<&Device::CreatePixelShader>(kCreateShader<ShaderStage::Pixel>);
    device.Add<&Device::CreateComputeShader>(kCreateShader<ShaderStage::Compute>);
    device.Add<&Device::CreateGeometryShaderWithStreamOutput>(kCreateStreamOutput);
    device.Add<&Device::CreateInputLayout>(kCreateLayout);
    device.Add<&Device::CreateTexture1D>(kCreateTexture);
    device.Add<&Device::CreateTexture2D>(kCreateTexture);
    device.Add<&Device::CreateTexture3D>(kCreateTexture);
    device.Add<&Device::CreateDeferredContext>(kCreateContext);
    device1.Add<&ID3D11Device1::CreateDeferredContext1>(kCreateContext);
    device2.Add<&ID3D11Device2::CreateDeferredContext2>(kCreateContext);
    device3.Add<&ID3D11Device3::CreateDeferredContext3>(kCreateContext);
    device3.Add<&ID3D11Device3::CreateTexture2D1>(kCreateTexture);
    device3.Add<&ID3D11Device3::CreateTexture3D1>(kCreateTexture);
    factory.Add<&IDXGIFactory::CreateSwapChain>(kCreateSwapChain);
    factory2.Add<&IDXGIFactory2::CreateSwapChainForHwnd>(kCreateSwapChain);
    factory2.Add<&IDXGIFactory2::CreateSwapChainForCoreWindow>(kCreateSwapChain);
    factory2.Add<&IDXGIFactory2::CreateSwapChainForComposition>(kCreateSwapChain);
    chain.Add<&IDXGISwapChain::Present>(kPresent);
    chain1.Add<&IDXGISwapChain1::Present1>(kPresent);
  }

  Hooks device, device1, device2, device3, factory, factory2, chain, chain1;
};

DeviceHooks& TheHooks() {
  static DeviceHooks& hooks = *new DeviceHooks;
  return hooks;
}

}  // namespace

void HookDevice(ID3D11Device* device) {
  DeviceHooks& hooks = TheHooks();
  hooks.device.Install(device);
  hooks.device1.Install(As<ID3D11Device1>(device).Get());
  hooks.device2.Install(As<ID3D11Device2>(device).Get());
  hooks.device3.Install(As<ID3D11Device3>(device).Get());
  ComPtr<ID3D11DeviceContext> context;
  device->GetImmediateContext(&context);
  HookContext(context.Get());

  ComPtr<IDXGIAdapter> adapter;
  ComPtr<IDXGIFactory> factory;
  if (const auto dxgi = As<IDXGIDevice>(device); dxgi && SUCCEEDED(dxgi->GetAdapter(&adapter)))
    adapter->GetParent(IID_PPV_ARGS(&factory));
  hooks.factory.Install(factory.Get());
  hooks.factory2.Install(As<IDXGIFactory2>(factory.Get()).Get());
}

void HookSwapChain(IDXGISwapChain* chain) {
  TheHooks().chain.Install(chain);
  TheHooks().chain1.Install(As<IDXGISwapChain1>(chain).Get());
}

}  // namespace glassproof::capture
