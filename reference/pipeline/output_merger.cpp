#include "reference/pipeline/output_merger.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <map>

namespace reference::dxbc {

int DeclaredChannels(const Program& program, Word slot) {
  const auto output = std::ranges::find(program.outputs, slot, &Varying::number);
  return static_cast<int>(std::bit_width(static_cast<unsigned>(output->mask)));
}

OutputMerger::OutputMerger(const Program& program, const Invocation& invocation,
                           const Region& scissor, std::map<Word, Resource>& targets)
    : program_(program), invocation_(invocation), targets_(targets) {
  for (const Varying& output : program.outputs) {
    const auto bound = invocation.targets.find(output.number);
    if (bound == invocation.targets.end()) continue;
    const Region part = scissor & bound->second->Bounds();
    Resource& target = targets[output.number];
    target.format = bound->second->format;
    target.format.channels =
        std::min(target.format.channels, DeclaredChannels(program, output.number));
    target.size = {part.Width(), part.Height(), 1};
    target.left = part.left, target.top = part.top;
    target.values.resize(4 * part.Area());
    target.written.resize(part.Area());
  }
}

void OutputMerger::Write(const Tile& tile, const Lanes& lanes) const {
  const Column discards = lanes.Read(Program::kDiscarded, 0);
  for (auto& [slot, target] : targets_) {
    const Resource& before = *invocation_.targets.at(slot);
    const Region bounds = target.Bounds();
    Column colors[4];
    for (int c = 0; c < 4; ++c) colors[c] = lanes.Read(program_.first_output + slot, c);
    for (int lane = 0; lane < lanes.Count(); ++lane) {
      const int x = tile.X(lane), y = tile.Y(lane);
      if (!bounds.Contains(x, y)) continue;
      const std::size_t texel = target.ElementAt(x, y);
      Value* values = &target.values[4 * texel];
      for (int c = 0; c < target.format.channels; ++c) values[c] = colors[c][lane];
      target.written[texel] = Written::Surely;
      if (discards.IsCertain(lane) && discards.Nominal(lane) == 0) continue;

      const Value discarded = discards[lane];
      target.written[texel] = discarded.nominal == 0 ? Written::Nominally : Written::No;
      for (int c = 0; c < target.format.channels; ++c) {
        const Value kept =
            before.HasContents() ? before.Load(4 * before.ElementAt(x, y) + c) : Value();
        values[c] = Select(discarded, kept, values[c]);
      }
    }
  }
}

}  // namespace reference::dxbc
