#include "reference/texture/format.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <stdexcept>
#include <string_view>

#include "reference/numeric/precision.h"
#include "reference/texture/srgb.h"

namespace reference {
namespace {

constexpr Format Blocks(std::string_view name, Encoding encoding, int channels, int dxgi,
                        Compression compression) {
  return {name, encoding,   channels, dxgi, channels == 3 ? Order::Rgbx : Order::Rgba,
          32,   compression};
}

constexpr Format kFormats[] = {
    {"rgba8", Encoding::Unorm8, 4, 28},
    {"rg8", Encoding::Unorm8, 2, 49},
    {"r8", Encoding::Unorm8, 1, 61},
    {"rgba16", Encoding::Unorm16, 4, 11},
    {"rg16", Encoding::Unorm16, 2, 35},
    {"r16", Encoding::Unorm16, 1, 56},
    {"rgba16f", Encoding::Half, 4, 10},
    {"rg16f", Encoding::Half, 2, 34},
    {"r16f", Encoding::Half, 1, 54},
    {"rgba32f", Encoding::Float, 4, 2},
    {"rg32f", Encoding::Float, 2, 16},
    {"r32f", Encoding::Float, 1, 41},
    {"rgba8s", Encoding::Snorm8, 4, 31},
    {"rg8s", Encoding::Snorm8, 2, 51},
    {"r8s", Encoding::Snorm8, 1, 63},
    {"rgba16s", Encoding::Snorm16, 4, 13},
    {"rg16s", Encoding::Snorm16, 2, 37},
    {"r16s", Encoding::Snorm16, 1, 58},
    {"rgba8u", Encoding::Uint, 4, 30, Order::Rgba, 8},
    {"rg8u", Encoding::Uint, 2, 50, Order::Rgba, 8},
    {"r8u", Encoding::Uint, 1, 62, Order::Rgba, 8},
    {"rgba8i", Encoding::Int, 4, 32, Order::Rgba, 8},
    {"rg8i", Encoding::Int, 2, 52, Order::Rgba, 8},
    {"r8i", Encoding::Int, 1, 64, Order::Rgba, 8},
    {"rgba16u", Encoding::Uint, 4, 12, Order::Rgba, 16},
    {"rg16u", Encoding::Uint, 2, 36, Order::Rgba, 16},
    {"r16u", Encoding::Uint, 1, 57, Order::Rgba, 16},
    {"rgba16i", Encoding::Int, 4, 14, Order::Rgba, 16},
    {"rg16i", Encoding::Int, 2, 38, Order::Rgba, 16},
    {"r16i", Encoding::Int, 1, 59, Order::Rgba, 16},
    {"rgba32u", Encoding::Uint, 4, 3},
    {"rg32u", Encoding::Uint, 2, 17},
    {"r32u", Encoding::Uint, 1, 42},
    {"rgba32i", Encoding::Int, 4, 4},
    {"rg32i", Encoding::Int, 2, 18},
    {"r32i", Encoding::Int, 1, 43},
    {"rgb32f", Encoding::Float, 3, 6},
    {"rgb32u", Encoding::Uint, 3, 7},
    {"rgb32i", Encoding::Int, 3, 8},
    {"rgba8-srgb", Encoding::Srgb8, 4, 29},
    {"bgra8", Encoding::Unorm8, 4, 87, Order::Bgra},
    {"bgra8-srgb", Encoding::Srgb8, 4, 91, Order::Bgra},
    {"bgrx8", Encoding::Unorm8, 3, 88, Order::Bgrx},
    {"bgrx8-srgb", Encoding::Srgb8, 3, 93, Order::Bgrx},
    {"a8", Encoding::Unorm8, 4, 65, Order::Alpha},
    {"rgb10a2", Encoding::Unorm10, 4, 24},
    {"rgb10a2u", Encoding::Uint, 4, 25, Order::Rgba, 10},
    {"r11g11b10f", Encoding::Float11, 3, 26},
    {"rgb9e5", Encoding::SharedExponent, 3, 67},
    {"b5g6r5", Encoding::Unorm565, 3, 85, Order::Bgra},
    {"bgr5a1", Encoding::Unorm5551, 4, 86, Order::Bgra},
    {"bgra4", Encoding::Unorm4, 4, 115, Order::Bgra},
    {"d16", Encoding::Unorm16, 1, 55},
    {"d24s8", Encoding::Unorm24, 1, 45},
    {"d32f", Encoding::Float, 1, 40},
    {"d32fs8", Encoding::Float, 1, 20},
    Blocks("bc1", Encoding::Unorm8, 4, 71, Compression::Bc1),
    Blocks("bc1-srgb", Encoding::Srgb8, 4, 72, Compression::Bc1),
    Blocks("bc2", Encoding::Unorm8, 4, 74, Compression::Bc2),
    Blocks("bc2-srgb", Encoding::Srgb8, 4, 75, Compression::Bc2),
    Blocks("bc3", Encoding::Unorm8, 4, 77, Compression::Bc3),
    Blocks("bc3-srgb", Encoding::Srgb8, 4, 78, Compression::Bc3),
    Blocks("bc4", Encoding::Unorm16, 1, 80, Compression::Bc4),
    Blocks("bc4s", Encoding::Snorm16, 1, 81, Compression::Bc4),
    Blocks("bc5", Encoding::Unorm16, 2, 83, Compression::Bc5),
    Blocks("bc5s", Encoding::Snorm16, 2, 84, Compression::Bc5),
    Blocks("bc6h", Encoding::Half, 3, 95, Compression::Bc6h),
    Blocks("bc6hs", Encoding::Half, 3, 96, Compression::Bc6h),
    Blocks("bc7", Encoding::Unorm8, 4, 98, Compression::Bc7),
    Blocks("bc7-srgb", Encoding::Srgb8, 4, 99, Compression::Bc7),
};

constexpr Format kBackBuffers[] = {
    {.name = "bgra8", .dxgi = 87, .blue_first = true},
    {.name = "rgba8-srgb", .dxgi = 29},
    {.name = "bgra8-srgb", .dxgi = 91, .blue_first = true},
};

const Format* FormatWith(std::span<const Format> formats, const auto& key, auto field) {
  const auto found = std::ranges::find(formats, key, field);
  return found == formats.end() ? nullptr : &*found;
}

const Format& KnownFormat(const Format* format) {
  if (!format) throw std::logic_error("a texture has an unknown format");
  return *format;
}

template <class Field>
Field FieldOf(const std::uint8_t* texel, int index) {
  Field field;
  std::memcpy(static_cast<void*>(&field), texel + index * sizeof field, sizeof field);
  return field;
}

// The bits of a channel, as they are.
EIGEN_ALWAYS_INLINE Word RawChannel(const Format& format, const std::uint8_t* texel, int channel) {
  const int bits = format.BitsOf(channel);
  if (format.order == Order::Rgba) {
    if (bits == 8) return texel[channel];
    if (bits == 16) return FieldOf<std::uint16_t>(texel, channel);
    if (bits == 32) return FieldOf<Word>(texel, channel);
  }
  const int first = format.FirstBitOf(channel);
  Word field = 0;
  for (int byte = (first + bits - 1) / 8; byte >= first / 8; --byte)
    field = field << 8 | texel[byte];
  return field >> first % 8 & ((Word{1} << bits) - 1);
}

std::int32_t SignExtended(Word field, int bits) {
  return static_cast<std::int32_t>(field << (32 - bits)) >> (32 - bits);
}

float FromHalfBits(Word bits) {
  return Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits));
}

