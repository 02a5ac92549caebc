#include "reference/pipeline/interpolator.h"

#include <algorithm>
#include <cmath>

namespace reference::dxbc {

namespace {

bool ReadsCoverage(const Program& program) {
  return std::ranges::any_of(program.code, [](const Instruction& instruction) {
    return std::ranges::count(instruction.operands, File::InputCoverage, &Operand::file) > 0;
  });
}

}  // namespace

Value Outward(const Interval& interval) {
  if (!(interval.Magnitude() < kUnbounded))
    return Value::Of(static_cast<float>(interval.value), kAnyFloat);
  if (interval.lo == interval.hi && interval.lo == static_cast<float>(interval.lo))
    return Value::Exactly(static_cast<float>(interval.lo));
  const Interval wider = interval.Rounded(kUlp);
  return Value::Of(static_cast<float>(wider.value),
                   {static_cast<float>(wider.lo), static_cast<float>(wider.hi)});
}

bool RunsPerSample(const Program& program) {
  return std::ranges::any_of(program.inputs, [](const Varying& input) {
    return input.interpolation >= Interpolation::PerspectiveSample ||
           (input.IsRead() && input.semantic == "SV_SAMPLEINDEX0");
  });
}

Interpolator::Interpolator(const Program& program, const Frame& frame)
    : frame_(frame), reads_coverage_(ReadsCoverage(program)) {
  for (const Varying& input : program.inputs) {
    const auto varying = frame.vertices.varyings.find(input.semantic);
    const Source source = input.IsPosition()                         ? Source::Position
                          : varying != frame.vertices.varyings.end() ? Source::Vertices
                          : input.semantic == "SV_ISFRONTFACE0"      ? Source::Front
                          : input.semantic == "SV_PRIMITIVEID0"      ? Source::PrimitiveId
                          : input.semantic == "SV_SAMPLEINDEX0"      ? Source::SampleIndex
                                                                     : Source::Zero;
    for (int c = 0; c < 4; ++c) {
      if (!(input.read >> c & 1)) continue;
      inputs_.push_back({program.first_input + input.number, c, c - input.First(),
                         input.interpolation, source,
                         source == Source::Vertices ? &varying->second : nullptr});
    }
  }
  std::ranges::stable_sort(inputs_, {}, &Input::interpolation);
}

void Interpolator::Take(const Primitive& primitive) {
  primitive_ = &primitive;
  for (Input& input : inputs_) {
    if (input.varying) input.numbers = primitive.Gather(*input.varying, input.channel);
  }
}

// The centroid of a pixel that is wholly covered is its centre, and else one of its covered
// samples. Which one is specified (3.5.5), but we let it be anywhere in the pixel, as Vulkan does.
Interpolator::Place Interpolator::PlaceOf(const Pixel& pixel, Interpolation interpolation) const {
  const int samples = frame_.samples;
  const Eigen::Vector2d centre(pixel.x + 0.5, pixel.y + 0.5);
  const bool at_centroid = interpolation == Interpolation::PerspectiveCentroid ||
                           interpolation == Interpolation::LinearCentroid;
  if (samples == 1) return {centre, 0, !pixel.helps};
  if (interpolation >= Interpolation::PerspectiveSample)
    return {PlaceOfSample(pixel.x, pixel.y, samples, pixel.sample), 0, !pixel.helps};
  const bool whole = pixel.whole && !primitive_->MayBeSplit();
  return {centre, at_centroid && !whole ? 0.5 : 0, at_centroid && !pixel.helps};
}

Weights Interpolator::WeightsAt(const Place& place, Interpolation interpolation) const {
  const bool linear = interpolation == Interpolation::Linear ||
                      interpolation == Interpolation::LinearCentroid ||
                      interpolation == Interpolation::LinearSample;
  return primitive_->WeightsAt(place.at, !linear, place.inside, place.spread);
}

// Whether z is biased, or clamped to the viewport's range, before the shader reads it is open.
Value Interpolator::PositionAt(const Place& place, int channel) const {
  if (channel < 2) return Outward(Interval(place.at[channel]).Widened(place.spread));
  if (channel == 3)
    return Outward(
        WeightsAt(place, Interpolation::Perspective).Of(primitive_->W()).Rounded(kReciprocalError));
  Interval depth = primitive_->DepthAt(place.at, place.inside, place.spread);
  const Interval unbiased = primitive_->DepthAt(place.at, place.inside, place.spread, false);
  depth.lo = std::min<double>({depth.lo, unbiased.lo, frame_.viewport.max_depth});
  depth.hi = std::max<double>({depth.hi, unbiased.hi, frame_.viewport.min_depth});
  return Outward(depth);
}

void Interpolator::Fill(const Pixel& pixel, Lanes& lanes, int lane) const {
  Interpolation current = Interpolation::Flat;
  Place place{};
  Weights weights;
  for (const Input& input : inputs_) {
    if (input.interpolation != current) {
      current = input.interpolation;
      weights = WeightsAt(place = PlaceOf(pixel, current), current);
    }
    Value value;
    switch (input.source) {
      case Source::Vertices:
        value = current == Interpolation::Flat
                    ? input.varying->values[4 * primitive_->Leading() + input.channel]
                    : Outward(weights.Of(input.numbers));
        if (value.taint.Level() >= Effect::Nan) value = Value::Anything();
        value.taint = {};  // it names an instruction of the vertex shader
        break;
      case Source::Position:
        value = PositionAt(PlaceOf(pixel, current), input.channel);
        if (pixel.sample >= 0)  // where Vulkan has it, however it is declared
          value =
              Join(value, PositionAt(PlaceOf(pixel, Interpolation::LinearSample), input.channel));
        break;
      case Source::Front: value = primitive_->Front().Truth(); break;
      case Source::PrimitiveId: value = Value::Exactly(primitive_->Id()); break;
      case Source::SampleIndex: value = Value::Exactly(static_cast<Word>(pixel.sample)); break;
      case Source::Zero: break;
    }
    lanes.At(input.in_register, input.component).Set(lane, value);
  }
  if (!reads_coverage_) return;
  // A device may leave out the samples that the sample mask does, and those of the other runs.
  const Word least = pixel.covered.must & frame_.state.sample_mask &
                     (pixel.sample < 0 ? kTrue : 1u << pixel.sample);
  lanes.At(Program::kCoverage, 0)
      .Set(lane, Value::Of(pixel.covered.nominal | least, Integers{least, pixel.covered.can}));
}

// With one sample, the centroid and that sample are the centre. With more, we let the centroid be
// anywhere even in a pixel that is wholly covered, as Vulkan does. An offset is its lowest four
// bits (22.4.24).
Value Interpolator::Evaluate(const Pixel& pixel, Word input_register, int component,
                             const Evaluation& where) const {
  const auto input = std::ranges::find_if(inputs_, [&](const Input& one) {
    return one.in_register == Program::kFixedRegisters + input_register &&
           one.component == component;
  });
  if (input == inputs_.end() || !input->varying) return Value::Anything();
  if (input->interpolation == Interpolation::Flat)
    return input->varying->values[4 * primitive_->Leading() + input->channel];

  Place place{{pixel.x + 0.5, pixel.y + 0.5}, frame_.samples > 1 ? 0.5 : 0, false};
  if (where.at != Evaluation::At::Centroid) {
    const auto offset = [](const Value& bits) {
      return (static_cast<int>((bits.nominal & 15) ^ 8) - 8) / 16.0;
    };
    const bool known = where.x.IsExact() && where.y.IsExact();
    if (where.at == Evaluation::At::Offset) {
      place = {place.at + Eigen::Vector2d(offset(where.x), offset(where.y)), known ? 0.0 : 1.0,
               false};
    } else if (where.x.IsExact() && where.x.nominal < static_cast<Word>(frame_.samples)) {
      place = {PlaceOfSample(pixel.x, pixel.y, frame_.samples, static_cast<int>(where.x.nominal)),
               0, false};
    } else {
      return Value::Anything();
    }
  }
  return Outward(WeightsAt(place, input->interpolation).Of(input->numbers));
}

}  // namespace reference::dxbc
