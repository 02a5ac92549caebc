// What the readers of large files share. Failures throw InputError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/files.h"

namespace glassproof {

// A file's first `bytes`, or all of a shorter one.
std::string ReadStart(const fs::path& file, std::size_t bytes);
std::uintmax_t BytesInFile(const fs::path& file);

// Refuses what an empty file or a Git LFS pointer holds, with the cause alone.
void RefuseStandIn(std::string_view bytes);

// Calls `decode`, whose errors give the cause alone, and puts the file's name before them.
auto Naming(const auto& file, const auto& decode) {
  try {
    return decode();
  } catch (const InputError& error) {
    throw InputError("{}: {}", file, error.what());
  }
}

}  // namespace glassproof
