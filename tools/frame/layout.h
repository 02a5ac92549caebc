// How a capture keeps a subresource: rows with no padding, a pixel's samples side by side, and
// depth and stencil together, as Direct3D maps them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "frame/capture.h"
#include "reference/texture/format.h"

namespace glassproof::frame {

inline constexpr std::uint64_t kMostResourceBytes = std::uint64_t{1} << 30;

// Bits of Resource::bind.
inline constexpr Word kBindTarget = 0x20, kBindDepth = 0x40;
// Of Resource::misc.
inline constexpr Word kGeneratesMips = 1;

// Of a format that may be typeless, or a view of one plane. Null if it is not known, as video's is.
const reference::Format* TypedFormat(Word dxgi);
// That in which a texture is best shown.
const reference::Format* FormatOf(const Resource& texture);

// An element is a texel, a sample or a compressed block; in a buffer, a word.
struct Layout {
  // The format must be known.
  Layout(const Resource& resource, Word subresource);

  std::size_t Elements() const { return (bytes + element - 1) / element; }

  Word width, height, depth;  // in pixels
  Word block = 1;             // the side of one
  std::size_t element = 4, row = 0, slice = 0, bytes = 0;
};

// Of all its subresources, or 0 if the format is not known.
std::uint64_t BytesOf(const Resource& resource);

// A device may leave anything in the room that a format does not use, so a capture fixes that.
void SettlePadding(const Resource& texture, std::string& bytes);

// The bytes of a box in a subresource, as rows.
struct Rows {
  // No `box` is all of it. One that is empty or reaches outside has no rows.
  Rows(const Resource& resource, Word subresource, const std::vector<Word>& box);

  std::size_t Count() const { return rows * slices; }
  std::size_t Bytes() const { return Count() * length; }
  std::size_t Start(std::size_t index) const {
    return first + index / rows * layout.slice + index % rows * layout.row;
  }

  Layout layout;
  std::size_t first = 0, length = 0, rows = 0, slices = 0;
};

}  // namespace glassproof::frame
