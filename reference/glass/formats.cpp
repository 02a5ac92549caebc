#include "reference/glass/formats.h"
#include <algorithm>
#include <cmath>
#include <variant>

#include "reference/glass/background.h"

namespace reference {

Texture HostBackdrop(const Scene& scene) {
  const HostTarget target = scene.target.value();
  const Shader<double> background =
      Background<double>(scene.width, scene.height, scene.background, scene.background_image.get());
  const auto texel = [&](int x, int y) -> Vec4<double> {
    Vec4<double> color = background(x, y);
    if (target.format != TargetFormat::ScRgb) {
      const Vec4<double> steps =
          IsWide(scene) ? Vec4<double>(1023, 1023, 1023, 3) : Vec4<double>::Constant(255);
      return (color * steps).round() / steps;
    }
    for (int c = 0; c < 3; ++c) {
      color[c] = target.white_level * Lerp(target.range.x, target.range.y, ToLinear(color[c]));
    }
    return color.cast<float>().cast<Eigen::half>().cast<double>();
  };
  return Drawn<double>(scene.Bounds(), texel);
}

Vec4<Interval> Packed(Vec4<Interval> color, const HostTarget& target) {
  for (int c = 0; c < 4; ++c) {
    if (target.format == TargetFormat::Rgb10A2) {
      const double steps = c < 3 ? 1023 : 3;
      const Interval scaled = color[c] * steps;
      color[c] =
          Interval(std::round(scaled.value), std::round(scaled.lo), std::round(scaled.hi)) / steps;
    } else if (target.format == TargetFormat::ScRgb && c < 3) {
      color[c] = Clamp(ToLinear(color[c]) * target.white_level, -kLargestHalf, kLargestHalf);
    }
  }
  return color;
}

bool MayBeTransparent(const Scene& scene) {
  return scene.target || std::ranges::any_of(scene.elements, [](const SceneElement& element) {
           const auto* layer = std::get_if<LayerElement>(&element);
           return layer && layer->config.blend == BlendMode::DestinationOut;
         });
}

Image8 PictureOf(const Texture& frame) {
  return ToImage8(Drawn<double>(frame.Bounds(), [&](int x, int y) -> Vec4<double> {
    Vec4<double> color = frame.Low(x, y);
    if (color[3] > 0) color.head<3>() /= color[3];
    return color;
  }));
}

}  // namespace reference
