#include "device/device_pool.h"

#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <span>
#include <unsupported/Eigen/CXX11/ThreadPool>
#include <utility>

#include "device/gpu_pass.h"

namespace glassproof {

struct DevicePool::Thread {
  Eigen::ThreadPool pool{1, false};
};

DevicePool::DevicePool(const GpuOptions& options, SharedCompiler compiler)
    : options_(options), compiler_(std::move(compiler)), thread_(std::make_unique<Thread>()) {}

DevicePool::~DevicePool() = default;

void DevicePool::OnThread(const std::function<void()>& work) {
  if (thread_->pool.CurrentThreadId() == 0) return work();
  const auto task = std::make_shared<std::packaged_task<void()>>([&work] { work(); });
  std::future<void> done = task->get_future();
  thread_->pool.Schedule([task] { (*task)(); });
  done.get();
}

DevicePool::Lease DevicePool::Open() {
  TestDevice* device = nullptr;
  OnThread([&] { device = new TestDevice(options_); });
  return {device, [this](TestDevice* old) { OnThread([old] { delete old; }); }};
}

Device DevicePool::DeviceFrom(const std::function<Lease()>& lease) {
  const auto prepare = [this, lease, held = std::make_shared<Lease>()](
                           const CompiledShader& shader, const BoundPass& bound) -> DevicePass {
    if (!*held) *held = lease();
    const Lease& device = *held;
    const std::shared_ptr<DevicePass> pass(new DevicePass, [this, kept = device](DevicePass* old) {
      OnThread([old] { delete old; });
    });
    const Device plain = DeviceOf([&]() -> TestDevice& { return *device; }, compiler_);
    OnThread([&] { *pass = plain.prepare(shader, bound); });
    return [this, pass](std::span<dxbc::Resource> outputs) { OnThread([&] { (*pass)(outputs); }); };
  };
  return {prepare, [this] { return info_; }};
}

Device DevicePool::Shared() {
  return DeviceFrom([this] {
    constexpr int kCasesOfADevice = 50;
    const std::lock_guard lock(mutex_);
    if (!current_ || leases_ == kCasesOfADevice) current_ = Open(), leases_ = 0;
    ++leases_;
    return current_;
  });
}

Device DevicePool::Alone() {
  const std::lock_guard lock(mutex_);
  current_.reset();
  return DeviceFrom([this] { return Open(); });
}

}  // namespace glassproof
