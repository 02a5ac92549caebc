// Saves a frame as a scene file. Failures are thrown.
#pragma once

#include <filesystem>
#include <span>

#include "reference/types/scene.h"

namespace LiquidGlass::detail {

void CreateCaptureFolder(const std::filesystem::path& folder);

// Writes a scene for each Flush of a frame, each after its images. The last is scene.json, and
// those before it are flush-1.json and so on.
void SaveScenes(const std::filesystem::path& folder, std::span<const Scene> scenes);

}  // namespace LiquidGlass::detail
