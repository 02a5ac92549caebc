#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "reference/types/region.h"

namespace LiquidGlass {

// The pixels of a region, row by row from the top, addressed by their place in the whole.
template <class Pixel>
class Image {
 public:
  Image() = default;
  // The pixels start unset, so that the threads that fill a large image are first to touch it.
  explicit Image(Region region) : region_(region), pixels_(new Pixel[region.Area()]) {}
  Image(int width, int height) : Image(Region::OfSize(width, height)) {}
  Image(int width, int height, const Pixel& fill) : Image(width, height) {
    std::ranges::fill(Pixels(), fill);
  }
  Image(const Image& other) : Image(other.region_) {
    std::ranges::copy(other.Pixels(), pixels_.get());
  }
  Image(Image&& other) noexcept { Swap(other); }
  Image& operator=(Image other) noexcept {
    Swap(other);
    return *this;
  }
  ~Image() = default;

  // Each pixel is `at(x, y)`, called row by row.
  static Image Of(Region region, const auto& at) {
    Image image(region);
    region.ForEach([&](int x, int y) { image(x, y) = at(x, y); });
    return image;
  }

  const Region& Bounds() const { return region_; }
  int Width() const { return region_.Width(); }
  int Height() const { return region_.Height(); }
  bool Empty() const { return region_.Empty(); }

  std::span<Pixel> Pixels() { return {pixels_.get(), region_.Area()}; }
  std::span<const Pixel> Pixels() const { return {pixels_.get(), region_.Area()}; }
  Pixel& operator()(int x, int y) { return pixels_[Index(x, y)]; }
  const Pixel& operator()(int x, int y) const { return pixels_[Index(x, y)]; }

  // The nearest pixel that the image has.
  const Pixel& Clamped(int x, int y) const {
    return (*this)(std::clamp(x, region_.left, region_.right - 1),
                   std::clamp(y, region_.top, region_.bottom - 1));
  }

  bool operator==(const Image& other) const {
    return region_ == other.region_ && std::ranges::equal(Pixels(), other.Pixels());
  }

 private:
  std::size_t Index(int x, int y) const {
    return static_cast<std::size_t>(y - region_.top) * region_.Width() + (x - region_.left);
  }
  void Swap(Image& other) noexcept {
    std::swap(region_, other.region_);
    std::swap(pixels_, other.pixels_);
  }

  Region region_;
  std::unique_ptr<Pixel[]> pixels_;
};

using Rgba8 = std::array<std::uint8_t, 4>;  // alpha is straight, not premultiplied
using Image8 = Image<Rgba8>;

// Turns an image as an EXIF orientation says. One that is not from 2 to 8 counts as upright.
template <class Pixel>
Image<Pixel> Upright(Image<Pixel> stored, unsigned orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool mirror_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirror_y = orientation % 4 == 3 || orientation == 4 || orientation == 6;
  const int width = stored.Width(), height = stored.Height();
  const Region turned = transposed ? Region::OfSize(height, width) : stored.Bounds();
  return Image<Pixel>::Of(turned, [&](int x, int y) {
    if (transposed) std::swap(x, y);
    return stored(mirror_x ? width - 1 - x : x, mirror_y ? height - 1 - y : y);
  });
}

// The smallest region outside which alpha is zero.
inline Region PaintedRegion(const Image8& image) {
  Region painted;
  for (int y = image.Bounds().top; y < image.Bounds().bottom; ++y) {
    int left = image.Bounds().left, right = image.Bounds().right;
    while (left < right && image(left, y)[3] == 0) ++left;
    while (left < right && image(right - 1, y)[3] == 0) --right;
    painted = painted | Region{left, y, right, y + 1};
  }
  return painted;
}

}  // namespace LiquidGlass
