#pragma once

#include <filesystem>
#include "io/files.h"
#include "reference/types/scene.h"

namespace glassproof {

enum class Work { Render, Reference, Verify };

// About how many bytes the work takes at its peak, with a software device's textures.
double MemoryNeed(const Scene& scene, Work work);

// Throws InputError if that is more than is free, or than GLASSPROOF_MEMORY gives in MiB.
void CheckMemory(const fs::path& file, const Scene& scene, Work work);

}  // namespace glassproof
