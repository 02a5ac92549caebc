#include "io/dds.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "io/decoders.h"
#include "io/text.h"

namespace glassproof {
namespace {

// Where each field is, in bytes.
enum DdsField : std::size_t {
  kDdsSize = 4,
  kDdsFlags = 8,
  kDdsHeight = 12,
  kDdsWidth = 16,
  kDdsDepth = 24,
  kDdsMips = 28,
  kDdsPixelFlags = 80,
  kDdsFourCc = 84,
  kDdsBits = 88,
  kDdsMasks = 92,
  kDdsCaps2 = 112,
  kDdsFormat = 128,  // this and the rest are the DX10 part
  kDdsDimension = 132,
  kDdsMiscFlags = 136,
  kDdsArraySize = 140
};

enum DdsPixelFlag : std::uint32_t {
  kDdsOnlyAlpha = 0x2,
  kDdsHasFourCc = 0x4,
  kDdsRgb = 0x40,
  kDdsLuminance = 0x20000,
  kDdsSigned = 0x80000
};

using ChannelMasks = std::array<std::uint32_t, 4>;

int FormatOfFourCc(const ByteReader& file) {
  constexpr std::pair<std::string_view, int> kNamed[] = {
      {"DXT1", 71}, {"DXT2", 74}, {"DXT3", 74}, {"DXT4", 77}, {"DXT5", 77}, {"ATI1", 80},
      {"BC4U", 80}, {"BC4S", 81}, {"ATI2", 83}, {"BC5U", 83}, {"BC5S", 84}};
  // By their D3DFORMAT.
  constexpr std::pair<std::uint32_t, int> kNumbered[] = {{36, 11},  {110, 13}, {111, 54}, {112, 34},
                                                         {113, 10}, {114, 41}, {115, 16}, {116, 2}};
  const std::string_view name = file.Range(kDdsFourCc, 4);
  const std::uint32_t number = file.Unsigned(kDdsFourCc, 4);
  for (const auto& [known, dxgi] : kNamed) {
    if (known == name) return dxgi;
  }
  for (const auto& [known, dxgi] : kNumbered) {
    if (known == number) return dxgi;
  }
  const bool printable = std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; });
  throw InputError("a DDS of the format {} is not supported",
                   printable ? Quoted(name) : "D3DFORMAT " + std::to_string(number));
}

void FindFormatOfMasks(const ByteReader& file, DdsHeader& header) {
  struct Layout {
    bool is_signed;
    std::uint32_t bits;
    ChannelMasks masks;
    int dxgi;
  };
  constexpr Layout kLayouts[] = {
      {false, 32, {0xff, 0xff00, 0xff0000, 0xff000000}, 28},
      {false, 32, {0xff0000, 0xff00, 0xff, 0xff000000}, 87},
      {false, 32, {0xff0000, 0xff00, 0xff, 0}, 88},
      {false, 32, {0x3ff00000, 0xffc00, 0x3ff, 0xc0000000}, 24},  // D3DX swapped red and blue
      {false, 32, {0xffff, 0xffff0000, 0, 0}, 35},
      {false, 32, {0xffffffff, 0, 0, 0}, 41},
      {false, 16, {0x7c00, 0x3e0, 0x1f, 0x8000}, 86},
      {false, 16, {0xf800, 0x7e0, 0x1f, 0}, 85},
      {false, 16, {0xf00, 0xf0, 0xf, 0xf000}, 115},
      {false, 16, {0xffff, 0, 0, 0}, 56},
      {false, 16, {0xff, 0, 0, 0xff00}, 49},
      {false, 8, {0xff, 0, 0, 0xff00}, 49},  // some writers count the luminance alone
      {false, 8, {0xff, 0, 0, 0}, 61},
      {false, 8, {0, 0, 0, 0xff}, 65},
      {true, 16, {0xff, 0xff00, 0, 0}, 51},
      {true, 32, {0xff, 0xff00, 0xff0000, 0xff000000}, 31},
      {true, 32, {0xffff, 0xffff0000, 0, 0}, 37}};
  const std::uint32_t flags = file.Unsigned(kDdsPixelFlags, 4), bits = file.Unsigned(kDdsBits, 4);
  if (!(flags & (kDdsRgb | kDdsLuminance | kDdsOnlyAlpha | kDdsSigned)))
    throw InputError("a DDS with a palette, YUV or bump luminance is not supported");
  ChannelMasks masks;
  for (std::size_t c = 0; c < 4; ++c) masks[c] = file.Unsigned(kDdsMasks + 4 * c, 4);
  if (flags & kDdsLuminance) masks[1] = masks[2] = 0;
  const bool is_signed = (flags & kDdsSigned) != 0;
  for (const Layout& layout : kLayouts) {
    if (layout.is_signed == is_signed && layout.bits == bits && layout.masks == masks)
      return void(header.dxgi = layout.dxgi);
  }

  const auto is_field = [&](std::uint64_t mask) {
    return mask == 0 ||
           (std::has_single_bit((mask >> std::countr_zero(mask)) + 1) && mask >> bits == 0);
  };
  if (is_signed || bits % 8 != 0 || bits == 0 || bits > 32 || masks == ChannelMasks{} ||
      !std::ranges::all_of(masks, is_field)) {
    throw InputError(
        "a DDS of {} bits with the masks {:#x}, {:#x}, {:#x} and {:#x} is not supported", bits,
        masks[0], masks[1], masks[2], masks[3]);
  }
  constexpr int kRgba16 = 11, kRgb10A2 = 24, kRgba8 = 28;
  const int widest = std::popcount(std::ranges::max(masks, {}, std::popcount<std::uint32_t>));
  header.dxgi = widest <= 8                                    ? kRgba8
                : widest == 10 && std::popcount(masks[3]) <= 2 ? kRgb10A2
                                                               : kRgba16;
  header.packed_bytes = static_cast<int>(bits / 8);
  header.masks = masks;
  // D3DX's swap again.
  if (header.dxgi == kRgb10A2) std::swap(header.masks[0], header.masks[2]);
}

