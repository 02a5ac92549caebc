#include "device/gpu_outputs.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <utility>

#include "reference/pipeline/output_merger.h"

namespace glassproof {
namespace {

using dxbc::kDepthSlot, dxbc::kResolvedSlots, dxbc::kStencilSlot, dxbc::kUavSlots;

ComPtr<ID3D11Resource> ResourceOf(ID3D11View* view) {
  ComPtr<ID3D11Resource> resource;
  view->GetResource(&resource);
  return resource;
}

}  // namespace

GpuOutputs::GpuOutputs(TestDevice& device, SharedCompiler compiler, const dxbc::Program& program,
                       const BoundPass& bound)
    : device_(device),
      compiler_(std::move(compiler)),
      computes_(program.stage == dxbc::Stage::Compute),
      outputs_(bound.outputs),
      counters_(bound.invocation.counters) {
  for (const auto& [slot, from] : bound.invocation.uavs) AddUav(slot, *from, program.uavs.at(slot));
  for (const auto& [slot, from] : bound.invocation.targets) {
    shapes_[slot] = from->Shape();
    if (slot == kDepthSlot) depth_.emplace(device, compiler_, *from);
    if (slot == kDepthSlot || slot == kStencilSlot) {
      depth_->Write(*from);
    } else {
      drawn_[slot] = MakeTarget(slot, from->format);
    }
  }
}

void GpuOutputs::AddUav(Word slot, const dxbc::Resource& from, const dxbc::Binding& binding) {
  if (slot >= D3D11_PS_CS_UAV_REGISTER_COUNT &&
      device_.Device()->GetFeatureLevel() < D3D_FEATURE_LEVEL_11_1)
    throw InputError("this device is of feature level 11.0, which has no UAV beyond u7");
  const GpuResource& uav = uavs_
                               .try_emplace(slot, device_, binding.stored ? from.Shape() : from,
                                            D3D11_BIND_UNORDERED_ACCESS, binding.read)
                               .first->second;
  ComPtr<ID3D11UnorderedAccessView>& view = uav_views_[slot] = uav.As<ID3D11UnorderedAccessView>();
  if (!counters_.contains(slot)) return;
  D3D11_UNORDERED_ACCESS_VIEW_DESC description;
  view->GetDesc(&description);
  description.Buffer.Flags =
      binding.keeps_order ? D3D11_BUFFER_UAV_FLAG_COUNTER : D3D11_BUFFER_UAV_FLAG_APPEND;
  const ComPtr<ID3D11Resource> buffer = ResourceOf(std::exchange(view, {}).Get());
  detail::Check(device_.Device()->CreateUnorderedAccessView(buffer.Get(), &description, &view),
                "Creating a view");
  uavs_.try_emplace(kUavSlots + slot, device_,
                    dxbc::Resource{.dimension = dxbc::Dimension::Raw, .size = {1, 1, 1}},
                    D3D11_BIND_UNORDERED_ACCESS, false);
}

GpuOutputs::Key GpuOutputs::MakeTarget(Word slot, const Format& format) {
  dxbc::Resource shape = shapes_.at(slot);
  // With a depth buffer, every target must be of its size.
  if (format.dxgi != shape.format.dxgi && !depth_)
    shape.size[1] = std::min(shape.size[1], RowsRedrawn(shape.size[0]));
  shape.format = format;
  const Key key(slot, format.dxgi);
  if (shape.samples > 1) {
    multisampled_.try_emplace(key, device_, compiler_, shape);
  } else {
    targets_.try_emplace(key, device_, shape, D3D11_BIND_RENDER_TARGET, false);
  }
  return key;
}

void GpuOutputs::Write(std::span<const dxbc::Resource> parts) {
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Word slot = outputs_[i].slot;
    if (outputs_[i].is_uav) {
      uavs_.at(slot).Write(device_, parts[i]);
    } else if (slot == kDepthSlot || slot == kStencilSlot) {
      depth_->Write(parts[i]);
    } else if (const Key key = drawn_[slot] = MakeTarget(slot, parts[i].format);
               targets_.contains(key)) {
      targets_.at(key).Write(device_, parts[i]);
    } else {
      multisampled_.at(key).Write(parts[i]);
    }
  }
}

void GpuOutputs::Bind() {
  std::array<ID3D11UnorderedAccessView*, kUavSlots> uavs{};
  std::array<UINT, kUavSlots> counts{};
  for (const auto& [slot, view] : uav_views_) uavs[slot] = view.Get();
  for (const auto& [slot, count] : counters_) counts[slot] = count;
  const UINT first = uav_views_.empty() ? 0 : uav_views_.begin()->first,
             count = uav_views_.empty() ? 0 : uav_views_.rbegin()->first + 1 - first;
  if (computes_)
    return device_.Context()->CSSetUnorderedAccessViews(first, count, &uavs[first], &counts[first]);

  std::array<ID3D11RenderTargetView*, kDepthSlot> targets{};
  UINT used = 0;
  for (const auto& [slot, key] : drawn_) {
    if (slot >= kDepthSlot) continue;
    targets[slot] = targets_.contains(key) ? targets_.at(key).As<ID3D11RenderTargetView>()
                                           : multisampled_.at(key).TargetView();
    used = slot + 1;
  }
  device_.Context()->OMSetRenderTargetsAndUnorderedAccessViews(
      used, targets.data(), depth_ ? depth_->DepthView() : nullptr, std::max(first, used), count,
      &uavs[first], &counts[first]);
}

void GpuOutputs::Resolve() {
  for (auto resolve = drawn_.lower_bound(kResolvedSlots); resolve != drawn_.end(); ++resolve) {
    const auto& [slot, key] = *resolve;
    device_.Context()->ResolveSubresource(
        ResourceOf(targets_.at(key).As<ID3D11View>()).Get(), 0,
        multisampled_.at(drawn_.at(slot - kResolvedSlots)).Texture(), 0,
        static_cast<DXGI_FORMAT>(key.second));
  }
}

void GpuOutputs::Read(std::span<dxbc::Resource> parts) {
  for (const auto& [slot, count] : counters_) {
    const ComPtr<ID3D11Resource> to = ResourceOf(uavs_.at(kUavSlots + slot).As<ID3D11View>());
    device_.Context()->CopyStructureCount(static_cast<ID3D11Buffer*>(to.Get()), 0,
                                          uav_views_.at(slot).Get());
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Word slot = outputs_[i].slot;
    if (outputs_[i].is_uav) {
      uavs_.at(slot).Read(device_, parts[i]);
    } else if (slot == kDepthSlot || slot == kStencilSlot) {
      depth_->Read(parts[i]);
    } else if (const Key& key = drawn_.at(slot); targets_.contains(key)) {
      targets_.at(key).Read(device_, parts[i]);
    } else {
      multisampled_.at(key).Read(parts[i]);
    }
  }
}

}  // namespace glassproof
