// What became of one case of a suite. It is small, so that thousands can be kept.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "judge/check_result.h"
#include "judge/comparison.h"

namespace glassproof {

// A reason why a case did not pass, other than a hazard.
struct Cause {
  // In the order in which a report leads with them.
  enum class Kind { Device, Unmet, Changed, Refused, Inconclusive };

  Kind kind;
  std::string text;
  Place place;
};

// From the best to the worst.
enum class CaseOutcome { Passed, Inconclusive, Failed, Refused };

struct CaseResult {
  bool IsGood() const { return outcome == CaseOutcome::Passed || known; }

  std::string name;
  CaseOutcome outcome = CaseOutcome::Passed;
  std::string reason, reproduce;
  std::vector<std::string> advice;
  bool known = false;   // it was accepted as inconclusive, or as beyond the limits
  bool cached = false;  // it was not computed again
  std::string record;   // how it stands to its accepted one, if it has any
  std::string verdict;  // of `compare`
  std::optional<double> proved, coverage, time_ratio;
  double seconds = 0;
  // Folders within the report's, or nothing: of its own report, and of before.png and after.png.
  std::string report, pictures;
  std::vector<Cause> causes;
  std::vector<FoundHazard> hazards;  // without their traces and pictures
  std::size_t device = 0;            // among those of a merged report
};

// `origin` is where a cause is put that has no line of its own.
CaseResult CaseOf(const CheckResult& result, const Place& origin);
CaseResult CaseOf(const ShaderComparison& comparison, const Place& origin);
CaseResult CaseOf(Cause cause);

}  // namespace glassproof
