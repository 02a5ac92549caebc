// PNG, by libpng.
#include <png.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/decoders.h"

namespace glassproof {
namespace {

// libpng's state, and its callbacks.
struct PngReader {
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  static PngReader& Of(png_structp png) { return *static_cast<PngReader*>(png_get_error_ptr(png)); }

  static void Read(png_structp png, png_bytep out, std::size_t size) {
    std::memcpy(out, Of(png).file.Range(Of(png).at, size).data(), size);
    Of(png).at += size;
  }

  // libpng only warns of damage that it can skip, and of what is wrong with a header it refuses.
  static void Warn(png_structp png, const char* warning) {
    for (const std::string_view damage :
         {"IDAT: incorrect data check", "IDAT: Too much image data", "tRNS: invalid",
          "tRNS: out of place", "tRNS: duplicate"}) {
      if (warning == damage) Fail(png, warning);
    }
    Of(png).warning = warning + std::string("; ");
  }

  [[noreturn]] static void Fail(png_structp png, const char* cause) {
    throw InputError("corrupt PNG before byte {}: {}{}", Of(png).at, Of(png).warning, cause);
  }

  ByteReader file;
  std::size_t at = 0;
  std::string warning;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, Fail, Warn);
  png_infop info = png_create_info_struct(png);
};

// Turns a row of palette indices into RGBA, in place. libpng would paint a bad index black.
void LookUpPalette(png_structp png, png_row_infop row, png_bytep data) {
  png_colorp colors = nullptr;
  png_bytep alphas = nullptr;
  int color_count = 0, alpha_count = 0;
  png_get_PLTE(png, PngReader::Of(png).info, &colors, &color_count);
  png_get_tRNS(png, PngReader::Of(png).info, &alphas, &alpha_count, nullptr);
  for (std::size_t x = row->width; x-- > 0;) {
    const int i = data[x];
    if (i >= color_count) png_error(png, "a pixel is not in the palette");
    const Rgba8 pixel{colors[i].red, colors[i].green, colors[i].blue,
                      i < alpha_count ? alphas[i] : png_byte{255}};
    std::ranges::copy(pixel, data + 4 * x);
  }
}

// RGBA, of 8 or 16 bits.
template <class Pixel>
Image<Pixel> Decode(std::string_view bytes) {
  if (bytes.size() >= 16 && bytes.substr(12, 4) == "CgBI") {
    throw InputError("this is Apple's private CgBI variant of PNG; export a standard one");
  }
  PngReader reader{{bytes}};
  if (!reader.info) throw std::bad_alloc();
  png_structp png = reader.png;
  png_set_read_fn(png, nullptr, PngReader::Read);
  png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips all metadata
  png_set_chunk_malloc_max(png, 0);                                       // of any size
  png_read_info(png, reader.info);
  const int width = static_cast<int>(png_get_image_width(png, reader.info));
  const int height = static_cast<int>(png_get_image_height(png, reader.info));
  CheckImageSize(width, height);

  if (png_get_color_type(png, reader.info) == PNG_COLOR_TYPE_PALETTE) {
    png_set_packing(png);
    png_set_read_user_transform_fn(png, LookUpPalette);
    png_set_user_transform_info(png, nullptr, 8, 4);
  } else {
    // A transparent colour beyond the bit depth matches no pixel. libpng would drop its high bits.
    png_color_16p key = nullptr;
    if (png_get_tRNS(png, reader.info, nullptr, nullptr, &key) &&
        (key->gray | key->red | key->green | key->blue) >> png_get_bit_depth(png, reader.info) ==
            0) {
      png_set_tRNS_to_alpha(png);
    }
    sizeof(Pixel) == 4 ? png_set_scale_16(png) : png_set_swap(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
  }
  Image<Pixel> image(width, height);
  std::vector<png_bytep> rows(height);
  for (int y = 0; y < height; ++y) rows[y] = reinterpret_cast<png_bytep>(image(0, y).data());
  png_read_image(png, rows.data());
  png_read_end(png, reader.info);
  return Upright(std::move(image), OrientationOfPng(bytes));
}

}  // namespace

Image8 DecodePng(std::string_view bytes) { return Decode<Rgba8>(bytes); }

DeepImage DecodePng16(std::string_view bytes) {
  const auto words = Decode<std::array<std::uint16_t, 4>>(bytes);
  return DeepImage::Of(words.Bounds(), [&](int x, int y) {
    Levels levels{};
    std::ranges::transform(words(x, y), levels.begin(), [](float word) { return word / 257; });
    return levels;
  });
}

// The chunks are tried in the order of the specification.
ColorProfile ProfileOfPng(std::string_view bytes) try {
  PngReader reader{{bytes}};
  if (!reader.info) throw std::bad_alloc();
  png_structp png = reader.png;
  png_infop info = reader.info;
  png_set_read_fn(png, nullptr, PngReader::Read);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER,
                              reinterpret_cast<png_const_bytep>("zTXt\0iTXt"), 2);
  png_read_info(png, info);

  if (png_byte primaries = 0, transfer = 0, matrix = 0, range = 0;
      png_get_cICP(png, info, &primaries, &transfer, &matrix, &range))
    return ColorProfile::FromCicp(primaries, transfer);
  png_charp name = nullptr;
  png_bytep icc = nullptr;
  if (png_uint_32 size = 0; png_get_iCCP(png, info, &name, nullptr, &icc, &size))
    return ColorProfile::FromIcc({reinterpret_cast<const char*>(icc), size});
  if (png_get_valid(png, info, PNG_INFO_sRGB)) return ColorProfile::Srgb();

  std::optional<double> gamma;
  std::optional<Chromaticities> primaries;
  if (double value = 0; png_get_gAMA(png, info, &value) && value > 0) gamma = value;
  if (Chromaticities c{};
      png_get_cHRM(png, info, c.data(), &c[1], &c[2], &c[3], &c[4], &c[5], &c[6], &c[7]))
    primaries = c;
  return gamma || primaries ? ColorProfile::FromGamma(gamma, primaries)
                            : ColorProfile::Srgb(kUntagged);
} catch (const InputError&) {
  return ColorProfile::Srgb(kUntagged);  // if the damage matters, decoding reports it
}

}  // namespace glassproof
