// stb_image_write, with libdeflate in its hooks. It writes no palettes, so libpng does.
#include <libdeflate.h>
#include <png.h>

#include <cstdlib>
#include <memory>
#include <new>
#include <string>

#include "io/image_file.h"

namespace {

// Small images are often kept, and are packed well. Large ones are waited for, and packed quickly.
unsigned char* Deflate(const unsigned char* data, int size, int* compressed_size, int /*quality*/) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(size > (2 << 20) ? 1 : 6), libdeflate_free_compressor);
  const std::size_t bound = libdeflate_zlib_compress_bound(nullptr, size);
  auto* compressed = static_cast<unsigned char*>(compressor ? std::malloc(bound) : nullptr);
  if (!compressed) return nullptr;
  *compressed_size =
      static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, size, compressed, bound));
  return compressed;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS Deflate
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, size)
#include <stb_image_write.h>

namespace glassproof {

std::string EncodePng(const Image8& image) {
  if (image.Empty()) throw InputError("a PNG cannot hold an empty image");
  // Left to choose, stb tries all five filters on every row.
  constexpr int kUpFilter = 2;
  [[maybe_unused]] static const int filter = stbi_write_force_png_filter = kUpFilter;

  int size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> png(
      stbi_write_png_to_mem(image.Pixels().data()->data(), 0, image.Width(), image.Height(), 4,
                            &size),
      std::free);
  if (!png) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(png.get()), static_cast<std::size_t>(size)};
}

std::string EncodePng(const IndexedImage& image) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.indices.Width()),
                .height = static_cast<png_uint_32>(image.indices.Height()),
                .format = PNG_FORMAT_RGBA_COLORMAP,
                .flags = PNG_IMAGE_FLAG_FAST,
                .colormap_entries = static_cast<png_uint_32>(image.palette.size())};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  const std::unique_ptr<char[]> bytes(new char[size]);
  if (!png_image_write_to_memory(&png, bytes.get(), &size, 0, image.indices.Pixels().data(), 0,
                                 image.palette.data())) {
    throw InputError(std::string("cannot encode a PNG: ") + png.message);
  }
  return {bytes.get(), size};
}

}  // namespace glassproof
