#include "reference/pipeline/blend.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

#include "reference/machine/float_ops.h"

namespace reference::dxbc {
namespace {

bool IsZeroOrOne(const Value& value) {
  return value.IsExact() && (value.Nominal() == 0 || value.Nominal() == 1);
}

// So that a store may round it to either of its neighbours.
Value Unsettled(const Format& format, int channel, const Value& value) {
  const Floats range = value.AsFloats();
  if (!range.Finite() || IsZeroOrOne(value)) return value;
  const auto by = static_cast<float>(format.IsNormalized()
                                         ? (0.999 - kStoreError) / StepsOf(format.encoding, channel)
                                         : range.Magnitude() * kHalfUlp / 2);
  Value wider = Value::Of(value.Nominal(), {range.lo - by, range.hi + by});
  wider.taint = value.taint;
  return wider;
}

// A device may blend in the target's own precision or better (17.5), so that each operand and each
// product is rounded like a store, or either way to float16 if that is no coarser.
Value AtPrecisionOf(const Format& format, int channel, const Value& value) {
  constexpr Format kHalf{.encoding = Encoding::Half};
  if (IsZeroOrOne(value)) return value;
  Value rounded = Join(value, StoredAs(format, channel, value));
  if (format.BitsOf(channel) <= 11 || format.encoding == Encoding::Half)
    rounded = Join(rounded, StoredAs(kHalf, channel, Unsettled(kHalf, channel, value)));
  rounded.taint = value.taint;
  return rounded;
}

// Ours. A blender may truncate, and then what overflows stops at the largest float.
Value Overflowing(const Value& value) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  const Floats range = value.AsFloats();
  if (range.OnlyNan() || range.lo != range.hi || !std::isinf(range.lo)) return value;
  return Join(value, Value::Exactly(std::copysign(kLargest, range.lo)));
}

// A normalized target clamps what is blended into it (17.5).
Value Clamped(const Format& format, const Value& value) {
  if (!format.IsNormalized()) return value;
  const Value least = Value::Exactly(format.IsUnorm() ? 0.0f : -1.0f);
  const Value clamped = Minimum(Maximum(value, least), Value::Exactly(1.0f));
  return value.AsFloats().nan ? Join(clamped, Value()) : clamped;
}

class Blender {
 public:
  Blender(const Format& format, const BlendInputs& inputs, int channel)
      : format_(format), inputs_(inputs), channel_(channel) {}

  Value Apply(const BlendEquation& equation) {
    const Value source = Take(inputs_.source[channel_]), target = Take(inputs_.target[channel_]);
    if (equation.op >= BlendOp::Min)
      return Tainted((equation.op == BlendOp::Min ? Minimum : Maximum)(source, target));
    const Value a = Term(source, equation.source), b = Term(target, equation.target);
    return Tainted(Overflowing(Add(equation.op == BlendOp::ReverseSubtract ? Negate(a) : a,
                                   equation.op == BlendOp::Subtract ? Negate(b) : b)));
  }

 private:
  Value Take(const Value& value) {
    taint_ = std::max(taint_, value.taint);
    return Rounded(Clamped(format_, value));
  }
  Value Rounded(const Value& value) const { return AtPrecisionOf(format_, channel_, value); }
  Value Tainted(Value value) const { return value.taint = taint_, value; }

  Value Term(const Value& color, BlendFactor factor) {
    if (factor <= BlendFactor::One) return factor == BlendFactor::One ? color : Value();
    // A factor is no colour, so for sRGB it may have 8 linear bits, rounded either way.
    Value weight = Rounded(FactorOf(factor));
    if (format_.IsSrgb()) weight = AtPrecisionOf({}, channel_, Unsettled({}, channel_, weight));
    return Rounded(Overflowing(Multiply(color, weight)));
  }

  Value FactorOf(BlendFactor factor) {
    const auto inverse = [](const Value& value) {
      return Add(Value::Exactly(1.0f), Negate(value));
    };
    // A colour is scaled by an alpha at the precision of either channel.
    const auto alpha = [this](const Value4& color) {
      return Take(format_.channels == 4 ? AtPrecisionOf(format_, 3, color[3]) : color[3]);
    };
    const auto before = static_cast<BlendFactor>(static_cast<int>(factor) - 1);
    switch (factor) {
      case BlendFactor::SourceColor: return Take(inputs_.source[channel_]);
      case BlendFactor::SourceAlpha: return alpha(inputs_.source);
      case BlendFactor::TargetColor: return Take(inputs_.target[channel_]);
      case BlendFactor::TargetAlpha: return Take(inputs_.target[3]);
      case BlendFactor::SecondColor: return Take(inputs_.second[channel_]);
      case BlendFactor::SecondAlpha: return alpha(inputs_.second);
      case BlendFactor::Constant: return Take(Value::Exactly(inputs_.constant[channel_]));
      case BlendFactor::SourceAlphaSaturated:
        return channel_ == 3 ? Value::Exactly(1.0f)
                             : Minimum(alpha(inputs_.source), inverse(Take(inputs_.target[3])));
      default: return inverse(FactorOf(before));
    }
  }

  const Format& format_;
  const BlendInputs& inputs_;
  int channel_;
  Taint taint_;
};

}  // namespace

Value Blended(const Blend& blend, const Format& format, const BlendInputs& inputs, int channel) {
  return Blender(format, inputs, channel).Apply(channel < 3 ? blend.color : blend.alpha);
}

// Ours, since 3.5.5 leaves the filter open: a box, whose samples may be averaged in pairs, each
// time in the format's own precision, or summed in float32 in any order.
Value Resolved(const Format& format, int channel, std::span<const Value> samples) {
  if (samples.size() == 1) return samples[0];
  const std::size_t half = samples.size() / 2;
  const Value a = Resolved(format, channel, samples.first(half)),
              b = Resolved(format, channel, samples.last(half));
  Value mean =
      AtPrecisionOf(format, channel, Multiply(Overflowing(Add(a, b)), Value::Exactly(0.5f)));
  if (const Floats range = (a.AsFloats() | b.AsFloats());
      format.encoding == Encoding::Float && range.Finite()) {
    const auto error =
        static_cast<float>(ReorderingError(static_cast<int>(samples.size()), range.Magnitude()));
    mean = Value::Of(mean.Nominal(), {mean.AsFloats().lo - error, mean.AsFloats().hi + error});
  }
  if (const Floats both = a.AsFloats() | b.AsFloats(), range = mean.AsFloats();
      format.IsSrgb() && channel < 3 && both.Finite() && both.lo < 1) {
    const float loss = std::min(both.hi, 0.5f) * kSrgbMixingLoss;
    mean = Value::Of(mean.Nominal(), {std::max(range.lo - loss, 0.0f), range.hi});
  }
  mean.taint = std::max(a.taint, b.taint);
  return mean;
}

}  // namespace reference::dxbc
