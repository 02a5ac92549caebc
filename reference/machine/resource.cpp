#include "reference/machine/resource.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "reference/machine/float_ops.h"
#include "reference/texture/texture.h"

namespace reference::dxbc {
namespace {

// UNORM becomes float once on the GPU and once here. 0 and 1 are exact (3.2.3.5).
Value Converted(float nominal, double lo, double hi) {
  return Value::Of(nominal, {static_cast<float>(lo == 1 ? 1 : lo * (1 - 2 * kUlp)),
                             static_cast<float>(std::min(hi * (1 + 2 * kUlp), 1.0))});
}

// The same for SNORM.
Value ConvertedSigned(float nominal, double lo, double hi) {
  return Value::Of(nominal, {static_cast<float>(std::max(lo - std::abs(lo) * 2 * kUlp, -1.0)),
                             static_cast<float>(std::min(hi + std::abs(hi) * 2 * kUlp, 1.0))});
}

}  // namespace

Int3 Resource::SizeOf(int mip) const {
  Int3 reduced = size;
  for (int axis = 0; axis < Axes() && mip > 0; ++axis)
    reduced[axis] = std::max(size[axis] >> mip, 1);
  return reduced;
}

std::size_t Resource::StartOf(int mip) const {
  std::size_t start = 0;
  for (int level = 0; level < mip; ++level) {
    const auto [width, height, depth] = SizeOf(level);
    start += static_cast<std::size_t>(width) * height * depth;
  }
  return start;
}

Value Resource::Load(std::size_t word) const {
  if (!values.empty()) return values[word];
  if (!Typed() || !format.IsNormalized()) return Value::Exactly(words[word]);
  const float number = AsFloat(words[word]);
  return (format.IsUnorm() ? Converted : ConvertedSigned)(number, number, number);
}

Value Resource::AnyValue(int channel) const {
  if (Typed() && channel >= format.channels) return Value::Exactly(format.Absent(channel));
  if (!Typed() || !format.IsNormalized()) return Value::Anything();
  return Value::Of(0.0f, Floats{format.IsUnorm() ? 0.0f : -1.0f, 1});
}

Value StoredAs(const Format& format, int channel, const Value& value) {
  if (channel >= format.channels) return Value::Exactly(format.Absent(channel));
  Value stored = value;
  if (format.IsUnorm()) {
    const Value clamped = Saturate(value);
    const Floats range = clamped.AsFloats();
    const double steps = format.Steps();
    const Interval levels = StoredAsUnorm({clamped.Nominal(), range.lo, range.hi}, steps);
    stored = Converted(static_cast<float>(std::round(levels.value * steps) / steps),
                       std::max(levels.lo, 0.0) + 0.0, levels.hi);
  } else if (format.IsNormalized()) {
    const Floats range = value.AsFloats().nan ? value.AsFloats() | Floats{0, 0} : value.AsFloats();
    const double steps = format.Steps();
    const auto scaled = [steps](float x) {
      return std::isnan(x) ? 0 : std::clamp(x, -1.0f, 1.0f) * steps;
    };
    stored = ConvertedSigned(static_cast<float>(std::round(scaled(value.Nominal())) / steps),
                             std::ceil(scaled(range.lo) - kStoreError) / steps,
                             std::floor(scaled(range.hi) + kStoreError) / steps);
  } else if (format.encoding == Encoding::Half) {
    const Floats range = value.AsFloats();
    if (range.OnlyNan()) return value;
    const auto half = [](float number) { return FromHalf(ToHalf(Value::Exactly(number))); };
    Floats bounds = half(range.lo).AsFloats() | half(range.hi).AsFloats();
    bounds.nan = range.nan;
    stored = Value::Of(half(value.Nominal()).Nominal(), bounds);
  }
  stored.taint = format.IsNormalized() ? value.taint.Absorbed() : value.taint;
  return stored;
}

}  // namespace reference::dxbc
