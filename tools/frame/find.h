#pragma once

#include <filesystem>
#include <optional>

namespace glassproof {

// The job, if `place` is a capture's job or its folder.
std::optional<std::filesystem::path> CaptureAt(const std::filesystem::path& place);

}  // namespace glassproof
