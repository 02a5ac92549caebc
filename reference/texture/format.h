// The formats of textures, and their texels as a GPU holds them.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "reference/numeric/word.h"

namespace reference {

enum class Encoding {
  Unorm8,
  Unorm10,  // with two bits of alpha
  Unorm16,
  Unorm24,
  Unorm565,
  Unorm5551,
  Unorm4,
  Srgb8,  // its alpha is linear
  Half,
  Float,
  Float11,  // its blue has ten bits
  SharedExponent,
  Snorm8,
  Snorm16,
  Uint,
  Int
};

// Whether it holds numbers from 0 to 1.
constexpr bool IsUnorm(Encoding encoding) { return encoding <= Encoding::Srgb8; }
constexpr bool IsSnorm(Encoding encoding) {
  return encoding == Encoding::Snorm8 || encoding == Encoding::Snorm16;
}
constexpr bool IsNormalized(Encoding encoding) { return IsUnorm(encoding) || IsSnorm(encoding); }

// Of each encoding's channels. An integer format may have fewer.
inline constexpr std::uint8_t kChannelBits[][4] = {
    {8, 8, 8, 8},     {10, 10, 10, 2},  {16, 16, 16, 16}, {24, 8, 0, 0},
    {5, 6, 5, 0},     {5, 5, 5, 1},     {4, 4, 4, 4},     {8, 8, 8, 8},
    {16, 16, 16, 16}, {32, 32, 32, 32}, {11, 11, 10, 0},  {9, 9, 9, 5},
    {8, 8, 8, 8},     {16, 16, 16, 16}, {32, 32, 32, 32}, {32, 32, 32, 32}};

// From 0 to 1, in a normalized encoding.
constexpr double StepsOf(Encoding encoding, int channel = 0) {
  const int bits = kChannelBits[static_cast<int>(encoding)][channel] - (IsSnorm(encoding) ? 1 : 0);
  return bits == 0 ? 1 : static_cast<double>((std::int64_t{1} << bits) - 1);
}

// The channels of a texel, from its lowest bits up. An x is room that holds nothing.
enum class Order { Rgba, Rgbx, Bgra, Bgrx, Alpha };

enum class Compression { None, Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7 };

// A compressed format's texels are those that its blocks decode to.
struct Format {
  bool IsInteger() const { return encoding >= Encoding::Uint; }
  bool IsUnorm() const { return reference::IsUnorm(encoding); }
  bool IsNormalized() const { return reference::IsNormalized(encoding); }
  bool IsSrgb() const { return encoding == Encoding::Srgb8; }
  bool IsCompressed() const { return compression != Compression::None; }
  // A depth format's one channel is the depth. Its stencil is no part of a texel here.
  bool IsDepth() const { return name.starts_with('d'); }
  bool HasStencil() const { return IsDepth() && name.ends_with("s8"); }
  double Steps() const { return StepsOf(encoding); }
  // The largest finite number that a channel holds, and the least.
  double Largest(int channel) const;
  double Least(int channel) const;

  bool Has(int channel) const { return order == Order::Alpha ? channel == 3 : channel < channels; }
  // What a shader reads in a channel that the format lacks.
  Word Absent(int channel) const { return channel < 3 ? 0 : IsInteger() ? 1 : AsWord(1); }

  int BitsOf(int channel) const {
    if (!IsInteger()) return kChannelBits[static_cast<int>(encoding)][channel];
    return integer_bits == 10 && channel == 3 ? 2 : integer_bits;
  }
  int FirstBitOf(int channel) const;
  std::size_t ChannelBytes() const { return (BitsOf(0) + 7) / 8; }
  std::size_t Bytes() const {
    const int bits = BitsOf(0);
    if (bits < 8) return 2;
    if (bits % 8 != 0 || bits == 24) return 4;
    const bool padded = order == Order::Rgbx || order == Order::Bgrx;
    return ChannelBytes() * (padded ? 4 : order == Order::Alpha ? 1 : channels);
  }
  // Of 4 x 4 texels.
  std::size_t BlockBytes() const {
    return compression == Compression::Bc1 || compression == Compression::Bc4 ? 8 : 16;
  }

  // As a shader loads it: the bits of a float, unless the format is an integer one.
  Word Channel(const std::uint8_t* texel, int channel) const;
  // Of a format that is not an integer one.
  EIGEN_ALWAYS_INLINE Eigen::Array4f Decode(const std::uint8_t* texel) const {
    if (IsRgba8()) return LevelsOf(texel).cast<float>() / 255;
    if (encoding == Encoding::Float && channels == 4)
      return Eigen::Array4f::Map(reinterpret_cast<const float*>(texel));
    return DecodeByChannel(texel);
  }
  // As near as the format allows. The numbers are those that a shader would load: linear, for sRGB.
  void Encode(const Eigen::Array4d& numbers, std::uint8_t* texel) const;

  bool IsRgba8() const {
    return encoding == Encoding::Unorm8 && channels == 4 && order == Order::Rgba;
  }
  static EIGEN_ALWAYS_INLINE Eigen::Array4i LevelsOf(const std::uint8_t* texel) {
    return {texel[0], texel[1], texel[2], texel[3]};
  }
  Eigen::Array4f DecodeByChannel(const std::uint8_t* texel) const;

  std::string_view name = "rgba8";
  Encoding encoding = Encoding::Unorm8;
  int channels = 4;
  int dxgi = 28;  // its DXGI_FORMAT
  Order order = Order::Rgba;
  int integer_bits = 32;
  Compression compression = Compression::None;
  bool blue_first = false;  // of a back buffer, whose red and blue are swapped as it is read back
};

// Those that a job's textures and vertices may have.
std::span<const Format> ShaderFormats();

// Null if there is none.
const Format* FindFormat(int dxgi);
// Throws std::logic_error if there is none.
const Format& FormatNamed(std::string_view name);

// Of a surface of the glass. An sRGB one is written by a copy, so its bytes are what counts.
const Format& FormatNumbered(int dxgi);

}  // namespace reference
