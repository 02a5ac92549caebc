#include "reference/pipeline/execute.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iterator>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "reference/machine/machine.h"
#include "reference/dxbc/reader.h"

namespace reference::dxbc {
namespace {

void CheckSupplied(const Program& program, const Invocation& invocation) {
  if (program.stage == Stage::Vertex) Unsupported("the vertex stage");
  for (const Varying& input : program.inputs) {
    const std::string& name = input.semantic;
    const bool given = input.scalar == Scalar::Float
                           ? name == "SV_POSITION0" || input.IsCoordinate() || input.IsColor()
                           : name == "SV_ISFRONTFACE0" || name == "SV_PRIMITIVEID0";
    if (given || input.interpolation == 0) continue;
    throw Refusal("the shader reads the input " + name +
                  ", but is given only SV_Position, and TEXCOORD and COLOR as floats");
  }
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
  const auto [x, y, z] = program.group_size;
  if (std::uint64_t{x} * y * z * program.registers > 1 << 21)
    Unsupported("more than 2097152 registers in a thread group");
}

Resource BlankTarget(const Resource& shape, const Varying& output) {
  Resource target{shape.dimension, shape.format, shape.size};
  target.format.channels =
      std::min<int>(shape.format.channels, std::bit_width(static_cast<unsigned>(output.mask)));
  target.values.resize(4 * target.Elements());
  target.written.resize(target.Elements());
  return target;
}

// Runs every batch, on all cores.
void RunBatches(Shared& shared, std::map<Word, Races>& group_races, Activity& activity) {
  const Invocation& invocation = shared.invocation;
  const bool draws = shared.program.stage == Stage::Pixel;
  const LiquidGlass::Region& viewport = invocation.viewport;
  const int left = viewport.left & ~1, top = viewport.top & ~1;
  const int columns = (viewport.right - left + Machine::kTileWidth - 1) / Machine::kTileWidth;
  const int rows = (viewport.bottom - top + Machine::kTileHeight - 1) / Machine::kTileHeight;
  const auto [x, y, z] = invocation.groups;
  const auto batches = draws ? static_cast<Word>(columns * rows) : x * y * z;

  std::atomic<Word> next = 0;
  std::mutex mutex;
  std::exception_ptr error;
  const auto work = [&](bool reports) {
    try {
      Machine machine(shared);
      for (Word batch = next++; batch < batches; batch = next++) {
        const int tile = static_cast<int>(batch);
        draws ? machine.RunTile(batch, left + tile % columns * Machine::kTileWidth,
                                top + tile / columns * Machine::kTileHeight)
              : machine.RunGroup(batch);
        if (reports && invocation.progress) invocation.progress(1.0 * batch / batches);
      }
      const std::lock_guard lock(mutex);
      machine.Report(group_races);
      machine.Report(activity);
    } catch (...) {
      const std::lock_guard lock(mutex);
      next = batches;
      if (!error) error = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min(std::thread::hardware_concurrency(), batches / 8))
      others.emplace_back(work, false);
    work(true);
  }
  if (error) std::rethrow_exception(error);
}

void NoteHazards(Resource& output, Word last_instruction, std::map<Taint, Hazard>& hazards) {
  const bool floats = output.Typed() && !output.format.IsInteger();
  const std::size_t width = output.WordsPerElement();
  for (std::size_t element = 0; element * width < output.values.size(); ++element) {
    Taint worst;
    for (std::size_t c = 0; c < output.Channels(); ++c) {
      Value& value = output.values[element * width + c];
      // One that no instruction made is a literal, or comes from a texture or a constant.
      if (floats && value.taint.Level() < Effect::Infinite && std::isnan(value.Nominal()))
        value.taint = Taint(Effect::Nan, HazardKind::Nan, last_instruction);
      worst = std::max(worst, value.taint);
    }
    if (!worst) continue;
    const auto columns = static_cast<std::size_t>(output.size[0]);
    const Hazard first{worst, 0, static_cast<int>(element % columns),
                       static_cast<int>(element / columns),
                       floats && output.format.IsNormalized() && worst.OfArithmetic()};
    ++hazards.try_emplace(worst, first).first->second.count;
  }
}

Outcome Conclude(Shared& shared, Activity activity) {
  const auto last = static_cast<Word>(shared.program.code.size() - 1);
  Outcome outcome{.targets = std::move(shared.targets), .activity = std::move(activity)};
  for (auto& [slot, memory] : shared.uavs) {
    const bool must_be_written = shared.invocation.fills_uavs && !memory.Shape().IsBuffer() &&
                                 !memory.Shape().HasContents() && !shared.program.uavs.at(slot).read;
    outcome.uavs[slot] = std::move(memory).Finish(last, must_be_written);
  }
  std::map<Taint, Hazard> hazards;
  for (auto* outputs : {&outcome.targets, &outcome.uavs}) {
    for (auto& [slot, output] : *outputs) NoteHazards(output, last, hazards);
  }
  // Where a hazard is sure to occur, it adds nothing that it may occur at other pixels too.
  for (auto entry = hazards.rbegin(); entry != hazards.rend(); ++entry) {
    const Taint taint = entry->first;
    const bool known = std::ranges::any_of(outcome.hazards, [&](const Hazard& other) {
      return other.taint.As(taint.Level()) == taint;
    });
    if (!known) outcome.hazards.push_back(entry->second);
  }
  return outcome;
}

}  // namespace

Planes Invocation::PlanesOf(const Varying& input) const {
  if (const auto given = inputs.find(input.semantic); given != inputs.end()) return given->second;
  if (input.IsCoordinate()) return {{{0, 1, 0}, {0, 0, 1}, {}, {1}}};
  return {{{1}, {1}, {1}, {1}}};
}

Outcome Execute(const Program& program, const Invocation& invocation) {
  CheckSupplied(program, invocation);
  const auto [x, y, z] = program.group_size;
  std::map<Word, Races> uav_races, group_races;
  for (const auto& [slot, binding] : program.group_memory) group_races[slot] = {};
  while (true) {
    const std::map<Word, Races> known = group_races;
    Shared shared{program, invocation, known};
    for (const auto& [slot, binding] : program.uavs) {
      shared.uavs.try_emplace(slot, *invocation.uavs.at(slot), binding.read, false, x * y * z,
                              std::move(uav_races[slot]));
    }
    for (const Varying& output : program.outputs) {
      const auto before = invocation.targets.find(output.number);
      if (before != invocation.targets.end())
        shared.targets[output.number] = BlankTarget(*before->second, output);
    }
    Activity activity(program);
    RunBatches(shared, group_races, activity);

    for (auto& [slot, memory] : shared.uavs) uav_races[slot] = std::move(memory.races);
    bool again = false;
    for (auto* all : {&uav_races, &group_races}) {
      for (auto& [slot, races] : *all) again |= std::exchange(races.grown, false);
    }
    if (!again) return Conclude(shared, std::move(activity));
  }
}

}  // namespace reference::dxbc
