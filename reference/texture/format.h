// The formats of textures, and their texels as a GPU holds them.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "reference/numeric/word.h"

namespace reference {

// Unorm10 has two bits of alpha.
enum class Encoding { Unorm8, Unorm10, Unorm16, Half, Float, Snorm8, Uint, Int };

constexpr bool IsUnorm(Encoding encoding) { return encoding <= Encoding::Unorm16; }
constexpr bool IsNormalized(Encoding encoding) {
  return IsUnorm(encoding) || encoding == Encoding::Snorm8;
}

// From 0 to 1, in a normalized encoding.
constexpr double StepsOf(Encoding encoding, int channel = 0) {
  if (encoding == Encoding::Unorm10) return channel < 3 ? 1023 : 3;
  return encoding == Encoding::Unorm8 ? 255 : encoding == Encoding::Unorm16 ? 65535 : 127;
}

struct Format {
  bool IsInteger() const { return encoding >= Encoding::Uint; }
  bool IsUnorm() const { return reference::IsUnorm(encoding); }
  bool IsNormalized() const { return reference::IsNormalized(encoding); }
  double Steps() const { return StepsOf(encoding); }
  // What a shader reads in a channel that the format lacks.
  Word Absent(int channel) const { return channel < 3 ? 0 : IsInteger() ? 1 : AsWord(1); }

  std::size_t ChannelBytes() const {
    constexpr std::size_t kBytes[] = {1, 1, 2, 2, 4, 1, 4, 4};
    return kBytes[static_cast<int>(encoding)];
  }
  std::size_t Bytes() const { return ChannelBytes() * channels; }

  // As a shader loads it: the bits of a float, unless the format is an integer one.
  Word Channel(const std::uint8_t* texel, int channel) const;
  // Of a format that is not an integer one.
  EIGEN_ALWAYS_INLINE Eigen::Array4f Decode(const std::uint8_t* texel) const {
    if (encoding == Encoding::Unorm8 && channels == 4) return LevelsOf(texel).cast<float>() / 255;
    if (encoding == Encoding::Float && channels == 4)
      return Eigen::Array4f::Map(reinterpret_cast<const float*>(texel));
    return DecodeByChannel(texel);
  }
  // As near as the format allows.
  void Encode(const Eigen::Array4d& numbers, std::uint8_t* texel) const;

  static EIGEN_ALWAYS_INLINE Eigen::Array4i LevelsOf(const std::uint8_t* texel) {
    return {texel[0], texel[1], texel[2], texel[3]};
  }
  Eigen::Array4f DecodeByChannel(const std::uint8_t* texel) const;

  std::string_view name = "rgba8";
  Encoding encoding = Encoding::Unorm8;
  int channels = 4;
  int dxgi = 28;            // its DXGI_FORMAT
  bool blue_first = false;  // on the device. The functions above put red first all the same.
};

// Those that a job's textures may have.
std::span<const Format> ShaderFormats();

// These know the formats of back buffers too, and throw std::logic_error for any other.
const Format& FormatNamed(std::string_view name);
const Format& FormatNumbered(int dxgi);

}  // namespace reference
