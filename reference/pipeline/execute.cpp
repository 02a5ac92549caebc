#include "reference/pipeline/execute.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "reference/dxbc/reader.h"
#include "reference/machine/machine.h"
#include "reference/numeric/parallel.h"
#include "reference/pipeline/output_merger.h"
#include "reference/pipeline/rasteriser.h"
#include "reference/pipeline/screen.h"
#include "reference/pipeline/thread_group.h"

namespace reference::dxbc {
namespace {

void CheckSupplied(const Program& program, const Invocation& invocation) {
  if (program.stage == Stage::Vertex && !invocation.mesh) throw Refusal("it has no vertices");
  if (program.stage == Stage::Vertex && !program.uavs.empty())
    Unsupported("a UAV in a vertex shader");
  const auto matches = [](const auto& declared, const auto& bound) {
    return std::ranges::all_of(declared, [&](const auto& entry) {
      const auto found = bound.find(entry.first);
      return found == bound.end() || found->second->dimension == entry.second.dimension;
    });
  };
  if (!matches(program.resources, invocation.resources) || !matches(program.uavs, invocation.uavs))
    throw Refusal("a resource is not of the kind that the shader declares");
  for (const auto& [slot, binding] : program.uavs) {
    if (!invocation.uavs.contains(slot)) throw Refusal("nothing is bound to " + binding.name);
  }
  if (std::uint64_t{ThreadsInGroup(program)} * program.registers > 1 << 21)
    Unsupported("more than 2097152 registers in a thread group");
}

// The taints that were found in outputs.
class Hazards {
 public:
  explicit Hazards(const Program& program)
      : program_(program), last_(static_cast<Word>(program.code.size() - 1)) {}

  // The output is a register, or a UAV's slot.
  void Note(Resource& output, File file, Word number) {
    const Encoding encoding = output.format.encoding;
    overflows_ = output.Typed() && (encoding == Encoding::Half || encoding == Encoding::Float11);
    for (Word at = 0; at <= last_ && overflows_; ++at) {
      if (program_.code[at].operands.empty()) continue;
      const Operand& to = program_.code[at].operands[0];
      const bool writes = to.file == file &&
                          (file == File::Uav ? to.number : to.first_register + to.index) == number;
      for (int c = 0; c < 4; ++c) writers_[c] = writes && (to.mask >> c & 1) ? at : writers_[c];
    }
    std::mutex merging;
    std::map<Taint, Hazard> in_output;
    ForEachRun(output.written.size(), [&](std::size_t first, std::size_t end) {
      std::map<Taint, Hazard> in_run;
      for (std::size_t element = first; element < end; ++element) NoteAt(output, element, in_run);
      const std::lock_guard lock(merging);
      for (const auto& [taint, hazard] : in_run) {
        Hazard& all = Add(in_output, hazard);
        if (std::pair(hazard.y, hazard.x) < std::pair(all.y, all.x))
          all.x = hazard.x, all.y = hazard.y;
      }
    });
    for (const auto& [taint, hazard] : in_output) Add(found_, hazard);
  }

  // Where a hazard is sure to occur, it adds nothing that it may occur at other pixels too.
  std::vector<Hazard> MostSeriousFirst() const {
    std::vector<Hazard> hazards;
    for (auto entry = found_.rbegin(); entry != found_.rend(); ++entry) {
      const Taint taint = entry->first;
      const auto same = [taint](const Hazard& other) {
        return other.taint.As(taint.Level()) == taint;
      };
      if (std::ranges::none_of(hazards, same)) hazards.push_back(entry->second);
    }
    return hazards;
  }

 private:
  static Hazard& Add(std::map<Taint, Hazard>& to, const Hazard& hazard) {
    const auto [entry, is_new] = to.try_emplace(hazard.taint, hazard);
    if (!is_new) entry->second.count += hazard.count;
    return entry->second;
  }

