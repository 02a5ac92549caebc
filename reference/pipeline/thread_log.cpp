#include "reference/pipeline/thread_log.h"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <optional>
#include <utility>

#include "reference/machine/float_ops.h"
#include "reference/machine/machine.h"
#include "reference/pipeline/execute.h"

namespace reference::dxbc {
namespace {

struct Enough {};  // ends a run early

struct Thread {
  int batch = 0, lane = 0;  // batches count in the order in which they begin
};

// Follows the invocation's own observer.
class Follower : public Observer {
 public:
  void Watch(const Program& program, Invocation invocation, int y) try {
    first_ = std::exchange(invocation.observer, this);
    invocation.progress = nullptr;
    const Region& whole = invocation.viewport;
    invocation.bands = {whole & Region{whole.left, y & ~1, whole.right, (y & ~1) + 2}};
    if (!ComesInBands(program) || !invocation.bands[0].Empty())
      Execute(program, invocation, [](Outputs&) {});
  } catch (const Enough&) {
    // It has what it came for.
  }

  void Begin(Machine& machine) override {
    ++batch_;
    if (first_) first_->Begin(machine);
  }
  void See(Machine& machine) override {
    if (first_) first_->See(machine);
  }

 protected:
  int Batch() const { return batch_; }

 private:
  Observer* first_ = nullptr;
  int batch_ = 0;
};

class Finder final : public Follower {
 public:
  Finder(const Program& program, int x, int y, Taint taint)
      : program_(program), x_(x), y_(y), taint_(taint) {}

  void Begin(Machine& machine) override {
    Follower::Begin(machine);
    for (const int lane : machine.Threads().Running()) {
      if (IsThere(machine, lane)) found = {Batch(), lane};
    }
  }

  void See(Machine& machine) override {
    Follower::See(machine);
    if (!taint_ || machine.At() != taint_.Origin()) return;
    for (int i = 0; i < 4 * InfoOf(machine.Now().op).destinations; ++i) {
      if (!machine.Writes(i % 4, i / 4)) continue;
      for (const int lane : machine.Threads().Running()) {
        const Taint own = machine.Result(i % 4, i / 4).View()[lane].taint;
        const bool as_serious =
            taint_.Level() == Effect::Possible || own.Level() > Effect::Possible;
        if (!own || own.Origin() != machine.At() || !as_serious ||
            (program_.stage != Stage::Compute && !IsThere(machine, lane)))
          continue;
        found = {Batch(), lane};
        throw Enough{};
      }
    }
  }

  std::optional<Thread> found;

 private:
  bool IsThere(Machine& machine, int lane) const {
    return machine.locate(lane) == Int3{x_, y_, 0} &&
           machine.Threads().Read(Program::kDiscarded, 0).Nominal(lane) == 0;
  }

  const Program& program_;
  int x_, y_;
  Taint taint_;
};

class Logger final : public Follower {
 public:
  Logger(const Program& program, Thread thread) : program_(program), thread_(thread) {}

  void Begin(Machine& machine) override {
    Follower::Begin(machine);
    if (Batch() != thread_.batch) return;
    const Int3 place = machine.locate(thread_.lane);
    logged.x = place[0], logged.y = place[1];
    for (Word input = program_.first_input; input < program_.first_output; ++input) {
      Value4& values = logged.inputs.emplace_back();
      for (int c = 0; c < 4; ++c) values[c] = machine.Threads().Read(input, c)[thread_.lane];
    }
  }

  void See(Machine& machine) override {
    constexpr std::size_t kMostMoments = 8192;
    Follower::See(machine);
    const int lane = thread_.lane;
    if (Batch() != thread_.batch || !machine.Threads().Runs(lane)) return;
    const Moment moment = MomentOf(machine);
    bool raises = false;
    for (int i = 0; i < 8; ++i) raises |= moment.Raises(i);
    // The other side of a branch that it could not decide is of interest only for its hazards.
    if (!machine.Threads().Nominal(lane) && !raises) return;
    if (logged.moments.size() < kMostMoments || (raises && ++late_hazards_ < 16)) {
      logged.moments.push_back(moment);
      return;
    }
    last_.push_back(moment);
    if (last_.size() > kMostMoments / 8) last_.pop_front(), ++logged.omitted;
  }

  void End(Machine&) override {
    if (Batch() != thread_.batch) return;
    logged.moments.insert(logged.moments.end(), last_.begin(), last_.end());
    throw Enough{};
  }

  ThreadLog logged;

 private:
  Moment MomentOf(Machine& machine) const {
    const Instruction& instruction = machine.Now();
    const OpInfo& info = InfoOf(instruction.op);
    const int lane = thread_.lane;
    Moment moment{machine.At()};
    for (int i = 0; i < 4 * info.destinations; ++i) {
      if (!machine.Writes(i % 4, i / 4) || instruction.operands[i / 4].file == File::Null) continue;
      const Value result = machine.Result(i % 4, i / 4).View()[lane];
      moment.written |= 1 << i;
      moment.results[i] = instruction.saturates ? Saturate(result) : result;
      moment.results[i].taint = result.taint;
    }
    const bool computes = info.unit == Unit::Float || info.unit == Unit::Integer;
    const int sources = computes ? info.operands - info.destinations : UsesSampler(instruction.op);
    for (int i = 0; i < 4 * sources; ++i)
      moment.sources[i / 4][i % 4] = machine.OperandOf(info.destinations + i / 4, i % 4)[lane];
    const auto indexed = std::ranges::find_if(
        instruction.operands, [](const Operand& operand) { return !operand.relative.empty(); });
    if (indexed != instruction.operands.end()) moment.index = machine.IndexOf(*indexed)[lane];
    return moment;
  }

  const Program& program_;
  Thread thread_;
  std::deque<Moment> last_;
  int late_hazards_ = 0;
};

ThreadLog Log(const Program& program, const Invocation& invocation, int x, int y, Taint taint) {
  Finder finder(program, x, y, taint);
  finder.Watch(program, invocation, y);
  if (!finder.found) return {x, y};
  Logger logger(program, *finder.found);
  logger.Watch(program, invocation, y);
  return std::move(logger.logged);
}

}  // namespace

ThreadLog LogAt(const Program& program, const Invocation& invocation, int x, int y) {
  // The groups beyond its own need not run.
  Invocation fewer = invocation;
  if (program.stage == Stage::Compute) {
    const auto enough = [&](int axis, int id) {
      return std::min(invocation.groups[axis],
                      static_cast<Word>(id) / program.group_size[axis] + 1);
    };
    fewer.groups = {enough(0, x), enough(1, y), enough(2, 0)};
  }
  return Log(program, fewer, x, y, {});
}

ThreadLog LogHazard(const Program& program, const Invocation& invocation, const Hazard& hazard) {
  return Log(program, invocation, hazard.x, hazard.y, hazard.taint);
}

}  // namespace reference::dxbc
