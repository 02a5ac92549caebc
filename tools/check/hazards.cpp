#include "check/hazards.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "check/coverage.h"
#include "check/difference.h"
#include "check/explain.h"

namespace glassproof {
namespace {

using Reach = FoundHazard::Reach;

class Settler {
 public:
  Settler(const Subject& subject, Search& search, const std::function<Prediction(BoundPass)>& run)
      : subject_(subject), search_(search), run_(run) {}

  Settled Settle() && {
    constexpr std::size_t kMostFullRuns = 3;
    RunInFull(search_.Best());
    for (const Trial* set : search_.Sets()) {
      const Evidence& best = settled_.prediction.evidence;
      const bool may_prove_more = !best.HasHazard() && !search_.Proves(best) &&
                                  search_.Proves(set->evidence[0]) &&
                                  search_.MayReplaceBest(set->choice);
      if (full_.size() < kMostFullRuns && set->choice != search_.Best() &&
          (may_prove_more || HasNewHazard()))
        RunInFull(set->choice);
    }
    for (const Choice& choice : search_.Rescaled(full_[0])) {
      if (HasNewHazard()) RunInFull(choice, CoverageOf(full_[0].evidence[0]));
    }

    for (const dxbc::Hazard& hazard : settled_.prediction.evidence.hazards)
      Add(hazard, settled_.choice, settled_.prediction.bound.sizes, true);
    for (const Trial& run : full_) AddFindings(run);
    if (!settled_.choice.empty()) {
      std::vector<const Trial*> trials = search_.Plausible();
      trials.push_back(&search_.Try(search_.Options().Zeroed(settled_.choice)));
      for (const Trial* trial : trials) AddFindings(*trial);
    }
    return std::move(settled_);
  }

 private:
  Prediction Tried(const Choice& choice) const {
    return Predict(subject_,
                   subject_.workspace.Bind(subject_.pass, subject_.shader,
                                           {search_.Options(), choice}, Scale::Trial),
                   Scale::Trial);
  }

  // A device may blend a little of the next mip into any sample, so mips that the shader never asks
  // for would only widen the bounds.
  Choice WithoutIdleMips(Choice choice) const {
    const std::vector<Knob>& knobs = search_.Options().Knobs();
    if (std::ranges::count(knobs, Knob::Kind::Mips, &Knob::kind) == 0 ||
        search_.Try(choice).evidence.empty())
      return choice;
    Prediction with = Tried(choice);
    const auto changes_nothing = [&](const Choice& fewer) {
      if (search_.Try(fewer).evidence.empty()) return false;
      Prediction without = Tried(fewer);
      bool same = without.evidence.HasHazard() == with.evidence.HasHazard();
      for (std::size_t i = 0; i < with.bound.outputs.size(); ++i) {
        const Difference difference(with.Output(i), without.Output(i), true);
        same &= difference.apart == 0 && difference.largest.levels < 0.05;
      }
      return same;
    };
    for (std::size_t knob = 0, tries = 0; knob < knobs.size() && tries < 8; ++knob) {
      if (knobs[knob].kind != Knob::Kind::Mips || choice[knob] != 0) continue;
      Choice fewer = choice;
      fewer[knob] = 1, ++tries;
      if (changes_nothing(fewer)) choice = fewer;
    }
    return choice;
  }

  // One that the search never saw in the settled set, and that no full run is free of yet.
  bool HasNewHazard() const {
    return std::ranges::any_of(settled_.prediction.evidence.hazards, [&](const dxbc::Hazard& one) {
      return one.ReachesOutput() && !ShowsInTrial(one, settled_.choice) && !FullRunWithout(one);
    });
  }

  double CoverageOf(const Evidence& evidence) const {
    return Coverage(subject_.shader, evidence.activity).Share();
  }

  // A run with less than `least_coverage` may only have gone around a hazard, and does not count.
  void RunInFull(const Choice& set, double least_coverage = 0) {
    const Choice choice = WithoutIdleMips(set);
    Prediction prediction = run_(subject_.workspace.Bind(subject_.pass, subject_.shader,
                                                         {search_.Options(), choice}, Scale::Full));
    if (CoverageOf(prediction.evidence) < least_coverage) return;
    const double score = search_.ScoreOf(subject_, prediction.evidence);
    const bool better =
        std::ranges::all_of(full_, [score](const Trial& run) { return score > run.score + 1; });
    full_.push_back({choice, {prediction.evidence}, prediction.bound.sizes, score});
    if (better) settled_ = {choice, set, std::move(prediction)};
  }

  bool ShowsInTrial(const dxbc::Hazard& hazard, const Choice& choice) const {
    if (choice.empty()) return false;
    const Trial& trial = search_.Try(choice);
    return !trial.evidence.empty() && trial.evidence[0].Has(hazard);
  }