  void NoteAt(Resource& output, std::size_t element, std::map<Taint, Hazard>& to) const {
    const bool floats = output.Typed() && !output.format.IsInteger();
    Taint worst;
    for (std::size_t c = 0; c < output.Channels(); ++c) {
      Value& value = output.values[element * output.WordsPerElement() + c];
      // One that no instruction made is a literal, or comes from a texture or a constant.
      if (floats && std::isnan(value.Nominal()) && value.taint.Level() < Effect::Infinite)
        value.taint = Taint(Effect::Nan, HazardKind::Nan, last_);
      // One device stores infinity for it, and another the largest number (3.2.2).
      if (overflows_ && !value.taint && std::isfinite(value.Nominal()) &&
          (output.format.encoding == Encoding::Half ? std::abs(value.Nominal())
                                                    : value.Nominal()) >= kHalfOverflow)
        value.taint = Taint(Effect::Infinite, HazardKind::Overflow, writers_[c]);
      worst = std::max(worst, value.taint);
    }
    if (!worst) return;
    const auto columns = static_cast<std::size_t>(output.size[0]);
    Add(to, {worst, 1, (output.left + static_cast<int>(element % columns)) / output.samples,
             output.top + static_cast<int>(element / columns),
             floats && output.format.IsNormalized() && worst.OfArithmetic()});
  }

  const Program& program_;
  Word last_;
  bool overflows_ = false;         // whether the output that is being noted can
  std::array<Word, 4> writers_{};  // the last instruction to write each of its channels
  std::map<Taint, Hazard> found_;
};

// One run of all the threads of a draw or a dispatch, on all cores.
class Run {
 public:
  Run(const Program& program, const Invocation& invocation, std::map<Word, Races>& uav_races,
      const std::map<Word, Races>& group_races)
      : shared_{program, invocation, group_races}, machines_(Cores()) {
    for (const auto& [slot, binding] : program.uavs) {
      shared_.uavs.try_emplace(slot, *invocation.uavs.at(slot), binding.read, false,
                               std::move(uav_races[slot]));
    }
    for (const auto& [slot, count] : invocation.counters)
      shared_.uavs.at(slot).counter = {count, count};
  }

  // Of the rows of `band`, which is a part of the `whole`.
  void Draw(const Region& band, const Region& whole, std::map<Word, Resource>& targets) {
    const Program& program = shared_.program;
    const Invocation& invocation = shared_.invocation;
    ShapeTargets(program, invocation, band, targets);
    done_ = 1.0 * (band.top - whole.top) / whole.Height(),
    share_ = 1.0 * band.Height() / whole.Height();
    if (invocation.geometry) return Rasterise(band, targets);
    const Screen screen(program, invocation, band);
    Batches(screen.Tiles(), screen.Lanes(), [&](Machine& machine, Word tile) {
      screen.Fill(tile, machine.Threads());
      machine.locate = [at = screen.TileAt(tile)](int lane) {
        return Int3{at.X(lane), at.Y(lane), 0};
      };
      machine.Run();
      screen.Write(tile, machine.Threads(), targets);
    });
  }

  // Each output is a buffer, with an element for each shaded vertex.
  void ShadeVertices(std::map<Word, Resource>& outputs) {
    constexpr int kLanes = 256;
    const Program& program = shared_.program;
    const Mesh& mesh = *shared_.invocation.mesh;
    for (const auto& [slot, bound] : shared_.invocation.targets) {
      Resource& output = outputs[slot] = bound->Shape();
      output.values.resize(4 * mesh.Shaded());
      output.written.assign(mesh.Shaded(), Written::Surely);
    }
    Batches(static_cast<Word>((mesh.Shaded() + kLanes - 1) / kLanes), kLanes,
            [&](Machine& machine, Word batch) {
              const std::size_t first = std::size_t{batch} * kLanes,
                                count = std::min<std::size_t>(kLanes, mesh.Shaded() - first);
              FillVertexInputs(program, mesh, first, machine.Threads());
              machine.locate = [first](int lane) {
                return Int3{static_cast<int>(first) + lane, 0, 0};
              };
              machine.Run();
              for (auto& [slot, output] : outputs) {
                const Varying& varying = *program.OutputAt(slot);
                for (int c = 0; c < output.format.channels; ++c) {
                  const Column values = machine.Threads().Read(
                      program.first_output + varying.number, varying.First() + c);
                  for (std::size_t i = 0; i < count; ++i)
                    output.values[4 * (first + i) + c] = values[static_cast<int>(i)];
                }
              }
            });
  }

