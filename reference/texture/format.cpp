#include "reference/texture/format.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string_view>

namespace reference {
namespace {

constexpr std::size_t kOfBackBuffers = 4;
constexpr Format kFormats[] = {
    {"rgba8", Encoding::Unorm8, 4, 28},
    {"rg8", Encoding::Unorm8, 2, 49},
    {"r8", Encoding::Unorm8, 1, 61},
    {"rgba16", Encoding::Unorm16, 4, 11},
    {"r16", Encoding::Unorm16, 1, 56},
    {"rgba16f", Encoding::Half, 4, 10},
    {"rg16f", Encoding::Half, 2, 34},
    {"r16f", Encoding::Half, 1, 54},
    {"rgba32f", Encoding::Float, 4, 2},
    {"rg32f", Encoding::Float, 2, 16},
    {"r32f", Encoding::Float, 1, 41},
    {"rgba32u", Encoding::Uint, 4, 3},
    {"rg32u", Encoding::Uint, 2, 17},
    {"r32u", Encoding::Uint, 1, 42},
    {"rgba32i", Encoding::Int, 4, 4},
    {"rg32i", Encoding::Int, 2, 18},
    {"r32i", Encoding::Int, 1, 43},
    {"d32f", Encoding::Float, 1, 40},
    {"rgba8s", Encoding::Snorm8, 4, 31},
    // Of back buffers alone. An sRGB one is written by a copy, so its bytes are what counts.
    {"bgra8", Encoding::Unorm8, 4, 87, true},
    {"rgba8-srgb", Encoding::Unorm8, 4, 29},
    {"bgra8-srgb", Encoding::Unorm8, 4, 91, true},
    {"rgb10a2", Encoding::Unorm10, 4, 24},
};

const Format& FormatWith(const auto& key, auto field) {
  const auto* found = std::ranges::find(kFormats, key, field);
  if (found == std::end(kFormats)) throw std::logic_error("a texture has an unknown format");
  return *found;
}

template <class Field>
Field FieldOf(const std::uint8_t* texel, int index) {
  Field field;
  std::memcpy(static_cast<void*>(&field), texel + index * sizeof field, sizeof field);
  return field;
}

template <class Field>
void SetField(std::uint8_t* texel, int index, Field field) {
  std::memcpy(texel + index * sizeof field, &field, sizeof field);
}

}  // namespace

std::span<const Format> ShaderFormats() { return {kFormats, std::size(kFormats) - kOfBackBuffers}; }
const Format& FormatNamed(std::string_view name) { return FormatWith(name, &Format::name); }
const Format& FormatNumbered(int dxgi) { return FormatWith(dxgi, &Format::dxgi); }

Word Format::Channel(const std::uint8_t* texel, int channel) const {
  if (channel >= channels) return Absent(channel);
  const auto share = [&](int steps) {
    return AsWord(static_cast<float>(steps) / static_cast<float>(StepsOf(encoding, channel)));
  };
  switch (encoding) {
    case Encoding::Unorm8: return share(texel[channel]);
    case Encoding::Unorm10:
      return share(static_cast<int>(FieldOf<Word>(texel, 0) >> 10 * channel & 1023));
    case Encoding::Unorm16: return share(FieldOf<std::uint16_t>(texel, channel));
    case Encoding::Snorm8: return share(std::max<int>(FieldOf<std::int8_t>(texel, channel), -127));
    case Encoding::Half: return AsWord(FieldOf<Eigen::half>(texel, channel));
    default: return FieldOf<Word>(texel, channel);
  }
}

Eigen::Array4f Format::DecodeByChannel(const std::uint8_t* texel) const {
  const auto number = [&](int channel) { return AsFloat(Channel(texel, channel)); };
  return {number(0), number(1), number(2), number(3)};
}

void Format::Encode(const Eigen::Array4d& numbers, std::uint8_t* texel) const {
  if (encoding == Encoding::Unorm8 && channels == 4 && std::isfinite(numbers.sum())) {
    const Eigen::Array4d levels = numbers.max(0).min(1).cast<float>().cast<double>() * 255 + 0.5;
    for (int c = 0; c < 4; ++c) texel[c] = static_cast<std::uint8_t>(levels[c]);
    return;
  }
  Word packed = 0;
  for (int c = 0; c < channels; ++c) {
    const auto number = static_cast<float>(numbers[c]);
    const auto steps = [&] {
      const double size = std::isnan(number) ? 0 : std::min(std::abs(number), 1.0f);
      const auto count = static_cast<int>(std::floor(size * StepsOf(encoding, c) + 0.5));
      return number >= 0 ? count : IsUnorm() ? 0 : -count;
    };
    switch (encoding) {
      case Encoding::Unorm8:
      case Encoding::Snorm8: SetField(texel, c, static_cast<std::uint8_t>(steps())); break;
      case Encoding::Unorm10: SetField(texel, 0, packed |= Word(steps()) << 10 * c); break;
      case Encoding::Unorm16: SetField(texel, c, static_cast<std::uint16_t>(steps())); break;
      case Encoding::Half: SetField(texel, c, Eigen::half(number)); break;
      case Encoding::Float: SetField(texel, c, number); break;
      default: SetField(texel, c, static_cast<Word>(std::llround(numbers[c])));
    }
  }
}

}  // namespace reference
