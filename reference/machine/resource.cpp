#include "reference/machine/resource.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/machine/float_ops.h"
#include "reference/numeric/parallel.h"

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
      return static_cast<double>(format.Channel(bytes, static_cast<int>(c)));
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

Value Resource::Load(std::size_t word) const {
  if (!values.empty()) return values[word];
  if (!Typed() || !format.IsNormalized()) return Value::Exactly(Bits(word));
  const float number = AsFloat(Bits(word));
  return (format.IsUnorm() ? Converted : ConvertedSigned)(number, number, number);
}

Value Resource::AnyValue(int channel) const {
  if (Typed() && channel >= format.channels) return Value::Exactly(format.Absent(channel));
  if (!Typed() || !format.IsNormalized()) return Value::Anything();
  return Value::Of(0.0f, Floats{format.IsUnorm() ? 0.0f : -1.0f, 1});
}

void SetBlocks(Resource& texture, std::vector<std::uint8_t> blocks) {
  texture.blocks = std::move(blocks);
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
  if (!format.IsCompressed()) return {};
  if (resource.IsBuffer() || resource.Axes() == 1 || resource.samples > 1)
    return "a compressed format is for 2D and 3D textures and cubes";
  if (resource.size[0] % 4 != 0 || resource.size[1] % 4 != 0)
    return "a compressed texture's width and height must be multiples of 4";
  return resource.blocks.empty() ? "a compressed texture takes its blocks from a DDS file" : "";
}

void GenerateMips(Resource& texture) {
  if (texture.format.IsCompressed()) return;
  const int first = texture.mips;
  while (texture.SizeOf(texture.mips) != texture.SizeOf(texture.mips - 1)) ++texture.mips;
  texture.Allocate();
  for (int mip = first; mip < texture.mips; ++mip) Reduce(texture, mip);
}

Value StoredAs(const Format& format, int channel, const Value& value) {
  if (channel >= format.channels) return Value::Exactly(format.Absent(channel));
  Value stored = value;
  if (format.IsNormalized()) {
    // NaN is stored as 0.
    const Floats range = value.AsFloats().nan ? value.AsFloats() | Floats{0, 0} : value.AsFloats();
    const double nominal = std::isnan(value.Nominal()) ? 0 : value.Nominal();
    const Interval levels = Stored({nominal, range.lo, range.hi}, format.encoding, channel);
    const double steps = StepsOf(format.encoding, channel);
    stored = (format.IsUnorm() ? Converted : ConvertedSigned)(
        static_cast<float>(std::round(levels.value * steps) / steps + 0.0), levels.lo + 0.0,
        levels.hi);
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
