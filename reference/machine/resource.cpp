#include "reference/machine/resource.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "reference/machine/float_ops.h"
#include "reference/numeric/parallel.h"
#include "reference/texture/srgb.h"
#include "reference/texture/tolerance.h"

namespace reference::dxbc {
namespace {

// UNORM becomes float once on the GPU and once here. 0 and 1 are exact (3.2.3.5).
Value Converted(float nominal, double lo, double hi) {
  return Value::Of(nominal, {static_cast<float>(lo == 1 ? 1 : std::max(lo * (1 - 2 * kUlp), 0.0)),
                             static_cast<float>(std::min(hi * (1 + 2 * kUlp), 1.0))});
}

// The same for SNORM.
Value ConvertedSigned(float nominal, double lo, double hi) {
  return Value::Of(nominal, {static_cast<float>(std::max(lo - std::abs(lo) * 2 * kUlp, -1.0)),
                             static_cast<float>(std::min(hi + std::abs(hi) * 2 * kUlp, 1.0))});
}

// An integer that is too large for its format is clamped (3.2.3.13).
Value Clamped(const Format& format, int channel, const Value& value) {
  const bool is_signed = format.encoding == Encoding::Int;
  const auto clamped = [&](std::int64_t number) {
    return std::clamp(number, static_cast<std::int64_t>(format.Least(channel)),
                      static_cast<std::int64_t>(format.Largest(channel)));
  };
  const Integers range = is_signed ? value.AsSigned() : value.AsUnsigned();
  const std::int64_t nominal =
      is_signed ? std::int64_t{static_cast<std::int32_t>(value.nominal)} : value.nominal;
  return Value::Of(static_cast<Word>(clamped(nominal)),
                   Integers{clamped(range.lo), clamped(range.hi)});
}

Value InSmallFloat(const Format& format, int channel, const Value& value) {
  const Floats range = value.AsFloats();
  const Interval bounds =
      Stored({value.Nominal(), std::max(range.lo, 0.0f), range.hi}, format.encoding, channel);
  std::uint8_t texel[4];
  format.Encode(Eigen::Array4d::Constant(value.Nominal()), texel);
  const Floats held{static_cast<float>(bounds.lo),
                    bounds.hi > format.Largest(channel) ? kInfinity : static_cast<float>(bounds.hi),
                    range.nan};
  return Value::Of(AsFloat(format.Channel(texel, channel)), held);
}

// Fills a mip with the averages of the one before it.
void Reduce(Resource& texture, int mip) {
  const Int3 from = texture.SizeOf(mip - 1), to = texture.SizeOf(mip);
  const std::size_t source = texture.StartOf(mip - 1), target = texture.StartOf(mip);
  const Format& format = texture.format;
  const auto texel = [&](int x, int y, int z) -> Eigen::Array4d {
    const std::uint8_t* bytes =
        texture.BytesOf(source + (static_cast<std::size_t>(z) * from[1] + y) * from[0] + x);
    if (!format.IsInteger()) return format.Decode(bytes).cast<double>();
    return Eigen::Array4d::NullaryExpr([&](Eigen::Index c) {
      const Word bits = format.Channel(bytes, static_cast<int>(c));
      return format.encoding == Encoding::Int ? 1.0 * static_cast<std::int32_t>(bits) : 1.0 * bits;
    });
  };
  Int3 by;
  for (int axis = 0; axis < 3; ++axis) by[axis] = from[axis] == to[axis] ? 1 : 2;
  ForEachPixel(Region::OfSize(to[0], to[1] * to[2]), [&](int x, int row) {
    const int y = row % to[1], z = row / to[1];
    Eigen::Array4d sum = Eigen::Array4d::Zero();
    for (int k = 0; k < by[2]; ++k) {
      for (int j = 0; j < by[1]; ++j) {
        for (int i = 0; i < by[0]; ++i) sum += texel(by[0] * x + i, by[1] * y + j, by[2] * z + k);
      }
    }
    texture.SetTexel(target + static_cast<std::size_t>(row) * to[0] + x,
                     sum / (by[0] * by[1] * by[2]));
  });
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

std::size_t Resource::BlocksBefore(int mip) const {
  std::size_t count = 0;
  for (int level = 0; level < mip; ++level) {
    const auto [width, height, depth] = SizeOf(level);
    count += static_cast<std::size_t>((width + 3) / 4) * ((height + 3) / 4) * depth;
  }
  return count * format.BlockBytes();
}

bool Resource::IsDoubtful() const {
  return Typed() && (!doubts.empty() || !ConvertsExactly(format.encoding));
}

float Resource::DoubtOf(std::size_t word, float texel) const {
  const auto channel = static_cast<int>(word % 4);
  const Word steps = doubts.empty() ? 0 : doubts[word / 4] >> 8 * channel & 255;
  return ConversionError(format.encoding, channel, texel) + static_cast<float>(steps) * kDoubtStep;
}

Value Resource::Load(std::size_t word) const {
  if (!Typed() || !format.IsNormalized())
    return values.empty() ? Value::Exactly(Bits(word)) : values[word];
  const auto converted = format.IsUnorm() ? Converted : ConvertedSigned;
  if (values.empty()) {
    const float number = AsFloat(Bits(word)), doubt = DoubtOf(word, number);
    return converted(number, number - doubt, number + doubt);
  }
  const Floats range = values[word].AsFloats();
  if (!IsDoubtful() || !range.Finite()) return values[word];
  Value value = converted(values[word].Nominal(), range.lo - DoubtOf(word, range.lo),
                          range.hi + DoubtOf(word, range.hi));
  value.taint = values[word].taint;
  return value;
}

Value Resource::AnyValue(int channel) const {
  if (Typed() && !format.Has(channel)) return Value::Exactly(format.Absent(channel));
  if (!Typed() || !format.IsNormalized()) return Value::Anything();
  return Value::Of(0.0f, Floats{format.IsUnorm() ? 0.0f : -1.0f, 1});
}

std::string_view ObstacleTo(Usage usage, const Resource& resource) {
  if (!resource.Typed()) return {};
  const Format& format = resource.format;
  const bool writes = usage == Usage::Draw || usage == Usage::Unordered;
  if (usage == Usage::Depth && !format.IsDepth()) return "it is no depth format";
  if (format.IsDepth() && writes) return "a depth format is written only as a depth target";
  if (format.IsDepth() && (resource.IsBuffer() || resource.Axes() != 2))
    return "a depth format is for 2D textures and cubes";
  if (usage == Usage::Compare && !format.IsDepth() && format.name != "r32f" && format.name != "r16")
    return "a comparison needs a depth format, r32f or r16";
  if (writes && (format.IsCompressed() || format.encoding == Encoding::SharedExponent ||
                 format.Bytes() == 12))
    return "that format can only be read";
  if (format.IsSrgb() && (usage == Usage::Unordered || resource.IsBuffer()))
    return "neither a UAV nor a buffer can be sRGB";
  if (resource.IsCube() && (resource.size[0] != resource.size[1] || resource.size[2] % 6 != 0 ||
                            (resource.dimension == Dimension::TextureCube && resource.size[2] > 6)))
    return "a cube has six square faces";
  if (!format.IsCompressed()) return {};
  if (resource.IsBuffer() || resource.Axes() == 1 || resource.samples > 1)
    return "a compressed format is for 2D and 3D textures and cubes";
  if (resource.size[0] % 4 != 0 || resource.size[1] % 4 != 0)
    return "a compressed texture's width and height must be multiples of 4";
  return resource.blocks.empty() ? "a compressed texture takes its blocks from a DDS file" : "";
}

void GenerateMips(Resource& texture) {
  if (texture.format.IsCompressed() || texture.dimension >= Dimension::Texture2DMS) return;
  const int first = texture.mips;
  while (texture.SizeOf(texture.mips) != texture.SizeOf(texture.mips - 1)) ++texture.mips;
  texture.Allocate();
  for (int mip = first; mip < texture.mips; ++mip) Reduce(texture, mip);
}

Value StoredAs(const Format& format, int channel, const Value& value) {
  if (!format.Has(channel)) return Value::Exactly(format.Absent(channel));
  Value stored = value;
  if (format.IsInteger()) {
    if (format.integer_bits < 32) stored = Clamped(format, channel, value);
  } else if (format.IsNormalized()) {
    // NaN is stored as 0.
    const Floats range = value.AsFloats().nan ? value.AsFloats() | Floats{0, 0} : value.AsFloats();
    const double nominal = std::isnan(value.Nominal()) ? 0 : value.Nominal();
    const Interval levels = Stored(
        Interval(nominal, range.lo, range.hi).Widened(PackingError(format.encoding, channel)),
        format.encoding, channel);
    const double steps = StepsOf(format.encoding, channel);
    const float nearest = format.IsSrgb() && channel < 3
                              ? SrgbLevels()[NearestSrgbLevel(levels.value)]
                              : static_cast<float>(std::round(levels.value * steps) / steps + 0.0);
    stored = (format.IsUnorm() ? Converted : ConvertedSigned)(nearest, levels.lo + 0.0, levels.hi);
  } else if (format.encoding == Encoding::Half) {
    const Floats range = value.AsFloats();
    if (range.OnlyNan()) return value;
    const auto half = [](float number) { return FromHalf(ToHalf(Value::Exactly(number))); };
    Floats bounds = half(range.lo).AsFloats() | half(range.hi).AsFloats();
    bounds.nan = range.nan;
    stored = Value::Of(half(value.Nominal()).Nominal(), bounds);
  } else if (format.encoding != Encoding::Float && !value.AsFloats().OnlyNan()) {
    stored = InSmallFloat(format, channel, value);
  }
  stored.taint = format.IsNormalized() ? value.taint.Absorbed() : value.taint;
  return stored;
}

}  // namespace reference::dxbc
