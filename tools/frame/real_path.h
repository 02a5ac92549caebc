#pragma once

#include <filesystem>

#include "io/files.h"

namespace glassproof::frame {

// Of an existing file or folder, with every link followed. It is only fit to compare with another.
fs::path RealPath(const fs::path& path);

}  // namespace glassproof::frame
