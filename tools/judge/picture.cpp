#include "judge/picture.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>

#include "judge/judge.h"
#include "reference/numeric/parallel.h"

namespace glassproof {

using dxbc::AsFloat, dxbc::Word;

Region PictureBounds(const dxbc::Resource& resource) {
  constexpr int kRow = 512;
  const int count = resource.size[0];
  return resource.IsBuffer() ? Region::OfSize(std::min(count, kRow), (count + kRow - 1) / kRow)
                             : resource.Bounds();
}

Image8 PictureOf(const dxbc::Resource& resource, int channels, double white) {
  const Region bounds = PictureBounds(resource);
  const std::size_t elements = resource.StartOf(1);
  Image8 picture(bounds);
  if (resource.Typed() && resource.format.name == "rgba8" && !resource.words.empty() &&
      channels == 4 && white == 1 && elements == bounds.Area()) {
    std::memcpy(picture.Pixels().data(), resource.BytesOf(0), picture.Pixels().size_bytes());
    return picture;
  }
  const auto color_at = [&](int x, int y) -> Rgba8 {
    const std::size_t element = static_cast<std::size_t>(y - bounds.top) * bounds.Width() + x;
    if (element >= elements) return {};
    Eigen::Array4d color(0, 0, 0, 1);
    for (int c = 0; c < (resource.Typed() ? std::min(resource.format.channels, channels) : 3);
         ++c) {
      const std::size_t word = resource.Typed() ? 4 * element + c : element;
      const Word bits =
          resource.words.empty() ? resource.values[word].nominal : resource.Bits(word);
      const bool whole =
          resource.Typed() ? resource.format.IsInteger() : !std::isnormal(AsFloat(bits));
      color[c] = whole ? (c == 3 ? 1 : (bits & 255) / 255.0) : AsFloat(bits) / (c < 3 ? white : 1);
    }
    if (resource.Typed() && resource.format.IsSrgb()) color = AsSrgbShows(color);
    return Depict(Quantity::Channels, color, bounds);
  };
  reference::ForEachPixel(bounds, [&](int x, int y) { picture(x, y) = color_at(x, y); });
  return picture;
}

}  // namespace glassproof
