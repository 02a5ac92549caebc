// The header of a DirectDraw Surface, with or without its DX10 part. Errors give the cause alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace glassproof {

inline constexpr std::size_t kMostDdsHeaderBytes = 148;

struct DdsHeader {
  enum class Kind { Texture1D, Texture2D, Texture3D, Cube };

  Kind kind = Kind::Texture2D;
  int width = 1, height = 1, depth = 1;
  int layers = 1;  // six for each cube
  int mips = 1;
  int dxgi = 0;  // which a legacy file has as DirectXTK's loader would choose it
  // Of a legacy layout that DXGI lacks, such as 24 bits: its size, and where its channels are.
  int packed_bytes = 0;
  std::array<std::uint32_t, 4> masks{};
  std::size_t bytes = 0;  // of the header. Layers follow it, each with all its mips.
};

inline bool IsDds(std::string_view bytes) { return bytes.starts_with("DDS "); }
DdsHeader ParseDdsHeader(std::string_view bytes);

}  // namespace glassproof
