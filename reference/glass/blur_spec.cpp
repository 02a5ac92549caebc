#include "reference/glass/blur_spec.h"

#include <algorithm>

#include "reference/glass/panel.h"

namespace reference {
namespace {

using Extent = BlurSpec::Extent;

template <class Config>
BlurSpec KernelOf(const Config& config, int fixed_radius, Extent above_default) {
  switch (config.blur_kernel) {
    case BlurKernel::Full: return {config.blur};
    case BlurKernel::Mirrored: return {config.blur, Extent::Full, Border::Mirror};
    case BlurKernel::Auto:
      if (config.blur > Config{}.blur) return {Min(config.blur, kMaxFullSigma), above_default};
      break;
    case BlurKernel::Fixed: break;
  }
  return {config.blur, Extent::Fixed, Border::Clamp, fixed_radius};
}

}  // namespace

double BlurSpec::Radius() const {
  if (extent == Extent::Grown) return (kPanelRadius + 0.5) * sigma / GlassConfig{}.blur - 0.5;
  return extent == Extent::Full ? FullRadius(sigma) : fixed_radius;
}

Axis BlurSpec::FirstAxis() const {
  const Vec2<double> run = (ToVec<double>(ramp.from) - ToVec<double>(ramp.to)).abs();
  return Ramps() && run.y() >= run.x() ? Axis::Vertical : Axis::Horizontal;
}

BlurSpec BlurOf(const PanelElement& panel, const Region& frame) {
  const GlassConfig& config = panel.config;
  if (config.opaque) return KernelOf(GlassConfig{.blur = 0}, kPanelRadius, {});
  BlurSpec spec = KernelOf(config, kPanelRadius, Extent::Grown);
  const BlurRamp& ramp = config.blur_ramp;
  if (spec.sigma > 0 &&
      Length<double>(ToVec<double>(ramp.from) - ToVec<double>(ramp.to)) >= kHairline)
    spec.ramp = ramp;
  if (config.blur_inside) {
    Region pixels = PixelsOf(panel.rect);
    pixels.right = std::max(pixels.right, pixels.left + 1);
    pixels.bottom = std::max(pixels.bottom, pixels.top + 1);
    spec.inside = pixels.ClampedTo(frame);
  }
  return spec;
}

BlurSpec BlurOf(const LayerConfig& config) { return KernelOf(config, kFrostRadius, Extent::Full); }

}  // namespace reference
