// The little of PNG's and EXIF's structure that no library here hands over.
#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "io/decoders.h"

namespace glassproof {

std::vector<PngChunkView> ChunksOfPng(std::string_view bytes) {
  constexpr std::size_t kFraming = 12;  // length, type and checksum
  std::vector<PngChunkView> chunks;
  for (std::size_t at = 8; at + kFraming <= bytes.size();) {
    const std::size_t size = ByteReader{bytes}.Unsigned(at, 4);
    if (size > bytes.size() - at - kFraming) break;
    chunks.push_back({bytes.substr(at + 4, 4), bytes.substr(at + 8, size)});
    if (chunks.back().type == "IEND") break;
    at += kFraming + size;
  }
  return chunks;
}

unsigned ExifOrientation(std::string_view tiff) try {
  constexpr unsigned kOrientationTag = 0x0112;
  const ByteReader exif{tiff, tiff.starts_with("MM")};
  const std::size_t directory = exif.Unsigned(4, 4);
  for (std::size_t i = 0; i < exif.Unsigned(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + 12 * i;
    if (exif.Unsigned(entry, 2) == kOrientationTag)
      return std::max(exif.Unsigned(entry + 8, 2), 1u);
  }
  return 1;
} catch (const InputError&) {
  return 1;
}

unsigned OrientationOfPng(std::string_view bytes) {
  const std::vector<PngChunkView> chunks = ChunksOfPng(bytes);
  const auto exif = std::ranges::find(chunks, "eXIf", &PngChunkView::type);
  if (exif == chunks.end()) return 1;
  return ExifOrientation(
      exif->data.substr(exif->data.starts_with("Exif") && exif->data.size() > 6 ? 6 : 0));
}

}  // namespace glassproof