Word ToHalfBits(float number) {
  return Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(number));
}

// A float of 10 or 11 bits is a float16 without its sign and its last bits.
Word ToSmallFloat(float number, int bits, double largest) {
  const int dropped = 15 - bits;
  if (std::isnan(number)) return (Word{1} << bits) - 1;
  if (number <= 0) return 0;
  if (!std::isinf(number)) number = std::min(number, static_cast<float>(largest));
  return (ToHalfBits(number) + (Word{1} << (dropped - 1))) >> dropped;
}

// Three fractions of nine bits under the exponent that the largest needs.
Word ToSharedExponent(const Eigen::Array4d& numbers, double largest) {
  const Eigen::Array3d color = (numbers.head<3>() > 0).select(numbers.head<3>().min(largest), 0);
  int exponent = 0;
  while (std::ldexp(color.maxCoeff(), 24 - exponent) >= 511.5) ++exponent;
  Word packed = static_cast<Word>(exponent) << 27;
  for (int c = 0; c < 3; ++c)
    packed |= static_cast<Word>(std::lround(std::ldexp(color[c], 24 - exponent))) << 9 * c;
  return packed;
}

// Bits above the channel's own may be set.
Word EncodedChannel(const Format& format, int channel, double exact) {
  const auto number = static_cast<float>(exact);
  if (format.IsSrgb() && channel < 3) return NearestSrgbLevel(number);
  if (format.IsNormalized()) {
    const double size = std::isnan(number) ? 0 : std::min(std::abs(number), 1.0f);
    const auto count = static_cast<int>(std::floor(size * StepsOf(format.encoding, channel) + 0.5));
    return number >= 0 ? count : format.IsUnorm() ? 0 : -count;
  }
  if (format.encoding == Encoding::Half) return ToHalfBits(number);
  if (format.encoding == Encoding::Float) return AsWord(number);
  if (format.encoding == Encoding::Float11)
    return ToSmallFloat(number, format.BitsOf(channel), format.Largest(channel));
  if (format.integer_bits < 32)
    exact = std::clamp(exact, format.Least(channel), format.Largest(channel));
  return static_cast<Word>(std::llround(exact));
}

}  // namespace

