#pragma once

#include <chrono>
#include <cstdio>
#include <future>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "io/text.h"

namespace glassproof {

// While this lives, it says on standard error every few seconds how far a task has come.
class Progress {
 public:
  explicit Progress(std::string task, std::chrono::milliseconds period = std::chrono::seconds(5))
      : thread_([this, period, task = std::move(task), done = done_.get_future()] {
          for (auto spent = period; done.wait_for(period) == std::future_status::timeout;
               spent += period) {
            const std::lock_guard lock(mutex_);
            Print(stderr, "  {}: {} ({} s{})", task, step_, spent / std::chrono::seconds(1),
                  TimeLeft());
          }
        }) {}
  Progress(const Progress&) = delete;
  ~Progress() {
    done_.set_value();
    thread_.join();
  }

  // With the `share` of the task that is done, it tells the time that is left.
  void Reach(std::string step, double share = 0) {
    const std::lock_guard lock(mutex_);
    step_ = std::move(step), share_ = share;
    if (first_.share == 0 || share < first_.share)
      first_ = {std::chrono::steady_clock::now(), share};
  }

 private:
  struct Mark {
    std::chrono::steady_clock::time_point time;
    double share = 0;
  };

  // The pace leaves out what came before the first share, such as a search.
  std::string TimeLeft() const {
    if (share_ <= first_.share) return "";
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - first_.time;
    return fmt::format(", about {:.0f} s left",
                       taken.count() * (1 - share_) / (share_ - first_.share));
  }

  std::mutex mutex_;
  std::string step_ = "starting";
  double share_ = 0;
  Mark first_;
  std::promise<void> done_;
  std::thread thread_;
};

}  // namespace glassproof
