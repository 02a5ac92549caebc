#include "glass/d3d11/emulator.h"

#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gpu/d3d11/executor.h"
#include "reference/pipeline/execute.h"
#include "judge/bytecode.h"

namespace glassproof {
namespace {

using dxbc::Word;

std::vector<Word> WordsOf(std::span<const std::byte> bytes) {
  std::vector<Word> words(bytes.size() / 4);
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

// The slots are those of Executor::Issue.
std::map<Word, dxbc::Resource> InputsOf(TestDevice& device, const detail::PassCall& call) {
  constexpr Word kTable = detail::kMaxInputs, kTiles = kTable + 1;
  std::map<Word, dxbc::Resource> inputs;
  for (Word slot = 0; slot < detail::kMaxInputs; ++slot) {
    const Surface* input = call.Input(call.spec->inputs[slot]);
    if (input && input->texture) inputs[slot] = ResourceOf(*device.Read(*input));
  }
  inputs[kTable] = {.dimension = dxbc::Dimension::Buffer,
                    .format = reference::FormatNamed("rgba32f"),
                    .size = {static_cast<int>(call.table.size() / 16), 1, 1},
                    .words = WordsOf(call.table)};
  inputs[kTiles] = {.dimension = dxbc::Dimension::Buffer,
                    .format = reference::FormatNamed("r32u"),
                    .size = {static_cast<int>(call.tiles.size()), 1, 1},
 .words = {call.tiles.begin(), call.tiles.end()}};
  return inputs;
}

Execution ExecutionOf(dxbc::Resource resource) {
  const auto output = std::make_shared<const dxbc::Resource>(std::move(resource));
  const auto any = [output](int x, int y, const auto& test) {
    const std::size_t first = 4 * (static_cast<std::size_t>(y) * output->size[0] + x);
    for (int c = 0; c < output->format.channels; ++c) {
      if (test(output->values[first + c].taint)) return true;
    }
    return false;
  };
  return {[output, expected = ExpectationOf(*output)](int x, int y) { return expected(x, y); },
          [any](int x, int y) {
            return any(x, y, [](dxbc::Taint taint) {
              return taint.Kind() != dxbc::HazardKind::UnwrittenOutput;
            });
          },
          [any](int x, int y) {
            return any(x, y,
                       [](dxbc::Taint taint) { return taint.Level() > dxbc::Effect::Absorbed; });
          }};
}

}  // namespace

Emulator EmulatorOf(TestDevice& device, const detail::PassCall& call, const std::string& bytecode) {
  const auto inputs = std::make_shared<std::map<Word, dxbc::Resource>>();
  return [&device, &bytecode, call, inputs](const Region& window, bool exact_filter) {
    if (inputs->empty()) *inputs = InputsOf(device, call);
    detail::PassCall part = call;
    if (!call.compute || !call.spec->threads.indivisible) {
      part.region = call.region & window;
      part.footprint = call.footprint & window;
    }
    const auto [common, groups, viewport] = detail::LaunchOf(part);
    dxbc::Invocation invocation{
        .constants = {{0, WordsOf(std::as_bytes(std::span(&common, 1)))},
                      {1, WordsOf(call.constants.Bytes())}},
        .viewport = viewport,
        .groups = {static_cast<Word>(groups.x), static_cast<Word>(groups.y), 1},
        .exact_filter = exact_filter};
    for (const auto& [slot, resource] : *inputs) invocation.resources[slot] = &resource;

    const dxbc::Resource output{.format = FormatOf(call.output->format),
 .size = {call.output->width, call.output->height, 1}};
    const bool stores = call.compute || call.spec->threads.scatters;
    const Word slot = stores && !call.compute ? 1 : 0;
    (stores ? invocation.uavs : invocation.targets)[slot] = &output;
    dxbc::Outcome outcome = dxbc::Execute(dxbc::ReadProgram(bytecode), invocation);
    auto& outputs = stores ? outcome.uavs : outcome.targets;
    if (!outputs.contains(slot)) throw dxbc::Refusal("the shader does not write the pass's output");
    return ExecutionOf(std::move(outputs[slot]));
  };
}

}  // namespace glassproof
