// Texture filtering, and how far a conforming filter may stray.
#pragma once

#include <array>
#include <limits>

#include "reference/machine/pack.h"
#include "reference/machine/resource.h"
#include "reference/numeric/interval.h"

namespace reference::dxbc {

// In the order of Direct3D's own enumerations.
enum class AddressMode { Wrap, Mirror, Clamp, Border, MirrorOnce };
enum class Comparison { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

struct Sampler {
  bool operator==(const Sampler&) const = default;

  bool linear = true, linear_mips = true;  // the first is for magnifying
  std::array<AddressMode, 3> address{AddressMode::Clamp, AddressMode::Clamp, AddressMode::Clamp};
  std::array<float, 4> border{};
  Comparison comparison = Comparison::LessEqual;  // for a comparison sampler
  bool linear_min = true;
  int anisotropy = 1;  // above 1, every filter is linear
  float lod_bias = 0, min_lod = 0, max_lod = std::numeric_limits<float>::max();
};

using Value4 = std::array<Value, 4>;

struct Lookup {
  const Resource& texture;
  const Sampler& sampler;
  bool exact_filter;  // leaves out the filter's own error
  std::array<Value, 3> coordinate{};
  Int3 offset{};
  const Value* reference = nullptr;  // what each texel is compared with, if anything
};

Value4 Sample(const Lookup& lookup, const Interval& lod);

// One channel of each of the four texels that a bilinear filter would read.
Value4 Gather(const Lookup& lookup, int channel);

// The lookups of a batch of lanes.
struct Samples {
  const Resource& texture;
  const Sampler& sampler;
  bool exact_filter;
  Int3 offset;
  Columns position;
  Columns across, down;  // its derivatives, if they give the level of detail
  Column level;          // or its bias; it may be absent
};

// It adds the derivatives' taints to `taint`.
Interval LevelOfDetail(const Samples& samples, int lane, Taint& taint);

// By integers, of which the last is the mip. Out of bounds, it reads as zero.
Value4 Load(const Resource& texture, const Value4& address, const Int3& offset);

// Of any texel that the sampler can reach.
Value4 AnyTexel(const Lookup& lookup);

}  // namespace reference::dxbc
