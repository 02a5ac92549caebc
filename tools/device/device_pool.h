// One device for threads that check cases side by side. All its work is done on a thread of its
// own. Under DXVK a device keeps every shader that it was ever given, so a new one takes over now
// and then.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "device/hlsl.h"
#include "device/test_device.h"

namespace glassproof {

class DevicePool {
 public:
  // Throws DeviceError.
  DevicePool(const GpuOptions& options, SharedCompiler compiler);
  DevicePool(const DevicePool&) = delete;
  ~DevicePool();

  const DeviceInfo& Info() const { return info_; }

  // These must not outlive the pool. Each is for one case.
  Device Shared();
  // After a failure: one that no other case has, and a new one for those that follow.
  Device Alone();

 private:
  struct Thread;
  using Lease = std::shared_ptr<TestDevice>;

  void OnThread(const std::function<void()>& work);
  Lease Open();
  Device DeviceFrom(const std::function<Lease()>& lease);

  GpuOptions options_;
  SharedCompiler compiler_;
  std::unique_ptr<Thread> thread_;
  std::mutex mutex_;
  Lease current_ = Open();
  int leases_ = 0;  // of that one
  DeviceInfo info_ = current_->Info();
};

}  // namespace glassproof
