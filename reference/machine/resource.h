// The textures and buffers that a shader reads and writes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "reference/machine/value.h"
#include "reference/texture/storage.h"

namespace reference::dxbc {

using Int3 = std::array<int, 3>;

// Whether a shader wrote an element. If only nominally, a device may also leave it as it was.
enum class Written : std::uint8_t { No, Nominally, Surely };

// What drew a depth. The same again gives the same bits.
struct Author {
  Word shader = 0;     // how its position was computed; 0 if nothing is known
  Word primitive = 0;  // its place in its draw
  Word corners = 0;    // a hash of where it lay
};

struct Resource {
  bool Typed() const { return dimension != Dimension::Raw && dimension != Dimension::Structured; }
  bool IsBuffer() const { return dimension <= Dimension::Structured; }
  bool IsCube() const {
    return dimension == Dimension::TextureCube || dimension == Dimension::TextureCubeArray;
  }
  // A cube's layers are its faces.
  bool Layered() const {
    return dimension == Dimension::Texture1DArray || dimension == Dimension::Texture2DArray ||
           dimension == Dimension::Texture2DMSArray || IsCube();
  }
  // How many axes a filter works along.
  int Axes() const {
    return dimension == Dimension::Texture3D ? 3 : dimension >= Dimension::Texture2D ? 2 : 1;
  }
  // How many say where to sample. An array's layer is the coordinate after those.
  int Coordinates() const { return IsCube() ? 3 : Axes(); }
  int Width() const { return size[0] / samples; }  // in pixels

  Int3 SizeOf(int mip) const;
  std::size_t StartOf(int mip) const;  // in elements
  std::size_t Elements() const { return StartOf(mips); }
  std::size_t WordsPerElement() const { return Typed() ? 4 : 1; }
  std::size_t Channels() const { return Typed() ? format.channels : 1; }  // those words that count
  // Slices lie below one another.
  Region Bounds() const { return {left, top, left + size[0], top + size[1] * size[2]}; }
  std::size_t ElementAt(int x, int y) const {
    return static_cast<std::size_t>(y - top) * size[0] + (x - left);
  }
  std::size_t ElementBytes() const { return Typed() ? format.Bytes() : 4; }
  bool HasContents() const { return !words.empty() || !values.empty(); }
  Resource Shape() const { return {dimension, format, size, mips, stride, left, top, samples}; }
  bool Wrote(std::size_t element) const { return written[element] != Written::No; }

  // Makes room for known contents in all its mips. What is new is zero.
  void Allocate() { words.resize((Elements() * ElementBytes() + 3) / 4); }
  const std::uint8_t* BytesOf(std::size_t element) const {
    return reinterpret_cast<const std::uint8_t*>(words.data()) + element * ElementBytes();
  }
  std::uint8_t* BytesOf(std::size_t element) {
    return reinterpret_cast<std::uint8_t*>(words.data()) + element * ElementBytes();
  }
  // As near as the format allows.
  void SetTexel(std::size_t element, const Eigen::Array4d& channels) {
    format.Encode(channels, BytesOf(element));
  }
  // Of a compressed texture: where a mip's blocks start, in bytes.
  std::size_t BlocksBefore(int mip) const;
  // The first mip.
  RawTexels Texels() const { return {BytesOf(0), Bounds(), format}; }

  // A texel counts as four words, whatever its format. This is one of known contents, converted.
  Word Bits(std::size_t word) const {
    return Typed() ? format.Channel(BytesOf(word / 4), static_cast<int>(word % 4)) : words[word];
  }
  // Whether a device may read its texels as other numbers than we do, and by how much.
  bool IsDoubtful() const;
  float DoubtOf(std::size_t word, float texel) const;
  // All that a shader may load there.
  Value Load(std::size_t word) const;
  // All that a channel may hold.
  Value AnyValue(int channel) const;

  Dimension dimension = Dimension::Texture2D;
  Format format;
  Int3 size{0, 1, 1};  // in texels and layers. A raw or structured buffer's is in words.
  int mips = 1;
  Word stride = 0;        // of a structure, in words
  int left = 0, top = 0;  // of one that is only a part of a texture
  int samples = 1;        // of a pixel. They lie side by side, and each counts in `size[0]`.

  // The contents, mip after mip, as a GPU keeps them. Contents that are known only within bounds
  // are `values`, four for a texel.
  std::vector<Word> words;
  std::vector<Value> values;
  std::vector<Written> written;  // of an executed output
  std::vector<Author> authors;   // of depths that draws have written, where that is known

  // A compressed texture has its decoded texels in `words`, and these for the device: mip after
  // mip, and in each mip layer after layer.
  std::vector<std::uint8_t> blocks;
  // For each of its texels, a byte a channel: how far a device's decoder may stray, in kDoubtSteps.
  std::vector<Word> doubts;
};

inline constexpr float kDoubtStep = 0x1p-11f;

// Gives a compressed texture the blocks that its `words` were decoded from.
void SetBlocks(Resource& texture, std::vector<std::uint8_t> blocks);

enum class Usage { Read, Compare, Draw, Depth, Unordered };

// Why Direct3D 11 cannot use a resource of that format and shape so. Empty if it can.
std::string_view ObstacleTo(Usage usage, const Resource& resource);

// Adds every smaller mip to a texture of known contents, by averaging. A compressed one keeps
// the mips that it has.
void GenerateMips(Resource& texture);

// What a format may hold once a value is stored in it.
Value StoredAs(const Format& format, int channel, const Value& value);

}  // namespace reference::dxbc
