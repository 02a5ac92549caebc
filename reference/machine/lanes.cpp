#include "reference/machine/lanes.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace reference::dxbc {
namespace {

// The components before this one only say which thread it is.
constexpr std::size_t kFirstWritten = std::size_t{4} * Program::kDiscarded;

bool Alike(const Value& a, const Value& b) { return a.SameAs(b) && a.taint == b.taint; }

Value Joined(const Value& own, const Value& other, bool other_is_nominal, Taint of_branch) {
  Value joined = other_is_nominal ? Join(other, own) : Join(own, other);
  joined.taint = std::max(joined.taint, of_branch);
  return joined;
}

}  // namespace

Lanes::Lanes(int count, Word registers)
    : count_(count), waits_at_(count), forks_(count), masks_((count - 1) / kPackLanes + 1) {
  components_.assign(std::size_t{4} * registers, Component(Packs()));
}

void Lanes::Restart() {
  std::ranges::fill(waits_at_, kRuns);
  if (std::exchange(unsure_, 0) > 0) std::ranges::fill(forks_, Forks{});
  next_wait_ = kRuns;
  graph_ = nullptr;
  moved_ |= !AllRun();
  Regroup();
}

void Lanes::Follow(Graph* graph) {
  graph_ = graph;
  trails_.resize(count_);
  for (const int lane : running_)
    trails_[lane].refs.assign(components_.size(), 0), trails_[lane].path = 0;
}

// Before their values are joined.
void Lanes::MergeTrails(int lane, Trail& own, const Copy& other) {
  graph_->Merge(
      own, other.trail, [&](std::size_t i) { return components_[i].View()[lane]; },
      [&](std::size_t i) { return other.values[i]; });
}

void Lanes::Send(int lane, Word target) {
  waits_at_[lane] = target;
  next_wait_ = std::min(next_wait_, target);
  moved_ = true;
}

void Lanes::Fork(int lane, Word target, bool nominal_jumps, Taint of_condition, Ref jumps) {
  Forks& forks = forks_[lane];
  unsure_ += forks.copies.empty() ? 1 : 0;
  if (of_condition.Level() == Effect::Undefined) forks.of_branch = of_condition;
  const bool nominal = forks.nominal && nominal_jumps;
  forks.nominal &= !nominal_jumps;
  next_wait_ = std::min(next_wait_, target);

  Trail trail = graph_ ? graph_->Fork(trails_[lane], jumps) : Trail();
  const auto known = std::ranges::find(forks.copies, target, &Copy::waits_at);
  if (known == forks.copies.end()) {
    Copy& copy = forks.copies.emplace_back(Copy{target, nominal, {}, std::move(trail)});
    copy.values.reserve(components_.size());
    for (const Component& component : components_) copy.values.push_back(component.View()[lane]);
    return;
  }
  if (graph_) MergeTrails(lane, trail, *known), known->trail = std::move(trail);
  for (std::size_t i = kFirstWritten; i < components_.size(); ++i) {
    Value& copied = known->values[i];
    if (const Value own = components_[i].View()[lane]; !Alike(copied, own))
      copied = Joined(copied, own, nominal, forks.of_branch);
  }
  known->nominal |= nominal;
}

void Lanes::Regroup() {
  if (!std::exchange(moved_, false)) return;
  running_.resize(count_);
  std::ranges::fill(masks_, 0);
  std::size_t running = 0;
  for (int lane = 0; lane < count_; ++lane) {
    running_[running] = lane;
    running += Runs(lane) ? 1 : 0;
    masks_[lane / kPackLanes] |= static_cast<LaneMask>((Runs(lane) ? 1 : 0) << lane % kPackLanes);
  }
  running_.resize(running);
}

// Of a lane that has copies.
void Lanes::Resume(int lane, Word at) {
  Forks& forks = forks_[lane];
  for (auto copy = forks.copies.begin(); copy != forks.copies.end();) {
    if (copy->waits_at != at) {
      ++copy;
      continue;
    }
    if (graph_)
      Runs(lane) ? MergeTrails(lane, trails_[lane], *copy) : std::swap(trails_[lane], copy->trail);
    for (std::size_t i = kFirstWritten; i < components_.size(); ++i) {
      Value& other = copy->values[i];
      const Value own = components_[i].View()[lane];
      if (Alike(own, other) && (Runs(lane) || own.mass == other.mass)) continue;
      components_[i].Set(lane, Runs(lane) ? Joined(own, other, copy->nominal, forks.of_branch)
                                          : std::exchange(other, own));
    }
    if (Runs(lane)) {
      forks.nominal |= copy->nominal;
      copy = forks.copies.erase(copy);
    } else {
      std::swap(forks.nominal, copy->nominal);
      copy->waits_at = std::exchange(waits_at_[lane], kRuns);
    }
  }
  if (!forks.copies.empty()) return;
  forks = {};
  if (graph_) trails_[lane].path = 0;
  --unsure_;
}

void Lanes::Arrive(Word at) {
  for (Word& waits_at : waits_at_) waits_at = waits_at == at ? kRuns : waits_at;
  next_wait_ = kRuns;
  for (int lane = 0; lane < count_ && unsure_ > 0; ++lane) {
    if (Unsure(lane)) Resume(lane, at);
    for (const Copy& copy : forks_[lane].copies) next_wait_ = std::min(next_wait_, copy.waits_at);
  }
  next_wait_ = std::min(next_wait_, *std::ranges::min_element(waits_at_));
  moved_ = true;
  Regroup();
}

}  // namespace reference::dxbc
