#include "frame/check/window.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <set>
#include <string>

#include "check/texels.h"
#include "frame/check/shaders.h"
#include "frame/layout.h"

namespace glassproof::frame {
namespace {

using dxbc::Dimension;

const Format& FormatOfView(const View& view) {
  const Format* format = TypedFormat(view.format);
  if (!format) throw Unjudged(fmt::format("a view has the DXGI format {}", view.format));
  return *format;
}

void OpenOnBuffer(const View& view, const Resource& buffer, Window& window) {
  dxbc::Resource& shape = window.shape;
  if (shape.Typed()) shape.format = FormatOfView(view);
  const std::uint64_t each =
      view.dimension == Dimension::Structured ? buffer.stride : shape.ElementBytes();
  if (each == 0 || each % shape.ElementBytes() != 0 ||
      (shape.Typed() && shape.format.IsCompressed()) ||
      (std::uint64_t{view.first} + view.count) * each > buffer.width)
    throw Unjudged("a view does not fit its buffer");
  if (view.dimension == Dimension::Structured) shape.stride = buffer.stride / 4;
  window.stored = window.kept = shape.ElementBytes();
  shape.size = {static_cast<int>(view.count * each / window.stored), 1, 1};
  window.spans = {{{view.resource}, view.first * each, 0, shape.Elements()}};
}

void OpenOnTexture(const View& view, const Resource& texture, Plane plane, Window& window) {
  constexpr Word kViewsOfStencil[] = {22, 47};
  dxbc::Resource& shape = window.shape;
  const Format& format = shape.format = FormatOfView(view);
  const Layout top(texture, view.mip);
  const std::size_t each = format.IsCompressed()     ? format.BlockBytes()
                           : format.name == "d32fs8" ? 8
                                                     : format.Bytes();
  if (each != top.element || format.IsCompressed() != (top.block > 1) ||
      (plane == Plane::Stencil && !format.HasStencil()))
    throw Unjudged("a view's format is not of its texture's family");
  window.stored = each, window.kept = format.name == "d24s8" ? 3 : format.Bytes();
  if (plane == Plane::Stencil || std::ranges::count(kViewsOfStencil, view.format) > 0) {
    window.is_stencil = true, window.skipped = window.kept, window.kept = 1;
    window.placed = plane == Plane::Stencil ? 0 : 1;
    shape.format = FormatNamed(plane == Plane::Stencil ? "r8u" : "rg8u");
  }

  shape.mips = static_cast<int>(view.mips), shape.samples = static_cast<int>(texture.samples);
  shape.size = {static_cast<int>(top.width) * shape.samples, static_cast<int>(top.height), 1};
  shape.size[texture.kind == Kind::Texture1D ? 1 : 2] = static_cast<int>(view.count);
  const bool volume = texture.kind == Kind::Texture3D;
  if ((texture.samples > 1 && view.dimension < Dimension::Texture2DMS) ||
      (view.count > 1 && !volume && !shape.Layered()) ||
      (volume && view.mips > 1 && view.count != top.depth) ||
      !ObstacleTo(dxbc::Usage::Read, {shape.dimension, FormatNamed("r8"), shape.size}).empty() ||
      (shape.format.IsCompressed() &&
       (view.use != Use::Read || shape.Axes() == 1 || shape.samples > 1)))
    throw Unjudged("a view does not fit its texture");
  for (Word mip = 0, first = 0; mip < view.mips; ++mip) {
    const Layout layout(texture, view.mip + mip);
    const Word count = layout.width * texture.samples * layout.height;
    for (Word i = 0; i < (volume && mip > 0 ? layout.depth : view.count); ++i, first += count) {
      const Word index = (volume ? 0 : view.first + i) * texture.mips + view.mip + mip;
      window.spans.push_back(
          {{view.resource, index}, volume ? (view.first + i) * layout.slice : 0, first, count});
    }
  }
}

}  // namespace

Window::Window(const Capture& capture, const View& view, Plane plane)
    : resource(view.resource), shape{view.dimension} {
  const Resource& whole = capture[resource];
  if (!whole.IsKnown()) throw Unjudged("a resource could not be read back");
  shape.IsBuffer() ? OpenOnBuffer(view, whole, *this) : OpenOnTexture(view, whole, plane, *this);
}

Region Window::Pixels() const {
  return Region::OfSize(shape.Width(), shape.Axes() > 1 ? shape.size[1] : 1);
}

Window Window::Cropped(const Region& pixels, std::size_t slice) const {
  Window part = *this;
  const int samples = shape.samples;
  part.shape.dimension = samples > 1 ? Dimension::Texture2DMS : Dimension::Texture2D;
  part.shape.size = {pixels.Width() * samples, pixels.Height(), 1};
  part.shape.left = pixels.left * samples, part.shape.top = pixels.top;
  part.spans.clear();
  const auto count = static_cast<std::size_t>(part.shape.size[0]);
  for (int y = pixels.top; y < pixels.bottom; ++y) {
    part.spans.push_back({spans[slice].of,
                          spans[slice].offset + shape.ElementAt(part.shape.left, y) * stored,
                          part.spans.size() * count, count});
  }
  return part;
}

dxbc::Resource Window::Read(Store& store) const {
  if (shape.StartOf(1) > 2 * std::size_t{kMaxTexels})
    throw Unjudged("a view has more than 33,554,432 texels");
  dxbc::Resource contents = shape;
  if (shape.Typed() && shape.format.IsCompressed()) {
    std::set<Subresource> in_files_order;
    for (const Span& span : spans) in_files_order.insert(span.of);
    std::string blocks;
    for (const Subresource& one : in_files_order) blocks += store[one];
    FillFromBytes(contents, blocks);
    return contents;
  }
  contents.Allocate();
  const std::size_t each = contents.ElementBytes();
  for (const Span& span : spans) {
    const char* from = &store[span.of][span.offset];
    std::uint8_t* to = contents.BytesOf(span.first);
    if (kept == stored) {
      std::memcpy(to, from, span.count * stored);
      continue;
    }
    for (std::size_t i = 0; i < span.count; ++i) {
      for (std::size_t byte = 0; byte < kept; ++byte)
        to[i * each + placed + byte] = static_cast<std::uint8_t>(from[i * stored + skipped + byte]);
    }
  }
  return contents;
}

}  // namespace glassproof::frame
