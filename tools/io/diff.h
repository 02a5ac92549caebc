// Compares two images, or two folders of them, and prints what differs.
#pragma once

#include <filesystem>
#include "io/errors.h"
#include "io/files.h"

namespace glassproof {

struct DiffOptions {
  fs::path a, b;
  fs::path output;  // may be empty
  double tolerance = 0;
  bool ignore_hidden = false;
};

Status Diff(const DiffOptions& options);

}  // namespace glassproof
