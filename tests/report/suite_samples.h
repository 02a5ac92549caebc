#pragma once

#include <string>

#include "report/suite_report.h"
#include "tests/report/samples.h"

namespace glassproof {

inline CaseResult HazardousCase(const std::string& name, bool counts = true) {
  return {.name = name,
          .outcome = counts ? CaseOutcome::Failed : CaseOutcome::Passed,
          .reason = "A reason",
          .hazards = {{.kind = "nan",
                       .description = "a NaN",
                       .reach = counts ? FoundHazard::Reach::Output : FoundHazard::Reach::MadeUp,
                       .place = {"common dir/brdf.hlsli", 7},
                       .source = kMarkup}}};
}

// A case of each outcome, and seven that share a hazard.
inline SuiteReport SampleSuite() {
  SuiteReport report;
  report.heading = {"check", kMarkup, {SampleDevice()}};
  report.Add(HazardousCase("only a finding", false));
  for (int i = 0; i < 6; ++i) report.Add(HazardousCase("material " + std::to_string(i)));
  const auto add = [&](const std::string& name, Cause::Kind kind, bool known = false) {
    CaseResult one = CaseOf({kind, kMarkup, {"a.hlsl", 2}});
    one.name = name, one.known = known, one.report = "cases/" + name, one.pictures = one.report;
    report.Add(one);
  };
  add("changed", Cause::Kind::Changed);
  add(kMarkup, Cause::Kind::Refused);
  add("known", Cause::Kind::Inconclusive, true);
  report.Add({.name = "plain"});
  return report;
}

}  // namespace glassproof
