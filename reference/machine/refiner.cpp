#include "reference/machine/refiner.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "reference/machine/machine.h"
#include "reference/refinement/bounds.h"

namespace reference::dxbc {
namespace {

// These limit the work and the memory. No bound rests on them.
constexpr std::size_t kProbes = 6;                  // lanes that show whether a batch is worth it
constexpr std::size_t kUsualExpressions = 1 << 15;  // of a replay, which then fit the caches
constexpr std::size_t kMostExpressions = 1 << 21, kMostKept = 1 << 19;
constexpr std::uint64_t kStepsOfALane = 4000;  // of the solver, beside those for its graph
constexpr std::uint64_t kStepsForCases = 12, kStepsForPaths = 3;  // for each expression

// As instructions of the first run, which Activity::work counts.
constexpr std::uint64_t kWorkOfARecord = 3, kWorkOfAStep = 2;
constexpr std::size_t kWeightOfBlame = 8;  // against the first run's, which samples its threads

constexpr Word kDiscardedPlace = 4 * Program::kDiscarded;

// Nothing can help a hazard that surely occurs.
double CurableSpread(const Value& value, bool on_nominal_way = true) {
  const Taint taint = value.taint;
  const bool lost = taint.Level() > Effect::Absorbed && (on_nominal_way || !taint.OfArithmetic());
  return lost ? 0 : SpreadOf(value);
}

// Calls `visit` with each lane of the masks that is loose.
void ForEachLoose(const Column& column, std::span<const LaneMask> masks, const auto& visit) {
  if (column.IsUniform() && CurableSpread(column[0]) <= kLoose) return;
  for (int p = 0; p < std::ssize(masks); ++p) {
    const Pack& pack = column.PackAt(p);
    Word any = 0;  // most packs have none, which this loop finds in vectors
    for (int i = 0; i < kPackLanes; ++i) {
      const Word wide = AsFloat(pack.high[i]) - AsFloat(pack.low[i]) > float{kLoose} ? kTrue : 0;
      const Word odd = (pack.tag[i] & Pack::kNotPlain) != 0 ? kTrue : 0;
      any |= pack.tag[i] & Pack::kKind & (wide | odd);
    }
    if (any == 0) continue;
    ForEachLane(masks.subspan(p, 1), [&](int i) {
      if (CurableSpread(pack.Get(i)) > kLoose) visit(p * kPackLanes + i);
    });
  }
}

bool IsGain(double before, double after) {
  if (!std::isfinite(before)) return std::isfinite(after);
  return after <= (before > kNearlyWide ? kNearlyWide : before / 2);
}

// The value with narrower bounds, and without a hazard that those rule out.
Value Bounded(const Value& value, const Value& bounds) {
  const bool replaces = value.kind != bounds.kind && std::isinf(SpreadOf(value));
  Value narrow = replaces ? bounds : Meet(value, bounds).value_or(value);
  if (narrow.Admits(value.nominal)) narrow.nominal = value.nominal;
  const bool ruled_out = value.taint.OfArithmetic() && value.taint.Level() != Effect::Absorbed &&
                         narrow.AsFloats().Finite();
  narrow.taint = ruled_out ? Taint() : value.taint;
  return narrow;
}

}  // namespace

Refiner::Refiner(Machine& machine)
    : machine_(machine), recorder_(machine, graph_), discarded_(machine.lanes_.Packs()) {}

Component& Refiner::At(Word place) const {
  return machine_.lanes_.At(place / 4, static_cast<int>(place % 4));
}

void Refiner::Run() {
  const Program& program = machine_.program_;
  mode_ = Mode::Plain;
  replays_ = false;
  openings_.clear(), credit_.clear(), credit_for_cases_.clear();
  const Observer* observer = machine_.invocation_.observer;
  // A number of less precision need not be the same each time that it is read.
  if (!machine_.invocation_.refines || machine_.narrows_ ||
      (observer && !observer->AllowsRefining())) {
    machine_.Interpret();
  } else {
    started_.assign(machine_.lanes_.Masks().begin(), machine_.lanes_.Masks().end());
    discarded_.Copy(At(kDiscardedPlace).View());
    program.uavs.empty() && program.group_memory.empty() ? RunApart() : RunTogether();
  }
  for (const auto& [at, lane] : openings_) ++machine_.activity_.steps[at].widened;
}

void Refiner::NoteOpening(int lane) {
  if (WritesMemory(machine_.Now().op)) {
    ++machine_.activity_.steps[machine_.at_].widened;
  } else if (!replays_) {
    openings_.emplace_back(machine_.at_, lane);
  }
}

std::vector<Word> Refiner::ResultPlaces() const {
  std::vector<Word> places{kDiscardedPlace};
  for (Word i = 4 * machine_.program_.first_output; i < 4 * machine_.program_.first_temp; ++i)
    places.push_back(i);
  return places;
}

std::vector<int> Refiner::LooseLanes() const {
  std::vector<int> lanes;
  const auto add = [&](int lane) {
    if (ValueAt(kDiscardedPlace, lane).MayBeZero()) lanes.push_back(lane);
  };
  ForEachLoose(At(kDiscardedPlace).View(), started_, add);
  for (Word i = 4 * machine_.program_.first_output; i < 4 * machine_.program_.first_temp; ++i)
    ForEachLoose(At(i).View(), started_, add);
  std::ranges::sort(lanes);
  lanes.erase(std::ranges::unique(lanes).begin(), lanes.end());
  return lanes;
}

double Refiner::SpreadOfResults(int lane) const {
  if (!ValueAt(kDiscardedPlace, lane).MayBeZero()) return 0;
  double spread = 0;
  for (const Word place : ResultPlaces())
    spread = std::max(spread, CurableSpread(ValueAt(place, lane)));
  return spread;
}

// Threads that share memory start again all together. Stores that have been made are made again,
// which does no harm until an atomic, or a store to a UAV that the shader reads.
void Refiner::RunTogether() {
  mode_ = Mode::Watching;
  starts_again_ = false;
  machine_.Interpret();
  if (!starts_again_ && (mode_ != Mode::Watching || LooseLanes().empty())) return;
  std::vector<int> lanes;
  ForEachLane(started_, [&](int lane) { lanes.push_back(lane); });
  Replay(lanes);
  for (const int lane : Recording() ? LooseLanes() : std::vector<int>())
    NarrowResults(lane, ResultPlaces(), kNowhere);
  if (explained_ > 0 || unexplained_ == 0) openings_.clear();
}

bool Refiner::Watch() {
  const Instruction& instruction = machine_.Now();
  const Op op = instruction.op;
  if (!WritesMemory(op) && !UsesCounter(op)) return true;
  const Operand& resource = instruction.operands[ResourceOperand(op)];
  if (resource.file != File::Uav) return true;
  if (op >= Op::AtomicAnd) return mode_ = Mode::Plain, true;

  const Lanes& lanes = machine_.lanes_;
  const auto found = [this](int) { starts_again_ = true; };
  starts_again_ = std::ranges::any_of(lanes.AllSure() ? std::span<const int>() : lanes.Running(),
                                      [&](int lane) { return lanes.Unsure(lane); });
  for (std::size_t i = 1; i < instruction.operands.size(); ++i) {
    for (int c = 0; c < 4 && instruction.operands[i].array_size > 0; ++c)
      ForEachLoose(machine_.Fetch(instruction.operands[i], c), lanes.Masks(), found);
  }
  if (machine_.program_.uavs.at(resource.number).read) mode_ = Mode::Plain;
  return !starts_again_;
}

// Other threads go a few at a time, for as long as that pays. Those that may have a hazard first.
void Refiner::RunApart() {
  machine_.Interpret();
  std::array<std::vector<int>, 2> kinds;
  for (const int lane : LooseLanes()) kinds[std::isfinite(SpreadOfResults(lane))].push_back(lane);
  if (kinds[0].empty() && kinds[1].empty()) return;

  std::vector<Component> results;
  for (const Word place : ResultPlaces()) results.push_back(At(place));
  for (std::vector<int>& lanes : kinds) {
    // The first few are taken from all over.
    const std::size_t probes = std::min(kProbes, lanes.size());
    for (std::size_t i = 0; i < probes; ++i) {
      const auto chosen = static_cast<std::ptrdiff_t>((2 * i + 1) * lanes.size() / (2 * probes));
      std::rotate(lanes.begin(), lanes.begin() + chosen, lanes.begin() + chosen + 1);
    }
    for (std::size_t done = 0, gains = 0, count = probes; count > 0;) {
      gains += Retry(std::span(lanes).subspan(done, count), results);
      done += count;
      count = std::max<std::size_t>(count * kUsualExpressions / graph_.Size(), 4);
      count = 16 * gains < done ? 0 : std::min(count, lanes.size() - done);
    }
  }
  for (std::size_t i = 0; const Word place : ResultPlaces()) std::swap(At(place), results[i++]);
}

std::size_t Refiner::Retry(std::span<const int> lanes, std::vector<Component>& results) {
  std::vector<int> with_helpers;
  for (const int lane : lanes) {
    for (int i = 0; i < (machine_.program_.takes_derivatives ? 4 : 1); ++i) {
      if (started_[lane / kPackLanes] >> (lane ^ i) % kPackLanes & 1)
        with_helpers.push_back(lane ^ i);
    }
  }
  Replay(with_helpers);

  const std::vector<Word> places = ResultPlaces();
  std::size_t gains = 0;
  for (const int lane : lanes) {
    if (Recording()) NarrowResults(lane, places, kNowhere);
    double before = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const Value first = results[i].View()[lane], second = ValueAt(places[i], lane);
      before = std::max(before, CurableSpread(first));
      results[i].Set(lane, second.taint ? second : Bounded(second, first));
    }
    gains += IsGain(before, SpreadOfResults(lane)) ? 1 : 0;
  }
  if (explained_ > 0 || unexplained_ == 0)
    std::erase_if(openings_, [&](auto& one) { return std::ranges::count(lanes, one.second) > 0; });
  return gains;
}

