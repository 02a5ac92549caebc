#include "check/dispatch.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>

namespace glassproof {
namespace {

using dxbc::Int3;

// What the first groups write of each UAV, if that is a whole box at its origin.
std::map<Word, Int3> BoxesOf(const dxbc::Program& program, dxbc::Invocation invocation,
                             const std::array<Word, 3>& groups) try {
  std::map<Word, dxbc::Resource> corners;
  for (auto& [slot, uav] : invocation.uavs) {
    dxbc::Resource& corner =
        corners[slot] = {uav->dimension, uav->format, uav->size, 1, uav->stride};
    const int most = uav->IsBuffer() ? 8192 * static_cast<int>(std::max(uav->stride, 1u))
                                     : std::max(128, 4 * static_cast<int>(program.group_size[0]));
    corner.size = {std::min(corner.size[0], most), std::min(corner.size[1], 128),
                   std::min(corner.size[2], 64)};
    uav = &corner;
  }
  invocation.groups = groups;
  invocation.budget = 1 << 16;
  std::map<Word, Int3> boxes;
  for (const auto& [slot, output] : dxbc::Execute(program, invocation).uavs) {
    if (const std::optional<Int3> box = WrittenBox(output); box && slot < dxbc::kUavSlots)
      boxes[slot] = *box;
  }
  return boxes;
} catch (const dxbc::Refusal&) {
  return {};  // the run itself will say why
}

}  // namespace

Word LeadingUav(const dxbc::Program& program) {
  return std::ranges::min_element(program.uavs, {},
                                  [](const auto& uav) {
                                    return std::pair(
                                        !uav.second.stored,
                                        dxbc::Resource{uav.second.dimension}.IsBuffer());
                                  })
      ->first;
}

Int3 ThreadsOver(const CompiledShader& shader, const dxbc::Resource& output, const Int3& picture) {
  if (!output.IsBuffer()) return output.size;
  if (shader.uses.group_axes[1]) return picture;
  return {output.size[0] / static_cast<int>(std::max(output.stride, 1u)), 1, 1};
}

std::array<Word, 3> GuessGroups(const CompiledShader& shader, const dxbc::Invocation& invocation,
                                const Int3& threads) {
  const dxbc::Program& program = shader.program;
  const std::array<Word, 3>& group = program.group_size;
  Int3 tile{static_cast<int>(group[0]), static_cast<int>(group[1]), static_cast<int>(group[2])},
      covered = threads;
  if (!invocation.uavs.at(LeadingUav(program))->IsBuffer()) {
    const Int3 box = BoxesOf(program, invocation, {1, 1, 1})
                         .try_emplace(LeadingUav(program), tile)
                         .first->second;
    // A group that writes a whole fraction of its own size is reducing a picture of the job's size.
    bool reduces = true;
    for (int axis = 0; axis < 3; ++axis) reduces &= tile[axis] % box[axis] == 0;
    if (!reduces) tile = box;
    if (!shader.uses.group_axes[1] && box[1] == 1)
      covered = {threads[0] * threads[1], 1, threads[2]};
  }
  std::array<Word, 3> groups{};
  for (int axis = 0; axis < 3; ++axis) {
    groups[axis] = shader.uses.group_axes[axis] || (axis == 0 && !invocation.counters.empty())
                       ? static_cast<Word>((covered[axis] + tile[axis] - 1) / tile[axis])
                       : 1;
  }
  return groups;
}

std::map<Word, Int3> WrittenSizes(const CompiledShader& shader,
                                  const dxbc::Invocation& invocation) {
  const auto [x, y, z] = invocation.groups;
  const std::array<Word, 3> few{std::min(x, 2u), std::min(y, 2u), std::min(z, 2u)};
  const std::map<Word, Int3> of_few = BoxesOf(shader.program, invocation, few);
  std::map<Word, Int3> sizes;
  for (auto [slot, size] : BoxesOf(shader.program, invocation, {1, 1, 1})) {
    bool tiles = of_few.contains(slot);
    for (int axis = 0; axis < 3 && tiles; ++axis) {
      tiles = of_few.at(slot)[axis] == size[axis] * static_cast<int>(few[axis]);
      size[axis] =
          static_cast<int>(std::min(1.0 * size[axis] * invocation.groups[axis], 2.0 * kMaxTexels));
    }
    if (tiles && size[0] % std::max(invocation.uavs.at(slot)->stride, 1u) == 0) sizes[slot] = size;
  }
  return sizes;
}

std::optional<Int3> WrittenBox(const dxbc::Resource& output) {
  Int3 box{0, 0, 0};
  std::size_t count = 0;
  for (int i = 0; i < std::ssize(output.written); ++i) {
    if (!output.Wrote(i)) continue;
    const int row = i / output.size[0];
    box = {std::max(box[0], i % output.size[0] + 1), std::max(box[1], row % output.size[1] + 1),
           row / output.size[1] + 1};
    ++count;
  }
  if (count == 0 || count != static_cast<std::size_t>(box[0]) * box[1] * box[2]) return {};
  return box;
}

}  // namespace glassproof
