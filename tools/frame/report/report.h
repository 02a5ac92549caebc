// What the check of a frame prints, and the files that it leaves, as docs/capture.md has them.
#pragma once

#include <optional>
#include <string>

#include "frame/check/result.h"
#include "report/report_folder.h"

namespace glassproof::frame {

struct FrameReport {
  const Capture& capture;
  FrameResult result;
  std::string subject, reproduce;
  std::string folder;  // of the report, ending in a slash
  DeviceInfo device;   // whose work is judged
  bool of_replay = false;

  // Whether this machine's replay ended in the program's own picture, if that is known; and words.
  std::optional<bool> same_picture;
  std::string replay;
  double seconds = 0;
};

const char* NameOf(Party party);
std::string VerdictOf(const FrameReport& report);
std::string ReasonOf(const FrameReport& report);
std::string Describe(const FrameReport& report);

void WriteReport(ReportFolder& folder, const FrameReport& report);

}  // namespace glassproof::frame