void Refiner::Replay(std::span<const int> lanes) {
  const Program& program = machine_.program_;
  Lanes& threads = machine_.lanes_;
  inputs_.resize(std::size_t{4} * program.first_output, discarded_);
  for (Word place = 0; place < inputs_.size() && !replays_; ++place)
    inputs_[place].Copy(place == kDiscardedPlace ? discarded_.View() : At(place).View());
  machine_.Start(machine_.batch_);
  for (Word place = 0; place < inputs_.size(); ++place) At(place).Copy(inputs_[place].View());
  std::vector<bool> wanted(threads.Count());
  for (const int lane : lanes) wanted[lane] = true;
  for (int lane = 0; lane < threads.Count(); ++lane) {
    if (!wanted[lane]) threads.Send(lane, static_cast<Word>(program.code.size()));
  }
  threads.Regroup();

  graph_.Clear(), solver_.Clear();
  recorder_.Start();
  mode_ = Mode::Recording;
  replays_ = true;
  explained_ = unexplained_ = 0;
  step_limit_ = solver_.Steps() + kStepsOfALane * lanes.size();
  Activity& activity = machine_.activity_;
  const std::uint64_t work = activity.work;
  machine_.Interpret();
  activity.refining += kWorkOfARecord * (activity.work - work);
  activity.work = work;
}

