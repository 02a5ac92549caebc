// Which files make up each kind of report.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/report_folder.h"

namespace glassproof {

// Those that every report of the kind has.
std::vector<std::string> MainFilesOf(ReportKind kind);

// The sets of an OutputFolder.
std::string SetOf(ReportKind kind);
inline constexpr const char* kLastingSet = "lasting";

// For a folder that has no record, such as a copy that left hidden files out: the main files that
// bear this program's mark, and what its results.json names and has not been replaced since.
OutputFolder::Sets RecogniseOwnFiles(const fs::path& folder);

}  // namespace glassproof
