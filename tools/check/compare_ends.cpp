// Two chains of passes, by what they leave at the end. All but the last pass of each run on the
// CPU, as on a device that only rounds, and their bounds carry forward into a comparison of the
// last.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "check/chain.h"
#include "check/compare.h"
#include "check/coverage.h"
#include "check/difference.h"
#include "check/explain.h"
#include "check/outputs.h"

namespace glassproof {
namespace {

constexpr const char* kOldAndNew[] = {"old", "new"};

// One job on one set of made-up inputs, up to its last pass.
struct Prelude {
  Prelude(const LoadedJob& loaded, const Guess& guess, std::vector<dxbc::Activity>& activity,
          Circumstances& circumstances)
      : given(loaded) {
    Chain chain(loaded, true);
    const std::size_t count = loaded.shaders.size();
    for (std::size_t i = 0; i < count; ++i) {
      const Subject subject = chain.At(i);
      BoundPass bound = chain.Bind(i, guess);
      AddCircumstances(subject, bound, circumstances);
      Give(i, bound);
      for (const auto& [name, resource] : bound.resources) ends.erase(name);
      bound.invocation.exact_filter = bound.invocation.only_rounding = true;
      Prediction run = Predict(subject, bound, Scale::Full);
      activity[i].Add(run.evidence.activity);
      for (const dxbc::Hazard& hazard : run.evidence.hazards) {
        if (hazard.ReachesOutput())
          hazards.try_emplace(hazard.taint.OfArithmetic() ? "nan" : Explained(subject, hazard).kind,
                              Explained(subject, hazard));
      }
      if (i + 1 == count) {
        TakeLast(chain.State(), bound);
        break;
      }

      std::vector<dxbc::Resource> written;
      for (std::size_t k = 0; k < bound.outputs.size() && !subject.pass.wanted; ++k) {
        const std::string& name = bound.outputs[k].resource;
        written.push_back(AsStoredAndNominal(run.Output(k), bound.resources.at(name)->format));
        ends[name] = std::move(run.Output(k));
      }
      chain.Advance(i, bound, std::move(written));
    }
  }

  // Puts what was made up into the job.
  void Give(std::size_t index, const BoundPass& bound) {
    JobPass& pass = given.job.passes[index];
    pass.constants = ConstantsOf(given.shaders[index], bound);
    pass.constant_files.clear(), pass.ranges.clear(), pass.expected.clear();
    for (const dxbc::Varying& input : given.shaders[index].program.inputs)
      pass.variants.try_emplace(input.semantic, 0);
    for (const MadeUpInput& input : bound.made_up) {
      if (input.kind == MadeUpInput::Kind::Resource && input.value != "zero")
        given.job.resources[input.name].held = bound.resources.at(input.name);
    }
  }

  void TakeLast(const Workspace& state, const BoundPass& bound) {
    given.job.size = state.Size();
    last = std::make_unique<Version>(StageOf(given, given.shaders.size() - 1));
    last->vertex_stage = bound.vertex_stage;
    for (const auto& [name, resource] : bound.resources) {
      if (state.Kept(name)) last->job.resources[name].held = resource;
    }
  }

  LoadedJob given;
  std::unique_ptr<Version> last;
  std::map<std::string, dxbc::Resource> ends;  // what earlier passes wrote, and none took up
  std::map<std::string, FoundHazard> hazards;  // by kind; all the ways of making a NaN are one
};

// How the two differ in other things than their last outputs, or nothing.
std::string OtherChange(const std::array<Prelude, 2>& sides, double tolerance) {
  for (const int side : {1, 0}) {
    const Prelude &own = sides[side], &other = sides[1 - side];
    for (const auto& [kind, hazard] : own.hazards) {
      if (!other.hazards.contains(kind))
        return fmt::format("Only the {} job has the hazard {} ({}), at {}.", kOldAndNew[side],
                           hazard.kind, hazard.description, Describe(hazard.place));
    }
    for (const auto& [name, output] : own.ends) {
      if (!other.ends.contains(name))
        return fmt::format("Only the {} job leaves {} behind.", kOldAndNew[side], name);
      if (!SameShape(output, other.ends.at(name)) ||
          Difference(output, other.ends.at(name), false, tolerance).IsChange())
        return fmt::format("Their exact results differ in {}.", name);
    }
  }
  return "";
}

class EndComparer {
 public:
  EndComparer(const LoadedJob& before, const LoadedJob& after) : jobs_{&before, &after} {
    for (const int side : {0, 1}) {
      const Workspace workspace(jobs_[side]->job, true);
      for (std::size_t i = 0; const CompiledShader& shader : jobs_[side]->shaders) {
        workspace.AddKnobs(jobs_[side]->job.passes[i++], shader, guesses_);
        activity_[side].emplace_back(shader.program);
      }
    }
  }