  void Dispatch() {
    const auto [x, y, z] = shared_.invocation.groups;
    Batches(x * y * z, static_cast<int>(ThreadsInGroup(shared_.program)),
            [&](Machine& machine, Word group) {
              FillThreadIds(shared_.program, shared_.invocation, group, machine.Threads());
              machine.locate = [&lanes = machine.Threads()](int lane) {
                const auto id = [&](int axis) {
                  return static_cast<int>(lanes.Read(Program::kThreadId, axis).Nominal(lane));
                };
                return Int3{id(0), id(1), id(2)};
              };
              machine.Run();
            });
  }

  // Returns whether it found a race that it did not know of, so that it must be run again.
  bool ReportRaces(std::map<Word, Races>& uav_races, std::map<Word, Races>& group_races) {
    for (const auto& machine : machines_) {
      if (machine) machine->Report(group_races);
    }
    for (auto& [slot, memory] : shared_.uavs) uav_races[slot] = std::move(memory.races);
    bool again = false;
    for (auto* all : {&uav_races, &group_races}) {
      for (auto& [slot, races] : *all) again |= std::exchange(races.grown, false);
    }
    return again;
  }

  void Finish(Outcome& outcome) && {
    const Program& program = shared_.program;
    constexpr std::uint64_t kWorkOfAPrimitive = 40;
    outcome.activity = Activity(program);
    if (rasteriser_) outcome.activity.work = kWorkOfAPrimitive * rasteriser_->Shared().Primitives();
    for (const auto& machine : machines_) {
      if (machine) machine->Report(outcome.activity);
    }
    for (const auto& [slot, first] : shared_.invocation.counters) {
      const auto [next, nominal, unsure] = shared_.uavs.at(slot).counter;
      const dxbc::Binding& uav = program.uavs.at(slot);
      Resource& counter =
          outcome.uavs[kUavSlots + slot] = {.dimension = Dimension::Raw, .size = {1, 1, 1}};
      counter.values = {
          Value::Of(nominal, Integers{std::int64_t{next} - (uav.increments ? unsure : 0),
                                      std::int64_t{next} + (uav.decrements ? unsure : 0)})};
      counter.written = {Written::Nominally};
    }
    for (auto& [slot, memory] : shared_.uavs) {
      const bool must_be_written = shared_.invocation.fills_uavs && !memory.Shape().IsBuffer() &&
                                   !memory.Shape().HasContents() && !program.uavs.at(slot).read;
      outcome.uavs[slot] =
          std::move(memory).Finish(static_cast<Word>(program.code.size() - 1), must_be_written);
    }
  }

 private:
  void Rasterise(const Region& band, std::map<Word, Resource>& targets) {
    if (!rasteriser_) rasteriser_.emplace(shared_.program, shared_.invocation);
    const OutputMerger merger(shared_.program, shared_.invocation, rasteriser_->Shared(), targets);
    if (rasteriser_->IsLost()) return merger.Spoil();
    // Races are told by the numbers of batches, which must be the same when it is run again.
    const std::size_t bins = rasteriser_->Bin(band);
    Tasks(bins, shared_.uavs.empty() ? bins : 1, rasteriser_->Lanes(),
          [&](Machine& machine, std::size_t bin) {
            rasteriser_->Draw(bin, merger, machine, [&] { machine.Start(batches_++); });
          });
    merger.Resolve();
  }

