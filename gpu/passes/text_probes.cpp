#include "gpu/passes/text_probes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace LiquidGlass::detail {
namespace {

constexpr PassSpec kVotePass{.name = "vote",
                             .shader = "vote.hlsl",
                             .inputs = {"blurred"},
                             .output = kRgba8,
                             .fixed_format = true};
constexpr int kCells = 16;  // as in vote.hlsl
constexpr std::size_t kMostProbes = 1024, kMostPending = 4;

}  // namespace

void TextProbes::Measure(PassEncoder& encoder, int id, const Surface& blurred, const Region& area,
                         const PanelRecord& material) {
  if (probes_.size() == kMostProbes && !probes_.contains(id)) {
    probes_.erase(
        std::ranges::min_element(probes_, {}, [](const auto& one) { return one.second.measured; }));
  }
  Probe& probe = probes_[id];
  probe.measured = ++clock_;
  const SharedSurface votes =
      encoder.Render(Region::OfSize(kCells, kCells),
                     {&kVotePass,
                      {{{"blurred", &blurred}}},
                      VoteConstants{area, material.tint, material.saturation, material.darkening}});

  Collect(probe);
  if (probe.pending.size() == kMostPending) return;  // the GPU is far behind
  if (probe.idle.empty()) probe.idle.push_back(Surface::StagingFor(votes->texture.Get()));
  probe.pending.push_back(std::move(probe.idle.back()));
  probe.idle.pop_back();
  context_->CopyResource(probe.pending.back().texture.Get(), votes->texture.Get());
}

TextTone TextProbes::ToneOf(int id) {
  const auto found = probes_.find(id);
  if (found == probes_.end()) return TextTone::Unknown;
  Collect(found->second);
  return found->second.filter.Tone();
}

void TextProbes::Collect(Probe& probe) {
  while (!probe.pending.empty()) {
    ID3D11Texture2D* texture = probe.pending.front().texture.Get();
    D3D11_MAPPED_SUBRESOURCE mapped;
    if (FAILED(context_->Map(texture, 0, D3D11_MAP_READ, D3D11_MAP_FLAG_DO_NOT_WAIT, &mapped)))
      return;
    int sum = 0;
    Region::OfSize(kCells, kCells).ForEach([&](std::size_t x, std::size_t y) {
      sum += static_cast<const std::uint8_t*>(mapped.pData)[y * mapped.RowPitch + 4 * x];
    });
    context_->Unmap(texture, 0);
    probe.filter.Add(sum / (255.0 * kCells * kCells));
    probe.idle.push_back(std::move(probe.pending.front()));
    probe.pending.erase(probe.pending.begin());
  }
}

}  // namespace LiquidGlass::detail