// A typeless format, or a view of a depth format, as the one that is usual for its texels.
int UsualView(std::uint32_t dxgi) {
  constexpr std::pair<std::uint32_t, int> kViews[] = {
      {1, 2},   {5, 6},   {9, 10},  {15, 16}, {19, 20}, {21, 20}, {23, 24}, {27, 28},
      {33, 34}, {39, 41}, {44, 45}, {46, 45}, {48, 49}, {53, 54}, {60, 61}, {70, 71},
      {73, 74}, {76, 77}, {79, 80}, {82, 83}, {90, 87}, {92, 88}, {94, 95}, {97, 98}};
  const auto* found = std::ranges::find(kViews, dxgi, &std::pair<std::uint32_t, int>::first);
  return found == std::ranges::end(kViews) ? static_cast<int>(dxgi) : found->second;
}

int WithinLimit(const char* what, std::uint64_t count, int most) {
  if (count >= 1 && count <= static_cast<std::uint64_t>(most)) return static_cast<int>(count);
  throw InputError("the DDS has {} {}, and may have from 1 to {}", count, what, most);
}

}  // namespace

DdsHeader ParseDdsHeader(std::string_view bytes) {
  using Kind = DdsHeader::Kind;
  const ByteReader file{bytes, false};
  const auto field = [&](DdsField at) { return file.Unsigned(at, 4); };
  if (!IsDds(bytes) || field(kDdsSize) != 124) throw InputError("corrupt DDS: unknown header");
  DdsHeader header;
  header.bytes = file.Range(0, kDdsFormat).size();
  std::uint64_t count = 1;
  const bool has_four_cc = (field(kDdsPixelFlags) & kDdsHasFourCc) != 0;
  if (has_four_cc && file.Range(kDdsFourCc, 4) == "DX10") {
    header.bytes = file.Range(0, kMostDdsHeaderBytes).size();
    header.dxgi = UsualView(field(kDdsFormat));
    const std::uint32_t dimension = field(kDdsDimension);
    if (dimension < 2 || dimension > 4)
      throw InputError("corrupt DDS: it is no 1D, 2D or 3D texture");
    constexpr std::uint32_t kIsCube = 4;
    header.kind = dimension == 3 && (field(kDdsMiscFlags) & kIsCube)
                      ? Kind::Cube
                      : static_cast<Kind>(dimension - 2);
    count = std::max(field(kDdsArraySize), 1u);
  } else {
    constexpr std::uint32_t kHasDepth = 0x800000, kCubeMap = 0x200, kAllFaces = 0xfc00;
    has_four_cc ? void(header.dxgi = FormatOfFourCc(file)) : FindFormatOfMasks(file, header);
    if (field(kDdsFlags) & kHasDepth) {
      header.kind = Kind::Texture3D;
    } else if (field(kDdsCaps2) & kCubeMap) {
      if ((field(kDdsCaps2) & kAllFaces) != kAllFaces)
        throw InputError("the DDS has only some faces of a cube, and Direct3D 11 needs all six");
      header.kind = Kind::Cube;
    }
  }

  const bool volume = header.kind == Kind::Texture3D;
  const Region size =
      CheckedSize(field(kDdsWidth), header.kind == Kind::Texture1D ? std::max(field(kDdsHeight), 1u)
                                                                   : field(kDdsHeight));
  header.width = size.Width();
  header.height =
      WithinLimit("rows", size.Height(), header.kind == Kind::Texture1D ? 1 : size.Height());
  header.depth = volume ? WithinLimit("slices", field(kDdsDepth), 2048) : 1;
  header.layers =
      WithinLimit("layers", count * (header.kind == Kind::Cube ? 6 : 1), volume ? 1 : 2048);
  const auto longest = static_cast<unsigned>(std::max({header.width, header.height, header.depth}));
  header.mips =
      WithinLimit("mips", std::max(field(kDdsMips), 1u), static_cast<int>(std::bit_width(longest)));
  return header;
}

}  // namespace glassproof
