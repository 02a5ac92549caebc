// The textures and buffers that a shader reads and writes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "reference/machine/value.h"
#include "reference/types/region.h"

namespace reference::dxbc {

enum class Encoding { Unorm8, Unorm16, Half, Float, Snorm8, Uint, Int };

struct Format {
  bool IsInteger() const { return encoding >= Encoding::Uint; }
  bool IsUnorm() const { return encoding <= Encoding::Unorm16; }
  bool IsNormalized() const { return IsUnorm() || encoding == Encoding::Snorm8; }
  // From 0 to 1, in a normalized format.
  double Steps() const { return encoding == Encoding::Unorm8 ? 255 : IsUnorm() ? 65535 : 127; }
  // What a shader reads in a channel that the format lacks.
  Word Absent(int channel) const { return channel < 3 ? 0 : IsInteger() ? 1 : AsWord(1); }

  std::string_view name = "rgba8";
  Encoding encoding = Encoding::Unorm8;
  int channels = 4;
};

using Int3 = std::array<int, 3>;

struct Resource {
  bool Typed() const { return dimension != Dimension::Raw && dimension != Dimension::Structured; }
  bool IsBuffer() const { return dimension <= Dimension::Structured; }
  bool Layered() const {
    return dimension == Dimension::Texture1DArray || dimension == Dimension::Texture2DArray;
  }
  // How many axes a filter works along. An array's layer is the coordinate after those.
  int Axes() const {
    return dimension == Dimension::Texture3D ? 3 : dimension >= Dimension::Texture2D ? 2 : 1;
  }

  Int3 SizeOf(int mip) const;
  std::size_t StartOf(int mip) const;  // in elements
  std::size_t Elements() const { return StartOf(mips); }
  std::size_t WordsPerElement() const { return Typed() ? 4 : 1; }
  std::size_t Channels() const { return Typed() ? format.channels : 1; }  // those words that count
  LiquidGlass::Region Bounds() const {
    return LiquidGlass::Region::OfSize(size[0], size[1] * size[2]);
  }

  // A word as a shader loads it.
  Value Load(std::size_t word) const;
  // All that a channel may hold.
  Value AnyValue(int channel) const;

  Dimension dimension = Dimension::Texture2D;
  Format format;
  Int3 size{0, 1, 1};  // in texels and layers. A raw or structured buffer's is in words.
  int mips = 1;
  Word stride = 0;  // of a structure, in words

  // The contents, mip after mip. A texel is four words, which are floats unless its format is an
  // integer one. Contents that are known only within bounds are `values`, and then have no `words`.
  std::vector<Word> words;
  std::vector<Value> values;
  // Of an executed output: whether the shader wrote each element.
  std::vector<std::uint8_t> written;
};

// What a format may hold once a value is stored in it.
Value StoredAs(const Format& format, int channel, const Value& value);

}  // namespace reference::dxbc
