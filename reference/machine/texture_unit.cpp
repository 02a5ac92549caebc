// Derivatives, and the instructions that sample, load and measure a texture.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "reference/machine/float_ops.h"
#include "reference/machine/machine.h"

namespace reference::dxbc {
namespace {

Interval IntervalOf(const Value& value) {
  const Floats range = value.AsFloats().nan ? kAnyFloat : value.AsFloats();
  return {value.Nominal(), range.lo, range.hi};
}

// A lane that has left holds these all the same, so their derivatives are defined anywhere.
bool NeverChanges(const Operand& operand) {
  return operand.relative.empty() && (operand.file == File::Input || operand.array_size == 0);
}

// An offset of gather4_po is its lowest six bits.
int GatherOffset(Word bits) { return static_cast<int>((bits & 63) ^ 32) - 32; }

}  // namespace

void Machine::RunTexture() {
  switch (Now().op) {
    case Op::DerivRtx:
    case Op::DerivRtxCoarse: return RunDerivative(true, false);
    case Op::DerivRty:
    case Op::DerivRtyCoarse: return RunDerivative(false, false);
    case Op::DerivRtxFine: return RunDerivative(true, true);
    case Op::DerivRtyFine: return RunDerivative(false, true);
    case Op::Ld: return RunLoad();
    case Op::Resinfo:
    case Op::Bufinfo: return RunQuery();
    default: return RunSample();
  }
}

// A coarse derivative may be that of either row or column of the quad (22.5.2). That quads start at
// even pixels is ours: the same section lets a device lay them anywhere.
Value Machine::Derivative(const Column& column, bool defined_anywhere, int lane, bool across,
                          bool fine) const {
  const int quad = lane & ~3, step = across ? 1 : 2;
  for (int other = quad; other < quad + 4 && !defined_anywhere; ++other) {
    if (lanes_.Runs(other) && !lanes_.Unsure(other)) continue;
    const bool sure = !lanes_.Unsure(other) && !lanes_.Unsure(lane);
    return Value::Anything(
        {sure ? Effect::Undefined : Effect::Possible, HazardKind::DivergentDerivative, at_});
  }
  const auto from = [&](int first) {
    Value slope = Add(column[first + step], Negate(column[first]), true);
    slope.taint = std::max(column[first + step].taint, column[first].taint);
    Settle(slope, true);
    return slope;
  };
  if (fine) return from(lane & ~step);
  return invocation_.only_rounding ? from(quad) : Join(from(quad), from(quad + 3 - step));
}

void Machine::RunDerivative(bool across, bool fine) {
  const Operand& operand = Now().operands[1];
  const bool anywhere = NeverChanges(operand) && !operand.negate && !operand.absolute;
  for (int c = 0; c < 4; ++c) {
    if (!Writes(c)) continue;
    const Column column = Source(1, c);
    for (const int lane : lanes_.Running())
      Result(c)[lane] = Derivative(column, anywhere, lane, across, fine);
  }
}

void Machine::WriteTexel(int lane, const Operand& resource, const Value4& texel, Taint taint) {
  for (int c = 0; c < 4; ++c) {
    if (!Writes(c)) continue;
    Value& result = Result(c)[lane] = texel[resource.swizzle[c]];
    result.taint = std::max(result.taint, taint);
  }
}

void Machine::RunSample() {
  const Instruction& instruction = Now();
  const Op op = instruction.op;
  const bool has_offset = op == Op::Gather4Po || op == Op::Gather4PoC;
  const bool gathers = has_offset || op == Op::Gather4 || op == Op::Gather4C;
  const int last = has_offset ? 4 : 3;  // the sampler, which the further operands follow
  const Operand &resource = instruction.operands[last - 1], &state = instruction.operands[last];
  const Resource& texture = ShapeOf(resource);
  const auto bound = invocation_.samplers.find(state.number);
  const Sampler sampler = bound == invocation_.samplers.end() ? Sampler{} : bound->second;

  const int axes = texture.Axes(), coordinates = axes + (texture.Layered() ? 1 : 0);
  Columns position, across, down;
  for (int axis = 0; axis < coordinates; ++axis) position[axis] = Source(1, axis);
  for (int axis = 0; axis < axes && op == Op::SampleD; ++axis)
    across[axis] = Source(4, axis), down[axis] = Source(5, axis);
  for (int axis = 0; axis < 2 && has_offset; ++axis) across[axis] = Source(2, axis, View::Integer);
  const Column scalar =
      std::ssize(instruction.operands) > last + 1 ? Source(last + 1, 0) : Column{};
  const Operand& where = instruction.operands[1];
  const bool anywhere = NeverChanges(where) && !where.negate && !where.absolute;
  const bool needs_lod = texture.mips > 1 || op == Op::Lod;

  for (const int lane : lanes_.Running()) {
    if (texture.size[0] == 0) {
      WriteTexel(lane, resource, {}, {});
      continue;
    }
    Lookup lookup{texture, sampler, invocation_.exact_filter, {}, instruction.texel_offset};
    Taint taint = scalar.first ? scalar[lane].taint : Taint();
    for (int axis = 0; axis < coordinates; ++axis) {
      lookup.coordinate[axis] = &position[axis][lane];
      taint = std::max(taint, position[axis][lane].taint);
    }
    if (ComparesDepth(op)) lookup.reference = &scalar[lane];
    if (gathers) {
      bool known = true;
      for (int axis = 0; axis < 2 && has_offset; ++axis) {
        lookup.offset[axis] = GatherOffset(across[axis][lane].nominal);
        known &= across[axis][lane].IsExact();
      }
      const int channel = lookup.reference ? 0 : state.swizzle[0];
      Value4 texels = Gather(lookup, channel);
      if (!known) texels.fill(AnyTexel(lookup)[channel]);
      WriteTexel(lane, resource, texels, taint);
      continue;
    }

    Interval lod = op == Op::SampleL ? IntervalOf(scalar[lane]) : Interval(0, 0, 0);
    if (needs_lod && (op == Op::SampleD || TakesDerivatives(op))) {
      std::array<Value, 3> dx, dy;
      for (int axis = 0; axis < axes; ++axis) {
        const bool given = op == Op::SampleD;
        dx[axis] =
            given ? across[axis][lane] : Derivative(position[axis], anywhere, lane, true, false);
        dy[axis] =
            given ? down[axis][lane] : Derivative(position[axis], anywhere, lane, false, false);
        taint = std::max({taint, dx[axis].taint, dy[axis].taint});
      }
      lod = LevelOfDetail(texture, dx, dy, invocation_.exact_filter);
      if (op == Op::SampleB) {
        const Interval bias = IntervalOf(scalar[lane]);
        lod = {lod.value + bias.value, lod.lo + bias.lo, lod.hi + bias.hi};
        if (!(lod.lo <= lod.hi)) lod = {0, -kUnbounded, kUnbounded};
      }
    } else if (TakesDerivatives(op) && !anywhere) {
      // With one mip it changes nothing, but it would with more.
      const int quad = lane & ~3;
      for (int other = quad; other < quad + 4; ++other) {
        if (!lanes_.Runs(other) && !lanes_.Unsure(other) && !lanes_.Unsure(lane))
          taint = std::max(taint, {Effect::Absorbed, HazardKind::DivergentDerivative, at_});
      }
    }
    if (op == Op::Lod) {
      const Value level = Value::Of(static_cast<float>(lod.value),
                                    Floats{static_cast<float>(lod.lo), static_cast<float>(lod.hi)});
      Value clamped =
          Minimum(Maximum(level, Value()), Value::Exactly(static_cast<float>(texture.mips - 1)));
      if (!sampler.linear_mips) clamped = Join(clamped, Round(clamped, Op::RoundNe));
      WriteTexel(lane, resource, {clamped, level}, taint);
    } else {
      WriteTexel(lane, resource, Sample(lookup, lod), taint);
    }
  }
}

void Machine::RunLoad() {
  const Operand& resource = Now().operands[2];
  const Resource& texture = ShapeOf(resource);
  const int coordinates = texture.Axes() + (texture.Layered() ? 1 : 0);
  const Value zero;
  Columns address{Column{&zero}, Column{&zero}, Column{&zero}, Column{&zero}};
  for (int axis = 0; axis < coordinates; ++axis) address[axis] = Source(1, axis, View::Integer);
  if (!texture.IsBuffer()) address[3] = Source(1, 3, View::Integer);

  // Out of bounds, it reads as zero.
  const auto load = [&](const std::array<std::int64_t, 4>& at) {
    Value4 texel;
    const bool has_mip = at[3] >= 0 && at[3] < texture.mips;
    const int mip = has_mip ? static_cast<int>(at[3]) : 0;
    const Int3 size = texture.SizeOf(mip);
    std::int64_t element = 0;
    bool inside = has_mip;
    for (int axis = 2; axis >= 0; --axis) {
      const std::int64_t x = at[axis] + (axis < texture.Axes() ? Now().texel_offset[axis] : 0);
      inside &= x >= 0 && x < size[axis];
      element = inside ? element * size[axis] + x : 0;
    }
    const std::size_t word = 4 * (texture.StartOf(mip) + element);
    for (int c = 0; c < 4; ++c) {
      if (inside) {
        texel[c] = texture.Load(word + c);
      } else if (c >= texture.format.channels) {
        texel[c] = Join(Value::Exactly(texture.format.Absent(c)), zero);
      }
    }
    return texel;
  };

  constexpr double kMostTexels = 256;
  for (const int lane : lanes_.Running()) {
    std::array<std::int64_t, 4> nominal{};
    Taint taint;
    bool exact = true;
    for (int axis = 0; axis < 4; ++axis) {
      const Value& value = address[axis][lane];
      nominal[axis] = static_cast<std::int32_t>(value.nominal);
      taint = std::max(taint, value.taint);
      exact &= value.IsExact();
    }
    Value4 texel = load(nominal);
    if (!exact) {
      std::array<Integers, 4> ranges{};
      double count = 1;
      for (int axis = 0; axis < 4; ++axis)
        count *= static_cast<double>((ranges[axis] = address[axis][lane].AsSigned()).Count());
      for (int c = 0; c < 4 && count > kMostTexels; ++c)
        texel[c] = Join(texel[c], texture.AnyValue(c));
      for (int i = 0; i < count && count <= kMostTexels; ++i) {
        std::array<std::int64_t, 4> at{};
        for (std::int64_t axis = 0, rest = i; axis < 4; rest /= ranges[axis++].Count())
          at[axis] = ranges[axis].lo + rest % ranges[axis].Count();
        const Value4 other = load(at);
        for (int c = 0; c < 4; ++c) texel[c] = Join(texel[c], other[c]);
      }
    }
    WriteTexel(lane, resource, texel, taint);
  }
}

void Machine::RunQuery() {
  enum { kFloat, kReciprocal, kUint };
  const Operand& resource = Now().operands.back();
  const Resource& shape = ShapeOf(resource);
  if (Now().op == Op::Bufinfo) {
    const auto size = static_cast<Word>(shape.size[0]);
    Value4 result;
    result.fill(Value::Exactly(
        shape.dimension == Dimension::Raw ? 4 * size : size / std::max(shape.stride, 1u)));
    for (const int lane : lanes_.Running()) WriteTexel(lane, resource, result, {});
    return;
  }

  const Column mips = Source(1, 0, View::Integer);
  const Word type = Now().controls >> 11 & 3;
  for (const int lane : lanes_.Running()) {
    const Value& mip = mips[lane];
    const bool exists = mip.nominal < static_cast<Word>(shape.mips) && shape.size[0] > 0;
    const Int3 size = shape.SizeOf(exists ? static_cast<int>(mip.nominal) : 0);
    Value4 result;
    for (int c = 0; c < 4; ++c) {
      const bool has_axis = exists && c < shape.Axes() + (shape.Layered() ? 1 : 0);
      const int number = c == 3 ? shape.mips : has_axis ? size[c] : 0;
      result[c] = type == kUint ? Value::Exactly(static_cast<Word>(number))
                                : Value::Exactly(static_cast<float>(number));
      if (type == kReciprocal && c < shape.Axes()) result[c] = Reciprocal(result[c]);
      if (!mip.IsExact() && c < 3) result[c] = Join(result[c], Value::Anything());
    }
    WriteTexel(lane, resource, result, mip.taint);
  }
}

}  // namespace reference::dxbc