  void Batches(Word count, int lanes, const auto& run) {
    Tasks(count, count / 2, lanes, [&](Machine& machine, std::size_t index) {
      machine.Start(batches_ + static_cast<Word>(index));
      run(machine, static_cast<Word>(index));
    });
    batches_ += count;
  }

  // The places that a counter gives out go by the order of the threads, so those run one by one.
  void Tasks(std::size_t count, std::size_t threads, int lanes, const auto& run) {
    const Observer* observer = shared_.invocation.observer;
    const bool in_order =
        !shared_.invocation.counters.empty() || (observer && observer->NeedsOrder());
    ForEachTask(count, in_order ? 1 : threads, [&](std::size_t index, int worker) {
      std::unique_ptr<Machine>& machine = machines_[worker];
      if (!machine) machine = std::make_unique<Machine>(shared_, lanes);
      run(*machine, index);
      if (worker == 0 && shared_.invocation.progress)
        shared_.invocation.progress(done_ + share_ * static_cast<double>(index) /
                                                static_cast<double>(count));
    });
  }

  Shared shared_;
  std::vector<std::unique_ptr<Machine>> machines_;  // by worker
  std::atomic<Word> batches_ = 0;
  std::optional<Rasteriser> rasteriser_;
  double done_ = 0, share_ = 1;  // of all the work: what came before these tasks, and theirs
};

// About this many pixels, which keep every core busy and still fit its caches.
int RowsOfBand(const Invocation& invocation) {
  constexpr int kPixels = 1 << 17, kStep = 8;
  // A device draws all of a mesh for each band.
  const int pixels = std::max(2, Cores() / 2) * (kPixels / 2) * (invocation.geometry ? 2 : 1);
  return (pixels / std::max(invocation.viewport.Width() * invocation.samples, 1) / kStep + 1) *
         kStep;
}

std::vector<Region> BandsOf(const Invocation& invocation) {
  const Region& whole = invocation.viewport;
  std::vector<Region> bands = invocation.bands;
  for (int top = whole.top, rows = RowsOfBand(invocation);
       top < whole.bottom && invocation.bands.empty(); top += rows)
    bands.push_back(whole & Region{whole.left, top, whole.right, top + rows});
  return bands;
}

}  // namespace

bool ComesInBands(const Program& program) {
  return program.stage == Stage::Pixel && program.uavs.empty();
}

Outcome Execute(const Program& program, const Invocation& invocation) {
  return Execute(program, invocation, nullptr);
}

Outcome Execute(const Program& program, const Invocation& invocation,
                const std::function<void(Outputs& part)>& visit) {
  CheckSupplied(program, invocation);
  const Region& whole = invocation.viewport;
  const std::vector<Region> bands =
      visit && ComesInBands(program) ? BandsOf(invocation) : std::vector{whole};
  std::map<Word, Races> uav_races, group_races;
  for (const auto& [slot, binding] : program.group_memory) group_races[slot] = {};

  Outcome outcome;
  Hazards hazards(program);
  const auto deliver = [&] {
    for (auto& [slot, output] : outcome.targets)
      hazards.Note(output, File::Output, program.first_output + slot);
    for (auto& [slot, output] : outcome.uavs) hazards.Note(output, File::Uav, slot);
    if (visit) visit(outcome);
  };
  for (bool again = true; again;) {
    const std::map<Word, Races> known = group_races;
    Run run(program, invocation, uav_races, known);
    if (program.stage == Stage::Compute) run.Dispatch();
    if (program.stage == Stage::Vertex) run.ShadeVertices(outcome.targets);
    for (std::size_t i = 0; i < bands.size() && program.stage == Stage::Pixel; ++i) {
      if (i > 0) deliver();
      run.Draw(bands[i], whole, outcome.targets);
    }
    again = run.ReportRaces(uav_races, group_races);
    if (!again) std::move(run).Finish(outcome);
  }
  deliver();
  outcome.hazards = hazards.MostSeriousFirst();
  if (visit) outcome.targets.clear(), outcome.uavs.clear();
  return outcome;
}

}  // namespace reference::dxbc
