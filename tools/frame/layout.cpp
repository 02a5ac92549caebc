#include "frame/layout.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

namespace glassproof::frame {

const reference::Format* TypedFormat(Word dxgi) {
  constexpr std::pair<Word, Word> kTyped[] = {
      {1, 2},   {5, 6},   {9, 10},  {15, 16}, {19, 20}, {21, 20}, {22, 20}, {23, 24}, {27, 28},
      {33, 34}, {39, 41}, {44, 45}, {46, 45}, {47, 45}, {48, 49}, {53, 54}, {60, 61}, {70, 71},
      {73, 74}, {76, 77}, {79, 80}, {82, 83}, {90, 87}, {92, 88}, {94, 95}, {97, 98}};
  const auto* typed = std::ranges::find(kTyped, dxgi, &std::pair<Word, Word>::first);
  return reference::FindFormat(static_cast<int>(typed == std::end(kTyped) ? dxgi : typed->second));
}

const reference::Format* FormatOf(const Resource& texture) {
  const reference::Format* format = TypedFormat(texture.format);
  if (!format || format->IsDepth() || !(texture.bind & kBindDepth)) return format;
  return format->Bytes() == 2   ? &reference::FormatNamed("d16")
         : format->Bytes() == 4 ? &reference::FormatNamed("d32f")
                                : format;
}

Layout::Layout(const Resource& resource, Word subresource) {
  const auto side = [mip = subresource % resource.mips](Word first) {
    return std::max(first >> mip, 1u);
  };
  width = side(resource.width), height = side(resource.height), depth = side(resource.depth);
  if (resource.kind == Kind::Buffer) {
    row = slice = bytes = width;
    return;
  }
  const reference::Format& format = *TypedFormat(resource.format);
  block = format.IsCompressed() ? 4 : 1;
  element = format.IsCompressed()     ? format.BlockBytes()
            : format.name == "d32fs8" ? 8
                                      : format.Bytes();
  row = element * ((width + block - 1) / block) * resource.samples;
  slice = row * ((height + block - 1) / block);
  bytes = slice * depth;
}

std::uint64_t BytesOf(const Resource& resource) {
  if (resource.kind != Kind::Buffer && !TypedFormat(resource.format)) return 0;
  std::uint64_t bytes = 0;
  for (Word mip = 0; mip < resource.mips; ++mip) bytes += Layout(resource, mip).bytes;
  return bytes * resource.layers;
}

void SettlePadding(const Resource& texture, std::string& bytes) {
  if (texture.kind == Kind::Buffer) return;
  const reference::Format& format = *TypedFormat(texture.format);
  if (format.order == reference::Order::Bgrx) {
    for (std::size_t at = 3; at < bytes.size(); at += 4) bytes[at] = '\xff';
  } else if (format.name == "d32fs8") {
    for (std::size_t at = 5; at < bytes.size(); at += 8) std::memset(&bytes[at], 0, 3);
  }
}

Rows::Rows(const Resource& resource, Word subresource, const std::vector<Word>& box)
    : layout(resource, subresource) {
  const std::size_t sides[] = {layout.width, layout.height, layout.depth};
  std::size_t from[3], count[3];
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t unit = axis < 2 ? layout.block : 1;
    const auto units = [unit](std::size_t pixels) { return (pixels + unit - 1) / unit; };
    const std::size_t start = box.empty() ? 0 : box[axis],
                      end = box.empty() ? sides[axis] : box[axis + 3];
    if (start >= end || start % unit != 0 || units(end) > units(sides[axis])) return;
    from[axis] = start / unit, count[axis] = units(end) - from[axis];
  }
  const std::size_t pixel = resource.kind == Kind::Buffer ? 1 : layout.element * resource.samples;
  first = from[2] * layout.slice + from[1] * layout.row + from[0] * pixel;
  length = count[0] * pixel, rows = count[1], slices = count[2];
}

}  // namespace glassproof::frame
