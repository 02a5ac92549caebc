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
            Print(stderr, "  {}: {} ({} s)", task, step_, spent.count() / 1000);
          }
        }) {}
  Progress(const Progress&) = delete;
  ~Progress() {
    done_.set_value();
    thread_.join();
  }

  void Reach(std::string step) {
    const std::lock_guard lock(mutex_);
    step_ = std::move(step);
  }

 private:
  std::mutex mutex_;
  std::string step_ = "starting";
  std::promise<void> done_;
  std::thread thread_;
};

}  // namespace glassproof
