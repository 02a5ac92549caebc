// Derivatives, and the instructions that sample, load and measure a texture.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "reference/machine/float_ops.h"
#include "reference/machine/machine.h"
#include "reference/texture/sample_pattern.h"

namespace reference::dxbc {
namespace {

// A lane that has left holds these all the same, so their derivatives are defined anywhere.
bool NeverChanges(const Operand& operand) {
  return operand.relative.empty() && (operand.file == File::Input || operand.array_size == 0) &&
         !operand.negate && !operand.absolute;
}

// An offset of gather4_po is its lowest six bits.
int GatherOffset(Word bits) { return static_cast<int>((bits & 63) ^ 32) - 32; }

// The first three parts are a mip's sides, and the last is the count of mips.
Value SizeOf(const Resource& shape, int part, const Value& mip, SizeAs type) {
  const bool exists = mip.nominal < static_cast<Word>(shape.mips) && shape.size[0] > 0;
  const bool layered = shape.Layered() && shape.dimension != Dimension::TextureCube;
  // 22.4.14 leaves a cube array's count undefined by an oversight. We take it to be given.
  const Int3 per_unit{shape.samples, 1, shape.IsCube() ? 6 : 1};
  int number = part == 3 ? shape.mips : 0;
  if (exists && part < shape.Axes() + (layered ? 1 : 0))
    number = shape.SizeOf(static_cast<int>(mip.nominal))[part] / per_unit[part];
  Value size = type == SizeAs::Uint ? Value::Exactly(static_cast<Word>(number))
                                    : Value::Exactly(static_cast<float>(number));
  if (type == SizeAs::Reciprocal && part < shape.Axes()) size = Reciprocal(size);
  if (!mip.IsExact() && part < 3) size = Join(size, Value::Anything());
  size.taint = mip.taint;
  return size;
}

// Of a sample that the pixel lacks, it is zero.
Value PositionOf(int samples, int part, const Value& index) {
  const auto of = [&](std::int64_t sample) {
    const bool exists = part < 2 && sample < samples;
    return Value::Exactly(exists ? SamplePosition(samples, static_cast<int>(sample))[part] / 16.0f
                                 : 0.0f);
  };
  Value position = of(index.nominal);
  const Integers range = index.AsUnsigned();
  for (std::int64_t i = std::min<std::int64_t>(range.lo, samples);
       i <= std::min<std::int64_t>(range.hi, samples); ++i)
    position = Join(position, of(i));
  position.taint = index.taint;
  return position;
}

// The clamped level, and the other.
Value4 LevelsOf(const Samples& samples, const Interval& lod) {
  const auto value = [](const Interval& level) {
    return Value::Of(static_cast<float>(level.value),
                     Floats{static_cast<float>(level.lo), static_cast<float>(level.hi)});
  };
  Value clamped =
      Minimum(Maximum(value(ClampedLevel(lod, samples.sampler, samples.exact_filter)), Value()),
              Value::Exactly(static_cast<float>(samples.texture.mips - 1)));
  if (!samples.sampler.linear_mips) clamped = Join(clamped, Round(clamped, Op::RoundNe));
  return {clamped, value({lod.value, lod.lo < kLowestLod ? -HUGE_VAL : lod.lo,
                          std::max(lod.hi, kLowestLod)})};
}

void WriteTexel(const Channels& to, int lane, const Value4& texel, Taint taint) {
  for (int c = 0; c < 4; ++c) {
    if (!to[c]) continue;
    Value value = texel[c];
    value.taint = std::max(value.taint, taint);
    to[c][lane / kPackLanes].Set(lane % kPackLanes, value);
  }
}

// Of a sample that takes no derivative. Its level or its reference is its last coordinate.
Value4 Repeated(const Instruction& instruction, Lookup lookup, bool gathers) {
  const Op op = instruction.op;
  if (ComparesDepth(op)) lookup.reference = &lookup.coordinate[3];
  if (gathers) return Gather(lookup, lookup.reference ? 0 : instruction.operands[3].swizzle[0]);
  Samples samples{lookup.texture, lookup.sampler, lookup.exact_filter, lookup.offset};
  Pack level{};
  level.Set(0, lookup.coordinate[3]);
  if (op == Op::SampleL || op == Op::SampleB) samples.level = {&level, 0};
  Taint taint;
  return Sample(lookup, DetailOf(samples, 0, taint));
}

}  // namespace

void Machine::RunTexture() {
  switch (Now().op) {
    case Op::DerivRtx:
    case Op::DerivRtxCoarse: return RunDerivative(true, false);
    case Op::DerivRty:
    case Op::DerivRtyCoarse: return RunDerivative(false, false);
    case Op::DerivRtxFine: return RunDerivative(true, true);
    case Op::DerivRtyFine: return RunDerivative(false, true);
    case Op::Ld:
    case Op::LdMs: return RunLoad();
    case Op::SampleInfo:
    case Op::SamplePos:
    case Op::Resinfo:
    case Op::Bufinfo: return RunQuery();
    default: return RunSample();
  }
}

// A coarse derivative may be that of either row or column of the quad (22.5.2). That quads start at
// even pixels is ours: the same section lets a device lay them anywhere.
Column Machine::Derivative(Component& to, const Column& of, bool defined_anywhere, bool across,
                           bool fine) {
  const QuadRow row = fine                        ? QuadRow::Own
                      : invocation_.only_rounding ? QuadRow::First
                                                  : QuadRow::Either;
  kernels_.differentiate(of, across, row, to.Overwrite(), Pending());
  const int step = across ? 1 : 2;
  const auto from = [&](int first) {
    Value slope = Slope(of[first + step], of[first]);
    Settle(slope, true);
    return slope;
  };
  ForEachLane(pending_, [&](int lane) {
    const int quad = lane & ~3;
    const Value slope = from(fine ? lane & ~step : quad);
    to.Set(lane, row == QuadRow::Either ? Join(slope, from(quad + 3 - step)) : slope);
  });
  if (defined_anywhere || (lanes_.AllRun() && lanes_.AllSure())) return to.View();

  for (const int lane : lanes_.Running()) {
    for (int other = lane & ~3; other <= (lane | 3); ++other) {
      if (lanes_.Runs(other) && !lanes_.Unsure(other)) continue;
      const bool sure = !lanes_.Unsure(other) && !lanes_.Unsure(lane);
      to.Set(lane, Value::Anything({sure ? Effect::Undefined : Effect::Possible,
                                    HazardKind::DivergentDerivative, at_}));
      break;
    }
  }
  return to.View();
}

void Machine::RunDerivative(bool across, bool fine) {
  for (int c = 0; c < 4; ++c) {
    if (Writes(c))
      Derivative(Result(c), Source(1, c), NeverChanges(Now().operands[1]), across, fine);
  }
}

// Each channel that is read goes to the first component of the result that takes it.
Channels Machine::ChannelsOf(const Operand& resource) {
  Channels channels{};
  for (int c = 0; c < 4; ++c) {
    Pack*& channel = channels[resource.swizzle[c]];
    if (Writes(c) && !channel) channel = Result(c).Overwrite();
  }
  return channels;
}

// And from there to the others.
void Machine::Swizzle(const Operand& resource, const Channels& channels) {
  for (int c = 0; c < 4; ++c) {
    const Pack* channel = channels[resource.swizzle[c]];
    if (Writes(c) && Result(c).View().first != channel) Result(c).Copy({channel, 1});
  }
}

// Of a sample that part of its quad does not take. With one mip it changes nothing, but it would
// with more.
Taint Machine::TaintOfLoneLane(int lane) const {
  for (int other = lane & ~3; other <= (lane | 3); ++other) {
    if (!lanes_.Runs(other) && !lanes_.Unsure(other) && !lanes_.Unsure(lane))
      return {Effect::Absorbed, HazardKind::DivergentDerivative, at_};
  }
  return {};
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
  Sampler sampler = bound == invocation_.samplers.end() ? Sampler{} : bound->second;
  if (sampler.anisotropy > 1) sampler.linear = sampler.linear_min = sampler.linear_mips = true;

  if (texture.size[0] == 0) {
    for (int c = 0; c < 4; ++c) Result(c).Fill({});
    return;
  }

  const int axes = texture.Coordinates();
  const bool layered = texture.Layered() && texture.dimension != Dimension::TextureCube;
  const int coordinates = axes + (layered ? 1 : 0);
  Samples samples{texture, sampler, invocation_.exact_filter, instruction.texel_offset};
  for (int axis = 0; axis < coordinates; ++axis) samples.position[axis] = Source(1, axis);
  const bool anywhere = NeverChanges(instruction.operands[1]);
  const bool slopes_matter = texture.mips > 1 || op == Op::Lod || sampler.anisotropy > 1 ||
                             sampler.linear != sampler.linear_min;
  const bool derived = slopes_matter && (op == Op::SampleD || TakesDerivatives(op));
  for (int axis = 0; axis < axes && derived; ++axis) {
    const auto slope = [&](bool across) {
      return op == Op::SampleD
                 ? Source(across ? 4 : 5, axis)
                 : Derivative(NewColumn(), samples.position[axis], anywhere, across, false);
    };
    samples.across[axis] = slope(true), samples.down[axis] = slope(false);
  }
  Columns offsets;
  for (int axis = 0; axis < 2 && has_offset; ++axis) offsets[axis] = Source(2, axis, View::Integer);
  const Column scalar =
      std::ssize(instruction.operands) > last + 1 ? Source(last + 1, 0) : Column{};
  if (op == Op::SampleL || op == Op::SampleB) samples.level = scalar;
  if (ComparesDepth(op)) samples.reference = scalar;

  const Channels channels = ChannelsOf(resource);
  Pending();
  if (!gathers && op != Op::Lod) kernels_.sample(samples, channels, pending_);
  const bool may_be_lone = !derived && TakesDerivatives(op) && !anywhere && !lanes_.AllRun();
  for (const int lane : may_be_lone ? lanes_.Running() : std::span<const int>()) {
    if (TaintOfLoneLane(lane)) pending_[lane / kPackLanes] |= LaneMask(1 << lane % kPackLanes);
  }

  ForEachLane(pending_, [&](int lane) {
    Lookup lookup{texture, sampler, invocation_.exact_filter, {}, instruction.texel_offset};
    const Value given = scalar.first ? scalar[lane] : Value();
    Taint taint = std::max(given.taint, may_be_lone ? TaintOfLoneLane(lane) : Taint());
    for (int axis = 0; axis < coordinates; ++axis) {
      lookup.coordinate[axis] = samples.position[axis][lane];
      taint = std::max(taint, lookup.coordinate[axis].taint);
    }
    if (ComparesDepth(op)) lookup.reference = &given;
    if (gathers) {
      bool known = true;
      for (int axis = 0; axis < 2 && has_offset; ++axis) {
        lookup.offset[axis] = GatherOffset(offsets[axis].Nominal(lane));
        known &= offsets[axis][lane].IsExact();
      }
      const int channel = lookup.reference ? 0 : state.swizzle[0];
      Value4 texels = Gather(lookup, channel);
      if (!known) texels.fill(AnyTexel(lookup)[channel]);
      return WriteTexel(channels, lane, texels, taint);
    }

    const Detail detail = DetailOf(samples, lane, taint);
    WriteTexel(channels, lane,
               op == Op::Lod ? LevelsOf(samples, detail.lod) : Sample(lookup, detail), taint);
  });
  Swizzle(resource, channels);

  // It can be repeated if four operands say all: its coordinates, and a level or a reference.
  const bool has_scalar = samples.level.first || samples.reference.first;
  if (!refiner_.Recording() || derived || has_offset || (has_scalar && coordinates == 4)) return;
  std::array<Recorder::Part, 4> parts{};
  for (int axis = 0; axis < coordinates; ++axis) parts[axis] = {1, axis};
  if (has_scalar) parts[3] = {last + 1, 0};
  refiner_.Recording()->Offer(parts, [&texture, sampler, &instruction, gathers,
                                      exact = invocation_.exact_filter](const Value4& at) {
    return Repeated(instruction, {texture, sampler, exact, at, instruction.texel_offset}, gathers);
  });
}

void Machine::RunLoad() {
  const Operand& resource = Now().operands[2];
  const Resource& texture = ShapeOf(resource);
  const int coordinates = texture.Axes() + (texture.Layered() ? 1 : 0);
  Columns address;
  address.fill(Constant({}));
  for (int axis = 0; axis < coordinates; ++axis) address[axis] = Source(1, axis, View::Integer);
  if (!texture.IsBuffer())
    address[3] = Now().op == Op::LdMs ? Source(3, 0, View::Integer) : Source(1, 3, View::Integer);

  const Channels channels = ChannelsOf(resource);
  kernels_.load(texture, address, Now().texel_offset, channels, Pending());
  ForEachLane(pending_, [&](int lane) {
    const Value4 at{address[0][lane], address[1][lane], address[2][lane], address[3][lane]};
    WriteTexel(channels, lane, Load(texture, at, Now().texel_offset),
               std::max({at[0].taint, at[1].taint, at[2].taint, at[3].taint}));
  });
  Swizzle(resource, channels);

  if (!refiner_.Recording()) return;
  std::array<Recorder::Part, 4> parts{};
  for (int axis = 0; axis < coordinates; ++axis) parts[axis] = {1, axis};
  if (!texture.IsBuffer())
    parts[3] = Now().op == Op::LdMs ? Recorder::Part{3, 0} : Recorder::Part{1, 3};
  refiner_.Recording()->Offer(parts, [&texture, offset = Now().texel_offset](const Value4& at) {
    return Load(texture, at, offset);
  });
}

void Machine::RunQuery() {
  const Op op = Now().op;
  const Operand& resource = Now().operands[ResourceOperand(op)];
  const Resource& shape = ShapeOf(resource);
  const int samples = resource.file == File::Rasteriser ? invocation_.samples
                      : shape.size[0] > 0               ? shape.samples
                                                        : 0;
  // A mip, or a sample.
  const Column asked = op == Op::Resinfo || op == Op::SamplePos
                           ? Source(op == Op::Resinfo ? 1 : 2, 0, View::Integer)
                           : Constant({});
  const auto answer = [&](int part, const Value& which) {
    if (op == Op::Resinfo) return SizeOf(shape, part, which, Now().size_as);
    if (op == Op::SamplePos) return PositionOf(samples, part, which);
    if (op == Op::SampleInfo) {
      const int count = part == 0 ? samples : 0;
      return Now().size_as == SizeAs::Uint ? Value::Exactly(static_cast<Word>(count))
                                           : Value::Exactly(static_cast<float>(count));
    }
    const auto size = static_cast<Word>(shape.size[0]);
    return Value::Exactly(shape.dimension == Dimension::Raw ? 4 * size
                                                            : size / std::max(shape.stride, 1u));
  };
  for (int c = 0; c < 4; ++c) {
    Result(c).Fill(answer(resource.swizzle[c], asked[lanes_.Running().front()]));
    for (const int lane : asked.IsUniform() ? std::span<const int>() : lanes_.Running())
      Result(c).Set(lane, answer(resource.swizzle[c], asked[lane]));
  }
}

}  // namespace reference::dxbc