  const Trial* FullRunWithout(const dxbc::Hazard& hazard) const {
    const auto found = std::ranges::find_if(full_, [&](const Trial& run) {
      return !run.evidence[0].Has(hazard) &&
             std::ranges::any_of(run.evidence[0].outputs, &OutputProof::written);
    });
    return found == full_.end() ? nullptr : &*found;
  }

  // The made-up inputs that say where a compute shader writes, if they may be why its groups race
  // or leave texels out. Only their real values keep the groups apart and together cover the
  // output, and no search would hit on those. If lone threads race at a fixed address there are
  // none, and the guess of the dispatch alone may be at fault.
  std::optional<std::vector<int>> GuessedPlaces(const dxbc::Hazard& hazard,
                                                const Choice& choice) const {
    const bool of_gaps = hazard.taint.Kind() == dxbc::HazardKind::UnwrittenOutput;
    const dxbc::Program& program = subject_.shader.program;
    if ((!of_gaps && hazard.taint.Kind() != dxbc::HazardKind::Race) ||
        program.stage != dxbc::Stage::Compute)
      return {};
    const dxbc::Dataflow& flow = subject_.shader.flow;
    std::vector<int> places = of_gaps ? flow.conditions : std::vector<int>(), knobs;
    for (const dxbc::Node& node : flow.nodes) {
      const bool stores =
          of_gaps ? dxbc::WritesMemory(program.code[node.at].op) : node.at == hazard.taint.Origin();
      for (const dxbc::Edge& edge : node.sources) {
        if (stores && edge.role == dxbc::Edge::Role::Address) places.push_back(edge.from);
      }
    }
    const std::vector<bool> behind = flow.Behind(places, [](auto&, auto&) { return true; });
    for (const int number : search_.Options().ReadBy(subject_.shader, behind)) {
      const Knob& knob = search_.Options().Knobs()[number];
      const bool is_integer = knob.first.scalar != dxbc::Scalar::Float;
      const bool is_size = is_integer && choice[number] == 0 &&
                           (knob.use.use == Use::Extent || knob.use.use == Use::Bound);
      if (knob.kind == Knob::Kind::Constant
              ? !is_size
              : knob.kind == Knob::Kind::Contents && !knob.data.integers.empty())
        knobs.push_back(number);
    }
    bool fixed =
        !of_gaps && !subject_.pass.groups && program.group_size == std::array<Word, 3>{1, 1, 1};
    for (std::size_t i = 0; i < behind.size(); ++i)
      fixed &= !behind[i] || flow.nodes[i].kind != dxbc::Node::Kind::Input;
    return knobs.empty() && !fixed ? std::nullopt : std::optional(knobs);
  }

  // `judged` says that it is of the run that is judged.
  void Add(const dxbc::Hazard& hazard, const Choice& choice, const Sizes& sizes, bool judged) {
    FoundHazard found = Explained(subject_, hazard);
    named_.push_back(hazard);
    if (hazard.ReachesOutput() && !choice.empty()) {
      const bool in_trial = ShowsInTrial(hazard, choice);
      const Trial* clean = in_trial ? search_.Without(hazard) : FullRunWithout(hazard);
      if (!clean && !judged) return;
      if (const auto guessed = GuessedPlaces(hazard, choice); !clean && guessed) {
        found.reach = Reach::MadeUp;
        const std::string values = InWords(search_.Options(), choice, *guessed, sizes);
        found.when = subject_.pass.groups
                         ? values
                         : "the dispatch is guessed" + (values.empty() ? "" : ", and " + values);
      } else if (clean) {
        const std::vector<int> causes = in_trial ? search_.Causes(hazard, choice, clean->choice)
                                                 : Differences(choice, clean->choice);
        found.in_ranges = std::ranges::all_of(
            causes, [this](int knob) { return search_.Options().Knobs()[knob].range.has_value(); });
        if (!found.in_ranges) found.reach = Reach::MadeUp;
        found.when = InWords(search_.Options(), choice, causes, sizes);
        if (sizes.picture != settled_.prediction.bound.sizes.picture)
          found.size = fmt::format("{}x{}", sizes.picture[0], sizes.picture[1]);
      }
    }
    settled_.hazards.push_back({found, hazard, choice, judged});
  }

  void AddFindings(const Trial& trial) {
    for (const Evidence& evidence : trial.evidence) {
      for (const dxbc::Hazard& hazard : evidence.hazards) {
        const bool named = std::ranges::any_of(named_, [&](const dxbc::Hazard& other) {
          return other.ReachesOutput() && SameCause(other, hazard);
        });
        if (hazard.ReachesOutput() && !named) Add(hazard, trial.choice, trial.sizes, false);
      }
    }
  }

  const Subject& subject_;
  Search& search_;
  const std::function<Prediction(BoundPass)>& run_;
  Settled settled_;
  std::vector<Trial> full_;
  std::vector<dxbc::Hazard> named_;
};

}  // namespace

Settled Settle(const Subject& subject, Search& search,
               const std::function<Prediction(BoundPass bound)>& run_in_full) {
  return Settler(subject, search, run_in_full).Settle();
}

}  // namespace glassproof
