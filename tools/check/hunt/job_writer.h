// A job as the text that ReadJob reads.
#pragma once

#include <filesystem>
#include <string>

#include "check/job.h"

namespace glassproof {

// `name`.json, to stand in `folder`, and a file beside it for each resource that is held in memory.
// Its passes must be as ReadJob gives them, and not split into stages.
NamedFiles FilesOf(const Job& job, const fs::path& folder, const std::string& name);

// As ReadSampler reads it.
std::string TextOf(const dxbc::Sampler& sampler);

}  // namespace glassproof
