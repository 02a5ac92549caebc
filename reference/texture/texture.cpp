#include "reference/texture/texture.h"
#include <cstdint>

#include "reference/numeric/parallel.h"

namespace reference {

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
