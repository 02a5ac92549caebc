#include "check/texels.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/blocks.h"

namespace glassproof {
namespace {

using dxbc::Dimension, dxbc::Int3, dxbc::Resource;

int LayersOf(const Resource& resource) {
  return resource.Layered() ? resource.size[resource.Axes()] : 1;
}

// One mip of one layer.
struct Subresource {
  std::size_t Texels() const { return std::size_t{1} * size[0] * size[1] * size[2]; }

  int mip, layer;
  Int3 size;
  std::size_t first;  // of its elements in the resource
};

// In the order of a file.
void ForEachSubresource(const Resource& resource, const auto& visit) {
  for (int layer = 0; layer < LayersOf(resource); ++layer) {
    for (int mip = 0; mip < resource.mips; ++mip) {
      Subresource part{mip, layer, resource.SizeOf(mip), resource.StartOf(mip)};
      if (resource.Layered()) part.size[resource.Axes()] = 1;
      part.first += layer * part.Texels();
      visit(part);
    }
  }
}

// A resource keeps no room for this format's stencil.
std::size_t StoredElementBytes(const Resource& resource) {
  return resource.Typed() && resource.format.name == "d32fs8" ? 8 : resource.ElementBytes();
}

bool HasBlocks(const Resource& resource) {
  return resource.Typed() && resource.format.IsCompressed();
}

void DecodeSlice(Resource& texture, std::size_t first, std::span<const std::uint8_t> blocks,
                 const Int3& size) {
  const DecodedBlocks decoded = DecodeBlocks(texture.format.dxgi, blocks, size[0], size[1]);
  const Format& format = *reference::FindFormat(decoded.dxgi);
  if (format.encoding == texture.format.encoding)
    return void(std::memcpy(texture.BytesOf(first), decoded.texels.data(), decoded.texels.size()));
  for (std::size_t at = 0; at < decoded.texels.size(); at += format.Bytes())
    texture.SetTexel(first++, format.Decode(&decoded.texels[at]).cast<double>());
}

void FillFromBlocks(Resource& texture, const char* from) {
  std::vector<std::uint8_t> blocks(texture.BlocksBefore(texture.mips));
  ForEachSubresource(texture, [&](const Subresource& part) {
    const auto [width, height, depth] = part.size;
    const std::size_t each = BytesOfBlocks(texture.format.dxgi, width, height);
    std::uint8_t* to = &blocks[texture.BlocksBefore(part.mip) + part.layer * each];
    for (int slice = 0; slice < depth; ++slice, from += each, to += each) {
      std::memcpy(to, from, each);
      DecodeSlice(texture, part.first + std::size_t{1} * slice * width * height, {to, each},
                  part.size);
    }
  });
  dxbc::SetBlocks(texture, std::move(blocks));
}

Eigen::Array4d Unmasked(const DdsHeader& header, const char* texel) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, texel, header.packed_bytes);
  Eigen::Array4d numbers(0, 0, 0, 1);
  for (int c = 0; c < 4; ++c) {
    if (header.masks[c] != 0) numbers[c] = 1.0 * (bits & header.masks[c]) / header.masks[c];
  }
  return numbers;
}

// Whether Direct3D lets both view one texture.
bool ShareTexels(const Format& a, const Format& b) {
  return a.compression == b.compression && a.order == b.order && a.channels == b.channels &&
         a.BitsOf(0) == b.BitsOf(0) && a.HasStencil() == b.HasStencil();
}

Format ViewOf(int dxgi, const std::optional<Format>& view) {
  const Format* own = reference::FindFormat(dxgi);
  if (!own) throw InputError("a DDS of DXGI format {} is not supported", dxgi);
  if (!view || ShareTexels(*own, *view)) return view.value_or(*own);
  std::vector<std::string_view> views;
  for (const Format& format : reference::ShaderFormats()) {
    if (ShareTexels(*own, format)) views.push_back(format.name);
  }
  throw InputError("it holds {}, which cannot be viewed as {}. Give no format, or one of: {}",
                   own->name, view->name, fmt::to_string(fmt::join(views, ", ")));
}

