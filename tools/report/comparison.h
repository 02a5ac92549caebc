// What `compare` prints, and the files that it leaves behind, as docs/changes.md describes them.
#pragma once

#include <string>

#include "judge/comparison.h"
#include "report/report_folder.h"

namespace glassproof {

// `setting` is lines on where it ran, to stand after the notes.
std::string Describe(const ShaderComparison& comparison, const std::string& setting = "");
void WriteComparison(ReportFolder& folder, const ShaderComparison& comparison);

}  // namespace glassproof
