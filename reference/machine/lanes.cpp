#include "reference/machine/lanes.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace reference::dxbc {

Lanes::Lanes(int count, Word registers)
    : count_(count), values_(Size() * registers * 4), states_(Size()) {}

void Lanes::Restart() {
  std::ranges::fill(states_, State{});
  next_wait_ = kRuns;
  Regroup();
}

void Lanes::Send(int lane, Word target) {
  states_[lane].waits_at = target;
  next_wait_ = std::min(next_wait_, target);
}

void Lanes::Fork(int lane, Word target, bool nominal_jumps, Taint of_condition) {
  State& state = states_[lane];
  if (of_condition.Level() == Effect::Undefined) state.of_branch = of_condition;
  const bool nominal = state.nominal && nominal_jumps;
  state.nominal &= !nominal_jumps;
  next_wait_ = std::min(next_wait_, target);

  const std::size_t count = values_.size() / Size();
  const auto known = std::ranges::find(state.copies, target, &Copy::waits_at);
  if (known == state.copies.end()) {
    Copy& copy = state.copies.emplace_back(Copy{target, nominal});
    copy.values.reserve(count);
    for (std::size_t i = 0; i < count; ++i) copy.values.push_back(values_[i * Size() + lane]);
    return;
  }
  for (std::size_t i = 0; i < count; ++i)
    known->values[i] = Joined(state, known->values[i], values_[i * Size() + lane], nominal);
  known->nominal |= nominal;
}

void Lanes::Regroup() {
  running_.clear();
  for (int lane = 0; lane < count_; ++lane) {
    if (Runs(lane)) running_.push_back(lane);
  }
}

Value Lanes::Joined(const State& state, const Value& own, const Value& other,
                    bool other_is_nominal) const {
  if (own.SameAs(other) && own.taint == other.taint) return own;
  Value joined = other_is_nominal ? Join(other, own) : Join(own, other);
  joined.taint = std::max(joined.taint, state.of_branch);
  return joined;
}

void Lanes::Resume(int lane, Word at) {
  State& state = states_[lane];
  if (state.waits_at == at) state.waits_at = kRuns;
  for (auto copy = state.copies.begin(); copy != state.copies.end();) {
    if (copy->waits_at != at) {
      ++copy;
    } else if (Runs(lane)) {
      for (std::size_t i = 0; i < copy->values.size(); ++i) {
        Value& own = values_[i * Size() + lane];
        own = Joined(state, own, copy->values[i], copy->nominal);
      }
      state.nominal |= copy->nominal;
      copy = state.copies.erase(copy);
    } else {
      for (std::size_t i = 0; i < copy->values.size(); ++i)
        std::swap(values_[i * Size() + lane], copy->values[i]);
      std::swap(state.nominal, copy->nominal);
      copy->waits_at = std::exchange(state.waits_at, kRuns);
    }
  }
  if (state.copies.empty()) state.of_branch = {};
}

void Lanes::Arrive(Word at) {
  next_wait_ = kRuns;
  for (int lane = 0; lane < count_; ++lane) {
    Resume(lane, at);
    next_wait_ = std::min(next_wait_, states_[lane].waits_at);
    for (const Copy& copy : states_[lane].copies) next_wait_ = std::min(next_wait_, copy.waits_at);
  }
  Regroup();
}

}  // namespace reference::dxbc
