#include "report/suite_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "report/case_json.h"

namespace glassproof {
namespace {

TestCase TestOf(const CaseResult& one, const SuiteReport::Heading& heading) {
  TestCase test{heading.command, one.name, one.seconds};
  if (heading.devices.size() > 1) test.suite += " on " + heading.devices[one.device].adapter;
  if (one.known) test.skipped = "Known: " + one.reason;
  if (one.IsGood()) return test;
  std::vector<FoundHazard> grave = one.hazards;
  std::erase_if(grave, [](const FoundHazard& any) { return !any.Counts() && !any.fails_strictly; });
  test.is_error = one.outcome == CaseOutcome::Refused;
  test.failures =
      fmt::format("{}{}\n{}{}Reproduce with: {}",
                  one.outcome == CaseOutcome::Inconclusive ? "Inconclusive: " : "", one.reason,
                  Describe(grave), DescribeAdvice({.advice = one.advice}), one.reproduce);
  return test;
}

}  // namespace

std::string SuiteReport::Add(const CaseResult& one) {
  OrderedJson json = ToJson(one);
  if (heading.devices.size() > 1) json["device"] = one.device;
  cases_.push_back(JsonText(json));
  tests_.push_back(TestOf(one, heading));
  faults_.Add(one);
  ++counts_[one.known ? "known" : NameOf(one.outcome)];
  counts_["cached"] += one.cached;
  if (!one.IsGood()) worst_ = std::max(worst_, one.outcome);
  all_identical_ &= one.verdict == NameOf(Likeness::Identical);

  constexpr const char* kLabels[] = {"ok", "INCONCLUSIVE", "FAIL", "REFUSED"};
  std::vector<std::string> remarks;
  if (one.known) remarks.push_back(fmt::format("known as {}", NameOf(one.outcome)));
  if (!one.verdict.empty()) remarks.push_back(one.verdict);
  if (one.time_ratio) remarks.push_back(fmt::format("{:.2f} of the time", *one.time_ratio));
  if (!one.record.empty() && one.record != NameOf(Likeness::Identical))
    remarks.push_back("record: " + one.record);
  if (one.cached) remarks.emplace_back("cached");
  return fmt::format("{:<4} {}{}", kLabels[one.known ? 0 : static_cast<int>(one.outcome)], one.name,
                     remarks.empty() ? "" : fmt::format(" ({})", fmt::join(remarks, ", ")));
}

Status SuiteReport::Result() const {
  if (worst_ == CaseOutcome::Refused) return Status::BadInput;
  return worst_ == CaseOutcome::Passed && heading.error.empty() && !cases_.empty()
             ? Status::Passed
             : Status::Differs;
}

std::string SuiteReport::Tally() const {
  std::vector<std::string> parts;
  for (const auto& [key, words] : {std::pair{"failed", "failed"},
                                   {"refused", "refused"},
                                   {"inconclusive", "inconclusive"},
                                   {"known", "known and not proved"},
                                   {"passed", "passed"}}) {
    if (counts_.contains(key)) parts.push_back(fmt::format("{} {}", counts_.at(key), words));
  }
  return fmt::format("{} case{}{}{}", Count(), Count() == 1 ? "" : "s", parts.empty() ? "" : ": ",
                     fmt::join(parts, ", "));
}

std::string SuiteReport::Conclusions(const fs::path& folder, bool lists_known) const {
  std::string text = faults_.InWords(ToUtf8(folder / ""), lists_known);
  for (const std::string& warning : heading.warnings) text += "warning: " + warning + '\n';
  if (!heading.skipped.empty())
    text += fmt::format("Files and functions that are no cases: {}, which the report lists\n",
                        heading.skipped.size());
  if (Count() > 0 && counts_.at("cached") > 0)
    text += fmt::format("Unchanged, and not computed again: {}\n", counts_.at("cached"));
  if (!heading.error.empty()) text += "Error: " + heading.error + '\n';
  return fmt::format("{}Report: {}\n{}: {}.", text, folder / "index.html",
                     Result() == Status::Passed            ? "PASS"
                     : worst_ == CaseOutcome::Inconclusive ? "INCONCLUSIVE"
                                                           : "FAIL",
                     Tally());
}

void SuiteReport::Finish(ReportFolder& folder) const {
  const bool passed = Result() == Status::Passed;
  const Outcome outcome = passed ? Outcome::Passed
                          : worst_ == CaseOutcome::Inconclusive && heading.error.empty()
                              ? Outcome::Inconclusive
                              : Outcome::Failed;
  OrderedJson json{{"passed", passed},
                   {"outcome", NameOf(outcome)},
                   {"reason", Tally()},
                   {"error", TextOrNull(heading.error)},
                   {"command", heading.command},
                   {"subject", heading.subject},
                   {"device", ToJson(heading.devices.at(0))},
                   {"case_count", Count()},
                   {"counts", counts_},
                   {"warnings", heading.warnings},
                   {"skipped", heading.skipped}};
  if (heading.command == "compare") {
    json["verdict"] = NameOf(counts_.contains("failed") ? Likeness::Changed
                             : !passed                  ? Likeness::Inconclusive
                             : all_identical_           ? Likeness::Identical
                                                        : Likeness::Equivalent);
  }
  if (const auto& shard = heading.shard)
    json["shard"] = {{"index", shard->index}, {"count", shard->count}, {"suite", shard->suite}};
  for (const DeviceInfo& device : heading.devices) {
    if (heading.devices.size() > 1) json["devices"].push_back(ToJson(device));
  }
  json.update(faults_.ToJson());

  std::string text = JsonLines(json);
  text.resize(text.rfind("\n}"));
  text += fmt::format(",\n  \"cases\": [\n    {}\n  ]\n}}\n", fmt::join(cases_, ",\n    "));
  NamedFiles files =
      VerdictFiles(json, text, tests_, WebPage("suite", text, {"hazards.js", "suite.js"}));
  files[kSarifFile] = SarifOf(faults_.Annotations(), heading.error.empty());
  folder.Finish(std::move(files));
}

}  // namespace glassproof
