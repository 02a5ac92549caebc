#pragma once

#include <functional>

#include "reference/numeric/maths.h"
#include "reference/types/image.h"

namespace reference {

// A pass, as a function of the pixel.
template <class Real>
using Shader = std::function<Vec4<Real>(int x, int y)>;

// How a texture keeps its numbers. Unorm10 has two bits of alpha.
enum class Storage { Unorm8, Unorm10, Unorm16, Half, Float };

// What passes read and write. Its texels are either known, or only known to lie between bounds.
// Arithmetic is in double precision; a texel is kept as the nearest float.
struct Texture {
  using Texels = Image<Eigen::Array4f>;

  const Region& Bounds() const { return low.Bounds(); }
  const Texels& High() const { return high.Empty() ? low : high; }
  Eigen::Array4d Low(int x, int y) const { return low.Clamped(x, y).cast<double>(); }
  Eigen::Array4d High(int x, int y) const { return High().Clamped(x, y).cast<double>(); }

  Texels low;
  Texels high;  // empty when the texels are known
  Storage storage = Storage::Unorm8;
};

// Four intervals: the bounds, with the value between them, widened by the error.
Vec4<Interval> Between(const Eigen::Array4d& value, const Eigen::Array4d& low,
                       const Eigen::Array4d& high, const Eigen::Array4d& error);

// One texel, clamped to the edge.
template <class Real>
Vec4<Real> Load(const Texture& texture, int x, int y) {
  if constexpr (kBounded<Real>) {
    // UNORM becomes float once on the GPU and once here.
    const Eigen::Array4d low = texture.Low(x, y), high = texture.High(x, y);
    return Between((low + high) / 2, low, high, 2 * kUlp * high.abs().max(low.abs()));
  } else {
    return texture.Low(x, y).cast<Real>();
  }
}

// What the bilinear filter gives at a position in texels, clamped to the edge.
Vec4<double> Sample(const Texture& texture, const Vec2<double>& position);
Vec4<Interval> Sample(const Texture& texture, const Vec2<Interval>& position);

// The values that a UNORM format of `steps` steps may hold once `value` is written to it.
Interval StoredAsUnorm(const Interval& value, double steps);
Interval StoredAsHalf(const Interval& value);

// What a texture may hold once a value is written to that channel of it.
Interval Stored(const Interval& value, Storage storage, int channel = 0);

// A colour both as it is and as a target may store it: a path that fuses two passes stores nothing
// between them.
Interval KeptOrStored(const Interval& value, Storage storage);

// Runs a pass over a region of `target`. Intervals are widened by KeptOrStored.
void Draw(Texture& target, const Region& region, const Shader<double>& shader);
void Draw(Texture& target, const Region& region, const Shader<Interval>& shader);

template <class Real>
Texture Drawn(const Region& region, const Shader<Real>& shader, Storage storage = Storage::Unorm8) {
  Texture texture{Texture::Texels(region), Texture::Texels(kBounded<Real> ? region : Region{}),
                  storage};
  Draw(texture, region, shader);
  return texture;
}

Texture ToTexture(const Image8& image);
Rgba8 ToRgba8(const Eigen::Array4f& color);
Image8 ToImage8(const Texture& texture);

}  // namespace reference
