// A suite runs in a worker, so that a case which crashes the driver or hangs the compiler does not
// stop the rest. A new worker then takes up the run, and is told what to beware of.
#pragma once

#include <functional>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <string>

#include "report/report_folder.h"

namespace glassproof {

// Has a worker call `run`, which begins the whole command anew.
Status Supervised(ReportFolder& folder, const std::function<Status()>& run);

// In a command that watches: after each run, and whether there has been one, in any worker.
void NoteRunEnded();
bool HasRunBefore();

struct Unsurvivable : InputError {
  using InputError::InputError;
};

// While one lives, the work of that name is to blame if the worker ends. A thread has one at most.
// Outside a worker it does nothing.
class Attempt {
 public:
  // Throws Unsurvivable if that work has hung the compiler, or has crashed twice.
  explicit Attempt(const std::string& name);
  Attempt(const Attempt&) = delete;
  ~Attempt();

  // Until then, its time is limited.
  void HasCompiled() const;

 private:
  std::string id_;
  std::shared_lock<std::shared_mutex> with_others_;
  std::unique_lock<std::shared_mutex> alone_;
};

}  // namespace glassproof
