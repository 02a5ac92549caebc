#include "suite/regression.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "check/compare.h"
#include "check/workspace.h"
#include "report/comparison.h"

namespace glassproof {
namespace {

using KnownHazards = std::vector<KnownHazard>;

// Those that fail a run, or would under --strict, unless they are known.
KnownHazards HazardsOf(const CheckResult& result, bool known) {
  KnownHazards hazards;
  for (const FoundHazard& hazard : result.hazards) {
    if (hazard.reach != FoundHazard::Reach::Absorbed && hazard.known == known &&
        hazard.allowed == known)
      hazards.emplace_back(hazard);
  }
  return hazards;
}

KnownHazards Sorted(KnownHazards a, const KnownHazards& b = {}) {
  a.insert(a.end(), b.begin(), b.end());
  std::ranges::sort(a);
  return a;
}

// Each stands for one line of that text. Without lines, a hazard stands for all of its kind.
IsKnown Among(const KnownHazards& known) {
  const auto lines = std::make_shared<std::map<KnownHazard, std::set<int>>>();
  return [known, lines](const FoundHazard& hazard) {
    KnownHazard found(hazard);
    const auto covers = [&](const KnownHazard& one) {
      return one.kind == found.kind && (one.counts || !found.counts) &&
             (one.source.empty() != found.source.empty() ||
              (one.file == found.file && one.source == found.source));
    };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(known, covers));
    if (count == 0 || known[0].source.empty() != found.source.empty()) return count > 0;
    found.counts = false;
    std::set<int>& seen = (*lines)[found];
    const int line =
        hazard.place.line > 0 ? hazard.place.line : static_cast<int>(hazard.place.number);
    if (seen.size() < count) seen.insert(line);
    return seen.contains(line);
  };
}

// A known one that is gone from a file, where one of its kind is new, has only been reworded.
KnownHazards Reworded(KnownHazards known, const CheckResult& result) {
  for (const KnownHazard& seen : HazardsOf(result, true)) {
    const auto same = std::ranges::find_if(known, [&](const KnownHazard& one) {
      return one.file == seen.file && one.kind == seen.kind && one.source == seen.source;
    });
    if (same != known.end()) known.erase(same);
  }
  KnownHazards reworded;
  for (const KnownHazard& fresh : HazardsOf(result, false)) {
    const auto gone = std::ranges::find_if(known, [&](const KnownHazard& one) {
      return one.file == fresh.file && one.kind == fresh.kind && one.counts == fresh.counts;
    });
    if (gone != known.end()) known.erase(gone), reworded.push_back(fresh);
  }
  return reworded;
}

// The present shaders on the record's inputs. What only they declare keeps its present value.
LoadedJob OnInputsOf(const LoadedJob& recorded, const LoadedJob& now) {
  LoadedJob mixed{recorded.job, now.shaders};
  for (std::size_t i = 0; i < now.shaders.size(); ++i) {
    JobPass& pass = mixed.job.passes[i];
    const JobPass& own = now.job.passes[i];
    pass.shader = own.shader, pass.wanted = own.wanted;
    const auto fill = [&](auto JobPass::*given) {
      for (const auto& [name, value] : own.*given) {
        if (!Declares(recorded.shaders[i].program, name)) (pass.*given).emplace(name, value);
      }
    };
    fill(&JobPass::constants), fill(&JobPass::constant_files), fill(&JobPass::bindings);
    fill(&JobPass::samplers), fill(&JobPass::inputs);
  }
  for (const auto& [name, resource] : now.job.resources) {
    const auto has_it = [&key = name](auto& shader) { return Declares(shader.program, key); };
    if (std::ranges::none_of(recorded.shaders, has_it)) mixed.job.resources.emplace(name, resource);
  }
  return mixed;
}

class Regressor {
 public:
  Regressor(const Case& one, const LoadedJob& now, const CaseSource& source,
            const std::function<CheckResult(const IsKnown&)>& check)
      : case_(one), now_(now), source_(source), check_(check) {}

  RecordedCheck Run(std::optional<Record> record, const Device& device, bool accept) && {
    CheckResult& result = out_.result = check_(record ? Among(record->known) : IsKnown());
    if (!result.error.empty()) return std::move(out_);
    if (record) Know(Reworded(record->known, result));
    std::optional<Regression> regression;
    if (record && record->accepted) regression = Compare(*record, device);
    const bool is_own = RecordToRead(case_) == RecordFileOf(case_);
    if (regression && !is_own)
      regression->reason +=
          fmt::format(" The record is that of {}, which is gone.", case_.former_name);
    const bool stands = regression && regression->outcome == Outcome::Passed;

    if (accept && IsAcceptable())
      return Accept(stands && same_inputs_ ? record : std::nullopt), std::move(out_);
    result.doubts_are_known = record && record->unproved && (stands || !regression);
    out_.is_settled = record && is_own && (regression ? stands && same_inputs_ : IsFunction()) &&
                      Sorted(HazardsOf(result, true), HazardsOf(result, false)) == record->known &&
                      record->unproved == !result.doubts.empty();
    if (regression && regression->outcome == Outcome::Inconclusive) {
      result.doubts.insert(result.doubts.begin(),
                           "Whether it draws what was accepted is open. " + regression->reason);
      for (const std::string& step : out_.change->advice) AddOnce(result.advice, step);
      result.advice.emplace_back("Or, if the change is meant: --accept");
    }
    result.regression = regression;
    if (accept)
      result.regression = {regression ? regression->outcome : Outcome::Passed, "not accepted",
                           "A fault of the device, or an expectation that is not met, is no "
                           "change that a record can stand for.",
                           out_.change.has_value()};
    return std::move(out_);
  }

