#include "device/gpu_surface.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "device/gpu_mesh.h"
#include "device/gpu_state.h"

namespace glassproof {
namespace {

// The texture's own format, that in which its contents come and go, and that of its stencil.
std::array<DXGI_FORMAT, 3> FamilyOf(const Format& format) {
  switch (format.dxgi) {
    case DXGI_FORMAT_D16_UNORM: return {DXGI_FORMAT_R16_TYPELESS, DXGI_FORMAT_R16_UNORM};
    case DXGI_FORMAT_D32_FLOAT: return {DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_R32_FLOAT};
    case DXGI_FORMAT_D24_UNORM_S8_UINT:
      return {DXGI_FORMAT_R24G8_TYPELESS, DXGI_FORMAT_R24_UNORM_X8_TYPELESS,
              DXGI_FORMAT_X24_TYPELESS_G8_UINT};
    case DXGI_FORMAT_D32_FLOAT_S8X24_UINT:
      return {DXGI_FORMAT_R32G8X24_TYPELESS, DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS,
              DXGI_FORMAT_X32_TYPELESS_G8X24_UINT};
    case DXGI_FORMAT_R8G8B8A8_UNORM_SRGB:
      return {DXGI_FORMAT_R8G8B8A8_TYPELESS, DXGI_FORMAT_R8G8B8A8_UNORM};
    case DXGI_FORMAT_B8G8R8A8_UNORM_SRGB:
      return {DXGI_FORMAT_B8G8R8A8_TYPELESS, DXGI_FORMAT_B8G8R8A8_UNORM};
    default: return {static_cast<DXGI_FORMAT>(format.dxgi), static_cast<DXGI_FORMAT>(format.dxgi)};
  }
}

const char* TexelType(const Format& format) {
  return !format.IsInteger() ? "float4" : format.encoding == Encoding::Int ? "int4" : "uint4";
}

const std::string& Compiled(const SharedCompiler& compiler, const std::string& text,
                            const char* profile) {
  static std::map<std::string, std::string> known;
  std::string& bytecode = known[text];
  if (bytecode.empty()) bytecode = CompileOwn(compiler, text, profile);
  return bytecode;
}

bool HoldsOneValue(const dxbc::Resource& part) {
  return part.words.empty() ||
         std::equal(part.BytesOf(1), part.BytesOf(part.Elements()), part.BytesOf(0));
}

}  // namespace

GpuSurface::GpuSurface(TestDevice& device, SharedCompiler compiler, const dxbc::Resource& shape,
                       UINT quality)
    : device_(device), compiler_(std::move(compiler)), shape_(shape.Shape()) {
  const auto samples = static_cast<UINT>(shape.samples);
  if (UINT levels = 0; FAILED(device.Device()->CheckMultisampleQualityLevels(
                           static_cast<DXGI_FORMAT>(shape.format.dxgi), samples, &levels)) ||
                       levels == 0)
    throw InputError("this device has no texture of the format {} with {} samples",
                     shape.format.name, samples);
  if (shape.size[0] > D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION ||
      shape.size[1] * shape.size[2] > D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION)
    throw InputError(
        "a multisampled texture may have 16384 samples in a row, and as many rows in all");
  const D3D11_TEXTURE2D_DESC description{
      static_cast<UINT>(shape.Width()),
      static_cast<UINT>(shape.size[1]),
      1,
      static_cast<UINT>(shape.size[2]),
      FamilyOf(shape.format)[0],
      {samples, samples > 1 ? quality : 0},
      D3D11_USAGE_DEFAULT,
      static_cast<UINT>(
          D3D11_BIND_SHADER_RESOURCE |
          (shape.format.IsDepth() ? D3D11_BIND_DEPTH_STENCIL : D3D11_BIND_RENDER_TARGET))};
  detail::Check(device.Device()->CreateTexture2D(&description, nullptr, &texture_),
                "Creating a target");
  if (shape.format.IsDepth()) {
    depth_ = ViewToTest(0);
  } else {
    target_ = ViewToDraw(static_cast<DXGI_FORMAT>(shape.format.dxgi), 0);
  }
}

ComPtr<ID3D11ShaderResourceView> GpuSurface::ViewToRead(DXGI_FORMAT format) const {
  D3D11_SHADER_RESOURCE_VIEW_DESC description{format};
  description.ViewDimension = shape_.Layered()     ? D3D11_SRV_DIMENSION_TEXTURE2DMSARRAY
                              : shape_.samples > 1 ? D3D11_SRV_DIMENSION_TEXTURE2DMS
                                                   : D3D11_SRV_DIMENSION_TEXTURE2D;
  description.Texture2DMSArray = {
      0, static_cast<UINT>(shape_.size[2])};  // which is also the first mip and their count
  ComPtr<ID3D11ShaderResourceView> view;
  detail::Check(device_.Device()->CreateShaderResourceView(texture_.Get(), &description, &view),
                "Creating a view");
  return view;
}

ComPtr<ID3D11RenderTargetView> GpuSurface::ViewToDraw(DXGI_FORMAT format, UINT layer) const {
  D3D11_RENDER_TARGET_VIEW_DESC description{format, shape_.samples > 1
                                                        ? D3D11_RTV_DIMENSION_TEXTURE2DMSARRAY
                                                        : D3D11_RTV_DIMENSION_TEXTURE2D};
  description.Texture2DMSArray = {layer, 1};
  ComPtr<ID3D11RenderTargetView> view;
  detail::Check(device_.Device()->CreateRenderTargetView(texture_.Get(), &description, &view),
                "Creating a view");
  return view;
}

ComPtr<ID3D11DepthStencilView> GpuSurface::ViewToTest(UINT layer) const {
  D3D11_DEPTH_STENCIL_VIEW_DESC description{
      static_cast<DXGI_FORMAT>(shape_.format.dxgi),
      shape_.samples > 1 ? D3D11_DSV_DIMENSION_TEXTURE2DMSARRAY : D3D11_DSV_DIMENSION_TEXTURE2D};
  description.Texture2DMSArray = {layer, 1};
  ComPtr<ID3D11DepthStencilView> view;
  detail::Check(device_.Device()->CreateDepthStencilView(texture_.Get(), &description, &view),
                "Creating a view");
  return view;
}

ComPtr<ID3D11ShaderResourceView> GpuSurface::ShaderView() const {
  return ViewToRead(shape_.format.IsDepth() ? FamilyOf(shape_.format)[1]
                                            : static_cast<DXGI_FORMAT>(shape_.format.dxgi));
}

GpuSurface::Plane GpuSurface::PlaneOf(const dxbc::Resource& part) const {
  return !shape_.format.IsDepth()  ? Plane::Color
         : part.format.IsInteger() ? Plane::Stencil
                                   : Plane::Depth;
}

// The same rows as the plain texture has them, whose layers lie below one another.
dxbc::Resource GpuSurface::CarrierFor(const dxbc::Resource& part) const {
  return {.format = PlaneOf(part) == Plane::Depth
                        ? FormatNamed("r32f")
                        : *reference::FindFormat(FamilyOf(part.format)[1]),
          .size = {part.size[0], part.size[1] * part.size[2], 1},
          .top = part.top};
}

GpuResource& GpuSurface::Carrier(const dxbc::Resource& part, UINT bind) {
  dxbc::Resource whole = CarrierFor(part);
  whole.size[1] = shape_.size[1] * shape_.size[2], whole.top = 0;
  return carriers_.try_emplace({PlaneOf(part), bind}, device_, whole, bind, false).first->second;
}

// Draws `rows` of the targets that are bound.
void GpuSurface::Cover(const std::string& pixel_shader, ID3D11ShaderResourceView* from,
                       const dxbc::PipelineState& state, const Region& target, const Region& rows,
                       std::array<Word, 4> constants) {
  ID3D11DeviceContext* context = device_.Context();
  if (!triangle_) {
    const std::string& code = Compiled(compiler_,
                                       "float4 main(uint id : SV_VertexID) : SV_Position { return "
                                       "float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1); }",
                                       "vs_5_0");
    detail::Check(
        device_.Device()->CreateVertexShader(code.data(), code.size(), nullptr, &triangle_),
        "Creating a shader");
  }
  ComPtr<ID3D11PixelShader>& shader = shaders_[pixel_shader];
  if (!shader) {
    const std::string& code =
        Compiled(compiler_,
                 "cbuffer Place : register(b0) { int samples, which, first_row; uint bit; };\n" +
                     pixel_shader,
                 "ps_5_0");
    detail::Check(device_.Device()->CreatePixelShader(code.data(), code.size(), nullptr, &shader),
                  "Creating a shader");
  }
  GpuState(device_, state, target, 1).Apply(rows);
  context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  context->VSSetShader(triangle_.Get(), nullptr, 0);
  context->PSSetShader(shader.Get(), nullptr, 0);
  context->PSSetConstantBuffers(
      0, 1, CreateBuffer(device_, constants, D3D11_BIND_CONSTANT_BUFFER).GetAddressOf());
  context->PSSetShaderResources(0, 1, &from);
  context->Draw(3, 0);
}

// Each sample has a draw of its own, and in a stencil each bit.
void GpuSurface::Write(const dxbc::Resource& part) {
  ID3D11DeviceContext* context = device_.Context();
  const Plane plane = PlaneOf(part);
  const bool one_value = plane != Plane::Color && HoldsOneValue(part) && !shape_.Layered();
  if (plane != Plane::Color) {
    const Word first = part.words.empty() ? 0 : part.Bits(0);
    context->ClearDepthStencilView(DepthView(),
                                   plane == Plane::Depth ? D3D11_CLEAR_DEPTH : D3D11_CLEAR_STENCIL,
                                   plane == Plane::Depth ? dxbc::AsFloat(first) : 0,
                                   static_cast<UINT8>(one_value ? first : 0));
  }
  if (one_value) return;

  dxbc::Resource carried = CarrierFor(part);
  if (plane != Plane::Depth) carried.words = part.words;
  carried.Allocate();
  for (std::size_t i = 0; plane == Plane::Depth && i < part.Elements(); ++i)
    carried.words[i] = part.Bits(4 * i);
  GpuResource& carrier = Carrier(part, D3D11_BIND_SHADER_RESOURCE);
  carrier.Write(device_, carried);

  const char* type = TexelType(carried.format);
  const std::string head = fmt::format("Texture2D<{}> from : register(t0);\n", type),
                    texel =
                        "from.Load(int3((int)at.x * samples + which, (int)at.y + first_row, 0))";
  const std::string shader =
      head +
      (plane == Plane::Color
           ? fmt::format("{} main(float4 at : SV_Position) : SV_Target {{ return {}; }}", type,
                         texel)
       : plane == Plane::Depth
           ? fmt::format("float main(float4 at : SV_Position) : SV_Depth {{ return {}.x; }}", texel)
           : fmt::format("void main(float4 at : SV_Position) {{ if (({}.x & bit) == 0) discard; }}",
                         texel));
  const Region pixels = Region::OfSize(shape_.Width(), shape_.size[1]),
               rows{0, part.top, pixels.right, part.top + part.size[1]};
  const auto samples = static_cast<Word>(shape_.samples);
  for (Word layer = 0; layer < static_cast<Word>(shape_.size[2]); ++layer) {
    plane == Plane::Color
        ? context->OMSetRenderTargets(
              1, ViewToDraw(FamilyOf(shape_.format)[1], layer).GetAddressOf(), nullptr)
        : context->OMSetRenderTargets(0, nullptr, ViewToTest(layer).Get());
    for (Word sample = 0; sample < samples; ++sample) {
      for (Word bit = 1; bit < (plane == Plane::Stencil ? 256u : 2u); bit *= 2) {
        dxbc::PipelineState state{.depth_test = dxbc::Comparison::Always,
                                  .writes_depth = plane == Plane::Depth,
                                  .sample_mask = 1u << sample};
        if (plane == Plane::Stencil)
          state.stencil = {255, 255, bit, {.pass = dxbc::StencilOp::Replace}};
        Cover(shader, carrier.As<ID3D11ShaderResourceView>(), state, pixels, rows,
              {samples, sample, layer * shape_.size[1], bit});
      }
    }
  }
  context->ClearState();
}

dxbc::Resource GpuSurface::Fetch(const dxbc::Resource& part) {
  const Plane plane = PlaneOf(part);
  dxbc::Resource carried = CarrierFor(part);
  GpuResource& carrier = Carrier(part, D3D11_BIND_RENDER_TARGET);
  const bool multisampled = shape_.samples > 1;
  const std::string shader = fmt::format(
      "Texture2D{0}<{1}> from : register(t0);\n{1} main(float4 at : SV_Position) : SV_Target {{ "
      "return from.Load({2}){3}; }}",
      multisampled ? "MS" : "", TexelType(carried.format),
      multisampled ? "int2((uint)at.x / (uint)samples, at.y), (uint)at.x % (uint)samples"
                   : "int3(at.xy, 0)",
      plane == Plane::Stencil ? ".yyyy" : "");
  auto* target = carrier.As<ID3D11RenderTargetView>();
  device_.Context()->OMSetRenderTargets(1, &target, nullptr);
  Cover(shader, ViewToRead(FamilyOf(shape_.format)[plane == Plane::Stencil ? 2 : 1]).Get(), {},
        shape_.Bounds(), part.Bounds(), {static_cast<Word>(shape_.samples)});
  device_.Context()->ClearState();
  carried.Allocate();
  carrier.Read(device_, carried);
  return carried;
}

// A shader may read 24 bits of depth a step or two off, but it reads each level in its own way. So
// a guess is written and read back, and moved until that gives the same.
void GpuSurface::Read(dxbc::Resource& part) {
  std::vector<Word> seen = Fetch(part).words;
  if (PlaneOf(part) != Plane::Depth || !part.format.IsUnorm())
    return void(part.words = std::move(seen));
  for (std::size_t i = 0; i < part.Elements(); ++i)
    part.SetTexel(i, {dxbc::AsFloat(seen[i]), 0, 0, 0});
  for (int round = 0; round < 3 && part.format.encoding == Encoding::Unorm24; ++round) {
    Write(part);
    const std::vector<Word> of_guess = Fetch(part).words;
    if (of_guess == seen) return;
    for (std::size_t i = 0; i < seen.size(); ++i) {
      if (of_guess[i] != seen[i])
        part.words[i] = std::clamp<std::int64_t>(
            std::int64_t{part.words[i]} + (of_guess[i] < seen[i] ? 1 : -1), 0, 0xffffff);
    }
  }
}

}  // namespace glassproof
