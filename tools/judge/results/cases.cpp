#include <algorithm>
#include <string>
#include <utility>

#include "judge/case_result.h"

namespace glassproof {

CaseResult CaseOf(const CheckResult& result, const Place& origin) {
  CaseResult one{.name = result.subject,
                 .outcome = result.Passed()                       ? CaseOutcome::Passed
                            : result.Verdict() == Outcome::Failed ? CaseOutcome::Failed
                                                                  : CaseOutcome::Inconclusive,
                 .reason = ReasonOf(result),
                 .reproduce = result.reproduce,
                 .known = result.IsGood() && !result.Passed(),
                 .proved = result.outputs.empty() ? 0 : result.proved,
                 .coverage = result.Coverage(),
                 .seconds = result.seconds};
  const auto add = [&](Cause::Kind kind, const std::string& text) {
    one.causes.push_back({kind, text, origin});
  };
  if (!result.error.empty() || std::ranges::any_of(result.outputs, &CheckedOutput::IsOutside))
    add(Cause::Kind::Device, one.reason);
  for (const Assertion& assertion : result.assertions) {
    if (assertion.outcome == Outcome::Failed) add(Cause::Kind::Unmet, ReasonOf(assertion));
  }
  if (const auto& regression = result.regression) {
    one.record = regression->verdict;
    if (regression->has_report) one.pictures = "change";
    if (regression->outcome == Outcome::Failed) add(Cause::Kind::Changed, regression->reason);
  }
  if (one.outcome == CaseOutcome::Inconclusive) {
    add(Cause::Kind::Inconclusive, one.reason);
    one.advice = result.advice;
  }
  for (const FoundHazard& hazard : result.hazards) {
    FoundHazard& kept = one.hazards.emplace_back(hazard);
    kept.trace = {}, kept.devices.clear();
    kept.fails_strictly = result.strict && hazard.FailsIfStrict();
  }
  return one;
}

CaseResult CaseOf(const ShaderComparison& comparison, const Place& origin) {
  CaseResult one{.reason = comparison.reason};
  if (comparison.verdict >= Likeness::Inconclusive) {
    one = CaseOf(
        {comparison.verdict == Likeness::Changed ? Cause::Kind::Changed : Cause::Kind::Inconclusive,
         WithLargest(comparison), origin});
    one.advice = comparison.advice;
  }
  one.verdict = NameOf(comparison.verdict);
  one.proved = comparison.proved, one.coverage = comparison.coverage;
  if (!comparison.times.empty()) one.time_ratio = RatioOf(comparison.times).ratio;
  return one;
}

CaseResult CaseOf(Cause cause) {
  CaseResult one{.outcome = cause.kind == Cause::Kind::Refused        ? CaseOutcome::Refused
                            : cause.kind == Cause::Kind::Inconclusive ? CaseOutcome::Inconclusive
                                                                      : CaseOutcome::Failed,
                 .reason = cause.text};
  one.causes.push_back(std::move(cause));
  return one;
}

}  // namespace glassproof
