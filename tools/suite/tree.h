// The files of a folder of shaders, and names relative to one.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/files.h"

namespace glassproof {

inline constexpr const char* kSuiteFile = "glassproof.json";
inline constexpr const char* kRecordsFolder = "accepted";

// By its name. A header is only ever included.
bool IsShaderName(const fs::path& file);
bool IsHeaderName(const fs::path& file);

// Its shaders, headers, JSON files and subfolders, in order. What is hidden, records and reports
// are left out.
std::vector<fs::path> ChildrenOf(const fs::path& folder);
// The same for its subfolders too, each before its own. Throws InputError.
std::vector<fs::path> DescendantsOf(const fs::path& folder);

fs::path FolderOf(const fs::path& file);  // "." for a bare name
fs::path Normal(const fs::path& path);    // with no slash at its end
// With forward slashes. It is "." for the folder itself, and starts with ".." outside it.
std::string NameWithin(const fs::path& folder, const fs::path& path);
bool IsWithin(const fs::path& folder, const fs::path& path);

// The nearest folder that it holds for, from `folder` up to the root of its Git repository.
std::optional<fs::path> NearestAbove(fs::path folder,
                                     const std::function<bool(const fs::path&)>& holds);

}  // namespace glassproof
