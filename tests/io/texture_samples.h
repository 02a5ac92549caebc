// Small texture files, for the tests and the fuzzer.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>

#include "io/exr.h"
#include "tests/io/mesh_samples.h"

namespace glassproof {

struct DdsSample {
  // A legacy header has `four_cc` or `masks`.
  std::string With(const std::string& texels) const {
    const bool dx10 = dxgi != 0;
    const std::uint32_t volume = depth > 0 ? 0x800000 : 0;
    std::string bytes =
        "DDS " + RawNumbers<std::uint32_t>({124, 0x1007 | volume, height, width, 0, depth, mips});
    bytes.resize(76);
    bytes += RawNumbers<std::uint32_t>({32, dx10 || bits == 0 ? 4 : pixel_flags}) +
             (dx10 ? "DX10" : four_cc);
    bytes += RawNumbers<std::uint32_t>(
        {bits, masks[0], masks[1], masks[2], masks[3], 0x1000, faces, 0, 0, 0});
    if (dx10)
      bytes += RawNumbers<std::uint32_t>({dxgi, depth > 0 ? 4u : 3u, faces ? 4u : 0u, count, 0});
    return bytes + texels;
  }

  std::uint32_t dxgi = 0, width = 1, height = 1, depth = 0, mips = 1, count = 1;
  std::uint32_t faces = 0;  // kAllFaces for a cube
  std::string four_cc = std::string(4, 0);
  std::uint32_t pixel_flags = 0x40, bits = 0;
  std::array<std::uint32_t, 4> masks{};
};
inline constexpr std::uint32_t kAllFaces = 0xfe00;

// The bytes 0, 1, 2 and on.
inline std::string Counting(int bytes) {
  std::string counted;
  for (int i = 0; i < bytes; ++i) counted += static_cast<char>(i);
  return counted;
}

inline std::string TgaOf(int kind, int width, int height, int bits, int descriptor,
                         const std::string& pixels) {
  std::string header(18, 0);
  header[2] = static_cast<char>(kind);
  header[12] = static_cast<char>(width), header[13] = static_cast<char>(width >> 8);
  header[14] = static_cast<char>(height), header[15] = static_cast<char>(height >> 8);
  header[16] = static_cast<char>(bits), header[17] = static_cast<char>(descriptor);
  return header + pixels;
}

// One row of eight pixels in runs, each (4, 2, 1).
inline std::string RunLengthHdr() {
  return "#?PROGRAM\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n" +
         RawNumbers<std::uint8_t>({2, 2, 0, 8, 136, 128, 136, 64, 135, 32, 1, 32, 136, 131});
}

inline std::string ExrOf(int width, const char* channels, std::initializer_list<float> numbers) {
  const std::string bytes = RawNumbers(numbers);
  const auto height = static_cast<int>(numbers.size() / std::strlen(channels)) / width;
  return EncodeExr({width, height, channels, false, {bytes.begin(), bytes.end()}});
}

// Each entry is ten times its place.
inline constexpr const char* kSmallLut =
    "TITLE \"a # b\"\nLUT_3D_SIZE 2\n0 0 0\n10 0 0\n0 10 0\n10 10 0\n0 0 10\n10 0 10\n0 10 10\n10 "
    "10 10\n";

}  // namespace glassproof
