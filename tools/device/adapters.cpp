// Choosing an adapter, and describing it.
#include <filesystem>
#include <string>
#include <vector>
#include "device/test_device.h"
#include "io/text.h"

namespace glassproof {
namespace {

std::vector<ComPtr<IDXGIAdapter1>> Adapters() {
  std::vector<ComPtr<IDXGIAdapter1>> adapters;
  ComPtr<IDXGIFactory1> factory;
  if (FAILED(CreateDXGIFactory1(IID_PPV_ARGS(&factory)))) return adapters;
  ComPtr<IDXGIAdapter1> adapter;
  while (SUCCEEDED(factory->EnumAdapters1(static_cast<UINT>(adapters.size()), &adapter))) {
    adapters.push_back(adapter);
  }
  return adapters;
}

std::string AdapterName(IDXGIAdapter* adapter) {
  DXGI_ADAPTER_DESC description{};
  adapter->GetDesc(&description);
  return ToUtf8(fs::path(description.Description));
}

bool OnWineD3d() {
  return GetModuleHandleW(L"wined3d.dll") && GetModuleHandleW(L"opengl32.dll") &&
         !GetModuleHandleW(L"winevulkan.dll");
}

// WineD3D makes up its adapter's name, so nothing shows that it runs on hardware.
bool MayBeSoftware(ID3D11Device* device) { return detail::IsSoftware(device) || OnWineD3d(); }

}  // namespace

std::string WineVersion() {
  const FARPROC version = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
  return version ? reinterpret_cast<const char* (*)()>(reinterpret_cast<void*>(version))() : "";
}

std::vector<std::string> AdapterNames() {
  std::vector<std::string> names;
  for (const auto& adapter : Adapters()) names.push_back(AdapterName(adapter.Get()));
  return names;
}

ComPtr<ID3D11Device> CreateDevice(const GpuOptions& options) {
  const std::string wanted = Lowercase(options.adapter);
  const bool by_number = !wanted.empty() && wanted.find_first_not_of("0123456789") == wanted.npos;
  std::string known;
  std::vector<ComPtr<IDXGIAdapter1>> candidates;
  int number = 0;
  for (const auto& adapter : Adapters()) {
    const std::string name = AdapterName(adapter.Get()), index = std::to_string(number++);
    known.append("\n  ").append(index).append(": ").append(name);
    const bool stands_for_warp = wanted == "warp" && name.starts_with("llvmpipe");
    if (by_number ? wanted == index : stands_for_warp || Lowercase(name).find(wanted) != name.npos)
      candidates.push_back(adapter);
  }
  if (wanted.empty() || wanted == "warp") candidates.emplace_back();

  std::string why = "no adapter matches --adapter " + options.adapter;
  if (!candidates.empty()) why = "no adapter gives a Direct3D 11 device of feature level 11.0";
  for (const auto& adapter : candidates) {
    ComPtr<ID3D11Device> device;
    const auto create = [&](D3D_FEATURE_LEVEL level) {
      return SUCCEEDED(detail::CreateDeviceOn(adapter.Get(), D3D_DRIVER_TYPE_WARP, &device, level));
    };
    if (!(options.newest_level && create(D3D_FEATURE_LEVEL_11_1)) &&
        !create(D3D_FEATURE_LEVEL_11_0))
      continue;
    if (options.require_hardware && MayBeSoftware(device.Get())) {
      why = "--require-hardware was given, but there is only a software device";
    } else if (wanted == "warp" && !detail::IsSoftware(device.Get())) {
      why = "there is no WARP or other software adapter";  // Wine hands out its default one instead
    } else {
      return device;
    }
  }
  throw DeviceError(why + (known.empty() ? "" : ". Adapters:" + known));
}

DeviceInfo DescribeDevice(ID3D11Device* device) {
  const ComPtr<IDXGIAdapter> adapter = detail::AdapterOf(device);
  DeviceInfo info{AdapterName(adapter.Get()), "unknown", "Windows", "", MayBeSoftware(device)};
  if (const std::string wine = WineVersion(); !wine.empty()) {
    // Both translators make up a Windows driver's version.
    info.runtime = "Wine " + wine + (OnWineD3d() ? ", WineD3D" : ", DXVK");
    info.driver = OnWineD3d() ? "the host's OpenGL driver" : "the host's Vulkan driver";
    if (OnWineD3d()) info.adapter += " (a name that WineD3D makes up)";
  } else if (LARGE_INTEGER version;
             SUCCEEDED(adapter->CheckInterfaceSupport(__uuidof(IDXGIDevice), &version))) {
    info.driver = fmt::format("{}.{}.{}.{}", HIWORD(version.HighPart), LOWORD(version.HighPart),
                              HIWORD(version.LowPart), LOWORD(version.LowPart));
  }
  return info;
}

std::string Headline(const DeviceInfo& info) {
  return info.adapter + ", " + info.runtime + (info.software ? ": a software device" : "");
}

}  // namespace glassproof
