#pragma once

#include <cstdint>
#include <filesystem>

#include "io/files.h"

namespace glassproof {

// A lock on a file, which the system lifts when the process ends, however it ends. It keeps out
// other locks, between the Windows program and the native one too, and no reader or writer.
class FileLock {
 public:
  // Makes the file if need be, and never waits. Throws InputError if it cannot be opened.
  explicit FileLock(const fs::path& file);
  FileLock(const FileLock&) = delete;
  ~FileLock();

  // False on a file system that has no locks.
  bool HeldElsewhere() const { return held_elsewhere_; }

 private:
  std::intptr_t handle_;
  bool held_elsewhere_;
};

}  // namespace glassproof
