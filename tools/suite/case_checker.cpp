#include "suite/case_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "check/hunt/job_writer.h"
#include "check/stored_shader.h"
#include "io/hash.h"
#include "io/stopwatch.h"
#include "report/check_report.h"
#include "suite/regression.h"
#include "suite/supervisor.h"

namespace glassproof {
namespace {

bool HasSomethingToShow(const CheckResult& result) {
  return !result.Passed() || std::ranges::any_of(result.hazards, [](const FoundHazard& hazard) {
    return !hazard.allowed && hazard.reach == FoundHazard::Reach::MadeUp;
  });
}

// One that is meant for another shader may be the cause.
void RemarkOnRanges(const Job& job, CheckResult& result) {
  std::vector<std::string> names;
  for (const JobPass& pass : job.passes) {
    for (const auto& [name, range] : pass.ranges) AddOnce(names, name);
  }
  for (FoundHazard& hazard : result.hazards) {
    if (hazard.Counts() && hazard.remark.empty() && !names.empty())
      hazard.remark = fmt::format("The case has a range for {}.", fmt::join(names, ", "));
  }
}

bool NamesAnInput(const std::string& advice) {
  return std::ranges::any_of(
      std::array{"--set", "--texture", "--input", "--min-proved"},
      [&](const char* option) { return advice.find(option) != advice.npos; });
}

}  // namespace

class CaseChecker::OneCase {
 public:
  OneCase(CaseChecker& owner, const Case& one, const std::string& reproduce)
      : owner_(owner), settings_(owner.settings_), case_(one), reproduce_(reproduce) {}

  CheckedCase Run(const Device& device) && {
    const Stopwatch stopwatch;
    CheckedCase checked{.used = case_.shared, .files = case_.job.Files()};
    checked.files.insert(checked.files.end(), {case_.file, RecordFileOf(case_)});
    try {
      CachedCase entry = case_.refusal ? Refused(*case_.refusal) : FoundOrComputed(device);
      checked.result = std::move(entry.result);
      for (const std::string& name : entry.unused) checked.used.erase(name);
    } catch (const DeviceError&) {
      throw;
    } catch (const std::exception&) {
      checked.result = Refused(CurrentRefusal(case_.file, Files())).result;
    }
    if (source_) checked.files.insert(checked.files.end(), Files().begin(), Files().end());
    CaseResult& result = checked.result;
    result.name = case_.name, result.reproduce = reproduce_;
    result.seconds = stopwatch.Seconds();
    return checked;
  }

 private:
  const std::vector<fs::path>& Files() const {
    static const std::vector<fs::path> kNone;
    return source_ ? source_->files : kNone;
  }

  // What is beyond the limits can be accepted as that, but never in place of bytecode.
  CachedCase Refused(const CaseRefusal& refusal) const {
    CachedCase entry{.result = CaseOf(refusal.cause)};
    entry.result.advice = {
        "If it is not meant to be checked, name it under \"exclude\" in glassproof.json."};
    try {
      owner_.cache_.Forget(case_);
      if (!refusal.beyond_limits) return entry;
      const std::optional<Record> record = RecordToHoldTo(case_, settings_.accept);
      if (record && !record->refused) return entry;
      const std::string code = source_ ? source_->code : "";
      if (settings_.accept && WriteRecord(case_, {.source = code, .refused = true}))
        entry.result.record = "accepted";
      entry.result.known = settings_.accept || (record && record->source == code);
      if (record && !entry.result.known)
        entry.result.advice = {
            "It has been edited since it was accepted as that. If the edit is meant: --accept"};
    } catch (const InputError& error) {
      entry.result.reason += fmt::format("\n{}", error.what());
    }
    return entry;
  }

  // All that its result depends on, but for its shaders.
  Hash HashOfSetting() const {
    Hash hash = Hash().Add(owner_.setting_).Add(source_->comments);
    const Job& job = case_.job;
    hash.Add(FilesOf(job, settings_.report, "job").at("job.json"))
        .Add({case_.min_proved, case_.effort, 1.0 * job.usual_side, 1.0 * job.from_file,
              1.0 * settings_.strict});
    for (const std::string& name : case_.shared) hash.Add(name);
    for (const auto& [name, resource] : job.resources) hash.Add({1.0 * resource.rank});
    for (const JobPass& pass : job.passes) {
      for (const Expected& expected : pass.expected) {
        const Region pixels = expected.pixels.value_or(Region());
        hash.Add(expected.output).Add(expected.text);
        hash.Add({1.0 * static_cast<int>(expected.kind), 1.0 * pixels.left, 1.0 * pixels.top,
                  1.0 * pixels.right, 1.0 * pixels.bottom});
        for (const auto& range : expected.numbers)
          range ? hash.Add({range->lo, range->hi}) : hash.Add("any");
      }
    }
    for (const fs::path& file : job.Files()) {
      // One that is missing may be among those that this case does not use.
      if (std::ranges::count(Files(), file) == 0 && fs::is_regular_file(file))
        hash.Add(owner_.FingerprintOf(file));
    }
    const fs::path record = RecordToRead(case_);
    return hash.Add(ToUtf8(record.filename()))
        .Add(fs::exists(record) ? ReadFile(record, kMaxJsonBytes) : "");
  }

