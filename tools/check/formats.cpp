#include "check/formats.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "judge/judge.h"

namespace glassproof {
namespace {

using dxbc::AsFloat, dxbc::AsWord, dxbc::Encoding;

constexpr PixelFormat kFormats[] = {
    {{"rgba8", Encoding::Unorm8, 4}, 28},  {{"rg8", Encoding::Unorm8, 2}, 49},
    {{"r8", Encoding::Unorm8, 1}, 61},     {{"rgba16", Encoding::Unorm16, 4}, 11},
    {{"r16", Encoding::Unorm16, 1}, 56},   {{"rgba16f", Encoding::Half, 4}, 10},
    {{"rg16f", Encoding::Half, 2}, 34},    {{"r16f", Encoding::Half, 1}, 54},
    {{"rgba32f", Encoding::Float, 4}, 2},  {{"rg32f", Encoding::Float, 2}, 16},
    {{"r32f", Encoding::Float, 1}, 41},    {{"rgba32u", Encoding::Uint, 4}, 3},
    {{"rg32u", Encoding::Uint, 2}, 17},    {{"r32u", Encoding::Uint, 1}, 42},
    {{"rgba32i", Encoding::Int, 4}, 4},    {{"rg32i", Encoding::Int, 2}, 18},
    {{"r32i", Encoding::Int, 1}, 43},      {{"d32f", Encoding::Float, 1}, 40},
    {{"rgba8s", Encoding::Snorm8, 4}, 31},
};

std::size_t ChannelBytes(const dxbc::Format& format) {
  if (format.encoding == Encoding::Unorm8 || format.encoding == Encoding::Snorm8) return 1;
  return format.encoding <= Encoding::Half ? 2 : 4;
}

}  // namespace

std::span<const PixelFormat> PixelFormats() { return kFormats; }

const PixelFormat& FormatNamed(std::string_view name) {
  return *std::ranges::find(kFormats, name, [](const PixelFormat& one) { return one.format.name; });
}

std::vector<std::string_view> FormatNames() {
  std::vector<std::string_view> names;
  for (const PixelFormat& one : kFormats) names.push_back(one.format.name);
  return names;
}

std::size_t TexelBytes(const dxbc::Format& format) {
  return ChannelBytes(format) * format.channels;
}

void EncodeTexel(const dxbc::Format& format, const Word* words, std::byte* to) {
  for (int c = 0; c < format.channels; ++c) {
    const float number = AsFloat(words[c]);
    Word bits = words[c];
    if (format.IsNormalized()) {
      const float clamped = std::clamp(number, format.IsUnorm() ? 0.0f : -1.0f, 1.0f);
      bits = static_cast<Word>(std::isnan(number) ? 0 : std::lround(clamped * format.Steps()));
    }
    if (format.encoding == Encoding::Half)
      bits = Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(number));
    std::memcpy(to + c * ChannelBytes(format), &bits, ChannelBytes(format));
  }
}

void DecodeTexel(const dxbc::Format& format, const std::byte* from, Word* words) {
  for (int c = 0; c < 4; ++c) {
    Word bits = 0;
    if (c < format.channels)
      std::memcpy(&bits, from + c * ChannelBytes(format), ChannelBytes(format));
    if (format.IsUnorm()) {
      bits = AsWord(static_cast<float>(bits / format.Steps()));
    } else if (format.IsNormalized()) {
      bits = AsWord(
          static_cast<float>(std::max(static_cast<std::int8_t>(bits) / format.Steps(), -1.0)));
    } else if (format.encoding == Encoding::Half) {
      bits = AsWord(static_cast<float>(
          Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits))));
    }
    words[c] = c < format.channels ? bits : format.Absent(c);
  }
}

void AddTexel(dxbc::Resource& to, const Eigen::Array4d& channels) {
  Word words[4];
  for (int c = 0; c < 4; ++c) {
    words[c] = to.format.IsInteger() ? static_cast<Word>(std::llround(channels[c]))
                                     : AsWord(static_cast<float>(channels[c]));
  }
  std::byte bytes[16];
  EncodeTexel(to.format, words, bytes);
  DecodeTexel(to.format, bytes, words);
  to.words.insert(to.words.end(), words, words + 4);
}

void GenerateMips(dxbc::Resource& texture) {
  for (; texture.SizeOf(texture.mips) != texture.SizeOf(texture.mips - 1); ++texture.mips) {
    const dxbc::Int3 from = texture.SizeOf(texture.mips - 1), to = texture.SizeOf(texture.mips);
    const std::size_t start = texture.StartOf(texture.mips - 1);
    for (int texel = 0; texel < to[0] * to[1] * to[2]; ++texel) {
      Eigen::Array4d sum = Eigen::Array4d::Zero();
      for (int corner = 0; corner < 8; ++corner) {
        dxbc::Int3 at{texel % to[0], texel / to[0] % to[1], texel / to[0] / to[1]};
        for (int axis = 0; axis < 3; ++axis) {
          if (from[axis] != to[axis]) at[axis] = 2 * at[axis] + (corner >> axis & 1);
        }
        const Word* words =
            &texture
                 .words[4 * (start + (static_cast<std::size_t>(at[2]) * from[1] + at[1]) * from[0] +
                             at[0])];
        for (int c = 0; c < 4; ++c)
          sum[c] += texture.format.IsInteger() ? 1.0 * words[c] : AsFloat(words[c]);
      }
      AddTexel(texture, sum / 8);
    }
  }
}

Region PictureBounds(const dxbc::Resource& resource) {
  constexpr int kRow = 512;
  const int count = resource.size[0];
  return resource.IsBuffer() ? Region::OfSize(std::min(count, kRow), (count + kRow - 1) / kRow)
                             : resource.Bounds();
}

Image8 PictureOf(const dxbc::Resource& resource, int channels, double white) {
  const Region bounds = PictureBounds(resource);
  return Image8::Of(bounds, [&](int x, int y) -> Rgba8 {
    const std::size_t element = static_cast<std::size_t>(y) * bounds.Width() + x;
    if (element >= resource.StartOf(1)) return {};
    Eigen::Array4d color(0, 0, 0, 1);
    for (int c = 0; c < (resource.Typed() ? std::min(resource.format.channels, channels) : 3);
         ++c) {
      const std::size_t word = resource.Typed() ? 4 * element + c : element;
      const Word bits =
          resource.words.empty() ? resource.values[word].nominal : resource.words[word];
      const bool whole =
          resource.Typed() ? resource.format.IsInteger() : !std::isnormal(AsFloat(bits));
      color[c] = whole ? (c == 3 ? 1 : (bits & 255) / 255.0) : AsFloat(bits) / (c < 3 ? white : 1);
    }
    return Depict(Quantity::Channels, color, bounds);
  });
}

}  // namespace glassproof
