#include "device/gpu_state.h"

#include <cstddef>

namespace glassproof {
namespace {

// Direct3D numbers most of its enumerations from 1.
template <class Theirs>
Theirs Numbered(auto ours) {
  return static_cast<Theirs>(static_cast<int>(ours) + 1);
}

D3D11_DEPTH_STENCILOP_DESC DescriptionOf(const dxbc::StencilFace& face) {
  return {Numbered<D3D11_STENCIL_OP>(face.fail), Numbered<D3D11_STENCIL_OP>(face.depth_fail),
          Numbered<D3D11_STENCIL_OP>(face.pass), Numbered<D3D11_COMPARISON_FUNC>(face.test)};
}

D3D11_RENDER_TARGET_BLEND_DESC DescriptionOf(const dxbc::Blend& blend) {
  const auto factor = [](dxbc::BlendFactor ours) { return static_cast<D3D11_BLEND>(ours); };
  return {blend.Enabled(),
          factor(blend.color.source),
          factor(blend.color.target),
          Numbered<D3D11_BLEND_OP>(blend.color.op),
          factor(blend.alpha.source),
          factor(blend.alpha.target),
          Numbered<D3D11_BLEND_OP>(blend.alpha.op),
          static_cast<UINT8>(blend.write_mask)};
}

}  // namespace

GpuState::GpuState(TestDevice& device, const dxbc::PipelineState& state, const Region& target,
                   int samples)
    : context_(device.Context()), state_(state), target_(target) {
  const dxbc::RasterState& raster = state.raster;
  const D3D11_RASTERIZER_DESC rasteriser{D3D11_FILL_SOLID,
                                         Numbered<D3D11_CULL_MODE>(raster.cull),
                                         raster.front_counter_clockwise,
                                         raster.depth_bias,
                                         raster.bias_clamp,
                                         raster.slope_bias,
                                         raster.depth_clip,
                                         TRUE,
                                         samples > 1,
                                         FALSE};
  detail::Check(device.Device()->CreateRasterizerState(&rasteriser, &raster_),
                "Creating a rasteriser state");

  const dxbc::StencilState stencil = state.stencil.value_or(dxbc::StencilState{});
  const D3D11_DEPTH_STENCIL_DESC depth{TRUE,
                                       static_cast<D3D11_DEPTH_WRITE_MASK>(state.writes_depth),
                                       Numbered<D3D11_COMPARISON_FUNC>(state.depth_test),
                                       state.stencil.has_value(),
                                       static_cast<UINT8>(stencil.read_mask),
                                       static_cast<UINT8>(stencil.write_mask),
                                       DescriptionOf(stencil.front),
                                       DescriptionOf(stencil.back)};
  detail::Check(device.Device()->CreateDepthStencilState(&depth, &depth_),
                "Creating a depth state");

  D3D11_BLEND_DESC blend{state.alpha_to_coverage, !state.blends[0].TakesSecondOutput()};
  for (std::size_t i = 0; i < state.blends.size(); ++i)
    blend.RenderTarget[i] = DescriptionOf(state.blends[i]);
  const HRESULT result = device.Device()->CreateBlendState(&blend, &blend_);
  if (result == E_INVALIDARG) throw InputError("the device does not take the blend state");
  detail::Check(result, "Creating a blend state");
}

// lavapipe's scissor is half a pixel off among samples, so ours keeps clear of the rows.
void GpuState::Apply(const Region& rows) const {
  const Region scissor = rows.Grown(0, 2) & target_ & state_.scissor.value_or(target_);
  const D3D11_RECT rect{scissor.left, scissor.top, scissor.right, scissor.bottom};
  const auto [left, top, width, height, min_depth, max_depth] =
      state_.viewport.value_or(dxbc::Viewport{0, 0, static_cast<float>(target_.Width()),
                                              static_cast<float>(target_.Height())});
  const D3D11_VIEWPORT viewport{left, top, width, height, min_depth, max_depth};
  context_->RSSetState(raster_.Get());
  context_->RSSetScissorRects(1, &rect);
  context_->RSSetViewports(1, &viewport);
  context_->OMSetDepthStencilState(depth_.Get(), state_.stencil ? state_.stencil->reference : 0);
  context_->OMSetBlendState(blend_.Get(), state_.blend_constant.data(), state_.sample_mask);
}

}  // namespace glassproof