bool Refiner::CanAfford(std::uint64_t steps_of_an_expression) const {
  return solver_.Steps() < step_limit_ + steps_of_an_expression * graph_.Size();
}

bool Refiner::Attend() {
  if (mode_ == Mode::Watching) return InfoOf(machine_.Now().op).unit != Unit::Memory || Watch();
  if (graph_.Size() > kMostExpressions || solver_.Kept() > kMostKept) {
    machine_.lanes_.Follow(nullptr);
    return mode_ = Mode::Plain, true;
  }
  const Instruction& instruction = machine_.Now();
  const OpInfo& info = InfoOf(instruction.op);
  const bool computes = info.unit == Unit::Float || info.unit == Unit::Integer;
  for (int i = 0; const Operand& operand : instruction.operands) {
    if (!operand.relative.empty()) NarrowOperand(operand.relative[0], false);
    if (i++ >= info.destinations && !computes)
      NarrowOperand(operand, WritesMemory(instruction.op) && i == info.operands);
  }

  // Whether a thread draws or stores at all is as much a result as what.
  const bool discards = instruction.op == Op::Discard;
  if (!discards && !WritesMemory(instruction.op)) return true;
  for (const int lane : machine_.lanes_.Running()) {
    const Word path = machine_.lanes_.TrailOf(lane).path;
    if (path != 0) Blame(graph_.ConditionsOf(path).front());
  }
  return true;
}

