#pragma once

#include <algorithm>
#include <functional>

#include "reference/texture/storage.h"

namespace reference {

// A pass, as a function of the pixel.
template <class Real>
using Shader = std::function<Vec4<Real>(int x, int y)>;

// What passes read and write. Its texels are either known, or only known to lie between bounds.
// Arithmetic is in double precision; a texel is kept as the nearest float.
struct Texture {
  using Texels = Image<Eigen::Array4f>;

  const Region& Bounds() const { return raw.bytes ? raw.bounds : low.Bounds(); }
  bool Known() const { return high.Empty(); }
  EIGEN_ALWAYS_INLINE Eigen::Array4f Texel(int x, int y) const {
    return raw.bytes ? raw(x, y) : low(x, y);
  }

  // These are clamped to the edge.
  EIGEN_ALWAYS_INLINE Eigen::Array4d Low(int x, int y) const {
    const Region& bounds = Bounds();
    return Texel(std::clamp(x, bounds.left, bounds.right - 1),
                 std::clamp(y, bounds.top, bounds.bottom - 1))
        .cast<double>();
  }
  Eigen::Array4d High(int x, int y) const {
    return Known() ? Low(x, y) : high.Clamped(x, y).cast<double>();
  }

  Texels low;
  Texels high;  // empty when the texels are known
  Encoding encoding = Encoding::Unorm8;
  RawTexels raw;  // a view of a GPU's texture has these in the place of `low`
};

// Four intervals: the bounds, with the value between them, widened by the error.
EIGEN_ALWAYS_INLINE Vec4<Interval> Between(const Eigen::Array4d& value, const Eigen::Array4d& low,
                                           const Eigen::Array4d& high,
                                           const Eigen::Array4d& error) {
  const Eigen::Array4d least = low - error, most = high + error;
  const auto channel = [&](int c) { return Interval(value[c], least[c], most[c]); };
  return {channel(0), channel(1), channel(2), channel(3)};
}

// One texel, clamped to the edge.
template <class Real>
Vec4<Real> Load(const Texture& texture, int x, int y) {
  if constexpr (kBounded<Real>) {
    // UNORM becomes float once on the GPU and once here.
    const Eigen::Array4d low = texture.Low(x, y), high = texture.Known() ? low : texture.High(x, y);
    return Between((low + high) / 2, low, high, 2 * kUlp * high.abs().max(low.abs()));
  } else {
    return texture.Low(x, y).cast<Real>();
  }
}

// What the bilinear filter gives at a position in texels, clamped to the edge.
Vec4<double> Sample(const Texture& texture, const Vec2<double>& position);
Vec4<Interval> Sample(const Texture& texture, const Vec2<Interval>& position);

// Runs a pass over a region of `target`. Intervals are widened by KeptOrStored.
void Draw(Texture& target, const Region& region, const Shader<double>& shader);
void Draw(Texture& target, const Region& region, const Shader<Interval>& shader);

template <class Real>
Texture Drawn(const Region& region, const Shader<Real>& shader,
              Encoding encoding = Encoding::Unorm8) {
  Texture texture{Texture::Texels(region), Texture::Texels(kBounded<Real> ? region : Region{}),
                  encoding};
  Draw(texture, region, shader);
  return texture;
}

Texture ToTexture(const Image8& image);
Rgba8 ToRgba8(const Eigen::Array4f& color);
Image8 ToImage8(const Texture& texture);

}  // namespace reference
