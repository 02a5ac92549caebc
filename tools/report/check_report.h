// The files that `check` leaves behind, as docs/check.md describes them.
#pragma once

#include <cstddef>
#include <filesystem>

#include "judge/check_result.h"
#include "report/report_folder.h"

namespace glassproof {

// Of an output that is not the last, ahead of the report, so that they need not be kept.
void WritePictures(ReportFolder& folder, std::size_t index, const CheckedOutput& output);

// A `candidate` that is the folder's own gpu.png is left as it is.
// `origin` is the place of a failure that has no line of its own.
void WriteCheckReport(ReportFolder& folder, const CheckResult& result,
                      const fs::path& candidate = {}, const Place& origin = {});

}  // namespace glassproof
