#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gpu/passes/frame.h"
#include "gpu/passes/layers.h"
#include "gpu/passes/panels.h"

namespace LiquidGlass::detail {

// Draws frames, on a context in its default state. It leaves nothing of the frame bound.
class Pipeline {
 public:
  explicit Pipeline(ID3D11Device* device);

  void Draw(const Frame& frame);

  // The most that cached fields, shadows and blurs may hold between frames.
  void SetCacheBudget(std::size_t bytes) { cache_.SetBudget(bytes); }

  void SetShaders(const ShaderSources& sources);

  // The next frame reuses nothing from earlier ones but their shaders and memory.
  void ForgetResults();

  // Path::Auto means compute shaders, unless the device runs on the CPU.
  Path Resolve(Path path) const {
    return path != Path::Auto ? path : software_ ? Path::Pixel : Path::Compute;
  }

  TextTone ToneOf(int probe) { return panels_.probes.ToneOf(probe); }

  // How the compute path ends a frame in a target without a UAV: by computing into a texture of its
  // own and copying the glass out, or else with a pixel shader. The device decides.
  bool avoids_pixel_shaders;

  // For a harness.
  PassEncoder& Encoder() { return encoder_; }
  Cache& Results() { return cache_; }

 private:
  // All that a backdrop's pixels depend on.
  struct BackdropKey {
    Region bounds;
    Color color;
    std::uint64_t picture = 0;
    std::uint64_t host_version = 0;
    float white_level = 0;
    bool operator==(const BackdropKey&) const = default;
  };

  void TakeElements(std::span<const Element> given);
  bool NoteBackdrop(const Frame& frame, const Surface& target);
  Islands Touched(std::span<const Element> elements, const Region& frame, bool read_in_place);
  void Prepare(std::span<const Element> elements, const Region& frame);
  void Compose(std::span<const Element> elements, std::size_t end, Canvas& canvas, Point light);

  PassEncoder encoder_;
  Cache cache_;
  Cache later_blurs_;  // of a part of the frame that `continues`
  PanelBatcher panels_;
  bool software_;
  std::optional<BackdropKey> backdrop_key_;
  SharedSurface background_;
  std::vector<Element> elements_;        // as they are drawn
  std::vector<Islands> footprints_;      // by element
  std::vector<PreparedLayer> prepared_;  // likewise
};

}  // namespace LiquidGlass::detail
