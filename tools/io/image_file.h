// Image files. Failures throw InputError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/color_profile.h"
#include "io/files.h"
#include "reference/types/image.h"

namespace glassproof {

struct IndexedImage {
  Image8 Colors() const {
    return Image8::Of(indices.Bounds(), [this](int x, int y) { return palette[indices(x, y)]; });
  }

  Image<std::uint8_t> indices;
  std::vector<Rgba8> palette;
};

// Whether it is named like a file that ReadImage reads.
bool IsImageName(const fs::path& file);

// The numbers of a PNG, JPEG, BMP or TGA, turned as its EXIF says. These errors give the cause
// alone.
Image8 DecodeImage(std::string_view bytes);
// Its colours, converted from its profile and clipped.
Image8 DecodeAsSrgb(std::string_view bytes);
// Its numbers at full depth. This takes EXR, HDR and PFM too, whose floats are as they are.
DeepImage DecodeDeep(std::string_view bytes);

Region SizeOfImage(std::string_view bytes);  // which decodes no pixels
int BitsOf(std::string_view bytes);  // of a channel: 8 or fewer count as 8, and any float as 32
ColorProfile ProfileOf(std::string_view bytes);
Image8 Rounded(const DeepImage& image);

// An image is known by its content, whatever the file is called.
Image8 ReadImage(const fs::path& file, Image8 (&decode)(std::string_view) = DecodeImage);

// An image as DecodeDeep has it, and what its file can hold.
struct ImageFile {
  DeepImage image;
  int bits = 8;
  bool has_alpha = true;
};
ImageFile ReadDeepImage(const fs::path& file, std::size_t most_pixels);

std::string EncodePng(const Image8& image);
std::string EncodePng(const IndexedImage& image);
// For pictures that are seldom looked at. A large one is packed only if it is mostly flat.
std::string EncodePngQuickly(const Image8& image);
void WritePng(const fs::path& file, const Image8& image);

// A one-channel portable float map.
void WritePfm(const fs::path& file, const Image<float>& image);

}  // namespace glassproof
