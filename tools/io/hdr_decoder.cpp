// Radiance HDR, by stb_image, which would take a truncated file and misread the oldest kind of
// runs.
#include <stb_image.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>

#include "io/decoders.h"
#include "io/text.h"

namespace glassproof {
namespace {

struct HdrLayout {
  Region size;
  std::string_view rows;
};

HdrLayout LayoutOfHdr(std::string_view bytes) {
  const std::size_t blank = bytes.find("\n\n");
  const std::size_t end = blank == bytes.npos ? blank : bytes.find('\n', blank + 2);
  if (end == bytes.npos) throw InputError("corrupt HDR: truncated, or copied as text");
  if (bytes.substr(0, blank).find("32-bit_rle_xyze") != bytes.npos)
    throw InputError("an HDR of XYZ colours is not supported; save it as RGB");
  const std::string resolution(bytes.substr(blank + 2, end - blank - 2));
  std::string down, across;
  std::int64_t width = 0, height = 0;
  if (!(std::istringstream(resolution) >> down >> height >> across >> width) || down != "-Y" ||
      across != "+X")
    throw InputError("an HDR must be laid out as \"-Y HEIGHT +X WIDTH\", not {}",
                     Quoted(resolution));
  return {CheckedSize(width, height), bytes.substr(end + 1)};
}

void CheckHdrIsWhole(const HdrLayout& layout) {
  const ByteReader file{layout.rows};
  const auto width = static_cast<unsigned>(layout.size.Width());
  if (width < 8 || file.Unsigned(0, 2) != 0x0202 || file.Unsigned(2, 1) >= 128) {
    for (std::size_t pixel = 0; pixel < layout.size.Area(); ++pixel) {
      if (file.Unsigned(4 * pixel, 3) == 0x010101 && layout.rows.size() < 4 * layout.size.Area())
        throw InputError("an HDR with the runs of before 1991 is not supported");
    }
    return void(file.Range(0, 4 * layout.size.Area()));
  }
  std::size_t at = 0;
  for (int row = 0; row < layout.size.Height(); ++row) {
    if (file.Unsigned(at, 4) != (0x02020000 | width))
      throw InputError("corrupt HDR: row {} does not start as it should", row);
    at += 4;
    for (unsigned left = 4 * width; left > 0;) {
      const unsigned code = file.Unsigned(at++, 1), count = code > 128 ? code - 128 : code;
      if (count == 0 || count > left) throw InputError("corrupt HDR: a run overflows row {}", row);
      at += file.Range(at, code > 128 ? 1 : count).size();
      left -= count;
    }
  }
}

}  // namespace

Region SizeOfHdr(std::string_view bytes) { return LayoutOfHdr(bytes).size; }

DeepImage DecodeHdr(std::string_view bytes) {
  const HdrLayout layout = LayoutOfHdr(bytes);
  CheckHdrIsWhole(layout);
  // stb_image knows only some of the ways to write a header.
  const std::string plain = fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n{}",
                                        layout.size.Height(), layout.size.Width(), layout.rows);
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<float, decltype(&stbi_image_free)> pixels(
      stbi_loadf_from_memory(reinterpret_cast<const stbi_uc*>(plain.data()),
                             static_cast<int>(plain.size()), &width, &height, &channels, 4),
      stbi_image_free);
  if (!pixels) throw InputError("cannot decode this HDR: {}", stbi_failure_reason());
  DeepImage image(layout.size);
  std::memcpy(image.Pixels().data(), pixels.get(), image.Pixels().size_bytes());
  return image;
}

}  // namespace glassproof
