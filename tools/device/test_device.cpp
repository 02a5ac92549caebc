#include "device/test_device.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

namespace glassproof {
namespace {

using detail::Check;

// Sleep(1) lasts a whole tick of Windows, 15.6 ms, and a run waits thousands of times. Before
// Windows 10 1803 there is no finer timer, and so it only yields.
void Pause(bool for_a_while) {
  constexpr DWORD kHighResolution = 2;  // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
  thread_local const HANDLE timer =
      CreateWaitableTimerExW(nullptr, nullptr, kHighResolution, TIMER_ALL_ACCESS);
  const LARGE_INTEGER pause{.QuadPart = -2000};  // 0.2 ms
  if (for_a_while && timer && SetWaitableTimer(timer, &pause, 0, nullptr, nullptr, FALSE)) {
    WaitForSingleObject(timer, INFINITE);
  } else {
    Sleep(0);
  }
}

}  // namespace

ComPtr<ID3D11Query> CreateQuery(ID3D11Device* device, D3D11_QUERY kind, std::string_view name) {
  const D3D11_QUERY_DESC description{kind, 0};
  ComPtr<ID3D11Query> query;
  Check(device->CreateQuery(&description, &query), "Creating a query");
  detail::SetDebugName(query.Get(), name);
  return query;
}

TestDevice::TestDevice(ComPtr<ID3D11Device> device)
    : device_(std::move(device)), info_(DescribeDevice(Device())) {
  device_->GetImmediateContext(&context_);
  finished_ = CreateQuery(Device(), D3D11_QUERY_EVENT, "readback fence");
}

TestDevice::TestDevice(const GpuOptions& options) : TestDevice(CreateDevice(options)) {
  if (info_.software && info_.runtime.ends_with("DXVK"))
    presenter_ = std::make_unique<Presenter>(Device());

  if (const char* seconds = std::getenv("GLASSPROOF_GPU_TIMEOUT")) {
    patience_ = std::chrono::duration<double>(std::strtod(seconds, nullptr));
    if (!(patience_.count() > 0))
      throw InputError("GLASSPROOF_GPU_TIMEOUT must be a number of seconds");
  }
  if (const char* fault = std::getenv("GLASSPROOF_SIMULATE")) {
    const std::string_view text = fault;
    if (!text.starts_with("lost:") && !text.starts_with("hang:") && !text.starts_with("crash:"))
      throw InputError("GLASSPROOF_SIMULATE must be lost:N, hang:N or crash:N");
    simulated_fault_ = text.substr(0, text.find(':'));
    scenes_until_fault_ = std::strtol(fault + simulated_fault_.size() + 1, nullptr, 10);
  }
}

TestDevice::~TestDevice() {
  if (!broken_) return;
  // Destroying either waits for the device's work, which will never end.
  device_->AddRef();
  std::ignore = presenter_.release();
}

void TestDevice::Poison(const Surface& surface) {
  context_->ClearRenderTargetView(surface.rtv.Get(),
                                  reference::PoisonFor(FormatOf(surface.format).encoding).data());
}

SharedReadback TestDevice::Read(const Surface& surface, const Region& part) {
  constexpr std::size_t kStagingBytes = 32 << 20;  // a larger texture comes through in bands
  const Format format = FormatOf(surface.format);
  const std::size_t row_bytes = format.Bytes() * part.Width();
  const int height = std::min(part.Height(), static_cast<int>(kStagingBytes / row_bytes));
  Surface& kept = staging_[surface.format];
  if (const Region size = Region::OfSize(part.Width(), height); !kept.Bounds().Contains(size)) {
    kept = {};
    kept = Surface::StagingFor(surface.texture.Get(), size);
  }
  ID3D11Texture2D* staging = kept.texture.Get();

  std::optional<Mapping> mapped;
  return std::make_shared<const Readback>(format, part, [&](int y) {
    mapped.reset();
    const Region band = part & Region{part.left, y, part.right, y + height};
    const D3D11_BOX box = detail::BoxOf(band);
    context_->CopySubresourceRegion(staging, 0, 0, 0, 0, surface.texture.Get(), 0, &box);
    mapped.emplace(*this, staging, 0);
    return Readback::Rows{mapped->Row(0), mapped->Pitch(), band.Height()};
  });
}

TestDevice::Mapping::Mapping(TestDevice& device, ID3D11Resource* staging, UINT subresource)
    : context_(device.Context()), staging_(staging), subresource_(subresource) {
  device.Finish();
  Check(context_->Map(staging, subresource, D3D11_MAP_READ, 0, &mapped_), "Reading a texture back");
}

void TestDevice::Finish() {
  context_->End(finished_.Get());
  Await(finished_.Get(), nullptr, 0);
}

void TestDevice::Await(ID3D11Asynchronous* query, void* data, UINT size) {
  const std::string_view fault = scenes_until_fault_ < 0 ? simulated_fault_.c_str() : "";
  if (fault == "crash") TerminateProcess(GetCurrentProcess(), EXCEPTION_ACCESS_VIOLATION);
  const auto start = std::chrono::steady_clock::now();
  context_->Flush();
  for (;;) {
    const HRESULT answer = fault == "hang"   ? S_FALSE
                           : fault == "lost" ? DXGI_ERROR_DEVICE_REMOVED
                                             : context_->GetData(query, data, size, 0);
    if (answer == S_OK) break;
    const auto waited = std::chrono::steady_clock::now() - start;
    const bool lost = FAILED(answer) || FAILED(device_->GetDeviceRemovedReason());
    if (lost || waited > patience_) {
      broken_ = true;
      if (lost) throw DeviceError("the device was lost");
      throw DeviceHang("the device hangs: no answer within GLASSPROOF_GPU_TIMEOUT, " +
                       std::to_string(std::lround(patience_.count())) + " s");
    }
    Pause(waited > std::chrono::microseconds(300));
  }
  if (presenter_) presenter_->PresentIfDue();
}

}  // namespace glassproof
