#include "glass/memory_need.h"

#include <algorithm>
#include <filesystem>
#include <variant>

#include "io/memory_guard.h"
#include "reference/glass/formats.h"
#include "reference/glass/layer.h"
#include "reference/glass/render.h"

namespace glassproof {

// The factors are fitted to the peaks of runs on lavapipe; docs/benchmarks.md has the method.
double MemoryNeed(const Scene& scene, Work work) {
  const auto frame =
      static_cast<double>(scene.Bounds().Area()) * (reference::IsWide(scene) ? 2 : 1);
  const auto touched =
      static_cast<double>(scene.elements.empty() ? 0 : reference::TouchedRegion(scene).Area());
  double grid = 0;  // of the largest layer, with its shadow
  for (const SceneElement& element : scene.elements) {
    const auto* layer = std::get_if<LayerElement>(&element);
    if (!layer) continue;
    const reference::Layer<double> placed(*layer, 0);
    if (placed.DrawnRegion(scene.Bounds()).Empty()) continue;
    const int margin = layer->config.shadow.kind == ShadowKind::None ? 0 : placed.ShadowMargin();
    grid = std::max(grid, static_cast<double>(placed.Place().Grid().Grown(margin, margin).Area()));
  }
  if (work == Work::Render) return 200e6 + 20 * frame + 40 * grid;
  if (work == Work::Reference)
    return 20e6 + 24 * frame + 32 * touched + 100 * std::min(grid, frame);
  return 300e6 + 90 * frame + 190 * touched + 150 * grid;
}

void CheckMemory(const fs::path& file, const Scene& scene, Work work) {
  RequireMemory(MemoryNeed(scene, work), fmt::format("{}: {} this {}x{} frame", file,
                                                     work == Work::Verify ? "verifying" : "drawing",
                                                     scene.width, scene.height));
}

}  // namespace glassproof
