// Opens a capture, which may be a stranger's. Failures throw InputError.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "frame/capture.h"
#include "io/files.h"

namespace glassproof::frame {

// Whether it is a job that says that it is a capture.
bool IsCapture(const fs::path& file);

// Once it is open, every number in it is in its range, and every file is inside its folder.
class CaptureFile : public Capture {
 public:
  explicit CaptureFile(const fs::path& job);

  std::string Read(const Blob& blob) const;
  std::string BytecodeOf(Id<Shader> shader) const;
  std::vector<fs::path> Files() const;

 private:
  fs::path Inside(const std::string& name) const;

  fs::path job_;
  mutable std::ifstream stream_;
};

}  // namespace glassproof::frame
