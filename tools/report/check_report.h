// The files that `check` leaves behind, as docs/check.md describes them.
#pragma once

#include <filesystem>

#include "judge/check_result.h"
#include "report/report_folder.h"

namespace glassproof {

// A `candidate` that is the folder's own gpu.png is left as it is.
void WriteCheckReport(ReportFolder& folder, const CheckResult& result, const fs::path& candidate);

}  // namespace glassproof
