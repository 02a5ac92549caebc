// A command claims its outputs here before it starts on its work. A claim changes nothing. It
// throws InputError if an output cannot be written, or is one of the inputs.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "io/files.h"

namespace glassproof {

NameIsTaken OverwritesInput(const fs::path& output);

void ClaimFiles(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs);

// For outputs whose names are not known yet, but for matching one of `globs`.
void ClaimFolder(const fs::path& folder, const std::vector<std::string_view>& globs,
                 const std::vector<fs::path>& inputs);

// What is in `folder`, if it exists, under a name that matches one of `globs`.
std::vector<fs::path> Matching(const fs::path& folder, const std::vector<std::string_view>& globs);

}  // namespace glassproof
