#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include "device/timestamps.h"

namespace glassproof {

using Clock = std::chrono::steady_clock;

// Times work on the GPU with timestamp queries.
class GpuTimer {
 public:
  explicit GpuTimer(TestDevice& gpu) : gpu_(gpu), timestamps_(gpu.Device()) {
    if (gpu.Info().software) return;

    for (Surface* surface : {&from_, &to_}) {
      *surface = Surface::Create(gpu.Device(), "warm-up", 4096, 4096, DXGI_FORMAT_R8G8B8A8_UNORM);
    }
    copy_seconds_ = TimeCopy();
    for (const auto end = Clock::now() + kLongestWarmUp; Clock::now() < end;) {
      copy_seconds_ = std::min(copy_seconds_, TimeCopy());
    }
  }

  // Seconds for one call of `work`. It is called once to warm up, then in a batch long enough to
  // measure. A batch whose timestamps are disjoint is thrown away and run again.
  double Time(const std::function<void()>& work) {
    constexpr double kBatchSeconds = 0.004, kMostCalls = 64;
    WarmUp();
    const double estimate = TimeBatch(work, 1, 0);
    const int count =
        static_cast<int>(std::clamp(kBatchSeconds / std::max(estimate, 1e-9), 1.0, kMostCalls));

    // A frame can take the GPU less time to draw than the CPU to submit. Untimed copies keep the
    // GPU busy while the batch is queued behind them, so that it never waits between the
    // timestamps.
    constexpr double kHeadStartSeconds = 0.012;
    const bool short_work = count > 1 && copy_seconds_ > 0;
    return TimeBatch(
        work, count,
        short_work ? static_cast<int>(std::min(kHeadStartSeconds / copy_seconds_, 500.0)) : 0);
  }

 private:
  static constexpr std::chrono::seconds kLongestWarmUp{3};

  void Copy() { gpu_.Context()->CopyResource(to_.texture.Get(), from_.texture.Get()); }

  double TimeCopy() {
    return TimeBatch([this] { Copy(); }, 8, 0);
  }

  // An idle GPU lowers its clock, an H100 to under a fifth, and takes up to a second to raise it.
  void WarmUp() {
    if (copy_seconds_ == 0) return;
    for (const auto end = Clock::now() + kLongestWarmUp; Clock::now() < end;) {
      if (TimeCopy() < 1.2 * copy_seconds_) return;
    }
    copy_seconds_ =
        TimeCopy();  // it is hot or shared, so waiting before every batch would not help
  }

  double TimeBatch(const std::function<void()>& work, int count, int head_start) {
    const auto await = [this](ID3D11Query* query, void* data, UINT size) {
      gpu_.Await(query, data, size);
      return true;
    };
    for (int attempt = 0; attempt < 10; ++attempt) {
      if (head_start > 0) {
        for (int i = 0; i < head_start; ++i) Copy();
        work();  // brings its data back into the GPU's caches
        gpu_.Context()->Flush();
      }
      timestamps_.Begin();
      for (int i = 0; i < count; ++i) work();
      timestamps_.End();
      if (const double seconds = *timestamps_.Seconds(await); seconds >= 0) return seconds / count;
    }
    throw DeviceError("the device's timestamps were disjoint ten times running");
  }

  TestDevice& gpu_;
  Timestamps timestamps_;
  Surface from_, to_;        // for the copies of a warm-up and of a head start
  double copy_seconds_ = 0;  // of one at full clock; 0 on a software device
};

}  // namespace glassproof
