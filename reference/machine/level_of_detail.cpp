// Which mips a sample reads, and how far an anisotropic one reaches (7.18.11).
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "reference/machine/sampler.h"
#include "reference/texture/cube.h"

namespace reference::dxbc {
namespace {

Interval AnyLevel() { return {0, -kUnbounded, kUnbounded}; }

double LeastSizeOf(const Interval& a) { return std::max({a.lo, -a.hi, 0.0}); }

// The longer axis of the footprint's ellipse, from its two vectors' squares and their product.
double MajorAxis(const double (&squares)[2], double dot) {
  const double half = (squares[0] - squares[1]) / 2;
  return std::sqrt((squares[0] + squares[1]) / 2 + std::sqrt(half * half + dot * dot));
}

double RoughDiagonal(const Slopes& slopes, int axes) {
  double largest = 0, all = 0;
  for (int axis = 0; axis < axes; ++axis) {
    const double part = slopes[0][axis].Magnitude() + slopes[1][axis].Magnitude();
    largest = std::max(largest, part), all += part;
  }
  return (largest + kLodMinorShare * (all - largest)) / std::numbers::sqrt2;
}

Interval LevelOfSlopes(const Samples& samples, const Slopes& slopes) {
  double least = 0, dot = 0, most_dot = 0;
  double squares[2] = {}, least_squares[2] = {}, most_squares[2] = {}, sums[2] = {};
  for (int axis = 0; axis < samples.texture.Axes(); ++axis) {
    for (int i = 0; i < 2; ++i) {
      const Interval& slope = slopes[i][axis];
      const double smallest = LeastSizeOf(slope), largest = slope.Magnitude();
      least = std::max(least, smallest), sums[i] += largest;
      squares[i] += slope.value * slope.value;
      least_squares[i] += smallest * smallest, most_squares[i] += largest * largest;
    }
    dot += slopes[0][axis].value * slopes[1][axis].value;
    most_dot += slopes[0][axis].Magnitude() * slopes[1][axis].Magnitude();
  }
  Interval length(MajorAxis(squares, dot), MajorAxis(least_squares, 0),
                  MajorAxis(most_squares, most_dot));
  const double longest = length.hi;
  if (!samples.exact_filter) {
    length.lo = least;
    length.hi =
        std::max({longest, sums[0], sums[1], RoughDiagonal(slopes, samples.texture.Axes())});
  }

  if (const double ratio = samples.sampler.anisotropy; ratio > 1 && longest > 0) {
    const Interval area = slopes[0][0] * slopes[1][1] - slopes[0][1] * slopes[1][0];
    // Only a 2D texture must be filtered so (7.18.13).
    const bool must = samples.texture.Axes() == 2 && !samples.texture.IsCube();
    if (must && length.value > 0)
      length.value = std::max(length.value / ratio, std::abs(area.value) / length.value);
    if (!samples.exact_filter) {
      const double minor = LeastSizeOf(area) / longest * (least / longest);
      length.lo = std::max(least / ratio, minor / kAnisotropyError);
      const double shorter = std::max(std::min(sums[0], sums[1]), length.hi / ratio);
      if (must) length.hi = std::min(length.hi, shorter * kAnisotropyError);
      length.hi = std::max(length.hi, 1.0);  // 7.18.11 lets a device stop at one texel
    } else if (must) {
      length.hi = std::min(longest, std::max(longest / ratio, area.Magnitude() / length.lo));
      length.lo = std::max(length.lo / ratio, LeastSizeOf(area) / longest);
    }
  }
  const Interval level(std::log2(length.value), std::log2(length.lo), std::log2(length.hi));
  if (samples.exact_filter) return level;
  return {level.value, level.lo - kLodLogError - kLodError, level.hi + kLodError};
}

// A device may also take the differences between the places of a quad's pixels, on the face of any.
// NVIDIA's makes such a quad of given gradients too.
Detail DetailOnCube(const Samples& samples, Direction direction, const Slopes& slopes) {
  for (int axis = 0; axis < 3 && !samples.exact_filter; ++axis)
    direction[axis] =
        direction[axis].Widened(slopes[0][axis].Magnitude() + slopes[1][axis].Magnitude());
  Detail detail{{0, kUnbounded, -kUnbounded}};
  const double half_side = samples.texture.size[0] / 2.0;
  for (int face = 0; face < 6; ++face) {
    if (!MayChooseFace(direction, face)) continue;
    // Where a quad lies on two faces, Mesa's footprint spans both (7.18.13 leaves it open).
    if (face != FaceOf(direction)) detail.slopes[0][0] = AnyLevel();
    const Direction at = OnFace(direction, face);
    Slopes on_face{};
    for (int i = 0; i < 2; ++i) {
      const Direction slope = OnFace(slopes[i], face);
      for (int axis = 0; axis < 2; ++axis) {
        on_face[i][axis] = (slope[axis] - at[axis] / at[2] * slope[2]) / at[2] * half_side;
        if (at[2].lo <= 0) on_face[i][axis].lo = -kUnbounded, on_face[i][axis].hi = kUnbounded;
        Interval& any = detail.slopes[i][axis];
        any = any.Widened(std::max(on_face[i][axis].Magnitude() - any.hi, 0.0));
      }
    }
    const Interval lod = LevelOfSlopes(samples, on_face);
    detail.lod = {face == FaceOf(direction) ? lod.value : detail.lod.value,
                  std::min(detail.lod.lo, lod.lo), std::max(detail.lod.hi, lod.hi)};
  }
  return detail;
}

Detail DetailOfSlopes(const Samples& samples, int lane, Taint& taint) {
  const Resource& texture = samples.texture;
  bool finite = true;
  const auto read = [&](const Column& column, double scale) -> Interval {
    const Value value = column[lane];
    const Floats range = value.AsFloats();
    taint = std::max(taint, value.taint), finite &= range.Finite();
    return {value.Nominal() * scale, range.lo * scale, range.hi * scale};
  };
  Slopes slopes{};
  Direction direction{};
  for (int axis = 0; axis < texture.Coordinates(); ++axis) {
    const double size = texture.IsCube() ? 1 : texture.size[axis];
    slopes[0][axis] = read(samples.across[axis], size);
    slopes[1][axis] = read(samples.down[axis], size);
    if (texture.IsCube()) direction[axis] = read(samples.position[axis], 1);
  }
  Detail detail{AnyLevel(), {{{AnyLevel()}}}};
  if (finite) {
    detail = texture.IsCube() ? DetailOnCube(samples, direction, slopes)
                              : Detail{LevelOfSlopes(samples, slopes), slopes};
  }
  detail.anisotropic = samples.sampler.anisotropy > 1 && !samples.exact_filter;
  return detail;
}

}  // namespace

Detail DetailOf(const Samples& samples, int lane, Taint& taint) {
  Detail detail = samples.across[0].first ? DetailOfSlopes(samples, lane, taint) : Detail{};
  const Interval unbiased = detail.lod;
  Interval bias{0, 0, 0};
  if (const float own = samples.sampler.lod_bias; own != 0)
    bias = samples.exact_filter ? Interval(own, own, own) : InFixedPoint(own);
  if (samples.level.first) {
    const Value given = samples.level[lane];
    const Floats range = given.AsFloats().nan ? kAnyFloat : given.AsFloats();
    bias = {bias.value + given.Nominal(), bias.lo + range.lo, bias.hi + range.hi};
  }
  detail.lod = {unbiased.value + bias.value, unbiased.lo + bias.lo, unbiased.hi + bias.hi};
  if (!(detail.lod.lo <= detail.lod.hi)) detail.lod = AnyLevel();

  // Anisotropic samples may be spaced by the texels of the level that a bias or a limit leads to.
  const double raised = std::max(bias.hi, samples.sampler.min_lod - std::max(unbiased.lo, 0.0));
  for (auto& slope : detail.slopes) {
    for (int axis = 0; axis < 3 && detail.anisotropic && raised > 0; ++axis)
      slope[axis] *= std::exp2(std::min(raised, 16.0));
  }
  return detail;
}

Interval InFixedPoint(float level) {
  return {level, std::floor(level / kCoordinateStep) * kCoordinateStep,
          std::ceil(level / kCoordinateStep) * kCoordinateStep};
}

Interval ClampedLevel(Interval lod, const Sampler& sampler, bool exact_filter) {
  const bool whole = lod.lo == lod.hi && lod.lo == std::floor(lod.lo);
  if (!exact_filter && !whole) lod = lod.Widened(kCoordinateStep);
  const auto limit = [&](float level) { return exact_filter ? level : InFixedPoint(level); };
  const Interval least = limit(sampler.min_lod), most = limit(sampler.max_lod);
  const auto clamped = [&](double Interval::*end) {
    return std::max(least.*end, std::min(most.*end, lod.*end));
  };
  return {std::isnan(lod.value) ? least.value : clamped(&Interval::value), clamped(&Interval::lo),
          clamped(&Interval::hi)};
}

}  // namespace reference::dxbc
