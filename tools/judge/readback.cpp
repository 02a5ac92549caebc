#include "judge/readback.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "io/hash.h"
#include "reference/numeric/parallel.h"

namespace glassproof {
namespace {

void SwapRedAndBlue(std::span<std::uint8_t> texels) {
  for (std::size_t at = 0; at < texels.size(); at += 4) std::swap(texels[at], texels[at + 2]);
}

}  // namespace

Readback::Readback(const Format& of, const Region& size,
                   const std::function<Rows(int y)>& rows_from)
    : format(of), bounds(size) {
  const std::size_t row_bytes = format.Bytes() * bounds.Width();
  bytes_ = std::make_unique_for_overwrite<std::uint8_t[]>(row_bytes * bounds.Height());
  std::vector<std::uint64_t> row_hashes(bounds.Height());
  for (int top = 0; top < bounds.Height();) {
    const Rows band = rows_from(bounds.top + top);
    // Copying a pixel is a sixteenth of the work of most that is done to one.
    reference::ForEachRow(Region::OfSize(bounds.Width() / 16 + 1, band.count), [&](int y) {
      const std::span row(bytes_.get() + (top + y) * row_bytes, row_bytes);
      std::memcpy(row.data(), static_cast<const std::uint8_t*>(band.first) + y * band.pitch,
                  row_bytes);
      if (format.blue_first) SwapRedAndBlue(row);
      row_hashes[top + y] = HashOf(std::as_bytes(row));
    });
    top += band.count;
  }
  hash = HashOf(static_cast<int>(format.encoding), bounds.left, bounds.top, bounds.Width(),
                std::as_bytes(std::span(row_hashes)));
}

Texture Readback::View() const {
  return {.encoding = format.encoding, .raw = {bytes_.get(), bounds, format}};
}

Texture Readback::Decode() const {
  Texture texture{Texture::Texels(bounds), {}, format.encoding};
  reference::ForEachPixel(
      bounds, [&, view = View()](int x, int y) { texture.low(x, y) = view.Texel(x, y); });
  return texture;
}

std::string_view TargetName(const Format& format) {
  switch (format.encoding) {
    case Encoding::Unorm16: return "unorm16";
    case Encoding::Half: return "float16";
    case Encoding::Float: return "float32";
    default: return format.name;
  }
}

std::vector<std::uint8_t> Encode(const Format& format, const Texture& texels) {
  const Region& bounds = texels.Bounds();
  std::vector<std::uint8_t> bytes(bounds.Area() * format.Bytes());
  if (texels.raw.bytes && texels.encoding == format.encoding) {
    std::memcpy(bytes.data(), texels.raw.bytes, bytes.size());
  } else {
    reference::ForEachPixel(bounds, [&](int x, int y) {
      const std::size_t index = static_cast<std::size_t>(y) * bounds.Width() + x;
      format.Encode(texels.Texel(x, y).cast<double>(), &bytes[index * format.Bytes()]);
    });
  }
  if (format.blue_first) SwapRedAndBlue(bytes);
  return bytes;
}

std::uint64_t Readback::HashWithin(const Region& region) const {
  const Region part = region & bounds;
  if (part == bounds) return hash;
  const reference::RawTexels texels = View().raw;
  Hash within =
      Hash().Add(static_cast<int>(format.encoding)).Add(std::as_bytes(std::span(&part, 1)));
  for (int y = part.top; y < part.bottom && !part.Empty(); ++y)
    within.Add(
        std::as_bytes(std::span(texels.BytesAt(part.left, y), texels.BytesAt(part.right, y))));
  return within.Value();
}

bool Readback::Equals(const Readback& other, const Region& area, const Region& hole) const {
  if (format.encoding != other.format.encoding || format.channels != other.format.channels ||
      !(bounds & other.bounds).Contains(area))
    return false;
  const reference::RawTexels own = View().raw, others = other.View().raw;
  const auto same = [&](int from, int to, int y) {
    return std::equal(own.BytesAt(from, y), own.BytesAt(to, y), others.BytesAt(from, y));
  };
  const Region inner = hole & area;
  for (int y = area.top; y < area.bottom; ++y) {
    const bool split = inner.Contains(inner.left, y);
    if (!(split ? same(area.left, inner.left, y) && same(inner.right, area.right, y)
                : same(area.left, area.right, y)))
      return false;
  }
  return true;
}

Image8 Readback::ToImage8() const {
  Image8 image(bounds);
  std::memcpy(image.Pixels().data(), bytes_.get(), image.Pixels().size_bytes());
  return image;
}

}  // namespace glassproof
