// What `check` found, and the files that it leaves behind, as docs/check.md describes them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "report/report_folder.h"
#include "report/verdict.h"

namespace glassproof {

struct FoundHazard {
  enum class Reach {
    Output,    // it fails the check
    Absorbed,  // it occurs, but the output is a number all the same
    Possible,  // it occurs only if rounding goes one way
  };

  std::string kind, description, pass;
  Reach reach = Reach::Output;
  int number = -1;  // of the instruction; -1 for a hazard that lies in no one instruction
  std::string instruction;
  std::string file;
  int line = 0;           // 0 if it is not known
  std::size_t count = 0;  // of pixels or elements
  int x = 0, y = 0;       // the first of them
};

// A render target or a UAV of one pass.
struct CheckedOutput {
  std::string name;
  PassResult result;
  double median_width = 0, p99_width = 0;
  Image8 expected, actual;
  Image8 widths;  // a picture of the intervals' widths, with the unconstrained pixels marked
};

struct CheckResult {
  bool ConstrainsNothing() const {
    return outputs.empty() || outputs.back().result.unconstrained == outputs.back().result.pixels;
  }
  bool Passed() const;

  std::string subject, reproduce;
  DeviceInfo device;
  bool of_candidate = false;
  std::vector<std::string> notes;  // what was not given, and so was assumed
  std::vector<FoundHazard> hazards;
  std::vector<CheckedOutput> outputs;  // the last is the run's picture
  double seconds = 0;
  std::string error;  // why it ended early
};

std::string Describe(const FoundHazard& hazard);
std::string Describe(const CheckResult& result);

// A `candidate` that is the folder's own gpu.png is left as it is.
void WriteCheckReport(ReportFolder& folder, const CheckResult& result, const fs::path& candidate);

}  // namespace glassproof
