// The folder that gets a capture. An earlier capture in it is replaced only once there is a new
// one, and nothing else in it is touched. Failures throw InputError.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "frame/capture.h"
#include "io/file_lock.h"

namespace glassproof::capture {

class Destination {
 public:
  explicit Destination(fs::path folder);
  Destination(const Destination&) = delete;
  ~Destination();

  // Where the hook writes.
  fs::path Scratch() const { return folder_ / ".recording"; }

  // Makes a job of what the hook wrote, unless that has no call. Returns whether it did.
  bool Commit(const frame::Heading& heading);

 private:
  std::vector<fs::path> EarlierFiles() const;

  fs::path folder_;
  bool is_new_;
  std::optional<FileLock> lock_;
};

}  // namespace glassproof::capture
