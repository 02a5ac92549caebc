// A simulated device's sampler and its stores, and the loops that the reference bounds by hand.
#pragma once

#include <algorithm>
#include <cmath>

#include "judge/readback.h"
#include "reference/glass/background.h"
#include "reference/glass/blur.h"
#include "tests/devices/number.h"

namespace simulated {

using reference::Texture, reference::Vec2, reference::Vec4;

inline double Truncated(double value, int mantissa_bits) {
  int exponent = 0;
  std::frexp(value, &exponent);
  const int step = std::max(exponent - 1, -14) - mantissa_bits;
  return std::ldexp(std::trunc(std::ldexp(value, -step)), step);
}

inline double Stored(double value, glassproof::Encoding encoding) {
  if (encoding == glassproof::Encoding::Float) return value;
  if (encoding == glassproof::Encoding::Half) return Truncated(value, 10);
  if (encoding == glassproof::Encoding::Unorm16)
    return std::round(65535 * std::clamp(value, 0.0, 1.0)) / 65535;
  if (device.export_bits > 0) value = Truncated(value, device.export_bits);
  return std::round(255 * std::clamp(value, 0.0, 1.0)) / 255;
}

inline Vec4<Number> Sample(const Texture& texture, const Vec2<Number>& position) {
  const double steps = std::ldexp(1, device.filter_bits);
  const auto fixed = [&](double value) {
    return (device.truncates ? std::floor(value * steps) : std::round(value * steps)) / steps;
  };
  const auto coordinate = [&](const Number& at, int size) {
    const double texel = Value(reference::Saturate(at * (1.0 / size)) * size - 0.5);
    // Or it could not copy a texture exactly (19.1.2).
    const bool snaps = std::abs(texel - std::round(texel)) < reference::kSnapDistance;
    return snaps ? std::round(texel) : fixed(texel);
  };
  const double x = coordinate(position.x(), texture.Bounds().Width());
  const double y = coordinate(position.y(), texture.Bounds().Height());
  const double u = x - std::floor(x), v = y - std::floor(y);
  const auto texel = [&](int i, int j) {
    return texture.Low(static_cast<int>(std::floor(x)) + i, static_cast<int>(std::floor(y)) + j);
  };
  const auto kept = [&](const Eigen::Array4d& color) -> Eigen::Array4d {
    if (!device.filters_in_levels) return color;
    if (texture.encoding == glassproof::Encoding::Unorm8) return (color * 255).round() / 255;
    return color.unaryExpr([&](double c) { return Stored(c, texture.encoding); });
  };

  const Eigen::Array4d first = texel(0, 0);
  if (device.truncates) {  // the first texel has what the others' weights lose
    return kept(first + fixed(u * (1 - v)) * (texel(1, 0) - first) +
                fixed((1 - u) * v) * (texel(0, 1) - first) + fixed(u * v) * (texel(1, 1) - first))
        .cast<Number>();
  }
  const auto row = [&](int j) { return kept((1 - u) * texel(0, j) + u * texel(1, j)); };
  return kept((1 - v) * row(0) + v * row(1)).cast<Number>();
}

}  // namespace simulated

namespace reference {

using simulated::Number;

// As shaders/picture.hlsli has it.
template <>
inline Vec4<Number> BoxMean(const Image8& picture, const Vec2<Number>& centre,
                            const Eigen::Array2d& size) {
  const Vec2<Number> half = (size / 2).cast<Number>(), from = centre - half, to = centre + half;
  const auto overlap = [&](int axis, int at) {
    return Min(at + 1, to[axis]) - Max(at, from[axis]);
  };
  const auto first = [&](int axis) { return static_cast<int>(std::floor(Value(from[axis]))); };
  const auto end = [&](int axis) { return static_cast<int>(std::ceil(Value(to[axis]))); };
  Vec4<Number> sum(0, 0, 0, 0);
  Number area = 0;
  Region{first(0), first(1), end(0), end(1)}.ForEach([&](int x, int y) {
    const Rgba8& texel = picture.Clamped(x, y);
    const Number weight = overlap(0, x) * overlap(1, y), share = texel[3] * kLevel * weight;
    for (int c = 0; c < 4; ++c) sum[c] += (c < 3 ? texel[c] * kLevel : 1) * share;
    area += weight;
  });
  return sum / area;
}

// Its terms have one sign. The worst order is the largest first, and the plain one is by tap.
template <>
inline Shader<Number> Blur(const Texture& source, const Kernel& kernel, Axis axis, Border border) {
  return [=, &source](int x, int y) -> Vec4<Number> {
    const int radius = Radius(kernel);
    const Region& bounds = source.Bounds();
    const auto folded = [&](int at, int first, int size) {
      return first + Folded(at - first, size, border);
    };
    Eigen::Array4f sum = Eigen::Array4f::Zero();
    for (int i = 0; i <= 2 * radius; ++i) {
      const int tap = !simulated::device.regroups ? i - radius : i % 2 == 0 ? i / 2 : -(i + 1) / 2;
      const bool across = axis == Axis::Horizontal;
      sum += static_cast<float>(kernel[radius + tap]) *
             source.low.Clamped(across ? folded(x + tap, bounds.left, bounds.Width()) : x,
                                across ? y : folded(y + tap, bounds.top, bounds.Height()));
    }
    return sum.cast<Number>();
  };
}

}  // namespace reference
