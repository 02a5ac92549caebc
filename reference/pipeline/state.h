// The fixed stages of a draw. Each enumeration is in the order of Direct3D's own.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "reference/machine/sampler.h"

namespace reference::dxbc {

// Added to a target's slot, it gives that of its resolve.
inline constexpr Word kResolvedSlots = 16;

enum class Cull { None, Front, Back };

struct Viewport {
  float left = 0, top = 0, width = 0, height = 0, min_depth = 0, max_depth = 1;
};

struct RasterState {
  bool operator==(const RasterState&) const = default;

  Cull cull = Cull::None;
  bool front_counter_clockwise = false;
  int depth_bias = 0;
  float slope_bias = 0, bias_clamp = 0;
  bool depth_clip = true;
};

enum class StencilOp {
  Keep,
  Zero,
  Replace,
  IncrementSat,
  DecrementSat,
  Invert,
  Increment,
  Decrement
};

struct StencilFace {
  bool Writes() const { return std::max({fail, depth_fail, pass}) != StencilOp::Keep; }

  Comparison test = Comparison::Always;
  StencilOp fail = StencilOp::Keep, depth_fail = StencilOp::Keep, pass = StencilOp::Keep;
};

struct StencilState {
  bool Writes() const { return write_mask != 0 && (front.Writes() || back.Writes()); }

  Word reference = 0, read_mask = 255, write_mask = 255;
  StencilFace front, back;
};

enum class BlendFactor {
  Zero = 1,
  One,
  SourceColor,
  InverseSourceColor,
  SourceAlpha,
  InverseSourceAlpha,
  TargetAlpha,
  InverseTargetAlpha,
  TargetColor,
  InverseTargetColor,
  SourceAlphaSaturated,
  Constant = 14,
  InverseConstant,
  SecondColor,
  InverseSecondColor,
  SecondAlpha,
  InverseSecondAlpha,
};
enum class BlendOp { Add, Subtract, ReverseSubtract, Min, Max };

struct BlendEquation {
  bool operator==(const BlendEquation&) const = default;
  bool TakesSecondOutput() const { return std::max(source, target) >= BlendFactor::SecondColor; }

  BlendFactor source = BlendFactor::One, target = BlendFactor::Zero;
  BlendOp op = BlendOp::Add;
};

struct Blend {
  bool operator==(const Blend&) const = default;
  bool Enabled() const { return color != BlendEquation{} || alpha != BlendEquation{}; }
  bool TakesSecondOutput() const { return color.TakesSecondOutput() || alpha.TakesSecondOutput(); }

  BlendEquation color, alpha;
  int write_mask = 15;
};

struct PipelineState {
  std::optional<Viewport> viewport;  // the whole target, unless it is given
  std::optional<Region> scissor;
  RasterState raster;

  // These count only where a depth buffer is bound.
  Comparison depth_test = Comparison::Less;
  bool writes_depth = true;
  std::optional<StencilState> stencil;

  std::array<Blend, 8> blends;  // by target
  std::array<float, 4> blend_constant{1, 1, 1, 1};
  Word sample_mask = kTrue;
  bool alpha_to_coverage = false;
};

}  // namespace reference::dxbc
