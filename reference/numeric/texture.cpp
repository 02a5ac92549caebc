#include "reference/numeric/texture.h"
#include <cmath>
#include <cstdint>

#include "reference/numeric/parallel.h"

namespace reference {

Vec4<Interval> Between(const Eigen::Array4d& value, const Eigen::Array4d& low,
                       const Eigen::Array4d& high, const Eigen::Array4d& error) {
  Vec4<Interval> result;
  for (int c = 0; c < 4; ++c) result[c] = {value[c], low[c] - error[c], high[c] + error[c]};
  return result;
}

Interval StoredAsUnorm(const Interval& value, double steps) {
  const Interval clamped = Saturate(value);
  double least = clamped.lo * steps - kStoreError;
  if (steps == 255 && clamped.lo >= 0.5) {
    least = Min(least, std::floor(clamped.lo / kExportStep) * kExportStep * steps - 0.5);
  }
  return {clamped.value, std::ceil(least) / steps,
          std::floor(clamped.hi * steps + kStoreError) / steps};
}

Interval Stored(const Interval& value, Storage storage, int channel) {
  switch (storage) {
    case Storage::Unorm8: return StoredAsUnorm(value, 255);
    case Storage::Unorm10: return StoredAsUnorm(value, channel < 3 ? 1023 : 3);
    case Storage::Unorm16: return StoredAsUnorm(value, 65535);
    case Storage::Half: return StoredAsHalf(value);
    case Storage::Float: break;
  }
  return value.Widened(kDenormal);
}

Interval KeptOrStored(const Interval& value, Storage storage) {
  const Interval kept = storage < Storage::Half ? Saturate(value) : value;
  const Interval stored = Stored(value, storage);
  return {kept.value, Min(kept.lo, stored.lo), Max(kept.hi, stored.hi)};
}

Interval StoredAsHalf(const Interval& value) {
  return value.Rounded(kHalfUlp).Widened(kHalfDenormal);
}

void Draw(Texture& target, const Region& region, const Shader<double>& shader) {
  ForEachPixel(region, [&](int x, int y) { target.low(x, y) = shader(x, y).cast<float>(); });
}

void Draw(Texture& target, const Region& region, const Shader<Interval>& shader) {
  ForEachPixel(region, [&](int x, int y) {
    const Vec4<Interval> pixel = shader(x, y);
    for (int c = 0; c < 4; ++c) {
      const Interval channel = KeptOrStored(pixel[c], target.storage);
      target.low(x, y)[c] = static_cast<float>(channel.lo);
      target.high(x, y)[c] = static_cast<float>(channel.hi);
    }
  });
}

Texture ToTexture(const Image8& image) {
  return Drawn<double>(image.Bounds(), [&](int x, int y) -> Vec4<double> {
    const Rgba8& pixel = image(x, y);
    return Vec4<double>(pixel[0], pixel[1], pixel[2], pixel[3]) / 255;
  });
}

Rgba8 ToRgba8(const Eigen::Array4f& color) {
  const auto levels = (color.max(0).min(1) * 255 + 0.5f).cast<std::uint8_t>().eval();
  return {levels[0], levels[1], levels[2], levels[3]};
}

Image8 ToImage8(const Texture& texture) {
  Image8 image(texture.Bounds());
  ForEachPixel(image.Bounds(), [&](int x, int y) { image(x, y) = ToRgba8(texture.low(x, y)); });
  return image;
}

}  // namespace reference
