#include "glass/d3d11/invoker.h"

#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "gpu/d3d11/executor.h"
#include "judge/bytecode.h"
#include "reference/machine/invocation.h"

namespace glassproof {
namespace {

using dxbc::Word;

std::vector<Word> WordsOf(std::span<const std::byte> bytes) {
  std::vector<Word> words(bytes.size() / 4);
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

dxbc::Resource BufferOf(std::span<const std::byte> bytes, const Format& format) {
  return {.dimension = dxbc::Dimension::Buffer,
          .format = format,
          .size = {static_cast<int>(bytes.size() / format.Bytes()), 1, 1},
          .words = WordsOf(bytes)};
}

struct Bound {
  Bound(TestDevice& device, const detail::PassCall& call)
      : output{.format = FormatOf(call.output->format),
               .size = {call.output->width, call.output->height, 1}} {
    for (Word i = 0; i < detail::kMaxInputs; ++i) {
      const Surface* input = call.Input(call.spec->inputs[i]);
      if (input && input->texture)
        inputs[detail::SlotOfInput(i)] = ResourceOf(*device.Read(*input));
    }
    inputs[detail::kTableSlot] = BufferOf(call.table, reference::FormatNamed("rgba32f"));
    inputs[detail::kTilesSlot] =
        BufferOf(std::as_bytes(call.tiles), reference::FormatNamed("r32u"));
  }

  std::map<Word, dxbc::Resource> inputs;
  dxbc::Resource output;
};

}  // namespace

Invoker InvokerOf(TestDevice& device, const detail::PassCall& call) {
  return [&device, call, bound = std::make_shared<std::unique_ptr<Bound>>()](const Region& window) {
    if (!*bound) *bound = std::make_unique<Bound>(device, call);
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
        .groups = {static_cast<Word>(groups.x), static_cast<Word>(groups.y), 1}};
    for (const auto& [slot, resource] : (*bound)->inputs) invocation.resources[slot] = &resource;
    const bool scatters = call.spec->threads.scatters && !call.compute;
    (call.compute || scatters ? invocation.uavs
                              : invocation.targets)[scatters ? detail::kScatterSlot : 0] =
        &(*bound)->output;
    return invocation;
  };
}

}  // namespace glassproof
