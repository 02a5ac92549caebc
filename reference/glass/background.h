// The two passes that read a picture: the frame's background and a layer's mask.
#pragma once

#include "reference/texture/texture.h"

namespace reference {

inline constexpr double kWidestBox = 64;  // in texels

// The picture's mean over a box of `size` texels, premultiplied and clamped to the edge. A box of
// one texel gives the bilinear filter. Shaders compute this themselves, without the sampler.
template <class Real>
Vec4<Real> BoxMean(const Image8& picture, const Vec2<Real>& centre, const Eigen::Array2d& size);

// The colour, under the picture (if there is one) in cover mode, premultiplied.
template <class Real>
Shader<Real> Background(int width, int height, Color color, const Image8* picture);

}  // namespace reference
