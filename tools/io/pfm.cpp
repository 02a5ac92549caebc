// Portable float maps. Their rows run from the bottom up.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <sstream>
#include <string>
#include <string_view>

#include "io/decoders.h"
#include "io/image_file.h"

namespace glassproof {

// The values stand in the place of levels as they are.
DeepImage DecodePfm(std::string_view bytes) {
  std::istringstream header(std::string(bytes.substr(0, 128)));
  std::string magic;
  std::int64_t width = 0, height = 0;
  double scale = 0;  // only its sign is used, as by most readers
  if (!(header >> magic >> width >> height >> scale) || header.get() < 0)
    throw InputError("corrupt PFM: its header is incomplete");
  CheckImageSize(width, height);
  const std::size_t channels = magic == "PF" ? 3 : 1;
  const ByteReader floats{ByteReader{bytes}.Range(header.tellg(), 4 * channels * width * height),
                          scale > 0};
  return DeepImage::Of(
      Region::OfSize(static_cast<int>(width), static_cast<int>(height)), [&](int x, int y) {
        const auto value = [&](std::size_t channel) {
          return std::bit_cast<float>(floats.Unsigned(
              4 * (channels * ((height - 1 - y) * width + x) + channel % channels), 4));
        };
        return Levels{value(0), value(1), value(2), 255};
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