  void Compare(const Device& device, ShaderComparison& result) {
    constexpr int kMostSets = 4;
    std::vector<LoadedJob> shown;
    std::set<Choice> tried;
    for (int set = 0; set < kMostSets && result.verdict != Likeness::Changed; ++set) {
      // A pass that follows another must see it straight, as one that does both would.
      Choice choice = guesses_.Set(set);
      for (std::size_t i = 0; i < choice.size(); ++i)
        choice[i] = guesses_.Knobs()[i].kind == Knob::Kind::Input ? 0 : choice[i];
      if (!tried.insert(choice).second) continue;
      ShaderComparison one = FreshLike(result);
      const Guess guess{guesses_, choice};
      std::array sides{Prelude(*jobs_[0], guess, activity_[0], one),
                       Prelude(*jobs_[1], guess, activity_[1], one)};
      CompareMatched({*sides[0].last, *sides[1].last}, device, one);
      if (const std::string why = OtherChange(sides, one.tolerance);
          !why.empty() && one.verdict != Likeness::Changed)
        one.verdict = Likeness::Changed, one.reason = why, one.advice.clear();
      if (set > 0 && Rank(one) <= Rank(result)) continue;
      result = std::move(one);
      shown = {std::move(sides[0].given), std::move(sides[1].given)};
    }
    if (result.verdict < Likeness::Inconclusive) Weigh(shown, device, result);
  }

 private:
  // A change counts most, then a set that tells anything, and then the largest difference.
  static std::pair<int, double> Rank(const ShaderComparison& one) {
    return {one.verdict == Likeness::Changed                       ? 2
            : one.verdict<Likeness::Inconclusive, one.tolerance> 0 ? one.largest_difference
                                                                   : 0};
  }

  // The instructions of a pass that never showed, and that no pass of the other job has too.
  std::vector<Word> UntestedIn(int side, std::size_t index) const {
    std::vector<Word> fewest;
    for (std::size_t i = 0; i < jobs_[1 - side]->shaders.size(); ++i) {
      std::vector<Word> untested =
          UntestedDifferences(jobs_[side]->shaders[index], activity_[side][index],
                              jobs_[1 - side]->shaders[i], activity_[1 - side][i]);
      if (i == 0 || untested.size() < fewest.size()) fewest = std::move(untested);
    }
    return fewest;
  }

  // The last passes agree. The others must have been exercised, and be proved.
  void Weigh(const std::vector<LoadedJob>& given, const Device& device, ShaderComparison& result) {
    result.verdict = Likeness::Inconclusive;
    for (const int side : {1, 0}) {
      Chain chain(*jobs_[side]);
      for (std::size_t i = 0; i + 1 < jobs_[side]->shaders.size(); ++i) {
        const std::vector<Place> places = PlacesOf(chain.At(i), UntestedIn(side, i));
        if (places.empty()) continue;
        result.reason =
            fmt::format("The inputs never exercise what differs, at {}.", Describe(places));
        result.advice = {"Give other inputs, under \"set\" and \"resources\"."};
        return;
      }
      const CheckResult check = CheckOnDevice(given[side].job, given[side].shaders, device,
                                              {.min_proved = result.min_proved, .hunts = false});
      if (!check.error.empty()) throw DeviceError(check.error);
      result.proved = std::min(check.proved, result.proved.value_or(1));
      if (check.proved < result.min_proved ||
          std::ranges::any_of(check.outputs, &CheckedOutput::IsOutside)) {
        result.reason = fmt::format("They end alike, but the {} job is not proved. {}",
                                    kOldAndNew[side], ReasonOf(check));
        result.advice = check.advice;
        return;
      }
    }
    result.verdict = Likeness::Equivalent;
    if (result.reason.find("tolerated") == std::string::npos)
      result.reason = fmt::format(
          "What they leave at the end agrees up to rounding on these inputs, and {} of both is "
          "proved.",
          Percent(*result.proved));
  }

  std::array<const LoadedJob*, 2> jobs_;
  Guesses guesses_;
  std::array<std::vector<dxbc::Activity>, 2> activity_;
};

}  // namespace

void CompareEndToEnd(const LoadedJob& before, const LoadedJob& after, const Device& device,
                     ShaderComparison& result) {
  EndComparer(before, after).Compare(device, result);
}

}  // namespace glassproof
