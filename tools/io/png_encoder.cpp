// stb_image_write, with libdeflate in its hooks. It writes no palettes and does not stream, so
// libpng does those.
#include <libdeflate.h>
#include <png.h>
#include <zlib.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>

#include "io/image_file.h"

namespace {

constexpr int kLargePngBytes = 2 << 20;

// Small images are often kept, and are packed well. Large ones are waited for, and packed quickly.
unsigned char* Deflate(const unsigned char* data, int size, int* compressed_size, int /*quality*/) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(size > kLargePngBytes ? 1 : 6), libdeflate_free_compressor);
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
namespace {

// Whether three pixels in four are like the one above, by a sample of the rows.
bool IsMostlyFlat(const Image8& image) {
  constexpr int kRowStep = 13;
  const Region& bounds = image.Bounds();
  std::size_t sampled = 0, alike = 0;
  for (int y = bounds.top + 1; y < bounds.bottom; y += kRowStep) {
    for (int x = bounds.left; x < bounds.right; ++x, ++sampled)
      alike += image(x, y) == image(x, y - 1) ? 1 : 0;
  }
  return 4 * alike >= 3 * sampled;
}

struct PngWriter {
  PngWriter() {
    if (png) info = png_create_info_struct(png);
  }
  PngWriter(const PngWriter&) = delete;
  ~PngWriter() { png_destroy_write_struct(&png, &info); }

  [[noreturn]] static void Fail(png_structp /*png*/, const char* cause) {
    throw InputError("cannot encode a PNG: {}", cause);
  }
  static void Append(png_structp png, png_bytep bytes, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), size);
  }

  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, Fail, nullptr);
  png_infop info = nullptr;
};

}  // namespace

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

std::string EncodePngQuickly(const Image8& image) {
  const std::size_t size = image.Pixels().size_bytes();
  if (size <= kLargePngBytes) return EncodePng(image);
  std::string bytes;
  bytes.reserve(size + size / 64);  // what is never touched takes no memory
  const PngWriter writer;
  if (!writer.info) throw std::bad_alloc();
  png_set_write_fn(writer.png, &bytes, PngWriter::Append, [](png_structp) {});
  const bool flat = IsMostlyFlat(image);
  png_set_filter(writer.png, 0, flat ? PNG_FILTER_UP : PNG_FILTER_NONE);
  png_set_compression_level(writer.png, flat ? 1 : 0);
  png_set_compression_strategy(writer.png, Z_RLE);
  png_set_compression_buffer_size(writer.png, 1 << 18);
  png_set_IHDR(writer.png, writer.info, image.Width(), image.Height(), 8, PNG_COLOR_TYPE_RGBA,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(writer.png, writer.info);
  for (int y = image.Bounds().top; y < image.Bounds().bottom; ++y)
    png_write_row(writer.png, image(image.Bounds().left, y).data());
  png_write_end(writer.png, nullptr);
  return bytes;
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
