// The decoders behind DecodeImage. Failures throw InputError with the cause alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "io/color_profile.h"
#include "io/errors.h"
#include "reference/types/image.h"

namespace glassproof {

Image8 DecodePng(std::string_view bytes);
DeepImage DecodePng16(std::string_view bytes);  // of one that has 16 bits
Image8 DecodeJpeg(std::string_view bytes);
Image8 DecodeBmp(std::string_view bytes);
bool IsTga(std::string_view bytes);  // it has no mark, so this is a guess
Image8 DecodeTga(std::string_view bytes);

// Their floats stand in the place of levels as they are.
DeepImage DecodePfm(std::string_view bytes);
DeepImage DecodeHdr(std::string_view bytes);
DeepImage DecodeExr(std::string_view bytes);

// These decode no pixels.
Region SizeOfJpeg(std::string_view bytes);
Region SizeOfBmp(std::string_view bytes);
Region SizeOfTga(std::string_view bytes);
Region SizeOfPfm(std::string_view bytes);
Region SizeOfHdr(std::string_view bytes);
Region SizeOfExr(std::string_view bytes);

ColorProfile ProfileOfPng(std::string_view bytes);
ColorProfile ProfileOfJpeg(std::string_view bytes);
inline constexpr const char* kUntagged = "no profile (sRGB)";

struct PngChunkView {
  std::string_view type, data;
};
// As far as the file has whole ones.
std::vector<PngChunkView> ChunksOfPng(std::string_view bytes);

// Damaged metadata does not spoil the picture, and counts as upright.
unsigned ExifOrientation(std::string_view tiff);
unsigned OrientationOfPng(std::string_view bytes);

void CheckImageSize(std::int64_t width, std::int64_t height);
// The same, and the size once it is turned by an EXIF orientation.
Region CheckedSize(std::int64_t width, std::int64_t height, unsigned orientation = 1);

// Reads integers and ranges out of a file's bytes, never past their end.
struct ByteReader {
  std::string_view Range(std::size_t at, std::size_t size) const {
    if (at > bytes.size() || size > bytes.size() - at) throw InputError("the image is truncated");
    return bytes.substr(at, size);
  }

  std::uint32_t Unsigned(std::size_t at, std::size_t size) const {
    const std::string_view range = Range(at, size);
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < size; ++i) {
      value = value << 8 | static_cast<std::uint8_t>(range[big_endian ? i : size - 1 - i]);
    }
    return value;
  }

  std::string_view bytes;
  bool big_endian = true;
};

}  // namespace glassproof
