#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>
#include "gpu/passes/canvas.h"
#include "gpu/passes/group.h"
#include "gpu/passes/text_probes.h"

namespace LiquidGlass::detail {

struct alignas(16) CompositeConstants {
  float opacity;
};

// Draws panels in batches, and groups. It keeps its lists between frames, so a steady one allocates
// nothing.
class PanelBatcher {
 public:
  explicit PanelBatcher(ID3D11Device* device) : probes(device) {}

  // The pixels of `frame` that the panel at `index` or its shadow can change. A group counts as its
  // first member's.
  Islands Footprint(std::span<const Element> elements, std::size_t index, const Region& frame);

  // The pixels of the frame below that its glass can depend on.
  Islands Sources(std::span<const Element> elements, std::size_t index, const Region& frame);

  // Notes where the frame needs each blur of its backdrop, so that each is made only once.
  void PlanBlurs(std::span<const Element> elements, const Region& frame);

  // Draws the panel at `index`, which has a footprint, and as many after it as can share its pass.
  // Returns how many that was. Nothing from `end` on has a footprint. `light` is the unit vector
  // toward the light.
  std::size_t Draw(PassEncoder& encoder, Canvas& canvas, std::span<const Element> elements,
                   std::size_t index, std::size_t end, Point light);

  TextProbes probes;

 private:
  void Gather(std::span<const Element> elements, std::size_t index);
  std::size_t GatherBatch(std::span<const Element> elements, std::size_t index, std::size_t end,
                          bool alone, const Region& frame);
  Region ReachOf(const Panel& panel, const Region& frame) const;
  void BlurBehind(PassEncoder& encoder, Canvas& canvas);
  Features ListMaterials();
  float ListGroup(const Region& frame);
  void Append(const auto& record, std::size_t bytes);

  std::vector<const Panel*> panels_;  // those of the pass
  std::vector<int> indices_;          // and their places in the frame
  bool mixed_ = false;                // they are a group, which no one material stands for
  double swell_ = 0;                  // how far beyond its rectangle a member of a group shows
  std::vector<SharedSurface> blurs_;  // each member's if they are mixed, or else one for all
  std::vector<std::pair<BlurKey, Islands>> planned_;
  std::vector<JointRecord> joints_;
  std::vector<std::byte> table_;
  std::vector<Region> footprints_;  // of the table's entries
  std::vector<std::uint32_t> tiles_;
};

}  // namespace LiquidGlass::detail
