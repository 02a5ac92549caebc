// Work that may crash a driver or hang a compiler is done in a process apart.
#pragma once

#include <windows.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "io/errors.h"

namespace glassproof {

// This program again, with the same arguments and the same standard streams. It ends when this
// object or this process does.
class Worker {
 public:
  // Throws DeviceError.
  explicit Worker(const std::string& orders);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // What it has told since the last call. Waits only for it to end, and no longer than that.
  std::vector<std::string> Lines(std::chrono::milliseconds patience = {});

  // There is one once it has ended and all that it told has been read.
  std::optional<Status> Ending() const { return ending_; }

 private:
  HANDLE job_ = nullptr, process_ = nullptr, pipe_ = nullptr;
  std::string pending_;
  std::optional<Status> ending_;
};

// There are none unless this process is a worker.
const std::optional<std::string>& OrdersOfWorker();

// For any thread of a worker. The line has no newline.
void TellSupervisor(const std::string& line);

}  // namespace glassproof