  CacheKeys KeysOf(const LoadedJob* loaded) const {
    Hash hash = HashOfSetting();
    CacheKeys keys{source_->code.empty() ? 0 : Hash(hash).Add(source_->code).Value()};
    if (!loaded) return keys;
    for (const CompiledShader& shader : loaded->shaders) {
      if (!shader.bytecode.empty()) hash.Add(shader.bytecode).Add(DetailsOf(shader, WithLines::No));
      for (const UnsetVariable& variable : shader.unset_variables) hash.Add(variable.name);
    }
    keys.of_bytecode = hash.Value();
    return keys;
  }

  CachedCase FoundOrComputed(const Device& device) {
    const Attempt attempt(case_.name);
    source_.emplace(case_, owner_.compiler_);
    std::optional<CachedCase> found;
    if (!settings_.fresh) found = owner_.cache_.Find(case_, Files());
    if (found && settings_.accept && !found->is_settled) found.reset();
    if (found) found->result.cached = true;
    if (found && found->keys.of_source != 0 && found->keys.of_source == KeysOf(nullptr).of_source)
      return *found;

    CachedCase entry;
    const LoadedJob loaded = LoadCase(case_, owner_.compiler_, entry.unused);
    attempt.HasCompiled();
    entry.keys = KeysOf(&loaded);
    if (found && found->keys.of_bytecode == entry.keys.of_bytecode) {
      entry.result = found->result, entry.is_settled = found->is_settled;
    } else {
      owner_.cache_.Forget(case_);
      Compute(loaded, device, entry);
      if (settings_.accept) entry.keys = KeysOf(&loaded);
    }
    CachedCase kept = entry;
    if (settings_.accept && entry.is_settled && !entry.result.cached)
      kept.result.record = entry.result.record == "kept" ? "kept" : NameOf(Likeness::Identical);
    if (entry.result.record != "not accepted") owner_.cache_.Keep(case_, kept, Files());
    return entry;
  }

  void Compute(const LoadedJob& loaded, const Device& device, CachedCase& entry) const {
    const std::string within = CaseCache::FolderOf(case_);
    const fs::path report = settings_.report / within;
    NamedFiles witnesses;
    const auto check = [&](const IsKnown& is_known) {
      witnesses.clear();
      const auto save = [&, count = 0](const Job& witness) mutable {
        const std::string name = fmt::format("witness-{}", ++count);
        witnesses.merge(FilesOf(witness, report, name));
        return name + ".json";
      };
      return CheckOnDevice(loaded.job, loaded.shaders, device,
                           {.min_proved = case_.min_proved,
                            .strict = settings_.strict,
                            .save_witness = save,
                            .effort = case_.effort,
                            .is_known = is_known});
    };
    auto [result, change, is_settled] =
        CheckWithRecord(case_, loaded, *source_, RecordToHoldTo(case_, settings_.accept), device,
                        settings_.accept, check);
    if (!result.error.empty()) throw DeviceError(result.error);
    if (!loaded.job.from_file && std::ranges::any_of(result.advice, NamesAnInput))
      result.advice.emplace_back(
          "Or give it to this case alone in glassproof.json: \"set\", \"resources\", \"inputs\" "
          "and "
          "\"min_proved\" stand for those options.");
    RemarkOnRanges(loaded.job, result);
    result.subject = case_.name, result.reproduce = reproduce_;
    result.folder = ToUtf8(report / ""), result.device = owner_.device_;
    entry.result = CaseOf(result, source_->origin), entry.is_settled = is_settled;

    const bool is_shown = HasSomethingToShow(result);
    for (FoundHazard& hazard : entry.result.hazards)
      hazard.witness = is_shown && !hazard.witness.empty() ? within + '/' + hazard.witness : "";
    if (!is_shown) return;
    entry.result.report = within;
    if (change) entry.result.pictures = within + '/' + entry.result.pictures;
    ReportFolder folder(report);
    folder.Run([&, &shown = result, &changed = change] {
      folder.Begin({});
      folder.Write(witnesses);
      WriteChange(report, changed);
      WriteCheckReport(folder, shown, {}, source_->origin);
      return Status::Passed;
    });
  }

  CaseChecker& owner_;
  const CaseSettings& settings_;
  const Case& case_;
  const std::string& reproduce_;
  std::optional<CaseSource> source_;
};

CaseChecker::CaseChecker(CaseSettings settings, SharedCompiler compiler, const DeviceInfo& device)
    : settings_(std::move(settings)),
      compiler_(std::move(compiler)),
      device_(device),
      setting_(HashOf(FingerprintOfInput(ProgramPath()), device.adapter, device.driver,
                      device.runtime, device.compiler)) {}

CheckedCase CaseChecker::Check(const Case& one, const std::string& reproduce,
                               const Device& device) {
  return OneCase(*this, one, reproduce).Run(device);
}

std::string CaseChecker::FingerprintOf(const fs::path& input) {
  const std::lock_guard lock(mutex_);
  if (!fingerprints_.contains(input)) fingerprints_.emplace(input, FingerprintOfInput(input));
  return fingerprints_[input];
}

}  // namespace glassproof
