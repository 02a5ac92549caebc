#include "reference/pipeline/output_merger.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "reference/machine/float_ops.h"
#include "reference/numeric/parallel.h"
#include "reference/pipeline/blend.h"
#include "reference/pipeline/interpolator.h"
#include "reference/texture/tolerance.h"

namespace reference::dxbc {
namespace {

// A comparison's number has a bit for each of less, equal and greater.
Maybe Compare(Comparison test, const Value& a, const Value& b) {
  const Floats x = a.AsFloats(), y = b.AsFloats();
  const int nominal = a.Nominal() < b.Nominal() ? 1 : a.Nominal() == b.Nominal() ? 2 : 4;
  const int possible =
      (x.lo < y.hi ? 1 : 0) | (x.lo <= y.hi && y.lo <= x.hi ? 2 : 0) | (x.hi > y.lo ? 4 : 0);
  const auto passing = static_cast<int>(test);
  return {(nominal & passing) != 0, (possible & passing) != 0, (possible & ~passing) == 0};
}

Word Applied(StencilOp op, Word held, const StencilState& state) {
  const Word results[] = {
      held,  0,        state.reference, std::min(held + 1, 255u), held - (held > 0),
      ~held, held + 1, held - 1};
  return ((results[static_cast<int>(op)] & state.write_mask) | (held & ~state.write_mask)) & 255;
}

void NoteWrite(Written& written, const Maybe& writes) {
  if (writes.nominal)
    written = std::max(written, writes.must ? Written::Surely : Written::Nominally);
}

void FillFrom(const Resource& before, Resource& part) {
  const auto columns = static_cast<std::size_t>(part.size[0]);
  const auto source_of = [&](std::size_t element) {
    return before.ElementAt(part.left, part.top + static_cast<int>(element / columns)) +
           element % columns;
  };
  const bool raw = before.format.IsDepth() && before.values.empty();
  ForEachRun(part.written.size(), [&](std::size_t from, std::size_t end) {
    std::fill(&part.written[from], &part.written[from] + (end - from), Written::No);
    for (std::size_t element = from; element < end; ++element) {
      const std::size_t source = source_of(element);
      for (int c = 0; c < part.format.channels; ++c) {
        const std::size_t word = 4 * source + c;
        part.values[4 * element + c] = !before.HasContents() ? Value()
                                       : raw                 ? Value::Exactly(before.Bits(word))
                                                             : before.Load(word);
      }
    }
  });
  if (!before.format.IsDepth()) return;
  part.authors.assign(part.written.size(), {});
  for (std::size_t row = 0; row < part.authors.size() && !before.authors.empty(); row += columns)
    std::copy_n(&before.authors[source_of(row)], columns, &part.authors[row]);
}

// What a blend or a resolve reads of a value that was written, which is converted as a texel is
// (3.2.3.7).
Value ReadBack(const Format& format, int channel, const Value& written) {
  const Value stored = StoredAs(format, channel, written);
  if (!format.IsSrgb()) return stored;
  const auto [lo, hi, nan] = stored.AsFloats();
  return Value::Of(stored.Nominal(), {lo - ConversionError(format.encoding, channel, lo),
                                      hi + ConversionError(format.encoding, channel, hi)});
}

bool Discards(const Program& program) {
  return std::ranges::count(program.code, Op::Discard, &Instruction::op) > 0;
}

}  // namespace

int DeclaredChannels(const Program& program, Word slot) {
  if (slot == kDepthSlot || slot == kStencilSlot) return 1;
  return std::bit_width(static_cast<unsigned>(program.OutputAt(slot % kResolvedSlots)->mask));
}

void ShapeTargets(const Program& program, const Invocation& invocation, const Region& rows,
                  std::map<Word, Resource>& targets) {
  for (const auto& [slot, bound] : invocation.targets) {
    const int samples = bound->samples;
    const Region part =
        Region{rows.left * samples, rows.top, rows.right * samples, rows.bottom} & bound->Bounds();
    Resource& target = targets[slot];
    target.dimension = bound->dimension, target.samples = samples, target.format = bound->format;
    target.format.channels = std::min(target.format.channels, DeclaredChannels(program, slot));
    target.size = {part.Width(), part.Height(), 1};
    target.left = part.left, target.top = part.top;
    target.values.resize(4 * part.Area());
    target.written.resize(part.Area());
  }
}

OutputMerger::OutputMerger(const Program& program, const Invocation& invocation, const Frame& frame,
                           std::map<Word, Resource>& targets)
    : program_(program),
      invocation_(invocation),
      frame_(frame),
      state_(frame.state),
      targets_(targets),
      depth_output_(program.OutputAt(kDepthSlot)),
      coverage_output_(program.OutputAt(kCoverageSlot)),
      tests_early_(program.tests_early ||
                   (!depth_output_ && !coverage_output_ && !state_.alpha_to_coverage &&
                    program.uavs.empty() && !Discards(program))) {
  for (auto& [slot, target] : targets) {
    if (slot < kResolvedSlots) FillFrom(*invocation.targets.at(slot), target);
    if (slot == kDepthSlot) depth_ = &target;
    if (slot == kStencilSlot) stencil_ = &target;
  }
}

// It is clamped to the viewport's range, and compared in the buffer's own format (17.8).
Value OutputMerger::Quantised(const Value& depth) const {
  const Format& format = depth_->format;
  const Floats range = depth.AsFloats().nan ? kAnyFloat : depth.AsFloats();
  const auto level = [&](float number, int side) {
    const double clamped = std::clamp(std::isnan(number) ? 0 : number, frame_.viewport.min_depth,
                                      frame_.viewport.max_depth);
    if (!format.IsUnorm()) return static_cast<float>(clamped);
    // The product is taken in float32, whose last bit is worth a step of 24 bits.
    const double steps = clamped * format.Steps(),
                 error = kStoreError + (clamped < 1 ? steps * kUlp / 2 : 0);
    return static_cast<float>((side < 0   ? std::ceil(steps - error)
                               : side > 0 ? std::min(std::floor(steps + error), format.Steps())
                                          : std::round(steps)) /
                              format.Steps()) +
           0.0f;
  };
  Value quantised = Value::Of(level(depth.Nominal(), 0), {level(range.lo, -1), level(range.hi, 1)});
  quantised.taint = depth.taint;
  return quantised;
}

// The same primitive gives the same depth again, if its position was computed alike (22.3.2).
Maybe OutputMerger::TestDepth(const Value& depth, std::size_t element, const Author& author,
                              Taint& taint) const {
  const Maybe passes = Compare(state_.depth_test, depth, depth_->values[4 * element]);
  const Author& earlier = depth_->authors[element];
  if (passes.can == passes.must || earlier.shader == 0 || author.shader == 0) return passes;
  if (earlier.shader == author.shader)
    return earlier.corners == author.corners ? Compare(state_.depth_test, Value(), Value())
                                             : passes;
  if (state_.depth_test == Comparison::Equal || earlier.primitive == author.primitive)
    taint = {Effect::Undefined, HazardKind::VariantPosition, 0};
  return passes;
}

// Goes through each value that the buffer may hold, and each way that the tests may then go.
Maybe OutputMerger::TestStencil(std::size_t element, const Maybe& covered, const Maybe& front,
                                const Maybe& by_depth) const {
  const StencilState& state = *state_.stencil;
  Value& stencil = stencil_->values[4 * element];
  const auto passes = [&](const StencilFace& face, Word held) {
    const auto masked = [&](Word bits) {
      return Value::Exactly(static_cast<float>(bits & state.read_mask));
    };
    return Compare(face.test, masked(state.reference), masked(held)).must != 0;
  };
  const auto op = [&](const StencilFace& face, Word held, bool depth_passes) {
    return !passes(face, held) ? face.fail : depth_passes ? face.pass : face.depth_fail;
  };
  const StencilFace& usual = front.nominal ? state.front : state.back;
  const StencilOp nominal =
      covered.nominal ? op(usual, stencil.nominal, by_depth.nominal) : StencilOp::Keep;
  Value after = Value::Exactly(Applied(nominal, stencil.nominal, state));
  Maybe passed = Maybe::Surely(passes(usual, stencil.nominal));
  const Integers range = stencil.AsUnsigned();
  for (auto held = static_cast<Word>(range.lo); held <= std::min<std::int64_t>(range.hi, 255);
       ++held) {
    for (const bool is_front : {false, true}) {
      if (!stencil.Admits(held) || !(is_front ? front : !front).can) continue;
      const StencilFace& face = is_front ? state.front : state.back;
      passed.can |= passes(face, held), passed.must &= passes(face, held);
      for (const bool depth_passes : {false, true}) {
        if ((depth_passes ? by_depth : !by_depth).can)
          after = Join(after, Value::Exactly(Applied(op(face, held, depth_passes), held, state)));
      }
    }
  }
  stencil = covered.must ? after : Join(after, stencil);
  if (nominal != StencilOp::Keep) stencil_->written[element] = Written::Nominally;
  return passed;
}

void OutputMerger::Test(Fragment& fragment, const Primitive& primitive, const Author& author,
                        const Value* written) const {
  if (!depth_) return;
  Maybe passed;
  for (int sample = 0; sample < frame_.samples; ++sample) {
    const Maybe covered = fragment.samples.At(sample);
    if (!covered.can) continue;
    const std::size_t element = depth_->ElementAt(fragment.x * frame_.samples + sample, fragment.y);
    const Value depth = Quantised(
        written ? *written
                : Outward(primitive.DepthAt(
                      PlaceOfSample(fragment.x, fragment.y, frame_.samples, sample), true)));
    const Maybe by_depth = TestDepth(depth, element, author, fragment.taint);
    const Maybe passes =
        covered & by_depth &
        (stencil_ ? TestStencil(element, covered, primitive.Front(), by_depth) : covered);
    passed = passed | passes << sample;
    if (!passes.can || !state_.writes_depth) continue;

    Value& held = depth_->values[4 * element];
    held = Select(passes, depth, held);
    held.taint = std::max(held.taint, fragment.taint);
    if (passes.nominal) depth_->written[element] = Written::Nominally;
    depth_->authors[element] = passes.must ? author : Author{};
  }
  fragment.samples = passed;
}

// Alpha may become any samples, so long as 0 gives none and 1 all (17.18).
Maybe OutputMerger::ShadersCoverage(const Lanes& lanes, int lane) const {
  const Value discarded = lanes.Read(Program::kDiscarded, 0)[lane];
  Maybe kept =
      Maybe{discarded.nominal == 0, discarded.MayBeZero(), !discarded.MayBeNonzero()}.InAll();
  if (coverage_output_) {
    const Value mask = lanes.Read(program_.first_output + coverage_output_->number, 0)[lane];
    return kept & (mask.kind <= Value::Kind::Either
                       ? Maybe{mask.nominal, mask.low | mask.high, mask.low & mask.high}
                       : Maybe{mask.nominal, kTrue, 0});
  }
  if (!state_.alpha_to_coverage) return kept;
  const Value alpha = lanes.Read(program_.first_output, 3)[lane];
  const Floats range = alpha.AsFloats();
  const auto count =
      static_cast<int>(std::lround(Saturate(alpha).Nominal() * static_cast<float>(frame_.samples)));
  return kept & Maybe{(1u << count) - 1, range.hi > 0 ? kTrue : 0,
                      range.lo >= 1 && !range.nan ? kTrue : 0};
}

void OutputMerger::WriteColor(Word slot, Resource& target, const Fragment& fragment,
                              const Lanes& lanes, int lane) const {
  const Blend& blend = state_.blends[slot];
  const Format& format = invocation_.targets.at(slot)->format;
  const bool blends = blend.Enabled();
  BlendInputs inputs{.constant = state_.blend_constant};
  for (int c = 0; c < 4; ++c) {
    inputs.source[c] = lanes.Read(program_.first_output + slot, c)[lane];
    if (blend.TakesSecondOutput())
      inputs.second[c] = lanes.Read(program_.first_output + 1, c)[lane];
  }
  for (int sample = 0; sample < frame_.samples; ++sample) {
    Maybe writes = fragment.samples.At(sample);
    if (!writes.can) continue;
    const std::size_t element = target.ElementAt(fragment.x * frame_.samples + sample, fragment.y);
    Value* held = &target.values[4 * element];
    for (int c = 0; c < 4 && blends; ++c) {
      inputs.target[c] = c < target.format.channels ? ReadBack(format, c, held[c])
                                                    : Resource{.format = format}.AnyValue(c);
      inputs.target[c].taint = held[c].taint;
    }
    for (int c = 0; c < target.format.channels; ++c) {
      if (!(blend.write_mask >> c & 1)) continue;
      Value value = blends ? Blended(blend, format, inputs, c) : inputs.source[c];
      // What a sample gets that is hardly covered is no news of the shader.
      if (!writes.nominal && value.taint.Level() == Effect::Possible) value.taint = {};
      held[c] = Select(writes, value, held[c]);
      held[c].taint = std::max(held[c].taint, fragment.taint);
    }
    if (blend != Blend{}) writes.must = 0;  // what it held still counts
    NoteWrite(target.written[element], writes);
  }
}

void OutputMerger::Merge(Fragment fragment, const Primitive& primitive, const Author& author,
                         const Lanes& lanes, int lane) const {
  fragment.samples = fragment.samples & ShadersCoverage(lanes, lane);
  if (!tests_early_ && depth_output_) {
    const Value depth = lanes.Read(program_.first_output + depth_output_->number, 0)[lane];
    Test(fragment, primitive, {}, &depth);
  } else if (!tests_early_) {
    Test(fragment, primitive, author);
  }
  for (auto& [slot, target] : targets_) {
    if (slot < kDepthSlot && fragment.samples.can) WriteColor(slot, target, fragment, lanes, lane);
  }
}

void OutputMerger::Spoil() const {
  for (auto& [slot, target] : targets_) {
    std::ranges::fill(target.values, Value::Anything());
    std::ranges::fill(target.written, Written::Nominally);
    std::ranges::fill(target.authors, Author{});
  }
}

void OutputMerger::Resolve() const {
  for (auto entry = targets_.lower_bound(kResolvedSlots); entry != targets_.end(); ++entry) {
    Resource& resolved = entry->second;
    const Resource& from = targets_.at(entry->first - kResolvedSlots);
    ForEachRun(resolved.written.size(), [&](std::size_t first, std::size_t end) {
      std::array<Value, 16> samples;
      for (std::size_t pixel = first; pixel < end; ++pixel) {
        const std::span written(&from.written[pixel * from.samples], from.samples);
        resolved.written[pixel] = std::min(std::ranges::max(written), Written::Nominally);
        for (int c = 0; c < resolved.format.channels; ++c) {
          for (int sample = 0; sample < from.samples; ++sample) {
            const Value& value = from.values[4 * (pixel * from.samples + sample) + c];
            samples[sample] = ReadBack(from.format, c, value);
            samples[sample].taint = value.taint;
          }
          resolved.values[4 * pixel + c] =
              Resolved(from.format, c, std::span(samples).first(from.samples));
        }
      }
    });
  }
}

}  // namespace reference::dxbc