std::span<const Format> ShaderFormats() { return kFormats; }
const Format* FindFormat(int dxgi) { return FormatWith(kFormats, dxgi, &Format::dxgi); }

const Format& FormatNamed(std::string_view name) {
  return KnownFormat(FormatWith(kFormats, name, &Format::name));
}

const Format& FormatNumbered(int dxgi) {
  const Format* of_back_buffer = FormatWith(kBackBuffers, dxgi, &Format::dxgi);
  return KnownFormat(of_back_buffer ? of_back_buffer : FindFormat(dxgi));
}

double Format::Largest(int channel) const {
  switch (encoding) {
    case Encoding::Half: return kLargestHalf;
    case Encoding::Float: return std::numeric_limits<float>::max();
    case Encoding::Float11: return channel < 2 ? 65024 : 64512;
    case Encoding::SharedExponent: return 65408;
    case Encoding::Uint: return static_cast<double>((std::int64_t{1} << BitsOf(channel)) - 1);
    case Encoding::Int: return static_cast<double>((std::int64_t{1} << (BitsOf(channel) - 1)) - 1);
    default: return 1;
  }
}

double Format::Least(int channel) const {
  if (encoding == Encoding::Int) return -Largest(channel) - 1;
  const bool has_sign =
      IsSnorm(encoding) || encoding == Encoding::Half || encoding == Encoding::Float;
  return has_sign ? -Largest(channel) : 0;
}

int Format::FirstBitOf(int channel) const {
  if (order == Order::Alpha) return 0;
  const bool reversed = order == Order::Bgra || order == Order::Bgrx;
  int first = 0;
  for (int c = 0; c < 3; ++c)
    first += (reversed && channel < 3 ? c > channel : c < channel) ? BitsOf(c) : 0;
  return first;
}

Word Format::Channel(const std::uint8_t* texel, int channel) const {
  if (!Has(channel)) return Absent(channel);
  const Word field = RawChannel(*this, texel, channel);
  const auto share = [&](int steps) {
    return AsWord(std::max(
        static_cast<float>(steps) / static_cast<float>(StepsOf(encoding, channel)), -1.0f));
  };
  switch (encoding) {
    case Encoding::Float:
    case Encoding::Uint: return field;
    case Encoding::Int: return SignExtended(field, BitsOf(channel));
    case Encoding::Half: return AsWord(FromHalfBits(field));
    case Encoding::Float11: return AsWord(FromHalfBits(field << (15 - BitsOf(channel))));
    case Encoding::SharedExponent:
      return AsWord(static_cast<float>(field) * AsFloat((RawChannel(*this, texel, 3) + 103) << 23));
    case Encoding::Snorm8:
    case Encoding::Snorm16: return share(SignExtended(field, BitsOf(channel)));
    default:
      return IsSrgb() && channel < 3 ? AsWord(SrgbLevels()[field]) : share(static_cast<int>(field));
  }
}

Eigen::Array4f Format::DecodeByChannel(const std::uint8_t* texel) const {
  const auto number = [&](int channel) { return AsFloat(Channel(texel, channel)); };
  return {number(0), number(1), number(2), number(3)};
}

void Format::Encode(const Eigen::Array4d& numbers, std::uint8_t* texel) const {
  if (IsRgba8() && std::isfinite(numbers.sum())) {
    const Eigen::Array4d levels = numbers.max(0).min(1).cast<float>().cast<double>() * 255 + 0.5;
    for (int c = 0; c < 4; ++c) texel[c] = static_cast<std::uint8_t>(levels[c]);
    return;
  }
  std::uint64_t packed[2] = {};
  if (encoding == Encoding::SharedExponent) packed[0] = ToSharedExponent(numbers, Largest(0));
  for (int c = 0; c < 4 && encoding != Encoding::SharedExponent; ++c) {
    if (!Has(c)) continue;
    const int first = FirstBitOf(c);
    const std::uint64_t mask = (std::uint64_t{1} << BitsOf(c)) - 1;
    packed[first / 64] |= (EncodedChannel(*this, c, numbers[c]) & mask) << first % 64;
  }
  std::memcpy(texel, packed, Bytes());
}

}  // namespace reference
