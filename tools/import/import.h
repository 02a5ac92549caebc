// Turns an SVG, an image or an Icon Composer bundle into a scene's files.
#pragma once

#include <filesystem>
#include "io/errors.h"
#include "io/files.h"

namespace glassproof {

struct ImportOptions {
  fs::path icon, output;
  int size = 1024;
  bool dark = false;
};

Status Import(const ImportOptions& options);

}  // namespace glassproof
