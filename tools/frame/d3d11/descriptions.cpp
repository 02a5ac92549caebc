#include "frame/d3d11/descriptions.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.h"
#include "reference/machine/resource.h"

namespace glassproof::frame {
namespace {

using detail::Check, dxbc::Dimension;

// By D3D11_SRV_DIMENSION, from 1. Targets and UAVs have the same numbers, and a depth view's are
// one less.
constexpr Dimension kDimensions[] = {Dimension::Buffer,
                                     Dimension::Texture1D,
                                     Dimension::Texture1DArray,
                                     Dimension::Texture2D,
                                     Dimension::Texture2DArray,
                                     Dimension::Texture2DMS,
                                     Dimension::Texture2DMSArray,
                                     Dimension::Texture3D,
                                     Dimension::TextureCube,
                                     Dimension::TextureCubeArray,
                                     Dimension::Raw};

// The description of any view, as words: its format, its dimension, and then these.
using ViewWords = std::array<Word, 6>;
std::vector<Word*> MembersOf(View& view) {
  const dxbc::Resource shape{view.dimension};
  if (shape.IsBuffer()) {
    if (view.use == Use::Target) return {&view.first, &view.count};
    return {&view.first, &view.count, &view.flags};
  }
  std::vector<Word*> members;
  if (view.use == Use::Depth) members.push_back(&view.flags);
  if (view.dimension < Dimension::Texture2DMS) {
    members.push_back(&view.mip);
    if (view.use == Use::Read) members.push_back(&view.mips);
  }
  if (view.dimension == Dimension::Texture3D
          ? view.use != Use::Read
          : shape.Layered() && view.dimension != Dimension::TextureCube)
    members.insert(members.end(), {&view.first, &view.count});
  return members;
}

template <class Typed, class Description>
bool TakeWords(ID3D11View* view, void (STDMETHODCALLTYPE Typed::*get)(Description*),
               ViewWords& to) {
  const ComPtr<Typed> typed = As<Typed>(view);
  if (!typed) return false;
  Description description{};
  (typed.Get()->*get)(&description);
  std::memcpy(to.data(), &description, sizeof description);
  return true;
}

template <class Typed, class Description>
Description DescriptionOf(IUnknown* object, void (STDMETHODCALLTYPE Typed::*get)(Description*)) {
  Description description{};
  (As<Typed>(object).Get()->*get)(&description);
  return description;
}

template <class Typed, class Description>
ComPtr<ID3D11Resource> MakeResource(ID3D11Device* device,
                                    HRESULT (STDMETHODCALLTYPE ID3D11Device::*create)(
                                        const Description*, const D3D11_SUBRESOURCE_DATA*, Typed**),
                                    const Description& description) {
  ComPtr<Typed> made;
  Check((device->*create)(&description, nullptr, made.GetAddressOf()), "Creating a resource");
  return made.Get();
}

template <class Typed, class Description>
ComPtr<ID3D11View> MakeView(ID3D11Device* device,
                            HRESULT (STDMETHODCALLTYPE ID3D11Device::*create)(ID3D11Resource*,
                                                                              const Description*,
                                                                              Typed**),
                            ID3D11Resource* resource, const ViewWords& words) {
  Description description;
  std::memcpy(&description, words.data(), sizeof description);
  ComPtr<Typed> made;
  Check((device->*create)(resource, &description, made.GetAddressOf()), "Creating a view");
  return made.Get();
}

template <class Typed>
ComPtr<ID3D11DeviceChild> MakeShader(ID3D11Device* device,
                                     HRESULT (STDMETHODCALLTYPE ID3D11Device::*create)(
                                         const void*, SIZE_T, ID3D11ClassLinkage*, Typed**),
                                     std::string_view bytecode) {
  ComPtr<Typed> made;
  Check((device->*create)(bytecode.data(), bytecode.size(), nullptr, made.GetAddressOf()),
        "Creating a shader");
  return made.Get();
}

Raster DescribeRaster(ID3D11RasterizerState* state) {
  Raster raster{.fill = D3D11_FILL_SOLID, .cull = D3D11_CULL_BACK, .depth_clip = TRUE};
  const auto take = [&](const auto& description) {
    std::memcpy(static_cast<void*>(&raster), &description, sizeof description);
  };
  if (As<ID3D11RasterizerState2>(state)) {
    take(DescriptionOf(state, &ID3D11RasterizerState2::GetDesc2));
  } else if (state) {
    take(DescriptionOf(state, &ID3D11RasterizerState1::GetDesc1));
  }
  return raster;
}

}  // namespace

Resource Describe(ID3D11Resource* resource) {
  D3D11_RESOURCE_DIMENSION dimension{};
  resource->GetType(&dimension);
  Resource shape{.kind = static_cast<Kind>(dimension - D3D11_RESOURCE_DIMENSION_BUFFER)};
  shape.height = shape.depth = shape.mips = shape.layers = shape.samples = 1;
  const auto take = [&shape](const auto& from) {
    shape.bind = from.BindFlags, shape.misc = from.MiscFlags, shape.usage = from.Usage;
    if constexpr (requires { from.ByteWidth; }) {
      shape.width = from.ByteWidth;
      if (from.MiscFlags & D3D11_RESOURCE_MISC_BUFFER_STRUCTURED)
        shape.stride = from.StructureByteStride;
    } else {
      shape.width = from.Width, shape.mips = from.MipLevels, shape.format = from.Format;
    }
    if constexpr (requires { from.Height; }) shape.height = from.Height;
    if constexpr (requires { from.Depth; }) shape.depth = from.Depth;
    if constexpr (requires { from.ArraySize; }) shape.layers = from.ArraySize;
    if constexpr (requires { from.SampleDesc; })
      shape.samples = from.SampleDesc.Count, shape.quality = from.SampleDesc.Quality;
  };
  switch (shape.kind) {
    case Kind::Buffer: take(DescriptionOf(resource, &ID3D11Buffer::GetDesc)); break;
    case Kind::Texture1D: take(DescriptionOf(resource, &ID3D11Texture1D::GetDesc)); break;
    case Kind::Texture2D: take(DescriptionOf(resource, &ID3D11Texture2D::GetDesc)); break;
    case Kind::Texture3D: take(DescriptionOf(resource, &ID3D11Texture3D::GetDesc)); break;
  }
  return shape;
}

View Describe(ID3D11View* view, const Resource& resource) {
  ViewWords words{};
  View described{.mips = 1, .count = 1};
  if (TakeWords(view, &ID3D11RenderTargetView::GetDesc, words)) {
    described.use = Use::Target;
  } else if (TakeWords(view, &ID3D11DepthStencilView::GetDesc, words)) {
    described.use = Use::Depth, ++words[1];
  } else if (TakeWords(view, &ID3D11UnorderedAccessView::GetDesc, words)) {
    described.use = Use::Unordered;
  } else if (!TakeWords(view, &ID3D11ShaderResourceView::GetDesc, words)) {
    return {};  // one of video
  }
  described.format = words[0];
  described.dimension = kDimensions[std::clamp<Word>(words[1], 1, 11) - 1];
  for (std::size_t next = 2; Word * member : MembersOf(described)) *member = words[next++];

  if (resource.kind == Kind::Buffer) {
    if (described.use == Use::Read && words[1] == D3D11_SRV_DIMENSION_BUFFER) described.flags = 0;
    described.dimension = described.flags & 1                       ? Dimension::Raw
                          : described.format == DXGI_FORMAT_UNKNOWN ? Dimension::Structured
                                                                    : Dimension::Buffer;
    return described;
  }
  const bool volume = resource.kind == Kind::Texture3D;
  if (dxbc::Resource{described.dimension}.IsCube()) described.count *= 6;
  if (volume && described.use == Use::Read) described.count = ~0u;
  const Word room = volume ? std::max(resource.depth >> described.mip, 1u) : resource.layers;
  described.count = std::min(described.count, room - described.first);
  described.mips = std::min(described.mips, resource.mips - described.mip);
  return described;
}

Sampler Describe(ID3D11SamplerState* sampler) {
  auto described = std::bit_cast<Sampler>(DescriptionOf(sampler, &ID3D11SamplerState::GetDesc));
  described.anisotropy = std::min(described.anisotropy, 16u);
  if (described.comparison > D3D11_COMPARISON_ALWAYS) described.comparison = 0;
  return described;
}

Pipeline DescribePipeline(const Bindings& bindings) {
  Pipeline pipeline{DescribeRaster(bindings.raster.Get()),
                    {TRUE, D3D11_DEPTH_WRITE_MASK_ALL, D3D11_COMPARISON_LESS},
                    {{.mask = 15}}};
  if (bindings.depth_stencil) {
    pipeline.depth_stencil = std::bit_cast<DepthStencil>(
        DescriptionOf(bindings.depth_stencil.Get(), &ID3D11DepthStencilState::GetDesc));
  }
  if (!bindings.blend) return pipeline;
  const D3D11_BLEND_DESC1 blend = DescriptionOf(bindings.blend.Get(), &ID3D11BlendState1::GetDesc1);
  pipeline.alpha_to_coverage = blend.AlphaToCoverageEnable;
  pipeline.blends.resize(blend.IndependentBlendEnable ? 8 : 1);
  for (std::size_t i = 0; i < pipeline.blends.size(); ++i)
    pipeline.blends[i] = std::bit_cast<TargetBlend>(blend.RenderTarget[i]);
  return pipeline;
}

std::string DebugNameOf(ID3D11DeviceChild* object) {
  constexpr GUID kWideName{
      0x4cca5fd8, 0x921f, 0x42c8, {0x85, 0x66, 0x70, 0xca, 0xf2, 0xa9, 0xb7, 0x41}};
  constexpr UINT kLongest = 1024;
  char narrow[kLongest + 1] = {};
  wchar_t wide[kLongest / 2 + 1] = {};
  if (UINT size = kLongest;
      SUCCEEDED(object->GetPrivateData(detail::kDebugNameGuid, &size, narrow)))
    return narrow;
  UINT size = kLongest;
  return SUCCEEDED(object->GetPrivateData(kWideName, &size, wide)) ? WideToUtf8(wide) : "";
}

ComPtr<ID3D11Resource> ResourceOf(ID3D11View* view) {
  ComPtr<ID3D11Resource> resource;
  view->GetResource(&resource);
  return resource;
}

ComPtr<ID3D11Resource> Make(ID3D11Device* device, const Resource& resource, Access access) {
  constexpr UINT kOwnFlags =
      D3D11_RESOURCE_MISC_GENERATE_MIPS | D3D11_RESOURCE_MISC_TEXTURECUBE |
      D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS | D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS |
      D3D11_RESOURCE_MISC_BUFFER_STRUCTURED | D3D11_RESOURCE_MISC_RESOURCE_CLAMP;
  const bool staging = access == Access::Staging;
  const D3D11_USAGE usage = staging ? D3D11_USAGE_STAGING : D3D11_USAGE_DEFAULT;
  const UINT bind = staging ? 0 : resource.bind & 0xff,
             misc = staging ? 0 : resource.misc & kOwnFlags,
             cpu = staging ? D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE : 0;
  const UINT width = resource.width, height = resource.height, mips = resource.mips;
  const auto format = static_cast<DXGI_FORMAT>(resource.format);
  switch (resource.kind) {
    case Kind::Buffer:
      return MakeResource(device, &ID3D11Device::CreateBuffer,
                          {width, usage, bind, cpu, misc, resource.stride});
    case Kind::Texture1D:
      return MakeResource(device, &ID3D11Device::CreateTexture1D,
                          {width, mips, resource.layers, format, usage, bind, cpu, misc});
    case Kind::Texture2D:
      return MakeResource(device, &ID3D11Device::CreateTexture2D,
                          {width,
                           height,
                           mips,
                           resource.layers,
                           format,
                           {resource.samples, resource.quality},
                           usage,
                           bind,
                           cpu,
                           misc});
    default:
      return MakeResource(device, &ID3D11Device::CreateTexture3D,
                          {width, height, resource.depth, mips, format, usage, bind, cpu, misc});
  }
}

ComPtr<ID3D11View> Make(ID3D11Device* device, const View& view, ID3D11Resource* resource) {
  View given = view;
  if (dxbc::Resource{view.dimension}.IsBuffer())
    given.dimension = view.use == Use::Read ? Dimension::Raw : Dimension::Buffer;
  if (view.dimension == Dimension::TextureCubeArray) given.count /= 6;
  const auto index = std::ranges::find(kDimensions, given.dimension) - std::begin(kDimensions);
  ViewWords words{view.format, static_cast<Word>(index) + (view.use == Use::Depth ? 0 : 1)};
  for (std::size_t next = 2; const Word* member : MembersOf(given)) words[next++] = *member;
  switch (view.use) {
    case Use::Read:
      return MakeView(device, &ID3D11Device::CreateShaderResourceView, resource, words);
    case Use::Target:
      return MakeView(device, &ID3D11Device::CreateRenderTargetView, resource, words);
    case Use::Depth:
      return MakeView(device, &ID3D11Device::CreateDepthStencilView, resource, words);
    default: return MakeView(device, &ID3D11Device::CreateUnorderedAccessView, resource, words);
  }
}

ComPtr<ID3D11SamplerState> Make(ID3D11Device* device, const Sampler& sampler) {
  auto description = std::bit_cast<D3D11_SAMPLER_DESC>(sampler);
  if (sampler.comparison == 0) description.ComparisonFunc = D3D11_COMPARISON_NEVER;
  ComPtr<ID3D11SamplerState> made;
  Check(device->CreateSamplerState(&description, &made), "Creating a sampler");
  return made;
}

ComPtr<ID3D11DeviceChild> Make(ID3D11Device* device, const Shader& shader,
                               std::string_view bytecode) {
  using Device = ID3D11Device;
  switch (shader.stage) {
    case ShaderStage::Vertex: return MakeShader(device, &Device::CreateVertexShader, bytecode);
    case ShaderStage::Hull: return MakeShader(device, &Device::CreateHullShader, bytecode);
    case ShaderStage::Domain: return MakeShader(device, &Device::CreateDomainShader, bytecode);
    case ShaderStage::Pixel: return MakeShader(device, &Device::CreatePixelShader, bytecode);
    case ShaderStage::Compute: return MakeShader(device, &Device::CreateComputeShader, bytecode);
    case ShaderStage::Geometry: break;
  }
  if (shader.streams.empty() && shader.rasterised == 0)
    return MakeShader(device, &Device::CreateGeometryShader, bytecode);
  std::vector<D3D11_SO_DECLARATION_ENTRY> entries;
  for (const StreamElement& one : shader.streams) {
    entries.push_back({one.stream, one.semantic.empty() ? nullptr : one.semantic.c_str(), one.index,
                       one.first, one.count, one.slot});
  }
  ComPtr<ID3D11GeometryShader> made;
  Check(device->CreateGeometryShaderWithStreamOutput(
            bytecode.data(), bytecode.size(), entries.data(), static_cast<UINT>(entries.size()),
            shader.strides.data(), static_cast<UINT>(shader.strides.size()), shader.rasterised,
            nullptr, &made),
        "Creating a stream output");
  return made.Get();
}

ComPtr<ID3D11InputLayout> Make(ID3D11Device* device, const InputLayout& layout,
                               std::string_view signature) {
  std::array<D3D11_INPUT_ELEMENT_DESC, 32> elements{};
  for (std::size_t i = 0; const Element& one : layout.elements) {
    elements[i++] = {one.semantic.c_str(),
                     one.index,
                     static_cast<DXGI_FORMAT>(one.format),
                     one.slot,
                     one.offset,
                     one.by_instance ? D3D11_INPUT_PER_INSTANCE_DATA : D3D11_INPUT_PER_VERTEX_DATA,
                     one.step};
  }
  ComPtr<ID3D11InputLayout> made;
  Check(device->CreateInputLayout(elements.data(), static_cast<UINT>(layout.elements.size()),
                                  signature.data(), signature.size(), &made),
        "Creating an input layout");
  return made;
}

Bindings Make(ID3D11Device* device, const Pipeline& pipeline) {
  const ComPtr<ID3D11Device3> newer = As<ID3D11Device3>(device);
  Check(newer ? S_OK : E_NOINTERFACE, "Asking for Direct3D 11.3");
  const auto raster = std::bit_cast<D3D11_RASTERIZER_DESC2>(pipeline.raster);
  const auto depth = std::bit_cast<D3D11_DEPTH_STENCIL_DESC>(pipeline.depth_stencil);
  D3D11_BLEND_DESC1 blend{pipeline.alpha_to_coverage, pipeline.blends.size() > 1};
  for (std::size_t i = 0; i < 8; ++i) {
    blend.RenderTarget[i] =
        std::bit_cast<D3D11_RENDER_TARGET_BLEND_DESC1>(pipeline.blends[i % pipeline.blends.size()]);
  }
  Bindings bindings;
  ComPtr<ID3D11RasterizerState2> raster_state;
  ComPtr<ID3D11BlendState1> blend_state;
  Check(newer->CreateRasterizerState2(&raster, &raster_state), "Creating a rasteriser state");
  Check(newer->CreateBlendState1(&blend, &blend_state), "Creating a blend state");
  Check(device->CreateDepthStencilState(&depth, &bindings.depth_stencil), "Creating a depth state");
  bindings.raster = raster_state.Get(), bindings.blend = blend_state.Get();
  return bindings;
}

}  // namespace glassproof::frame