void Refiner::Conclude() {
  if (mode_ == Mode::Recording) recorder_.Record();
  for (; !lent_.empty(); lent_.pop_back())
    At(lent_.back().place).Set(lent_.back().lane, lent_.back().value);
}

void Refiner::NarrowOperand(const Operand& operand, bool is_stored) {
  if (operand.array_size == 0 || !operand.relative.empty()) return;
  const Op op = machine_.Now().op;
  const Lanes& lanes = machine_.lanes_;
  std::vector<Word> all, places;
  for (const Word c : operand.swizzle) {
    const Word place = 4 * (operand.first_register + operand.index) + c;
    if (std::ranges::count(all, place) == 0) all.push_back(place);
  }
  for (const int lane : lanes.Running()) {
    places.clear();
    for (const Word place : all) {
      if (At(place).View().IsCertain(lane) || lanes.TrailOf(lane).refs[place] == 0) continue;
      const Value value = ValueAt(place, lane);
      const bool floats = value.kind == Value::Kind::Floats;
      if (floats && InfoOf(op).unit == Unit::Flow) continue;
      if (CurableSpread(value, lanes.Nominal(lane)) <= (is_stored ? kLoose : floats ? kAskew : 0))
        continue;
      places.push_back(place);
      // A sum that reads it later need not get this very number.
      if (floats) lent_.push_back({place, lane, value});
    }
    if (places.empty()) continue;
    if (is_stored) {
      NarrowResults(lane, places, machine_.at_);
      continue;
    }
    const std::vector<Ref> refs = RefsOf(lane, places);
    const std::uint64_t steps = solver_.Steps();
    Adopt(lane, places,
          solver_.Bounds(refs, CanAfford(kStepsForPaths) ? lanes.TrailOf(lane).path : 0));
    machine_.activity_.refining += kWorkOfAStep * (solver_.Steps() - steps);
    if ((op == Op::Discard || WritesMemory(op)) && !ValueAt(places[0], lane).IsExact())
      Blame(refs[0]);
  }
}

void Refiner::NarrowResults(int lane, std::span<const Word> places, Word site) {
  const Lanes& lanes = machine_.lanes_;
  const auto spread = [&](Word place) {
    return CurableSpread(ValueAt(place, lane), lanes.Nominal(lane));
  };
  std::vector<Word> loose;
  for (const Word place : places) {
    if (spread(place) > kLoose && lanes.TrailOf(lane).refs[place] != 0) loose.push_back(place);
  }
  if (loose.empty() || solver_.Kept() > kMostKept || !credit_[site].Allows()) return;

  const auto widest = [&] { return std::ranges::max(loose, {}, spread); };
  const std::vector<Ref> refs = RefsOf(lane, loose);
  const Word path = lanes.TrailOf(lane).path;
  const std::uint64_t steps = solver_.Steps();
  const double before = spread(widest());
  std::vector<Value> bounds = solver_.Bounds(refs, path);
  Adopt(lane, loose, bounds);
  if (spread(widest()) > kNearlyWide && CanAfford(kStepsForCases) &&
      credit_for_cases_[site].Allows()) {
    const bool narrowed = solver_.NarrowByCases(refs, path, bounds);
    if (narrowed) Adopt(lane, loose, bounds);
    credit_for_cases_[site].Note(narrowed);
  }
  credit_[site].Note(IsGain(before, spread(widest())));
  if (spread(widest()) > kWide) Blame(lanes.TrailOf(lane).refs[widest()]);
  machine_.activity_.refining += kWorkOfAStep * (solver_.Steps() - steps);
}

std::vector<Ref> Refiner::RefsOf(int lane, std::span<const Word> places) const {
  std::vector<Ref> refs;
  for (const Word place : places) refs.push_back(machine_.lanes_.TrailOf(lane).refs[place]);
  return refs;
}

void Refiner::Adopt(int lane, std::span<const Word> places, std::span<const Value> bounds) {
  for (std::size_t i = 0; i < places.size(); ++i)
    At(places[i]).Set(lane, Bounded(ValueAt(places[i], lane), bounds[i]));
}

void Refiner::Blame(Ref ref) {
  const Word at = solver_.Culprit(ref);
  ++(at == kNowhere ? unexplained_ : explained_);
  if (at != kNowhere) machine_.activity_.steps[at].widened += kWeightOfBlame;
}

}  // namespace reference::dxbc
