#include "frame/d3d11/courier.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "device/compiler.h"
#include "frame/d3d11/descriptions.h"
#include "frame/layout.h"

namespace glassproof::frame {
namespace {

// Through integers, a typeless texture's bits come and go as they are.
const Format& CarriedAs(const Resource& texture) {
  const Format& own = *FormatOf(texture);
  if (static_cast<Word>(own.dxgi) == texture.format || own.IsDepth()) return own;
  for (const Format& other : reference::ShaderFormats()) {
    if (other.encoding == Encoding::Uint && other.order == own.order &&
        other.channels == own.channels && other.BitsOf(0) == own.BitsOf(0))
      return other;
  }
  return own;
}

dxbc::Resource PlaneOf(const Resource& texture, const Format& format) {
  const auto samples = static_cast<int>(texture.samples);
  dxbc::Resource plane{
      .dimension = dxbc::Dimension::Texture2DMS,
      .format = format,
      .size = {static_cast<int>(texture.width) * samples, static_cast<int>(texture.height), 1},
      .samples = samples};
  plane.Allocate();
  return plane;
}

std::size_t StencilByteOf(const Layout& layout) { return layout.element == 8 ? 4 : 3; }

}  // namespace

// It has one layer, and all the mips, since a small mip of blocks cannot stand alone.
ID3D11Resource* Courier::StagingFor(Resource shape) {
  constexpr std::uint64_t kMostKept = 256 << 20;
  if (shape.kind == Kind::Buffer) shape.width = std::bit_ceil(shape.width), shape.stride = 0;
  shape.layers = 1;
  const Key key{static_cast<Word>(shape.kind),
                shape.width,
                shape.height,
                shape.depth,
                shape.mips,
                shape.format};
  if (!staging_.contains(key)) {
    if (kept_bytes_ > kMostKept) staging_.clear(), kept_bytes_ = 0;
    staging_.emplace(key, Make(device_.Device(), shape, Access::Staging));
    kept_bytes_ += BytesOf(shape);
  }
  return staging_.at(key).Get();
}

void Courier::Read(ID3D11Resource* resource, const Resource& shape, Word subresource,
                   std::string& to) {
  const Layout layout(shape, subresource);
  to.resize(layout.bytes);
  if (shape.samples > 1) {
    ReadSamples(resource, shape, subresource, to);
  } else {
    ID3D11Resource* staging = StagingFor(shape);
    const Word mip = subresource % shape.mips;
    context_->CopySubresourceRegion(staging, mip, 0, 0, 0, resource, subresource, nullptr);
    const TestDevice::Mapping mapped(device_, staging, mip);
    const std::size_t rows = layout.slice / layout.row;
    for (std::size_t row = 0; row < rows * layout.depth; ++row)
      std::memcpy(&to[row * layout.row], mapped.Row(row % rows, row / rows), layout.row);
  }
  SettlePadding(shape, to);
}

void Courier::Write(ID3D11Resource* resource, const Resource& shape, Word subresource,
                    std::string_view bytes) {
  const Layout layout(shape, subresource);
  if (shape.samples > 1) return WriteSamples(resource, shape, subresource, bytes);
  const bool is_depth = (shape.bind & kBindDepth) != 0;  // which only a copy can fill
  ID3D11Resource* filled = is_depth ? StagingFor(shape) : resource;
  const Word index = is_depth ? subresource % shape.mips : subresource;
  context_->UpdateSubresource(filled, index, nullptr, bytes.data(), static_cast<UINT>(layout.row),
                              static_cast<UINT>(layout.slice));
  if (is_depth)
    context_->CopySubresourceRegion(resource, subresource, 0, 0, 0, filled, index, nullptr);
}

Word Courier::CountOf(ID3D11View* uav) {
  ID3D11Resource* staging = StagingFor(
      {.width = sizeof(Word), .height = 1, .depth = 1, .mips = 1, .layers = 1, .samples = 1});
  context_->CopyStructureCount(As<ID3D11Buffer>(staging).Get(), 0,
                               As<ID3D11UnorderedAccessView>(uav).Get());
  Word count = 0;
  std::memcpy(&count, TestDevice::Mapping(device_, staging, 0).Row(0), sizeof count);
  return count;
}

void Courier::WithSurface(const Resource& shape, const auto& use) {
  if (device_.Device()->GetFeatureLevel() < D3D_FEATURE_LEVEL_11_0)
    throw InputError("reading samples needs feature level 11.0");
  if (!compiler_) compiler_ = LoadCompiler(Compiler::Auto);
  const Key key{shape.width, shape.height, shape.samples, shape.quality, shape.format, shape.bind};
  if (!surfaces_.contains(key))
    surfaces_.try_emplace(key, device_, compiler_, PlaneOf(shape, CarriedAs(shape)), shape.quality);

  struct Restore {
    ~Restore() { bindings.Bind(context); }
    Context* context;
    Bindings bindings = Bindings::Of(context);
  } const restore{context_.Get()};
  context_->ClearState();
  use(surfaces_.at(key));
}

void Courier::ReadSamples(ID3D11Resource* resource, const Resource& shape, Word layer,
                          std::string& to) {
  WithSurface(shape, [&](GpuSurface& surface) {
    context_->CopySubresourceRegion(surface.Texture(), 0, 0, 0, 0, resource, layer, nullptr);
    const Layout layout(shape, layer);
    dxbc::Resource plane = PlaneOf(shape, CarriedAs(shape));
    if (!plane.format.HasStencil()) {
      surface.Read(plane);
      return void(std::memcpy(to.data(), plane.BytesOf(0), to.size()));
    }
    dxbc::Resource stencil = PlaneOf(shape, FormatNamed("r8u"));
    surface.Read(stencil);
    surface.Read(plane);
    for (std::size_t i = 0; i < layout.Elements(); ++i) {
      std::memcpy(&to[i * layout.element], plane.BytesOf(i), sizeof(Word));
      to[i * layout.element + StencilByteOf(layout)] = static_cast<char>(*stencil.BytesOf(i));
    }
  });
}

void Courier::WriteSamples(ID3D11Resource* resource, const Resource& shape, Word layer,
                           std::string_view bytes) {
  WithSurface(shape, [&](GpuSurface& surface) {
    const Layout layout(shape, layer);
    dxbc::Resource plane = PlaneOf(shape, CarriedAs(shape));
    if (plane.format.HasStencil()) {
      dxbc::Resource stencil = PlaneOf(shape, FormatNamed("r8u"));
      for (std::size_t i = 0; i < layout.Elements(); ++i) {
        std::memcpy(plane.BytesOf(i), &bytes[i * layout.element], StencilByteOf(layout));
        std::memcpy(stencil.BytesOf(i), &bytes[i * layout.element + StencilByteOf(layout)], 1);
      }
      surface.Write(stencil);
    } else {
      std::memcpy(plane.BytesOf(0), bytes.data(), bytes.size());
    }
    surface.Write(plane);
    context_->CopySubresourceRegion(resource, layer, 0, 0, 0, surface.Texture(), 0, nullptr);
  });
}

}  // namespace glassproof::frame
