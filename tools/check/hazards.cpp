#include "check/hazards.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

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
      const auto is_new = [this](const dxbc::Hazard& hazard) {
        return hazard.ReachesOutput() && !ShowsInTrials(hazard) && !FullRunWithout(hazard);
      };
      const Evidence& best = settled_.prediction.evidence;
      const bool may_prove_more = !best.HasHazard() && !search_.Proves(best) &&
                                  search_.Proves(set->evidence[0]) &&
                                  search_.MayReplaceBest(set->choice);
      if (full_.size() < kMostFullRuns && set->choice != search_.Best() &&
          (may_prove_more || std::ranges::any_of(best.hazards, is_new)))
        RunInFull(set->choice);
    }

    for (const dxbc::Hazard& hazard : settled_.prediction.evidence.hazards)
      Add(hazard, settled_.choice, settled_.prediction.bound.sizes, true);
    for (const Trial& run : full_) AddFindings(run);
    if (!settled_.choice.empty()) {
      std::vector<const Trial*> trials = search_.Plausible();
      trials.push_back(&search_.Try(search_.Options().Zeroed(settled_.choice)));
      for (const Trial* trial : trials) AddFindings(*trial);
    }
    std::ranges::stable_sort(settled_.hazards, {}, &FoundHazard::reach);
    return std::move(settled_);
  }

 private:
  void RunInFull(const Choice& choice) {
    Prediction prediction =
        run_(subject_.workspace.Bind(subject_.pass, subject_.shader, {search_.Options(), choice}, Scale::Full));
    const double score = search_.ScoreOf(subject_, prediction.evidence);
    const bool better =
        std::ranges::all_of(full_, [score](const Trial& run) { return score > run.score + 1; });
    full_.push_back({choice, {prediction.evidence}, prediction.bound.sizes, score});
    if (better) settled_ = {choice, std::move(prediction)};
  }

  bool ShowsInTrials(const dxbc::Hazard& hazard) const {
    return std::ranges::any_of(full_, [&](const Trial& run) {
      if (run.choice.empty() || !run.evidence[0].Has(hazard)) return false;
      const Trial& trial = search_.Try(run.choice);
      return !trial.evidence.empty() && trial.evidence[0].Has(hazard);
    });
  }

  const Trial* FullRunWithout(const dxbc::Hazard& hazard) const {
    const auto found = std::ranges::find_if(full_, [&](const Trial& run) {
      return !run.evidence[0].Has(hazard) &&
             std::ranges::any_of(run.evidence[0].outputs, &OutputProof::written);
    });
    return found == full_.end() ? nullptr : &*found;
  }

  // For a race between the groups of a guessed dispatch: the made-up numbers, other than sizes,
  // that its addresses are computed from. Only their real values keep the groups apart, and no
  // search would hit on those.
  // If lone threads race at a fixed address there are none, and the guess alone may be at fault.
  std::optional<std::vector<int>> GuessedPlaces(const dxbc::Hazard& hazard) const {
    if (hazard.taint.Kind() != dxbc::HazardKind::Race || subject_.pass.groups ||
        subject_.shader.program.stage != dxbc::Stage::Compute)
      return {};
    const dxbc::Dataflow& flow = subject_.shader.flow;
    std::vector<int> addresses, knobs;
    for (const dxbc::Node& node : flow.nodes) {
      for (const dxbc::Edge& edge : node.sources) {
        if (node.at == hazard.taint.Origin() && edge.role == dxbc::Edge::Role::Address)
          addresses.push_back(edge.from);
      }
    }
    const auto all = [](auto&, auto&) { return true; };
    const std::vector<bool> behind = flow.Behind(addresses, all);
    for (const int number : search_.Options().ReadBy(subject_.shader, behind)) {
      const Knob& knob = search_.Options().Knobs()[number];
      const bool is_size = knob.first.scalar != dxbc::Scalar::Float &&
                           (knob.use.use == Use::Extent || knob.use.use == Use::Bound);
      if (knob.kind == Knob::Kind::Constant && !is_size) knobs.push_back(number);
    }
    bool fixed = subject_.shader.program.group_size == std::array<Word, 3>{1, 1, 1};
    for (std::size_t i = 0; i < behind.size(); ++i)
      fixed &= !behind[i] || flow.nodes[i].kind != dxbc::Node::Kind::Input;
    return knobs.empty() && !fixed ? std::nullopt : std::optional(knobs);
  }

  // `judged` says that it is of the run that is judged.
  void Add(const dxbc::Hazard& hazard, const Choice& choice, const Sizes& sizes, bool judged) {
    FoundHazard found = Explained(subject_, hazard);
    named_.push_back(hazard);
    if (hazard.ReachesOutput() && !choice.empty()) {
      const Trial& trial = search_.Try(choice);
      const bool in_trial = !trial.evidence.empty() && trial.evidence[0].Has(hazard);
      const Trial* clean = in_trial ? search_.Without(hazard) : FullRunWithout(hazard);
      if (!clean && !judged) return;
      if (const auto guessed = GuessedPlaces(hazard); !clean && guessed) {
        found.reach = Reach::MadeUp;
        found.when = "the dispatch is guessed";
        if (!guessed->empty())
          found.when += ", and " + InWords(search_.Options(), choice, *guessed, sizes);
      } else if (clean) {
        const std::vector<int> causes = in_trial ? search_.Causes(hazard, choice, clean->choice)
                                                 : Differences(choice, clean->choice);
        found.reach = Reach::MadeUp;
        found.when = InWords(search_.Options(), choice, causes, sizes);
        if (sizes.picture != settled_.prediction.bound.sizes.picture)
          found.size = fmt::format("{}x{}", sizes.picture[0], sizes.picture[1]);
      }
    }
    // An unrolled loop has one cause in many instructions.
    const bool repeats = std::ranges::any_of(settled_.hazards, [&](const FoundHazard& other) {
      return !judged && other.reach <= Reach::MadeUp && other.kind == found.kind &&
             found.place.line > 0 && other.place.line == found.place.line &&
             other.place.file == found.place.file;
    });
    if (!repeats) settled_.hazards.push_back(found);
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
 const std::function<Prediction(BoundPass bound)>& run_in_full) { return Settler(subject, search, run_in_full).Settle(); }

}  // namespace glassproof
