#include "reference/texture/texture.h"

#include <algorithm>
#include <cstdint>

#include "reference/numeric/parallel.h"
#include "reference/texture/filter.h"

namespace reference {
namespace {

// The texels of a texture that is known.
auto ClampedTexels(const Texture& texture) {
  return [&texture, bounds = texture.Bounds()](int x, int y, int) {
    return texture.Texel(std::clamp(x, bounds.left, bounds.right - 1),
                         std::clamp(y, bounds.top, bounds.bottom - 1));
  };
}

}  // namespace

Vec4<double> Sample(const Texture& texture, const Vec2<double>& position) {
  const Region& bounds = texture.Bounds();
  return Interpolate(ClampedTexels(texture),
                     std::clamp<double>(position.x() - 0.5, bounds.left, bounds.right - 1),
                     std::clamp<double>(position.y() - 0.5, bounds.top, bounds.bottom - 1), 0)
      .cast<double>();
}

Vec4<Interval> Sample(const Texture& texture, const Vec2<Interval>& position) {
  const Filter filter{texture.encoding};
  const auto reach = [&](const Interval& at, int begin, int end) {
    // On its way to 0..1 and back the position is rounded three times, by half an ULP each.
    const Interval texel = at.Widened(1.5 * kUlp * at.Magnitude());
    // A device may clamp the position first, and then weigh two copies of the edge's texel.
    const auto clamped = [&](double x) { return std::clamp<double>(x, begin, end) - 0.5; };
    return filter.ReachOf({clamped(texel.value), clamped(texel.lo), clamped(texel.hi)});
  };
  const Region& bounds = texture.Bounds();
  const Reaches reaches{reach(position.x(), bounds.left, bounds.right),
                        reach(position.y(), bounds.top, bounds.bottom)};
  const auto between = [&](int x, int y, int) -> Texel {
    const Eigen::Array4f &low = texture.low.Clamped(x, y), &high = texture.high.Clamped(x, y);
    return {(low + high) / 2, low, high};
  };

  // A position this uncertain is not worth a search. The pixel will count as unconstrained.
  constexpr int kMostTexels = 65 * 65;
  Texel texel;
  if (reaches[0].Texels() * reaches[1].Texels() <= kMostTexels &&
      (texture.Known() ? filter.Apply(reaches, ClampedTexels(texture), texel)
                       : filter.Apply(reaches, between, texel))) {
    return Between(texel.nominal.cast<double>(), texel.lo.cast<double>(), texel.hi.cast<double>(),
                   Eigen::Array4d::Zero());
  }
  return Between(Sample(texture, Vec2<double>(position.x().value, position.y().value)),
                 Eigen::Array4d::Zero(), Eigen::Array4d::Ones(),
                 Eigen::Array4d::Constant(IsUnorm(texture.encoding) ? 0 : kLargestHalf));
}

void Draw(Texture& target, const Region& region, const Shader<double>& shader) {
  ForEachPixel(region, [&](int x, int y) { target.low(x, y) = shader(x, y).cast<float>(); });
}

void Draw(Texture& target, const Region& region, const Shader<Interval>& shader) {
  ForEachPixel(region, [&](int x, int y) {
    const Vec4<Interval> pixel = shader(x, y);
    for (int c = 0; c < 4; ++c) {
      const Interval channel = KeptOrStored(pixel[c], target.encoding);
      target.low(x, y)[c] = static_cast<float>(channel.lo);
      target.high(x, y)[c] = static_cast<float>(channel.hi);
    }
  });
}

Texture ToTexture(const Image8& image) {
  return Drawn<double>(image.Bounds(), [&](int x, int y) -> Vec4<double> {
    const Rgba8& pixel = image(x, y);
    return Vec4<double>(pixel[0], pixel[1], pixel[2], pixel[3]) / 255;
  });
}

Rgba8 ToRgba8(const Eigen::Array4f& color) {
  const auto levels = (color.max(0).min(1) * 255 + 0.5f).cast<std::uint8_t>().eval();
  return {levels[0], levels[1], levels[2], levels[3]};
}

Image8 ToImage8(const Texture& texture) {
  Image8 image(texture.Bounds());
  ForEachPixel(image.Bounds(), [&](int x, int y) { image(x, y) = ToRgba8(texture.Texel(x, y)); });
  return image;
}

}  // namespace reference
