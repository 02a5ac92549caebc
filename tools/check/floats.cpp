#include "check/floats.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "check/job.h"

namespace glassproof {

void KeepFloats(const dxbc::Resource& whole, const dxbc::Resource& band, FloatImage& image) {
  const Format& format = band.format;
  if (whole.IsBuffer() || format.IsInteger() || (format.IsNormalized() && !format.IsDepth()))
    return;
  image.width = whole.Bounds().Width();
  image.height = whole.Bounds().Height();
  image.channels = format.IsDepth() ? "Z" : std::string_view("RGBA").substr(0, format.channels);
  image.halves = format.encoding == Encoding::Half;
  const std::size_t each = (image.halves ? 2 : 4) * image.channels.size();
  image.numbers.resize(each * whole.Bounds().Area());
  std::uint8_t* to = &image.numbers[each * whole.ElementAt(0, band.top)];
  if (image.halves || format.encoding == Encoding::Float)
    return void(std::memcpy(to, band.BytesOf(0), each * band.Bounds().Area()));
  for (std::size_t texel = 0; texel < band.Bounds().Area(); ++texel, to += each)
    std::memcpy(to, format.Decode(band.BytesOf(texel)).data(), each);
}

}  // namespace glassproof