 private:
  bool IsFunction() const { return !now_.shaders[0].returns.empty(); }

  bool IsAcceptable() const {
    const CheckResult& result = out_.result;
    return std::ranges::none_of(result.outputs, &CheckedOutput::IsOutside) &&
           std::ranges::all_of(result.assertions,
                               [](const Assertion& one) { return one.outcome == Outcome::Passed; });
  }

  // The pixels that a known hazard spoils need no proof, which takes another run to count.
  void Know(const KnownHazards& more) {
    if (more.empty()) return;
    CheckResult& result = out_.result;
    const IsKnown is_known = Among(Sorted(HazardsOf(result, true), more));
    if (!result.doubts.empty()) return void(result = check_(is_known));
    for (FoundHazard& hazard : result.hazards) {
      if (hazard.known || !hazard.allowed) hazard.allowed = hazard.known = is_known(hazard);
    }
  }

  Regression Compare(const Record& record, const Device& device) {
    const LoadedJob& recorded = *record.accepted;
    same_inputs_ = SameInputs(recorded, now_);
    // A job describes a renderer, so an edit to it counts. A shader's inputs are only a test's.
    const bool as_recorded = !now_.job.from_file && AreAligned(recorded, now_);
    const char* remark = same_inputs_ ? ""
                         : as_recorded
                             ? " That is on the record's inputs, which are not the present ones."
                             : " The job is not as it was.";
    if (SameShaders(recorded, now_) && (same_inputs_ || as_recorded))
      return {Outcome::Passed, NameOf(Likeness::Identical),
              fmt::format("Its bytecode is that of its record.{}", remark)};

    // Compilers fold and reorder one source differently. What no 8-bit target shows is theirs.
    const bool recompiled = !source_.code.empty() && source_.code == record.source &&
                            OptionsOf(now_.job) == record.options && (same_inputs_ || as_recorded);
    ShaderComparison comparison{{.min_proved = case_.min_proved}, recompiled ? 0.5 : 0};
    comparison.device = device.info();
    if (as_recorded || now_.job.from_file) {
      CompareJobs(recorded, as_recorded ? OnInputsOf(recorded, now_) : now_, device, comparison);
    } else {
      return {Outcome::Failed, NameOf(Likeness::Changed), "It is a shader of another stage."};
    }
    comparison.old_name = "the accepted record", comparison.new_name = case_.name;
    if (comparison.verdict == Likeness::Inconclusive && recompiled) {
      return {Outcome::Passed, NameOf(Likeness::Equivalent),
              "Its source is that of its record, and the other compiler's bytecode was not seen "
              "to draw otherwise."};
    }
    Regression regression{Outcome::Passed, NameOf(comparison.verdict),
                          WithLargest(comparison) + remark};
    if (comparison.verdict < Likeness::Inconclusive) return regression;
    const bool changed = comparison.verdict == Likeness::Changed;
    regression.outcome = changed ? Outcome::Failed : Outcome::Inconclusive;
    regression.has_report = true;
    out_.change = std::move(comparison);
    return regression;
  }

  // Bytecode that still stands is `kept`, so that a refactoring leaves its record as it is.
  void Accept(const std::optional<Record>& kept) {
    CheckResult& result = out_.result;
    Know(HazardsOf(result, false));
    Record record = kept ? *kept : Record{OptionsOf(now_.job), source_.code};
    if (!kept && !IsFunction()) record.accepted = now_;
    record.known = Sorted(HazardsOf(result, true), HazardsOf(result, false));
    record.unproved = result.doubts_are_known = !result.doubts.empty();
    result.regression =
        WriteRecord(case_, record)
            ? Regression{Outcome::Passed, "accepted", "Its record has been written."}
            : Regression{Outcome::Passed, "kept", "Its record still stands."};
    out_.change.reset(), out_.is_settled = true;
  }

  const Case& case_;
  const LoadedJob& now_;
  const CaseSource& source_;
  const std::function<CheckResult(const IsKnown&)>& check_;
  RecordedCheck out_;
  bool same_inputs_ = false;
};

}  // namespace

RecordedCheck CheckWithRecord(const Case& one, const LoadedJob& now, const CaseSource& source,
                              std::optional<Record> record, const Device& device, bool accept,
                              const std::function<CheckResult(const IsKnown&)>& check) {
  return Regressor(one, now, source, check).Run(std::move(record), device, accept);
}

std::optional<Record> RecordToHoldTo(const Case& one, bool accept) try {
  return ReadRecord(one);
} catch (const DamagedRecord&) {
  if (!accept) throw;
  return {};
}

void WriteChange(const fs::path& report, const std::optional<ShaderComparison>& change) {
  if (!change) return RemoveReport(report / "change");
  ReportFolder folder(report / "change");
  folder.Run([&] { return folder.Begin({}), WriteComparison(folder, *change), Status::Passed; });
}

}  // namespace glassproof
