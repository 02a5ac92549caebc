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
            const auto seconds = static_cast<double>(spent.count()) / 1000;
            Print(stderr, "  {}: {} ({:.0f} s{})", task, step_, seconds,
                  share_ > 0 ? fmt::format(", about {:.0f} s left", seconds * (1 - share_) / share_)
                             : "");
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
  }

 private:
  std::mutex mutex_;
  std::string step_ = "starting";
  double share_ = 0;
  std::promise<void> done_;
  std::thread thread_;
};

}  // namespace glassproof
