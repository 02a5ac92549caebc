#include "io/image_file.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "io/dds.h"
#include "io/decoders.h"
#include "io/reading.h"
#include "io/text.h"
#include "reference/types/limits.h"

namespace glassproof {
namespace {

bool IsPng(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1a\n"); }
bool IsJpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8"); }
bool IsPfm(std::string_view bytes) { return bytes.starts_with("Pf") || bytes.starts_with("PF"); }
bool IsHdr(std::string_view bytes) { return bytes.starts_with("#?"); }
bool IsExr(std::string_view bytes) { return bytes.starts_with("v/1\x01"); }

DeepImage Widened(const Image8& image) {
  return DeepImage::Of(image.Bounds(), [&](int x, int y) {
    Levels levels{};
    std::ranges::copy(image(x, y), levels.begin());
    return levels;
  });
}

auto Decoded(const fs::path& file, const auto& decode) {
  const std::string bytes = ReadFile(file, std::numeric_limits<int>::max());
  return Naming(file, [&] { return decode(bytes); });
}

}  // namespace

void CheckImageSize(std::int64_t width, std::int64_t height) {
  if (width >= 1 && height >= 1 && width <= kMaxSide && height <= kMaxSide) return;
  throw InputError("the image is {}x{}, but a side must be from 1 to {} pixels", width, height,
                   kMaxSide);
}

Region CheckedSize(std::int64_t width, std::int64_t height, unsigned orientation) {
  CheckImageSize(width, height);
  if (orientation >= 5 && orientation <= 8) std::swap(width, height);
  return Region::OfSize(static_cast<int>(width), static_cast<int>(height));
}

Region SizeOfImage(std::string_view bytes) {
  if (IsPng(bytes) && bytes.size() >= 24 && bytes.substr(12, 4) == "IHDR") {
    const ByteReader file{bytes};
    return CheckedSize(file.Unsigned(16, 4), file.Unsigned(20, 4), OrientationOfPng(bytes));
  }
  if (IsJpeg(bytes)) return SizeOfJpeg(bytes);
  if (bytes.starts_with("BM")) return SizeOfBmp(bytes);
  if (IsPfm(bytes)) return SizeOfPfm(bytes);
  if (IsHdr(bytes)) return SizeOfHdr(bytes);
  if (IsExr(bytes)) return SizeOfExr(bytes);
  return IsTga(bytes) ? SizeOfTga(bytes) : DecodeImage(bytes).Bounds();  // which tells why
}

Image8 DecodeImage(std::string_view bytes) {
  if (IsPng(bytes)) return DecodePng(bytes);
  if (IsJpeg(bytes)) return DecodeJpeg(bytes);
  if (bytes.starts_with("BM")) return DecodeBmp(bytes);
  if (IsTga(bytes)) return DecodeTga(bytes);
  RefuseStandIn(bytes);
  if (bytes.starts_with("\x89PNG")) throw InputError("corrupt PNG: truncated, or copied as text");
  if (BitsOf(bytes) == 32)
    throw InputError("it holds floats, and this takes a PNG, JPEG, BMP or TGA");
  if (IsDds(bytes)) throw InputError("a DDS is taken only as a shader's texture");
  throw InputError("not a PNG, JPEG, BMP, TGA, EXR, HDR or PFM image");
}

int BitsOf(std::string_view bytes) {
  if (IsPfm(bytes) || IsHdr(bytes) || IsExr(bytes)) return 32;
  return IsPng(bytes) && bytes.size() > 24 && bytes[24] == 16 ? 16 : 8;
}

ColorProfile ProfileOf(std::string_view bytes) {
  if (IsPng(bytes)) return ProfileOfPng(bytes);
  return IsJpeg(bytes) ? ProfileOfJpeg(bytes) : ColorProfile::Srgb(kUntagged);
}

DeepImage DecodeDeep(std::string_view bytes) {
  if (IsPfm(bytes)) return DecodePfm(bytes);
  if (IsHdr(bytes)) return DecodeHdr(bytes);
  if (IsExr(bytes)) return DecodeExr(bytes);
  if (BitsOf(bytes) == 16) return DecodePng16(bytes);
  return Widened(DecodeImage(bytes));
}

Image8 Rounded(const DeepImage& image) {
  return Image8::Of(image.Bounds(), [&](int x, int y) {
    Rgba8 pixel{};
    std::ranges::transform(image(x, y), pixel.begin(), [](float level) {
      return static_cast<std::uint8_t>(level > 0 ? std::lround(std::min(level, 255.0f)) : 0);
    });
    return pixel;
  });
}

Image8 DecodeAsSrgb(std::string_view bytes) {
  const ColorProfile profile = ProfileOf(bytes), srgb = ColorProfile::Srgb();
  if (profile.Name() == kUntagged || !profile.Convertible() || profile.IsLike(srgb))
    return DecodeImage(bytes);
  DeepImage image = DecodeDeep(bytes);
  profile.Convert(image, srgb);
  return Rounded(image);
}

bool IsImageName(const fs::path& file) {
  const std::string extension = Lowercase(ToUtf8(file.extension()));
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg" ||
         extension == ".bmp" || extension == ".tga";
}

Image8 ReadImage(const fs::path& file, Image8 (&decode)(std::string_view)) {
  return Decoded(file, decode);
}

ImageFile ReadDeepImage(const fs::path& file, std::size_t most_pixels) {
  return Decoded(file, [most_pixels](std::string_view bytes) {
    if (const Region size = SizeOfImage(bytes); size.Area() > most_pixels) {
      throw InputError("the image is {}x{}, and may have at most {} pixels", size.Width(),
                       size.Height(), most_pixels);
    }
    ImageFile read{DecodeDeep(bytes), BitsOf(bytes)};
    const float opaque = read.bits == 32 ? 1 : 255;
    // Only a PNG tells an opaque alpha channel from none.
    constexpr int kColorType = 25, kWithAlpha = 4;
    read.has_alpha =
        (IsPng(bytes) && (bytes[kColorType] & kWithAlpha) != 0) ||
        std::ranges::any_of(read.image.Pixels(), [=](auto& p) { return p[3] != opaque; });
    return read;
  });
}

void WritePng(const fs::path& file, const Image8& image) { WriteFile(file, EncodePng(image)); }

}  // namespace glassproof
