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
  Value4 coordinate{};
  Int3 offset{};
  const Value* reference = nullptr;  // what each texel is compared with, if anything
};

// What a coordinate gains over a pixel across, and over one down, in texels of the first mip.
using Slopes = std::array<std::array<Interval, 3>, 2>;

struct Detail {
  Interval lod{0, 0, 0};  // with its biases, and not yet clamped
  Slopes slopes{};
  bool anisotropic = false;
};

Value4 Sample(const Lookup& lookup, const Detail& detail);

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
  Column reference;      // of a comparison
};

// It adds the derivatives' taints to `taint`.
Detail DetailOf(const Samples& samples, int lane, Taint& taint);
// Within the sampler's limits, as a device may hold it.
Interval ClampedLevel(Interval lod, const Sampler& sampler, bool exact_filter);
// A sampler's bias or limit, in steps of 1/256.
Interval InFixedPoint(float level);

// What a sampler gives beyond an edge.
Value BorderOf(const Format& format, const Sampler& sampler, int channel);
// By how much a comparison may move its reference, to bring it to the format's precision.
float ReferenceError(const Format& format);

// By integers, of which the last is the mip or the sample. Out of bounds, it reads as zero.
Value4 Load(const Resource& texture, const Value4& address, const Int3& offset);

// Of any texel that the sampler can reach.
Value4 AnyTexel(const Lookup& lookup);

}  // namespace reference::dxbc
