#include "reference/numeric/parallel.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <unsupported/Eigen/CXX11/ThreadPool>

namespace reference {
namespace {

// Rows that any thread may take. A helper that comes late finds none, and so never calls `row`.
struct RowQueue {
  RowQueue(const LiquidGlass::Region& region, const std::function<void(int y)>& visit)
      : row(visit), next(region.top), end(region.bottom), unfinished(region.Height()) {}

  void Work() {
    int taken = 0;
    for (int y = next++; y < end; y = next++, ++taken) row(y);
    const std::lock_guard lock(mutex);
    if ((unfinished -= taken) == 0) finished.notify_one();
  }

  void Wait() {
    std::unique_lock lock(mutex);
    finished.wait(lock, [this] { return unfinished == 0; });
  }

  const std::function<void(int y)>& row;
  std::atomic<int> next;
  int end, unfinished;
  std::mutex mutex;
  std::condition_variable finished;
};

}  // namespace

void ForEachRow(const LiquidGlass::Region& region, const std::function<void(int y)>& row) {
  constexpr std::size_t kPixelsWorthAThread = 2048;
  static const std::size_t cores = std::max(1u, std::thread::hardware_concurrency());
  const std::size_t threads = std::min(cores, region.Area() / kPixelsWorthAThread);
  if (region.Empty()) return;
  if (threads <= 1) {
    for (int y = region.top; y < region.bottom; ++y) row(y);
    return;
  }

  // Never destroyed: the program may end while a helper is still on its way.
  static auto& helpers = *new Eigen::ThreadPool(static_cast<int>(cores) - 1, false);
  const auto queue = std::make_shared<RowQueue>(region, row);
  for (std::size_t i = 1; i < threads; ++i) helpers.Schedule([queue] { queue->Work(); });
  queue->Work();
  queue->Wait();
}

}  // namespace reference
