// Which blur an element asks for.
#pragma once

#include <optional>

#include "reference/glass/blur.h"
#include "reference/types/scene.h"

namespace reference {

struct BlurSpec {
  enum class Extent {
    Fixed,  // `fixed_radius` taps to each side
    Full,   // 4 sigma
    Grown,  // that of a panel's default blur, times as much as sigma is larger
  };

  // In taps to each side. Only that of a grown kernel is not whole.
  double Radius() const;
  Kernel Weights() const { return Gaussian(sigma, Radius()); }
  bool Ramps() const { return ramp != BlurRamp{}; }
  // That of the first of its two passes.
  Axis FirstAxis() const;
  bool operator==(const BlurSpec&) const = default;

  double sigma;
  Extent extent = Extent::Full;
  Border border = Border::Clamp;
  int fixed_radius = 0;
  BlurRamp ramp;
  std::optional<Region> inside;  // all that it reads of its source, if that is not everything
};

// The blur of what lies behind an element, and of a layer's silhouette. A panel is as it is drawn.
BlurSpec BlurOf(const PanelElement& panel, const Region& frame);
BlurSpec BlurOf(const LayerConfig& config);
inline BlurSpec BlurOf(const LayerShadow& shadow) { return {shadow.softness}; }

}  // namespace reference
