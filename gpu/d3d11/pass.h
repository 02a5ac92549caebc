// A pass as plain data: its description, and one draw, dispatch or copy of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "gpu/d3d11/shader_compiler.h"
#include "gpu/d3d11/surface.h"
#include "reference/types/limits.h"
#include "reference/types/pass_label.h"

namespace LiquidGlass::detail {

inline constexpr std::size_t kMaxInputs = 1 + kMaxGroupMembers;
inline constexpr int kUsualTaps = 16;

struct Int2 {
  int x = 0, y = 0;
};

struct PassCall;

// How a shader's threads cover the pixels. The default is that of shaders/entry.hlsli.
struct ThreadMapping {
  // With none, each group takes a tile of `group_size` pixels: see TileOf in shaders/launch.hlsli.
  Int2 (*count)(const PassCall& call) = nullptr;
  Int2 group_size{16, 16};
  bool scatters = false;     // it stores through a UAV even as a pixel shader
  bool copies_rest = false;  // see shaders/entry_shade_and_copy.hlsli
  bool indivisible = false;  // as a compute shader, it takes no region but the whole output
};
inline constexpr ThreadMapping kShadeAndCopy{.copies_rest = true};

// The one description of a pass. The renderer, the verifier and the benchmarks all read it.
struct PassSpec {
  std::string_view name;                            // in reports, benchmarks and captures
  std::string_view shader;                          // empty for the device's own copy
  std::array<std::string_view, kMaxInputs> inputs;  // in the order of their slots: see SlotOfInput
  // Of the new texture that it fills. A pass with none updates a texture that it is given.
  DXGI_FORMAT output = DXGI_FORMAT_UNKNOWN;
  ThreadMapping threads;
  std::span<const DebugView> debug_views;
  bool fixed_format = false;  // or else an `output` of UNORM colours is as wide as the frame's
};

struct Binding {
  std::string_view name;  // one of the spec's inputs
  const Surface* surface = nullptr;
};

// The bytes of any struct that mirrors a cbuffer.
class ConstantBlock {
 public:
  ConstantBlock() = default;
  template <class Constants>
  requires(alignof(Constants) == 16) ConstantBlock(const Constants& constants)
      : size_(sizeof constants) {  // NOLINT(*-explicit-*)
    static_assert(sizeof constants <= sizeof bytes_);
    std::memcpy(bytes_.data(), &constants, size_);
  }

  template <class Constants>
  Constants As() const {
    Constants constants;
    std::memcpy(static_cast<void*>(&constants), bytes_.data(), sizeof constants);
    return constants;
  }
  std::span<const std::byte> Bytes() const { return std::span(bytes_).first(size_); }

 private:
  std::array<std::byte, 336> bytes_{};
  std::size_t size_ = 0;
};

struct PassCall {
  // Null if nothing is bound to that name.
  const Surface* Input(std::string_view name) const {
    for (const Binding& input : inputs) {
      if (input.name == name) return input.surface;
    }
    return nullptr;
  }

  // The pixels to write.
  Islands Written() const { return islands.Empty() ? region : islands & region; }

  // The same call, for those pixels.
  PassCall Over(const Islands& pixels) const {
    PassCall call = *this;
    call.region = pixels.Bounds();
    call.islands = pixels.Regions().size() > 1 ? pixels : Islands{};
    return call;
  }

  const PassSpec* spec = nullptr;
  std::array<Binding, kMaxInputs> inputs{};
  ConstantBlock constants;  // b1
  const Surface* output = nullptr;
  Region region;                         // holds the pixels to write
  Region footprint;                      // the part of it that kShadeAndCopy shades
  std::span<const std::byte> table;      // t5, as float4
  std::span<const std::uint32_t> tiles;  // t6
  int radius = 0;                        // RADIUS, for a shader that is compiled for one
  int taps = kUsualTaps;                 // about the most texels that a pixel reads
  DebugView debug_view = DebugView::Composite;
  Features features = Features::Plain;
  bool compute = false;
  Islands islands;  // if there are any, the rest of the region is left alone
};

}  // namespace LiquidGlass::detail
