// TGA, by stb_image, which would take a truncated file and ignores some of the header.
#include <stb_image.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include "io/decoders.h"

namespace glassproof {
namespace {

struct TgaHeader {
  static constexpr std::size_t kBytes = 18;

  explicit TgaHeader(const ByteReader& file)
      : id_bytes(file.Unsigned(0, 1)),
        palettes(file.Unsigned(1, 1)),
        kind(file.Unsigned(2, 1)),
        first_color(file.Unsigned(3, 2)),
        colors(file.Unsigned(5, 2)),
        color_bits(file.Unsigned(7, 1)),
        width(file.Unsigned(12, 2)),
        height(file.Unsigned(14, 2)),
        bits(file.Unsigned(16, 1)),
        descriptor(file.Unsigned(17, 1)) {}

  bool HasRuns() const { return (kind & 8) != 0; }
  bool HasAlpha() const { return (descriptor & 15) != 0; }
  bool RunsLeftward() const { return (descriptor & 16) != 0; }

  unsigned id_bytes, palettes, kind, first_color, colors, color_bits, width, height, bits,
      descriptor;
};

void CheckTgaIsWhole(const ByteReader& file, const TgaHeader& header) {
  const std::size_t each = (header.bits + 7) / 8;
  std::size_t at = TgaHeader::kBytes + header.id_bytes +
                   header.palettes * header.colors * ((header.color_bits + 7) / 8);
  for (std::size_t left = std::size_t{header.width} * header.height; left > 0;) {
    const unsigned packet = header.HasRuns() ? file.Unsigned(at++, 1) : 0;
    const std::size_t pixels =
        header.HasRuns() ? std::min<std::size_t>(packet % 128 + 1, left) : left;
    at += file.Range(at, each * (packet >= 128 ? 1 : pixels)).size();
    left -= pixels;
  }
}

}  // namespace

bool IsTga(std::string_view bytes) {
  if (bytes.size() < TgaHeader::kBytes) return false;
  const TgaHeader header({bytes, false});
  const unsigned kind = header.kind & ~8u, bits = header.bits;
  return header.palettes <= 1 && kind >= 1 && kind <= 3 && header.descriptor < 64 &&
         (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

Region SizeOfTga(std::string_view bytes) {
  const TgaHeader header({bytes, false});
  return CheckedSize(header.width, header.height);
}

Image8 DecodeTga(std::string_view bytes) {
  const ByteReader file{bytes, false};
  const TgaHeader header(file);
  const Region size = SizeOfTga(bytes);
  if (header.palettes == 1 && header.first_color != 0)
    throw InputError("a TGA whose palette does not start at 0 is not supported");
  CheckTgaIsWhole(file, header);
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &width, &height, &channels, 4),
      stbi_image_free);
  if (!pixels) throw InputError("cannot decode this TGA: {}", stbi_failure_reason());
  Image8 image(size);
  std::memcpy(image.Pixels().data(), pixels.get(), image.Pixels().size_bytes());
  // Many programs write an alpha channel without saying so, and others only pad with zeros.
  if (!header.HasAlpha() && PaintedRegion(image).Empty()) {
    for (Rgba8& pixel : image.Pixels()) pixel[3] = 255;
  }
  constexpr unsigned kMirrored = 2;
  return Upright(std::move(image), header.RunsLeftward() ? kMirrored : 0);
}

}  // namespace glassproof
