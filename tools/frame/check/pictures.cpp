#include "frame/check/pictures.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "io/image_file.h"
#include "judge/judge.h"
#include "reference/numeric/parallel.h"

namespace glassproof::frame {

Image8 PictureOf(const Resource& texture, Word subresource, std::string_view bytes, int width,
                 int height) {
  const Layout layout(texture, subresource);
  const Format& format = *FormatOf(texture);
  Image8 picture(width, height, {96, 96, 96, 255});
  if (format.IsCompressed()) return picture;
  const auto color_at = [&](int x, int y) -> Eigen::Array4d {
    const std::size_t column = (2 * std::size_t{1} * x + 1) * layout.width / (2 * width),
                      row = (2 * std::size_t{1} * y + 1) * layout.height / (2 * height);
    const auto* texel = reinterpret_cast<const std::uint8_t*>(
        &bytes[row * layout.row + column * texture.samples * layout.element]);
    if (!format.IsInteger()) return format.Decode(texel).cast<double>();
    return Eigen::Array4d::NullaryExpr(
        [&](Eigen::Index c) { return (format.Channel(texel, static_cast<int>(c)) & 255) / 255.0; });
  };
  double least = 1, most = 0;
  if (format.IsDepth()) {
    picture.Bounds().ForEach([&](int x, int y) {
      least = std::min(least, color_at(x, y)[0]), most = std::max(most, color_at(x, y)[0]);
    });
  }
  reference::ForEachPixel(picture.Bounds(), [&](int x, int y) {
    Eigen::Array4d color = color_at(x, y);
    if (format.IsDepth())
      color.setConstant(most > least ? (color[0] - least) / (most - least) : color[0]);
    if (format.IsSrgb()) color = AsSrgbShows(color);
    color[3] = 1;
    picture(x, y) = Depict(Quantity::Channels, color, picture.Bounds());
  });
  return picture;
}

int ContactSheet::Add(const Resource& texture, Word subresource, std::string_view bytes) {
  constexpr int kWidth = Thumbnails::kWidth, kHeight = Thumbnails::kHeight,
                kColumns = Thumbnails::kColumns;
  const int cell = count_ % Thumbnails::kOnASheet;
  if (cell == 0) {
    Finish();
    sheet_ = Image8(kWidth * kColumns, kHeight * Thumbnails::kOnASheet / kColumns, {});
  }
  const double scale = std::min(1.0 * kWidth / texture.width, 1.0 * kHeight / texture.height);
  const auto side = [scale](Word pixels) {
    return std::max(static_cast<int>(std::lround(pixels * scale)), 1);
  };
  const Image8 picture =
      PictureOf(texture, subresource, bytes, side(texture.width), side(texture.height));
  const int left = cell % kColumns * kWidth + (kWidth - picture.Width()) / 2,
            top = cell / kColumns * kHeight + (kHeight - picture.Height()) / 2;
  picture.Bounds().ForEach([&](int x, int y) { sheet_(left + x, top + y) = picture(x, y); });
  return count_++;
}

void ContactSheet::Finish() {
  if (!sheet_.Empty()) to_.sheets.push_back(EncodePngQuickly(std::exchange(sheet_, {})));
}

}  // namespace glassproof::frame