bool CanBe(const DdsHeader& header, Dimension declared) {
  const bool volume = header.kind == DdsHeader::Kind::Texture3D,
             flat = !volume && header.kind != DdsHeader::Kind::Texture1D;
  const bool line = !volume && header.height == 1;  // a legacy header cannot say 1D
  const bool faces = flat && header.width == header.height && header.layers % 6 == 0;
  switch (declared) {
    case Dimension::Texture1D: return line && header.layers == 1;
    case Dimension::Texture1DArray: return line;
    case Dimension::Texture2D: return flat && header.layers == 1;
    case Dimension::Texture2DArray: return flat;
    case Dimension::Texture3D: return volume;
    case Dimension::TextureCube: return faces && header.layers == 6;
    case Dimension::TextureCubeArray: return faces;
    default: return false;
  }
}

std::string InHlsl(const DdsHeader& header) {
  constexpr const char* kKinds[] = {"Texture1D", "Texture2D", "Texture3D", "TextureCube"};
  const int count = header.layers / (header.kind == DdsHeader::Kind::Cube ? 6 : 1);
  const std::string kind = kKinds[static_cast<int>(header.kind)];
  return count == 1 ? kind : fmt::format("{}Array of {}", kind, count);
}

const char* InHlsl(Dimension dimension) {
  constexpr const char* kNames[] = {"Buffer",           "ByteAddressBuffer", "StructuredBuffer",
                                    "Texture1D",        "Texture1DArray",    "Texture2D",
                                    "Texture2DArray",   "Texture3D",         "TextureCube",
                                    "TextureCubeArray", "Texture2DMS",       "Texture2DMSArray"};
  return kNames[static_cast<int>(dimension)];
}

}  // namespace

std::size_t StoredBytes(const Resource& shape) {
  return HasBlocks(shape) ? shape.BlocksBefore(shape.mips)
                          : shape.Elements() * StoredElementBytes(shape);
}

void FillFromBytes(Resource& resource, std::string_view bytes) {
  if (bytes.size() < StoredBytes(resource)) throw InputError("it is truncated");
  resource.Allocate();
  const char* from = bytes.data();
  if (HasBlocks(resource)) return FillFromBlocks(resource, from);
  const std::size_t stored = StoredElementBytes(resource), kept = resource.ElementBytes();
  ForEachSubresource(resource, [&](const Subresource& part) {
    const std::size_t run = stored == kept ? part.Texels() : 1;
    for (std::size_t texel = 0; texel < part.Texels(); texel += run, from += run * stored)
      std::memcpy(resource.BytesOf(part.first + texel), from, run * kept);
  });
}

Resource ShapeOfDds(const DdsHeader& header, Dimension declared,
                    const std::optional<Format>& view) {
  Resource shape{declared,
                 ViewOf(header.dxgi, view),
                 {header.width, header.height, header.depth},
                 header.mips};
  if (!CanBe(header, declared))
    throw InputError("it holds a {}, but the shader declares a {}", InHlsl(header),
                     InHlsl(declared));
  if (shape.format.IsCompressed() && shape.Axes() == 1)
    throw InputError("a 1D texture cannot be compressed");
  if (shape.Layered()) shape.size[shape.Axes()] = header.layers;
  return shape;
}

std::size_t BytesOfDds(const DdsHeader& header, const Resource& shape) {
  return header.bytes +
         (header.packed_bytes == 0 ? StoredBytes(shape) : shape.Elements() * header.packed_bytes);
}

void FillFromDds(Resource& resource, const DdsHeader& header, std::string_view file) {
  if (file.size() < BytesOfDds(header, resource))
    throw InputError("it is truncated: it has {} bytes of {}", file.size(),
                     BytesOfDds(header, resource));
  if (header.packed_bytes == 0) return FillFromBytes(resource, file.substr(header.bytes));
  resource.Allocate();
  const Format& own = *reference::FindFormat(header.dxgi);
  const char* from = &file[header.bytes];
  ForEachSubresource(resource, [&](const Subresource& part) {
    for (std::size_t texel = 0; texel < part.Texels(); ++texel, from += header.packed_bytes)
      own.Encode(Unmasked(header, from), resource.BytesOf(part.first + texel));
  });
}

}  // namespace glassproof
