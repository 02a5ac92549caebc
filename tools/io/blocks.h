// Block-compressed texels, BC1 to BC7. Formats go by their DXGI_FORMAT.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace glassproof {

bool IsBlockCompressed(int dxgi);
std::size_t BytesOfBlocks(int dxgi, int width, int height);

// BC1, BC2, BC3 and BC7 become R8G8B8A8_UNORM, or its sRGB kind. The first three are then within a
// level of their ideal value. BC4 and BC5 become floats, and BC6H becomes four halves.
struct DecodedBlocks {
  int dxgi = 0;
  std::vector<std::uint8_t> texels;  // row by row
};

// One surface, of any size. Throws InputError if the blocks are too few, or the format has none.
DecodedBlocks DecodeBlocks(int dxgi, std::span<const std::uint8_t> blocks, int width, int height);

}  // namespace glassproof
