// Portable float maps. Their rows run from the bottom up.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <sstream>
#include <string>
#include <string_view>

#include "io/decoders.h"
#include "io/image_file.h"

namespace glassproof {

namespace {

struct PfmHeader {
  Region size;
  std::size_t channels, bytes;
  bool big_endian;
};

PfmHeader HeaderOfPfm(std::string_view bytes) {
  std::istringstream header(std::string(bytes.substr(0, 1024)));
  std::string magic;
  std::int64_t width = 0, height = 0;
  double scale = 0;  // only its sign is used, as by most readers
  header >> magic;
  for (std::string comment; (header >> std::ws).peek() == '#';) std::getline(header, comment);
  if (!(header >> width >> height >> scale) || header.get() < 0)
    throw InputError("corrupt PFM: its header is incomplete");
  return {CheckedSize(width, height),
          magic == "PF4"  ? 4u
          : magic == "PF" ? 3u
                          : 1u,
          static_cast<std::size_t>(header.tellg()), scale > 0};
}

}  // namespace

Region SizeOfPfm(std::string_view bytes) { return HeaderOfPfm(bytes).size; }

DeepImage DecodePfm(std::string_view bytes) {
  const PfmHeader header = HeaderOfPfm(bytes);
  const Region& size = header.size;
  const ByteReader floats{ByteReader{bytes}.Range(header.bytes, 4 * header.channels * size.Area()),
                          header.big_endian};
  return DeepImage::Of(size, [&](int x, int y) {
    const std::size_t first = header.channels * ((size.bottom - 1 - y) * size.Width() + x);
    const auto value = [&](std::size_t channel) {
      return std::bit_cast<float>(floats.Unsigned(4 * (first + channel % header.channels), 4));
    };
    return Levels{value(0), value(1), value(2), header.channels == 4 ? value(3) : 1};
  });
}

void WritePfm(const fs::path& file, const Image<float>& image) {
  static_assert(std::endian::native == std::endian::little);
  std::string bytes = fmt::format("Pf\n{} {}\n-1.0\n", image.Width(), image.Height());
  const Region& bounds = image.Bounds();
  for (int y = bounds.bottom - 1; y >= bounds.top && !image.Empty(); --y) {
    bytes.append(reinterpret_cast<const char*>(&image(bounds.left, y)),
                 sizeof(float) * image.Width());
  }
  WriteFile(file, bytes);
}

}  // namespace glassproof
