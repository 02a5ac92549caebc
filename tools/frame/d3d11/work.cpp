#include "frame/d3d11/work.h"

#include <vector>

#include "frame/d3d11/descriptions.h"
#include "frame/layout.h"

namespace glassproof::frame {

void Work::Issue(Context* context) const {
  const std::vector<Word>& n = numbers;
  const auto* region = box.empty() ? nullptr : reinterpret_cast<const D3D11_BOX*>(box.data());
  const auto* areas = rects.empty() ? nullptr : reinterpret_cast<const D3D11_RECT*>(rects.data());
  const auto count = static_cast<UINT>(rects.size());
  const auto buffer = [](const ComPtr<ID3D11Resource>& one) { return As<ID3D11Buffer>(one.Get()); };
  const auto uav = [this] { return As<ID3D11UnorderedAccessView>(view.Get()); };
  switch (verb) {
    case Verb::Draw: return context->Draw(n[0], n[1]);
    case Verb::DrawIndexed: return context->DrawIndexed(n[0], n[1], static_cast<INT>(n[2]));
    case Verb::DrawInstanced: return context->DrawInstanced(n[0], n[1], n[2], n[3]);
    case Verb::DrawIndexedInstanced:
      return context->DrawIndexedInstanced(n[0], n[1], n[2], static_cast<INT>(n[3]), n[4]);
    case Verb::DrawInstancedIndirect:
      return context->DrawInstancedIndirect(buffer(from).Get(), n[0]);
    case Verb::DrawIndexedInstancedIndirect:
      return context->DrawIndexedInstancedIndirect(buffer(from).Get(), n[0]);
    case Verb::DrawAuto: return context->DrawAuto();
    case Verb::Dispatch: return context->Dispatch(n[0], n[1], n[2]);
    case Verb::DispatchIndirect: return context->DispatchIndirect(buffer(from).Get(), n[0]);
    case Verb::ClearRenderTargetView:
      return context->ClearRenderTargetView(As<ID3D11RenderTargetView>(view.Get()).Get(),
                                            color.data());
    case Verb::ClearDepthStencilView:
      return context->ClearDepthStencilView(As<ID3D11DepthStencilView>(view.Get()).Get(), n[0],
                                            color[0], static_cast<UINT8>(n[1]));
    case Verb::ClearUnorderedAccessViewUint:
      return context->ClearUnorderedAccessViewUint(uav().Get(), n.data());
    case Verb::ClearUnorderedAccessViewFloat:
      return context->ClearUnorderedAccessViewFloat(uav().Get(), color.data());
    case Verb::ClearView: return context->ClearView(view.Get(), color.data(), areas, count);
    case Verb::CopyResource: return context->CopyResource(to.Get(), from.Get());
    case Verb::CopySubresourceRegion:
      return context->CopySubresourceRegion(to.Get(), n[0], n[1], n[2], n[3], from.Get(), n[4],
                                            region);
    case Verb::CopyStructureCount:
      return context->CopyStructureCount(buffer(to).Get(), n[0], uav().Get());
    case Verb::ResolveSubresource:
      return context->ResolveSubresource(to.Get(), n[0], from.Get(), n[1],
                                         static_cast<DXGI_FORMAT>(n[2]));
    case Verb::UpdateSubresource: {
      if (data.empty()) return;
      const Rows rows(Describe(to.Get()), n[0], box);
      return context->UpdateSubresource1(to.Get(), n[0], region, data.data(),
                                         static_cast<UINT>(rows.length),
                                         static_cast<UINT>(rows.length * rows.rows), 0);
    }
    case Verb::GenerateMips:
      return context->GenerateMips(As<ID3D11ShaderResourceView>(view.Get()).Get());
    case Verb::Discard:
      return view ? context->DiscardView1(view.Get(), areas, count)
                  : context->DiscardResource(to.Get());
    case Verb::SetCounter:
      return context->CSSetUnorderedAccessViews(0, 1, uav().GetAddressOf(), n.data());
    case Verb::SOSetTargets: {
      Slots<ID3D11Buffer, 4> streams;
      streams.Take([&](ID3D11Buffer** buffers) { context->SOGetTargets(4, buffers); });
      return context->SOSetTargets(4, streams.Raw().data(), n.data());
    }
    default: return;
  }
}

}  // namespace glassproof::frame
