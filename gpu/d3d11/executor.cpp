#include "gpu/d3d11/executor.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <span>
#include <string>
#include <string_view>

namespace LiquidGlass::detail {
namespace {

using Views = std::array<ID3D11ShaderResourceView*, SlotOfInput(kMaxInputs)>;

// Brackets a pass in a RenderDoc or PIX capture.
struct EventMarker {
  EventMarker(ID3DUserDefinedAnnotation* on, std::string_view name) : annotation(on) {
    wchar_t wide[32] = {};
    std::ranges::copy(name.substr(0, std::size(wide) - 1), wide);
    if (annotation) annotation->BeginEvent(wide);
  }
  ~EventMarker() {
    if (annotation) annotation->EndEvent();
  }
  ID3DUserDefinedAnnotation* annotation;
};

// In texels read.
std::uint64_t WorkOf(const PassCall& call) {
  const bool copies = call.spec->shader.empty() || call.spec->threads.copies_rest;
  const Islands written = call.Written();
  const std::uint64_t shaded = (copies ? written & call.footprint : written).Area();
  return shaded * call.taps + (written.Area() - shaded);
}

int GroupsFor(int count, int per_group) { return (count + per_group - 1) / per_group; }

// The groups to dispatch.
Int2 PlanGroups(const PassCall& call, Int2 count, CommonConstants& constants) {
  const ThreadMapping& mapping = call.spec->threads;
  const Int2 tile = mapping.group_size;
  if (mapping.count) return {GroupsFor(count.x, tile.x), GroupsFor(count.y, tile.y)};

  int groups = 0;
  const Islands shaded = mapping.copies_rest ? call.Written() & call.footprint : call.Written();
  for (int& i = constants.island_count; const Region& island : shaded.Regions()) {
    const int columns = GroupsFor(island.Width(), tile.x);
    constants.islands[i] = island;
    constants.island_tiles[i++] = {groups, columns};
    groups += columns * GroupsFor(island.Height(), tile.y);
  }
  constants.shading_groups = groups;
  if (mapping.copies_rest && !call.footprint.Contains(call.region)) {
    constants.copy_columns = GroupsFor(count.x, 64);  // as in entry_shade_and_copy.hlsli
    groups += constants.copy_columns * GroupsFor(count.y, 32);
  }
  return {(std::min)(groups, 64), GroupsFor(groups, 64)};  // as in GroupNumber
}

}  // namespace

Launch LaunchOf(const PassCall& call) {
  const ThreadMapping& mapping = call.spec->threads;
  const Int2 count =
      mapping.count ? mapping.count(call) : Int2{call.region.Width(), call.region.Height()};
  Launch launch{.constants = {call.region, call.footprint},
                .viewport = mapping.scatters ? Region::OfSize(count.x, count.y) : call.region};
  launch.constants.debug_view = static_cast<int>(call.debug_view);
  if (const Surface* source = call.Input(call.spec->inputs[0])) {
    launch.constants.source_last = {source->width - 1, source->height - 1};
  }
  launch.groups = PlanGroups(call, count, launch.constants);
  return launch;
}

Executor::Executor(ID3D11Device* device) : device_(device), shaders_(device) {
  device->GetImmediateContext(&context_);
  context_.As(&annotation_);
  const D3D11_SAMPLER_DESC sampler{.Filter = D3D11_FILTER_MIN_MAG_LINEAR_MIP_POINT,
                                   .AddressU = D3D11_TEXTURE_ADDRESS_CLAMP,
                                   .AddressV = D3D11_TEXTURE_ADDRESS_CLAMP,
                                   .AddressW = D3D11_TEXTURE_ADDRESS_CLAMP,
                                   .ComparisonFunc = D3D11_COMPARISON_NEVER};
  Check(device->CreateSamplerState(&sampler, &bilinear_), "Creating a sampler");
  SetDebugName(bilinear_.Get(), "bilinear clamp");
}

ShaderVariant Executor::VariantOf(const PassCall& call) {
  const DXGI_FORMAT format = call.output->format;
  const bool unorm = format == kRgba8 || format == kRgb10A2 || format == kRgba16;
  const bool stores = call.compute || call.spec->threads.scatters;
  return {call.spec->shader, call.compute ? ShaderKind::Compute : ShaderKind::Pixel, call.radius,
          stores && unorm, call.features};
}

void Executor::Run(const PassCall& call) {
  if (call.region.Empty()) return;
  const EventMarker marker(annotation_.Get(), call.spec->name);
  if (call.islands.Empty() || TakesIslands(call)) return RunInBands(call);
  const Islands written = call.Written();
  for (const Region& island : written.Regions()) RunInBands(call.Over(island));
}

void Executor::RunInBands(const PassCall& call) {
  const auto issue = [this](const PassCall& part) {
    const std::uint64_t work = WorkOf(part);
    if (unflushed_ > 0 && unflushed_ + work > work_limit) {
      context_->Flush();
      unflushed_ = 0;
    }
    unflushed_ += work;
    Issue(part);
  };
  if (WorkOf(call) <= work_limit || (call.compute && call.spec->threads.indivisible))
    return issue(call);

  const std::uint64_t row_work = std::uint64_t{1} * call.region.Width() * call.taps;
  const int rows = (std::max)(static_cast<int>(work_limit / row_work), 1);
  PassCall band = call;
  for (int top = call.region.top; top < call.region.bottom; top += rows) {
    band.region = call.region & Region{call.region.left, top, call.region.right, top + rows};
    band.footprint = call.footprint & band.region;
    if (!band.Written().Empty()) issue(band);
  }
}

void Executor::Issue(const PassCall& call) {
  const PassSpec& spec = *call.spec;
  if (spec.shader.empty()) return Copy(call);

  const auto [constants, groups, viewport] = LaunchOf(call);
  Write(common_constants_, std::as_bytes(std::span(&constants, 1)));
  Write(pass_constants_, call.constants.Bytes());
  Write(table_, call.table);
  Write(tiles_, std::as_bytes(call.tiles));

  Views views{};
  UINT slots = kTilesSlot + 1;
  for (UINT i = 0; i < kMaxInputs; ++i) {
    const Surface* input = spec.inputs[i].empty() ? nullptr : call.Input(spec.inputs[i]);
    if (!input) continue;
    views[SlotOfInput(i)] = input->srv.Get();
    slots = (std::max)(slots, SlotOfInput(i) + 1);
  }
  views[kTableSlot] = table_.view.Get();
  views[kTilesSlot] = tiles_.view.Get();
  ID3D11Buffer* const buffers[] = {common_constants_.buffer.Get(), pass_constants_.buffer.Get()};
  ID3D11DeviceChild* shader = shaders_.Get(VariantOf(call)).object.Get();
  if (call.compute) {
    ID3D11UnorderedAccessView* const no_target = nullptr;
    context_->CSSetShader(static_cast<ID3D11ComputeShader*>(shader), nullptr, 0);
    context_->CSSetConstantBuffers(0, 2, buffers);
    context_->CSSetSamplers(0, 1, bilinear_.GetAddressOf());
    context_->CSSetUnorderedAccessViews(0, 1, call.output->uav.GetAddressOf(), nullptr);
    context_->CSSetShaderResources(0, slots, views.data());
    context_->Dispatch(groups.x, groups.y, 1);
    context_->CSSetShaderResources(0, slots, Views{}.data());
    context_->CSSetUnorderedAccessViews(0, 1, &no_target, nullptr);
  } else {
    PrepareDraw(call, viewport);
    context_->PSSetShader(static_cast<ID3D11PixelShader*>(shader), nullptr, 0);
    context_->PSSetConstantBuffers(0, 2, buffers);
    context_->PSSetSamplers(0, 1, bilinear_.GetAddressOf());
    context_->PSSetShaderResources(0, slots, views.data());
    context_->Draw(3, 0);
    context_->PSSetShaderResources(0, slots, Views{}.data());
    context_->OMSetRenderTargetsAndUnorderedAccessViews(0, nullptr, nullptr, 0, 0, nullptr,
                                                        nullptr);
  }
}

// Binds the target, and a triangle that covers the call's threads.
void Executor::PrepareDraw(const PassCall& call, const Region& area) {
  ID3D11DeviceChild* triangle = shaders_.Get({"triangle.hlsl", ShaderKind::Vertex}).object.Get();
  if (call.spec->threads.scatters) {
    context_->OMSetRenderTargetsAndUnorderedAccessViews(1, ThreadGrid(area).rtv.GetAddressOf(),
                                                        nullptr, kScatterSlot, 1,
                                                        call.output->uav.GetAddressOf(), nullptr);
  } else {
    context_->OMSetRenderTargets(1, call.output->rtv.GetAddressOf(), nullptr);
  }
  const D3D11_VIEWPORT viewport{.TopLeftX = static_cast<float>(area.left),
                                .TopLeftY = static_cast<float>(area.top),
                                .Width = static_cast<float>(area.Width()),
                                .Height = static_cast<float>(area.Height()),
                                .MaxDepth = 1};
  context_->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  context_->VSSetShader(static_cast<ID3D11VertexShader*>(triangle), nullptr, 0);
  context_->RSSetViewports(1, &viewport);
}

// A render target for a pixel shader that only stores. With none, DXVK makes a framebuffer of the
// largest size there is, and a tiled rasteriser visits all of it.
const Surface& Executor::ThreadGrid(const Region& threads) {
  if (!thread_grid_.Bounds().Contains(threads)) {
    const auto grown = [](int old, int needed) {
      return (std::max)(old, static_cast<int>(std::bit_ceil(static_cast<unsigned>(needed))));
    };
    thread_grid_ =
        Surface::Create(device_, "thread grid", grown(thread_grid_.width, threads.right),
                        grown(thread_grid_.height, threads.bottom), DXGI_FORMAT_R8_UNORM);
  }
  return thread_grid_;
}

void Executor::Copy(const PassCall& call) {
  const Region& area = call.region;
  const D3D11_BOX box = BoxOf(area);
  context_->CopySubresourceRegion(call.output->texture.Get(), 0, box.left, box.top, 0,
                                  call.Input(call.spec->inputs[0])->texture.Get(), 0, &box);
}

void Executor::Write(DynamicBuffer& to, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  if (bytes.size() > to.capacity) {
    const bool viewed = to.format != DXGI_FORMAT_UNKNOWN;
    const auto size = static_cast<UINT>(std::bit_ceil((std::max)(bytes.size(), std::size_t{256})));
    const D3D11_BUFFER_DESC description{
        .ByteWidth = size,
        .Usage = D3D11_USAGE_DYNAMIC,
        .BindFlags =
            static_cast<UINT>(viewed ? D3D11_BIND_SHADER_RESOURCE : D3D11_BIND_CONSTANT_BUFFER),
        .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE};
    to = {to.name, to.format};
    Check(device_->CreateBuffer(&description, nullptr, &to.buffer), "Creating a buffer");
    SetDebugName(to.buffer.Get(), to.name);
    if (viewed) {
      D3D11_SHADER_RESOURCE_VIEW_DESC view{to.format, D3D11_SRV_DIMENSION_BUFFER};
      view.Buffer.NumElements = size / (to.format == DXGI_FORMAT_R32_UINT ? 4 : 16);
      Check(device_->CreateShaderResourceView(to.buffer.Get(), &view, &to.view), "Creating a view");
      SetDebugName(to.view.Get(), to.name + std::string(" SRV"));
    }
    to.capacity = size;
  }
  D3D11_MAPPED_SUBRESOURCE mapped;
  Check(context_->Map(to.buffer.Get(), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped), "Mapping a buffer");
  std::memcpy(mapped.pData, bytes.data(), bytes.size());
  context_->Unmap(to.buffer.Get(), 0);
}

}  // namespace LiquidGlass::detail
