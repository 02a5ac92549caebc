#include "reference/numeric/parallel.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <unsupported/Eigen/CXX11/ThreadPool>

namespace reference {
namespace {

constexpr std::size_t kPixelsWorthAThread = 2048;

// Tasks that any thread may take. A helper that comes late finds none, and so never calls `task`.
struct TaskQueue {
  TaskQueue(std::size_t tasks, const std::function<void(std::size_t, int)>& each)
      : task(each), count(tasks), unfinished(tasks) {}

  void Work(int worker) {
    std::size_t taken = 0;
    for (std::size_t index = next++; index < count; index = next++, ++taken) {
      try {
        if (!failed) task(index, worker);
      } catch (...) {
        if (!failed.exchange(true)) error = std::current_exception();
      }
    }
    const std::lock_guard lock(mutex);
    if ((unfinished -= taken) == 0) finished.notify_one();
  }

  void Wait() {
    std::unique_lock lock(mutex);
    finished.wait(lock, [this] { return unfinished == 0; });
    if (error) std::rethrow_exception(error);
  }

  const std::function<void(std::size_t, int)>& task;
  std::size_t count, unfinished;
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr error;
  std::mutex mutex;
  std::condition_variable finished;
};

}  // namespace

int Cores() {
  static const auto cores = static_cast<int>(std::max(1u, std::thread::hardware_concurrency()));
  return cores;
}

void ForEachTask(std::size_t count, std::size_t threads,
                 const std::function<void(std::size_t index, int worker)>& task) {
  const auto workers = static_cast<int>(std::min({threads, count, std::size_t(Cores())}));
  if (workers <= 1) {
    for (std::size_t index = 0; index < count; ++index) task(index, 0);
    return;
  }

  // Never destroyed: the program may end while a helper is still on its way.
  static auto& helpers = *new Eigen::ThreadPool(Cores() - 1, false);
  const auto queue = std::make_shared<TaskQueue>(count, task);
  for (int i = 1; i < workers; ++i) helpers.Schedule([queue, i] { queue->Work(i); });
  queue->Work(0);
  queue->Wait();
}

void ForEachRow(const LiquidGlass::Region& region,
                const std::function<void(int y, int worker)>& row) {
  ForEachTask(
      region.Empty() ? 0 : region.Height(), region.Area() / kPixelsWorthAThread,
      [&](std::size_t index, int worker) { row(region.top + static_cast<int>(index), worker); });
}

void ForEachRow(const LiquidGlass::Region& region, const std::function<void(int y)>& row) {
  ForEachRow(region, [&row](int y, int) { row(y); });
}

void ForEachRun(std::size_t count,
                const std::function<void(std::size_t first, std::size_t end)>& visit) {
  constexpr std::size_t kRun = kPixelsWorthAThread;
  ForEachTask((count + kRun - 1) / kRun, count / kRun, [&](std::size_t index, int) {
    visit(index * kRun, std::min(count, (index + 1) * kRun));
  });
}

}  // namespace reference
