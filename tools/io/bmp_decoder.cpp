// BMP by libnsbmp. That reads only the usual headers, takes some truncated files for whole ones and
// does not scale bit fields, so it is given a plainer copy of the file.
extern "C" {
#include <libnsbmp.h>
}

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include "io/decoders.h"

namespace glassproof {
namespace {

using BmpMasks = std::array<std::uint32_t, 4>;

[[noreturn]] void CorruptBmp(const char* cause) { throw InputError("corrupt BMP: {}", cause); }

// Appends run-length codes as libnsbmp needs them, and returns a width that holds every row: it
// wraps a padded row, refuses an end after the last row, and ignores the first after a move down.
int AppendRuns(const ByteReader& runs, unsigned bits, Region size, std::string& to) {
  enum Escape { kEndOfRow, kEndOfImage, kMove };
  const std::size_t width = size.Width(), height = size.Height();
  std::size_t widest = width;
  for (std::size_t at = 0, x = 0, y = 0, begun = 0;;) {
    const unsigned count = runs.Unsigned(at, 1), value = runs.Unsigned(at + 1, 1);
    const unsigned literal = count == 0 && value > kMove ? (value * bits + 7) / 8 : 0;
    const bool moves = count == 0 && value == kMove;
    std::string code(runs.Range(at, moves ? 4 : 2 + literal));
    if (count > 0 || literal > 0) {
      if (y >= height) CorruptBmp("it has more rows than its height");
      x += count > 0 ? count : value;
      if (count == 1 && bits == 4) code[1] = static_cast<char>(value & 0xf0);  // half is unused
      code.append(literal % 2, '\0');
    } else if (moves) {
      x += runs.Unsigned(at + 2, 1), y += runs.Unsigned(at + 3, 1);
    } else if (value == kEndOfImage) {
      to += code;
      return static_cast<int>(widest);
    } else {
      if (y != begun && y + 1 < height) to += code;
      x = 0, begun = ++y;
    }
    if (x > width + 255) CorruptBmp("a row is far longer than its width");
    widest = std::max(widest, x + (moves ? 1 : 0));
    if (y < height) to += code;
    at += code.size();
  }
}

// Each pixel holds its stored word.
void ScaleFields(const BmpMasks& masks, Image8& image) {
  for (Rgba8& pixel : image.Pixels()) {
    const auto word = std::bit_cast<std::uint32_t>(pixel);
    pixel = {0, 0, 0, 255};
    for (std::size_t c = 0; c < 4; ++c) {
      if (masks[c] == 0) continue;
      const int shift = std::countr_zero(masks[c]);
      const std::uint64_t top = masks[c] >> shift, field = (word & masks[c]) >> shift;
      pixel[c] = static_cast<std::uint8_t>(top == 255 ? field : (field * 255 + top / 2) / top);
    }
  }
}

}  // namespace

Region SizeOfBmp(std::string_view bytes) {
  const ByteReader file{bytes, false};
  const std::size_t header = file.Unsigned(14, 4);
  const bool core = header == 12;
  if (!core && (header < 40 || header > 124)) CorruptBmp("unknown header");
  const auto side = [&](std::size_t i) -> std::int64_t {
    if (core) return file.Unsigned(18 + 2 * i, 2);
    return static_cast<std::int32_t>(file.Unsigned(18 + 4 * i, 4));
  };
  return CheckedSize(side(0), std::abs(side(1)));
}

Image8 DecodeBmp(std::string_view bytes) {
  constexpr unsigned kAlphaBitFields = 6;
  const ByteReader file{bytes, false};
  const Region size = SizeOfBmp(bytes);
  const std::size_t data = file.Unsigned(10, 4), header = file.Unsigned(14, 4);
  const bool core = header == 12;
  const unsigned bits = file.Unsigned(core ? 24 : 28, 2), kind = core ? 0 : file.Unsigned(30, 4);
  const bool words = bits == 16 || bits == 32, indexed = std::has_single_bit(bits) && bits <= 8;
  const bool fields = words && (kind == BMP_ENCODING_BITFIELDS || kind == kAlphaBitFields);
  const bool runs =
      (kind == BMP_ENCODING_RLE8 && bits == 8) || (kind == BMP_ENCODING_RLE4 && bits == 4);
  if (!fields && !runs && (kind != BMP_ENCODING_RGB || !(words || indexed || bits == 24)))
    throw InputError("a BMP of {} bits with compression {} is not supported", bits, kind);
  if (data < 14 + header) CorruptBmp("its pixels begin within its header");

  std::string copy(file.Range(0, data));
  int width = size.Width();
  if (runs) {
    width = AppendRuns({bytes.substr(data)}, bits, size, copy);
  } else {
    copy += file.Range(data, (std::size_t{bits} * width + 31) / 32 * 4 * size.Height());
  }
  copy.append(1024, '\0');  // a palette may be short
  if (bits == 2) copy[core ? 24 : 28] = 4;
  if (fields) copy[30] = BMP_ENCODING_RGB;
  if (!core) copy.replace(46, 4, 4, '\0');  // the count of colours

  // The bitmap is a pointer to the pixels, which are allocated once the header has been accepted.
  bmp_bitmap_callback_vt callbacks{
      [](int, int, unsigned) -> void* { return new unsigned char*; },
      [](void* bitmap) { delete static_cast<unsigned char**>(bitmap); },
      [](void* bitmap) { return *static_cast<unsigned char**>(bitmap); }};
  bmp_image bmp;
  bmp_create(&bmp, &callbacks);
  const std::unique_ptr<bmp_image, void (*)(bmp_image*)> finalise(&bmp, bmp_finalise);
  if (bmp_analyse(&bmp, copy.size(), reinterpret_cast<std::uint8_t*>(copy.data())) != BMP_OK)
    CorruptBmp("its header is damaged");
  bmp.width = width;
  bmp.bpp = static_cast<std::uint16_t>(bits);
  bmp.bitmap_offset = static_cast<std::uint32_t>(data);
  bmp.colours =
      std::min(bmp.colours, static_cast<std::uint32_t>(data - 14 - header) / (core ? 3 : 4));
  if (words) bmp.encoding = BMP_ENCODING_BITFIELDS, bmp.mask[0] = ~0u, bmp.opaque = false;

  // What runs skip has the first colour. Elsewhere a pixel stays clear if it is not in the palette.
  Image8 image(width, size.Height(), runs ? std::bit_cast<Rgba8>(bmp.colour_table[0]) : Rgba8{});
  *static_cast<unsigned char**>(bmp.bitmap) = image.Pixels().data()->data();
  const auto clear = [](const Rgba8& pixel) { return pixel[3] == 0; };
  if (bmp_decode(&bmp) != BMP_OK ||
      (indexed && (bmp.colours == 0 || std::ranges::any_of(image.Pixels(), clear))))
    CorruptBmp("a pixel is not in the palette");

  if (fields) {
    const bool alpha = header >= 56 || kind == kAlphaBitFields;
    ScaleFields({file.Unsigned(54, 4), file.Unsigned(58, 4), file.Unsigned(62, 4),
                 alpha ? file.Unsigned(66, 4) : 0},
                image);
  } else if (bits == 16) {
    ScaleFields({0x7c00, 0x3e0, 0x1f, 0}, image);
  } else if (bits == 32) {  // the fourth byte is either alpha or left at zero
    ScaleFields(
        {0xff0000, 0xff00, 0xff, std::ranges::all_of(image.Pixels(), clear) ? 0 : 0xff000000},
        image);
  }
  if (width == size.Width()) return image;
  return Image8::Of(size, [&](int x, int y) { return image(x, y); });
}

}  // namespace glassproof
