// All that is bound to a context, which can be taken from one and given to another.
#pragma once

#include <d3d11_3.h>

#include <array>
#include <cstddef>
#include <vector>

#include "device/test_device.h"
#include "frame/capture.h"

namespace glassproof::frame {

using Context = ID3D11DeviceContext1;

template <class Interface>
ComPtr<Interface> As(IUnknown* object) {
  ComPtr<Interface> other;
  if (object) object->QueryInterface(IID_PPV_ARGS(&other));
  return other;
}

// An array of slots, which ends at the last that is in use.
template <class Object, std::size_t kCount>
struct Slots {
  // `get` fills an array with references.
  void Take(const auto& get) {
    std::array<Object*, kCount> raw{};
    get(raw.data());
    for (std::size_t slot = 0; slot < kCount; ++slot) {
      if (raw[slot]) At(slot).Attach(raw[slot]);
    }
  }
  std::array<Object*, kCount> Raw() const {
    std::array<Object*, kCount> raw{};
    for (std::size_t slot = 0; slot < used.size(); ++slot) raw[slot] = used[slot].Get();
    return raw;
  }
  ComPtr<Object>& At(std::size_t slot) {
    if (slot >= used.size()) used.resize(slot + 1);
    return used[slot];
  }
  void ForEach(const auto& visit) const {
    for (Word slot = 0; slot < used.size(); ++slot) {
      if (used[slot]) visit(slot, used[slot].Get());
    }
  }

  std::vector<ComPtr<Object>> used;
};

struct StageBindings {
  ComPtr<ID3D11DeviceChild> shader;
  Slots<ID3D11ClassInstance, 256> instances;
  Slots<ID3D11Buffer, 14> constants;
  std::array<UINT, 14> first_constants{}, constant_counts{};
  Slots<ID3D11ShaderResourceView, 128> views;
  Slots<ID3D11SamplerState, 16> samplers;
};

struct Bindings {
  static Bindings Of(Context* context);
  // Only what such a call can use.
  static Bindings Of(Context* context, Verb verb);

  // Replaces all but the predicate. Counters and stream outputs go on from where they are.
  void Bind(Context* context) const;

  std::array<StageBindings, 6> stages;  // by ShaderStage
  Slots<ID3D11UnorderedAccessView, 64> compute_uavs, draw_uavs;

  ComPtr<ID3D11InputLayout> layout;
  D3D11_PRIMITIVE_TOPOLOGY topology{};
  Slots<ID3D11Buffer, 32> vertices;
  std::array<UINT, 32> strides{}, offsets{};
  ComPtr<ID3D11Buffer> indices;
  DXGI_FORMAT index_format{};
  UINT index_offset = 0;
  Slots<ID3D11Buffer, 4> streams;

  ComPtr<ID3D11RasterizerState> raster;
  std::vector<D3D11_VIEWPORT> viewports;
  std::vector<D3D11_RECT> scissors;
  ComPtr<ID3D11BlendState> blend;
  std::array<float, 4> blend_factor{1, 1, 1, 1};
  UINT sample_mask = ~0u, stencil_reference = 0;
  ComPtr<ID3D11DepthStencilState> depth_stencil;
  Slots<ID3D11RenderTargetView, 8> targets;
  ComPtr<ID3D11DepthStencilView> depth;
};

// While it lives, the context has no predicate.
class Unpredicated {
 public:
  explicit Unpredicated(Context* context) : context_(context) {
    context->GetPredication(&predicate_, &value_);
    if (predicate_) context->SetPredication(nullptr, FALSE);
  }
  Unpredicated(const Unpredicated&) = delete;
  ~Unpredicated() {
    if (predicate_) context_->SetPredication(predicate_.Get(), value_);
  }

  bool HadOne() const { return predicate_ != nullptr; }

 private:
  Context* context_;
  ComPtr<ID3D11Predicate> predicate_;
  BOOL value_ = FALSE;
};

}  // namespace glassproof::frame
