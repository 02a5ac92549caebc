#pragma once

#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <span>
#include "gpu/d3d11/pass.h"
#include "gpu/d3d11/shader_library.h"

namespace LiquidGlass::detail {

// b0, as in shaders/launch.hlsli.
struct alignas(16) CommonConstants {
  struct alignas(16) Tiles {
    int first_group = INT_MAX, columns = 1;
  };

  Region region, footprint;
  Int2 source_last;
  int debug_view, shading_groups, copy_columns, island_count;
  alignas(16) std::array<Region, Islands::kMost> islands;
  std::array<Tiles, Islands::kMost> island_tiles;
};

// The tables follow a call's first five inputs. A pixel shader that only stores has its UAV after
// its target.
inline constexpr UINT kTableSlot = 5, kTilesSlot = kTableSlot + 1, kScatterSlot = 1;
constexpr UINT SlotOfInput(UINT input) { return input < kTableSlot ? input : input + 2; }

// What a call's shader is launched with.
struct Launch {
  CommonConstants constants;
  Int2 groups;      // of a compute shader
  Region viewport;  // of a pixel shader
};
Launch LaunchOf(const PassCall& call);

// Whether one launch can cover all of a call's islands.
inline bool TakesIslands(const PassCall& call) {
  return call.compute && !call.spec->shader.empty() && !call.spec->threads.count;
}

// The one place that binds and draws. A texture that is still a target when it is bound as an
// input reads as black, without an error, so every call unbinds all that it bound.
class Executor {
 public:
  explicit Executor(ID3D11Device* device);

  // Windows resets a GPU that spends two seconds on one submission. So a call that would read more
  // texels than `work_limit` is issued in bands, and the context is flushed between such amounts.
  void Run(const PassCall& call);
  void BeginFrame() { unflushed_ = 0; }  // the host presents, and so flushes, between frames

  std::uint64_t work_limit = std::uint64_t{1} << 29;  // half a second at 1 gigatexel a second

  ShaderLibrary& Shaders() { return shaders_; }
  static ShaderVariant VariantOf(const PassCall& call);

 private:
  // A buffer that is rewritten for every call, and grows when it must.
  struct DynamicBuffer {
    const char* name;
    DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;  // of its view; a constant buffer has none
    std::size_t capacity = 0;
    ComPtr<ID3D11Buffer> buffer;
    ComPtr<ID3D11ShaderResourceView> view;
  };

  void RunInBands(const PassCall& call);
  void Issue(const PassCall& call);
  void Write(DynamicBuffer& to, std::span<const std::byte> bytes);
  void Copy(const PassCall& call);
  void PrepareDraw(const PassCall& call, const Region& area);
  const Surface& ThreadGrid(const Region& threads);

  ID3D11Device* device_;
  ComPtr<ID3D11DeviceContext> context_;
  ComPtr<ID3DUserDefinedAnnotation> annotation_;  // may be null
  ShaderLibrary shaders_;
  ComPtr<ID3D11SamplerState> bilinear_;
  Surface thread_grid_;
  std::uint64_t unflushed_ = 0;  // texels read
  DynamicBuffer common_constants_{"common constants"}, pass_constants_{"pass constants"};
  DynamicBuffer table_{"table", DXGI_FORMAT_R32G32B32A32_FLOAT};
  DynamicBuffer tiles_{"tile lists", DXGI_FORMAT_R32_UINT};
};

}  // namespace LiquidGlass::detail
