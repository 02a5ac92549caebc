#include "check/hunt/hunt.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "check/ranges.h"

namespace glassproof {
namespace {

// In instructions of one thread.
constexpr double kWorkOfAHunt = 60e6;

bool IsOnBrink(const dxbc::Hazard& hazard) {
  return hazard.taint.Level() == dxbc::Effect::Possible;
}

bool TakesASum(const CompiledShader& shader, Word at) {
  const std::vector<dxbc::Node>& nodes = shader.flow.nodes;
  const auto is_sum = [&](const dxbc::Edge& edge) {
    const dxbc::Op op = nodes[edge.from].kind == dxbc::Node::Kind::Result
                            ? shader.program.code[nodes[edge.from].at].op
                            : dxbc::Op::Mov;
    return op == dxbc::Op::Add || op == dxbc::Op::Mad || dxbc::DotLength(op) > 0;
  };
  return std::ranges::any_of(nodes, [&](const dxbc::Node& node) {
    return node.kind == dxbc::Node::Kind::Result && node.at == at &&
           std::ranges::any_of(node.sources, is_sum);
  });
}

int SeriousnessOf(const dxbc::Hazard& hazard) {
  return hazard.ReachesOutput() ? 2 : IsOnBrink(hazard);
}

const dxbc::Hazard* Among(const std::vector<dxbc::Hazard>& hazards, const dxbc::Hazard& hazard) {
  const auto found = std::ranges::find_if(hazards, [&](const dxbc::Hazard& other) {
    return SameCause(other, hazard) && SeriousnessOf(other) >= SeriousnessOf(hazard);
  });
  return found == hazards.end() ? nullptr : &*found;
}

}  // namespace

Hunt::Hunt(Rig& rig, double share) : rig_(rig), budget_(share * kWorkOfAHunt) {}

void Hunt::Run() {
  const std::vector<Move> moves = MovesOf(rig_);
  if (!moves.empty()) at_rest_ = rig_.HazardsOf({}, work_);
  for (const Move& move : moves) {
    if (work_ > budget_) return;
    move.aim == Move::Aim::Instability ? TryForInstability(move) : void(Try(move));
  }
}

bool Hunt::IsNews(const dxbc::Hazard& hazard, Move::Odds odds) const {
  return std::ranges::none_of(catches_, [&](const Catch& other) {
    return SameCause(other.hazard, hazard) && std::pair(-SeriousnessOf(other.hazard), other.odds) <=
                                                  std::pair(-SeriousnessOf(hazard), odds);
  });
}

void Hunt::Keep(Catch found) {
  std::erase_if(catches_,
                [&](const Catch& other) { return SameCause(other.hazard, found.hazard); });
  catches_.push_back(std::move(found));
}

bool Hunt::Try(const Move& move) {
  constexpr std::size_t kMostCatches = 48;
  bool reaches = false;
  for (dxbc::Hazard hazard : rig_.HazardsOf(move.edits, work_)) {
    const bool counts =
        hazard.ReachesOutput() ||
        (hazard.taint.OfArithmetic() &&
         (hazard.taint.Level() == dxbc::Effect::Absorbed || move.aim == Move::Aim::Brink));
    if (!counts || Among(at_rest_, hazard)) continue;
    reaches |= hazard.ReachesOutput();
    if (!IsNews(hazard, move.odds) || catches_.size() >= kMostCatches) continue;
    // Bounds often hold a NaN that no device gives. Only a sum can really round to the wrong sign.
    if (IsOnBrink(hazard) && (!TakesASum(rig_.Of().shader, hazard.taint.Origin()) ||
                              !Among(rig_.HazardsOf(move.edits, work_, true), hazard)))
      continue;
    Edits edits = Simplified(move.edits, hazard);
    const Move::Odds odds = AreInRanges(rig_.Dials(), edits) ? Move::Odds::InRanges : move.odds;
    Keep({hazard, std::move(edits), odds});
  }
  return reaches;
}

// Leaves out whole dials, then single numbers, and then digits.
Edits Hunt::Simplified(Edits edits, dxbc::Hazard& hazard) {
  const auto take_if_enough = [&](const Edits& fewer) {
    if (fewer.empty() || fewer == edits || work_ > 1.5 * budget_) return false;
    const std::vector<dxbc::Hazard> hazards = rig_.HazardsOf(fewer, work_, IsOnBrink(hazard));
    const dxbc::Hazard* again = Among(hazards, hazard);
    if (again) edits = fewer, hazard = *again;
    return again != nullptr;
  };
  const auto is_constant = [this](const Edit& edit) {
    return rig_.Dials()[edit.dial].kind == Dial::Kind::Constant;
  };
  for (const bool singly : {false, true}) {
    for (const Edit& edit : Edits(edits)) {
      if (singly
              ? !is_constant(edit)
              : std::ranges::find(edits, edit.dial, &Edit::dial) != std::ranges::find(edits, edit))
        continue;
      Edits fewer = edits;
      std::erase_if(fewer, [&](const Edit& other) {
        return singly ? other == edit : other.dial == edit.dial;
      });
      take_if_enough(fewer);
    }
  }
  for (std::size_t i = 0; i < edits.size(); ++i) {
    const std::optional<ValueRange>& range = rig_.Dials()[edits[i].dial].parts[edits[i].part].range;
    if (!range || !rig_.Dials()[edits[i].dial].IsFloat()) continue;
    const double number = edits[i].number;
    for (const double by : {0.3, 0.03}) {
      Edits rounder = edits;
      rounder[i].number = SimplestIn(std::max(number - by * std::abs(number), range->lo),
                                     std::min(number + by * std::abs(number), range->hi));
      if (rounder == edits || take_if_enough(rounder)) break;
    }
  }
  return edits;
}

// Devices can differ only where the bounds are wide, which is much quicker to see.
void Hunt::TryForInstability(const Move& move) try {
  const auto proved = [this](const Edits& edits) {
    const Evidence evidence = Predict(rig_.Of(), rig_.Bind(edits), Scale::Trial).evidence;
    work_ += 2e5 + static_cast<double>(evidence.activity.work);
    return std::pair(evidence.Proved(), static_cast<double>(evidence.activity.work));
  };
  if (proved_at_rest_ < 0) proved_at_rest_ = proved({}).first;
  const auto [share, work] = proved(move.edits);
  if (share > proved_at_rest_ - 0.01) return;
  work_ += 20 * work;
  std::optional<Instability> found = FindInstability(rig_.Of().shader, rig_.Bind(move.edits));
  if (found && found->IsSerious() && IsNews(found->hazard, move.odds)) {
    const dxbc::Hazard hazard = found->hazard;
    Keep({hazard, move.edits, move.odds, std::move(found)});
  }
} catch (const InputError&) {
  work_ += budget_ / 10;  // it runs too long with these
}

}  // namespace glassproof
