#include "gpu/sanitize.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "reference/types/parameters.h"

namespace LiquidGlass::detail {
namespace {

// These read the bits, since a user's -ffast-math or /fp:fast may fold std::isnan to false.
constexpr std::uint32_t kInfinityBits = 0x7F800000;
std::uint32_t MagnitudeBits(float value) {
  return std::bit_cast<std::uint32_t>(value) & 0x7FFFFFFF;
}
bool IsNan(float value) { return MagnitudeBits(value) > kInfinityBits; }
bool IsFinite(float value) { return MagnitudeBits(value) < kInfinityBits; }

float Clamped(float value, float fallback, const Range& range, float scale) {
  if (IsNan(value)) value = fallback;
  if (range.is_length) value = std::clamp(value, -kMaxLength, kMaxLength) * scale;
  return std::clamp(value, range.low, range.high);
}

template <class Numbers>
Numbers Clamped(Numbers value, Numbers usual, const Range& range, float scale) {
  for (std::size_t i = 0; float* number : NumbersOf(value)) {
    *number = Clamped(*number, *NumbersOf(usual)[i++], range, scale);
  }
  return value;
}

// A host may well leave a side open with FLT_MAX or infinity, so it is the edges that are clamped.
Rect SanitizedClip(const Rect& clip, float scale) {
  constexpr Range kEdge{-2.0f * kMaxSide, 2.0f * kMaxSide, true};
  const auto side = [&](float from, float size) {
    const float begin = Clamped(from, -kMaxLength, kEdge, scale);
    const float end = Clamped(IsFinite(size) ? from + size : size, kMaxLength, kEdge, scale);
    return Point{begin, (std::max)(end - begin, 0.0f)};
  };
  const Point across = side(clip.x, clip.width), down = side(clip.y, clip.height);
  return {across.x, down.x, across.y, down.y};
}

template <class Config>
Config WithinRanges(Config config, float scale) {
  ForEachParameter(config, [scale]<class T>(const Parameter& parameter, T& value, const T& usual) {
    if constexpr (std::is_enum_v<T>) {
      if (static_cast<std::size_t>(value) >= ValueNames(value).size()) value = usual;
    } else if constexpr (std::is_same_v<T, Gradient>) {
      value = {Sanitized(value.from, usual.from), Sanitized(value.to, usual.to),
               SanitizedAngle(value.angle, usual.angle)};
    } else if constexpr (std::is_same_v<T, std::optional<Rect>>) {
      if (value) value = SanitizedClip(*value, scale);
    } else if constexpr (!std::is_integral_v<T>) {
      value = Clamped(value, usual, parameter.range, scale);
    }
  });
  return config;
}

}  // namespace

GlassConfig Sanitized(const GlassConfig& panel, float scale) { return WithinRanges(panel, scale); }
LayerConfig Sanitized(const LayerConfig& layer, float scale) { return WithinRanges(layer, scale); }
Color Sanitized(Color color, const Color& fallback) { return Clamped(color, fallback, kUnit, 1); }

Rect Sanitized(const Rect& rect, float scale, float max_side) {
  for (const float value : {rect.x, rect.y, rect.width, rect.height}) {
    if (!IsFinite(value)) return {};
  }
  const Range side{0, max_side, true};
  const Rect out{Clamped(rect.x, 0, kSignedLength, scale), Clamped(rect.y, 0, kSignedLength, scale),
                 Clamped(rect.width, 0, side, scale), Clamped(rect.height, 0, side, scale)};
  return out.width > 0 && out.height > 0 ? out : Rect{};
}

float SanitizedAngle(float degrees, float fallback) {
  return IsFinite(degrees) ? std::fmod(degrees, 360.0f) : fallback;
}

float SanitizedWhiteLevel(float level) { return level > 0 ? Clamped(level, 1, kWhiteLevel, 1) : 1; }

float SanitizedScale(float scale) {
  return IsFinite(scale) && scale > 0 ? std::min(scale, kMaxLength) : 1;
}

}  // namespace LiquidGlass::detail
