#include "frame/d3d11/bindings.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

namespace glassproof::frame {
namespace {

// Calls `visit` with each stage and its methods: to get and to set its shader, its constant
// buffers, its views and its samplers.
void ForEachStage(const auto& visit) {
#define GLASSPROOF_STAGE(stage, prefix)                                                  \
  visit(ShaderStage::stage, static_cast<ID3D11##stage##Shader*>(nullptr),                \
        std::tuple(&Context::prefix##GetShader, &Context::prefix##GetConstantBuffers1,   \
                   &Context::prefix##GetShaderResources, &Context::prefix##GetSamplers), \
        std::tuple(&Context::prefix##SetShader, &Context::prefix##SetConstantBuffers1,   \
                   &Context::prefix##SetShaderResources, &Context::prefix##SetSamplers))
  GLASSPROOF_STAGE(Vertex, VS);
  GLASSPROOF_STAGE(Hull, HS);
  GLASSPROOF_STAGE(Domain, DS);
  GLASSPROOF_STAGE(Geometry, GS);
  GLASSPROOF_STAGE(Pixel, PS);
  GLASSPROOF_STAGE(Compute, CS);
#undef GLASSPROOF_STAGE
}

// Of the slots that a feature level has.
struct SlotCounts {
  explicit SlotCounts(Context* context) {
    ComPtr<ID3D11Device> device;
    context->GetDevice(&device);
    const D3D_FEATURE_LEVEL level = device->GetFeatureLevel();
    uavs = level >= D3D_FEATURE_LEVEL_11_1 ? 64 : level == D3D_FEATURE_LEVEL_11_0 ? 8 : 1;
    vertex_buffers = level >= D3D_FEATURE_LEVEL_10_1 ? 32 : 16;
  }

  UINT uavs, vertex_buffers;
};

// With `idle`, also what is bound to a stage that has no shader.
void TakeStages(Context* context, ShaderStage first, ShaderStage last, bool idle, Bindings& to) {
  ForEachStage([&]<class Typed>(ShaderStage which, Typed*, const auto& getters, const auto&) {
    if (which < first || which > last) return;
    StageBindings& stage = to.stages[static_cast<int>(which)];
    ComPtr<Typed> shader;
    stage.instances.Take([&](ID3D11ClassInstance** instances) {
      UINT count = 256;
      (context->*std::get<0>(getters))(shader.GetAddressOf(), instances, &count);
    });
    stage.shader = shader.Get();
    if (!shader && !idle) return;
    stage.constants.Take([&](ID3D11Buffer** buffers) {
      (context->*std::get<1>(getters))(0, 14, buffers, stage.first_constants.data(),
                                       stage.constant_counts.data());
    });
    stage.views.Take([&](auto** views) { (context->*std::get<2>(getters))(0, 128, views); });
    stage.samplers.Take([&](auto** states) { (context->*std::get<3>(getters))(0, 16, states); });
  });
}

void TakeCompute(Context* context, bool idle, Bindings& to) {
  TakeStages(context, ShaderStage::Compute, ShaderStage::Compute, idle, to);
  to.compute_uavs.Take(
      [&](auto** uavs) { context->CSGetUnorderedAccessViews(0, SlotCounts(context).uavs, uavs); });
}

template <class Item>
std::vector<Item> ListOf(Context* context,
                         void (STDMETHODCALLTYPE ID3D11DeviceContext::*get)(UINT*, Item*)) {
  UINT count = 0;
  (context->*get)(&count, nullptr);
  std::vector<Item> items(count);
  if (count > 0) (context->*get)(&count, items.data());
  return items;
}

void TakeGraphics(Context* context, bool idle, Bindings& to) {
  const SlotCounts counts(context);
  TakeStages(context, ShaderStage::Vertex, ShaderStage::Pixel, idle, to);
  context->IAGetInputLayout(&to.layout);
  context->IAGetPrimitiveTopology(&to.topology);
  to.vertices.Take([&](ID3D11Buffer** buffers) {
    context->IAGetVertexBuffers(0, counts.vertex_buffers, buffers, to.strides.data(),
                                to.offsets.data());
  });
  context->IAGetIndexBuffer(&to.indices, &to.index_format, &to.index_offset);
  to.streams.Take([&](ID3D11Buffer** buffers) { context->SOGetTargets(4, buffers); });
  context->RSGetState(&to.raster);
  to.viewports = ListOf(context, &ID3D11DeviceContext::RSGetViewports);
  to.scissors = ListOf(context, &ID3D11DeviceContext::RSGetScissorRects);
  context->OMGetBlendState(&to.blend, to.blend_factor.data(), &to.sample_mask);
  context->OMGetDepthStencilState(&to.depth_stencil, &to.stencil_reference);
  to.targets.Take([&](auto** targets) { context->OMGetRenderTargets(8, targets, &to.depth); });
  if (counts.uavs == 1) return;
  to.draw_uavs.Take([&](auto** uavs) {
    context->OMGetRenderTargetsAndUnorderedAccessViews(0, nullptr, nullptr, 0, counts.uavs, uavs);
  });
}

}  // namespace

Bindings Bindings::Of(Context* context) {
  Bindings bindings;
  TakeGraphics(context, true, bindings);
  TakeCompute(context, true, bindings);
  return bindings;
}

Bindings Bindings::Of(Context* context, Verb verb) {
  Bindings bindings;
  if (Draws(verb) || verb == Verb::SOSetTargets) {
    TakeGraphics(context, false, bindings);
  } else if (RunsShaders(verb)) {
    TakeCompute(context, false, bindings);
  }
  return bindings;
}

// Outputs come first, since Direct3D binds no input that is still an output.
void Bindings::Bind(Context* context) const {
  constexpr std::array<UINT, 4> kAppend{~0u, ~0u, ~0u, ~0u};
  const SlotCounts counts(context);
  const auto drawn = static_cast<UINT>(targets.used.size());
  context->CSSetUnorderedAccessViews(0, counts.uavs, compute_uavs.Raw().data(), nullptr);
  context->SOSetTargets(4, streams.Raw().data(), kAppend.data());
  if (draw_uavs.used.size() <= drawn || counts.uavs <= drawn) {
    context->OMSetRenderTargets(drawn, targets.Raw().data(), depth.Get());
  } else {
    context->OMSetRenderTargetsAndUnorderedAccessViews(drawn, targets.Raw().data(), depth.Get(),
                                                       drawn, counts.uavs - drawn,
                                                       &draw_uavs.Raw()[drawn], nullptr);
  }
  if (!compute_uavs.used.empty())  // which the targets that were bound before may have refused
    context->CSSetUnorderedAccessViews(0, counts.uavs, compute_uavs.Raw().data(), nullptr);

  ForEachStage([&]<class Typed>(ShaderStage which, Typed*, const auto&, const auto& setters) {
    const StageBindings& stage = stages[static_cast<int>(which)];
    const auto instances = static_cast<UINT>(stage.instances.used.size());
    (context->*std::get<0>(setters))(static_cast<Typed*>(stage.shader.Get()),
                                     instances ? stage.instances.Raw().data() : nullptr, instances);
    std::array<UINT, 14> lengths = stage.constant_counts;
    for (UINT& length : lengths)
      length = std::clamp((length + 15) / 16 * 16, length ? 16u : 0, 4096u);
    (context->*std::get<1>(setters))(0, 14, stage.constants.Raw().data(),
                                     stage.first_constants.data(), lengths.data());
    (context->*std::get<2>(setters))(0, 128, stage.views.Raw().data());
    (context->*std::get<3>(setters))(0, 16, stage.samplers.Raw().data());
  });
  context->IASetInputLayout(layout.Get());
  context->IASetPrimitiveTopology(topology);
  context->IASetVertexBuffers(0, counts.vertex_buffers, vertices.Raw().data(), strides.data(),
                              offsets.data());
  context->IASetIndexBuffer(indices.Get(), index_format, index_offset);
  context->RSSetState(raster.Get());
  context->RSSetViewports(static_cast<UINT>(viewports.size()), viewports.data());
  context->RSSetScissorRects(static_cast<UINT>(scissors.size()), scissors.data());
  context->OMSetBlendState(blend.Get(), blend_factor.data(), sample_mask);
  context->OMSetDepthStencilState(depth_stencil.Get(), stencil_reference);
}

}  // namespace glassproof::frame
