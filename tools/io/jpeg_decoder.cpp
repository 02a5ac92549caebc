// JPEG, by stb_image. libjpeg-turbo would notice a truncated file by itself, but its pixels differ.
#include <stb_image.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "io/decoders.h"

namespace glassproof {
namespace {

// What stb_image does not tell.
struct Layout {
  unsigned orientation = 0;
  std::size_t end = 0;  // the offset of the marker that follows the last scan's data
  std::string icc;
};

Layout FindLayout(std::string_view bytes) {
  using namespace std::string_view_literals;
  enum Marker : unsigned {
    kFirstRestart = 0xd0,
    kLastRestart = 0xd7,
    kEnd = 0xd9,
    kScan = 0xda,
    kExif = 0xe1,
    kIcc = 0xe2
  };
  const ByteReader file{bytes};
  Layout layout;
  bool in_scan = false;
  for (std::size_t at = 2;;) {
    at = std::min(bytes.find('\xff', at), bytes.size()) + 1;
    const unsigned marker = file.Unsigned(at, 1);
    if (marker == 0 || marker == 0xff || (marker >= kFirstRestart && marker <= kLastRestart)) {
      continue;  // part of a scan's data, or padding
    }
    if (in_scan) layout.end = bytes.find_last_not_of('\xff', at - 1) + 1;
    in_scan = marker == kScan;
    if (marker == kEnd) return layout;
    const std::string_view segment = file.Range(at + 3, file.Unsigned(at + 1, 2) - 2);
    if (marker == kExif && segment.starts_with("Exif\0\0"sv) && layout.orientation == 0) {
      layout.orientation = ExifOrientation(segment.substr(6));
    }
    if (marker == kIcc && segment.starts_with("ICC_PROFILE\0"sv) && segment.size() > 14)
      layout.icc += segment.substr(14);
    at += 3 + segment.size();
  }
}

Image8 DecodeWithStb(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  int width = 0, height = 0, channels = 0;
  if (stbi_info_from_memory(data, size, &width, &height, &channels)) CheckImageSize(width, height);
  // Every block of 8x8 takes at least a bit.
  if (width * height / 64 / 8 > size) throw InputError("the image is truncated");
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(data, size, &width, &height, &channels, 4), stbi_image_free);
  const char* reason = stbi_failure_reason();
  if (!pixels) throw InputError("cannot decode this JPEG: {}", reason ? reason : "it is corrupt");
  Image8 image(width, height);
  std::memcpy(image.Pixels().data(), pixels.get(), image.Pixels().size_bytes());
  return image;
}

}  // namespace

Region SizeOfJpeg(std::string_view bytes) {
  const unsigned orientation = FindLayout(bytes).orientation;
  int width = 0, height = 0, channels = 0;
  if (!stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                             static_cast<int>(bytes.size()), &width, &height, &channels))
    return DecodeJpeg(bytes).Bounds();  // which tells why
  return CheckedSize(width, height, orientation);
}

ColorProfile ProfileOfJpeg(std::string_view bytes) {
  const std::string icc = FindLayout(bytes).icc;
  return icc.empty() ? ColorProfile::Srgb(kUntagged) : ColorProfile::FromIcc(icc);
}

Image8 DecodeJpeg(std::string_view bytes) {
  const Layout layout = FindLayout(bytes);
  if (layout.end == 0) throw InputError("corrupt JPEG: it has no pixel data");
  Image8 image = DecodeWithStb(bytes);
  // Where a scan's data runs out, stb_image goes on with zeros. Other bytes there change nothing
  // only if it never needed them.
  if (DecodeWithStb(std::string(bytes).insert(layout.end, 16, '\xa5')) != image) {
    throw InputError("corrupt JPEG: its pixel data is truncated");
  }
  return Upright(std::move(image), layout.orientation);
}

}  // namespace glassproof
