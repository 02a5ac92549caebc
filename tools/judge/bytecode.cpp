#include "judge/bytecode.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "io/hash.h"

namespace glassproof {

Interval AllowedFor(const dxbc::Value& value, const Format& format) {
  const dxbc::Floats range = value.AsFloats();
  if (value.taint.Level() >= dxbc::Effect::Nan) return {NAN, -HUGE_VAL, HUGE_VAL};
  if (range.nan && !format.IsNormalized()) return {value.Nominal(), -HUGE_VAL, HUGE_VAL};
  const auto [lo, hi, nan] = range.nan ? range | dxbc::Floats{0, 0} : range;  // NaN is stored as 0
  // A store clamps it, so no bound is too wide. These still suit the same pass drawn into float32.
  constexpr float kFar = 1e9f;
  if (format.IsNormalized())
    return {value.Nominal(), std::clamp(lo, -kFar, kFar), std::clamp(hi, -kFar, kFar)};

  if (format.encoding == Encoding::Float && value.IsExact() && std::isinf(lo))
    return {lo, lo, hi};
  // What is too large for the format is stored as its largest number, or as infinity.
  const double largest =
      format.encoding == Encoding::Half ? reference::kLargestHalf : reference::kUnbounded;
  return {value.Nominal(), lo < -largest ? -HUGE_VAL : std::min<double>(lo, largest),
          hi > largest ? HUGE_VAL : std::max<double>(hi, -largest)};
}

namespace {

// Where the bytecode writes nothing, the pixel must be as the oracle wants it.
Expectation Over(Execution execution, Expectation rest, const Region& region) {
  return [execution = std::move(execution), rest = std::move(rest), region](int x, int y) {
    return region.Contains(x, y) && execution.written(x, y) ? execution.expected(x, y) : rest(x, y);
  };
}

bool Agree(const Expectation& own, const Criteria& criteria, std::span<const Drawing> drawings,
           const Region& window) {
  bool agree = true;
  window.ForEach([&](int x, int y) {
    if (!agree) return;
    const reference::Vec4<Interval> found = own(x, y), wanted = criteria.expected(x, y);
    for (const Drawing& drawing : drawings) {
      agree &= !Unconstrained(found, drawing, criteria.quantity) ||
               Unconstrained(wanted, drawing, criteria.quantity);
      for (int c = 0; c < drawing.channels; ++c) {
        // In 8 bits its nominal value must do, so that wide bounds of its own are no help.
        const double nominal = found[c].value;
        const Interval a = Stored(drawing.encoding == Encoding::Unorm8 ? Interval(nominal) : found[c],
                                  drawing.encoding, c);
        const Interval b = Stored(wanted[c], drawing.encoding, c);
        agree &= !std::isnan(nominal) && a.lo <= b.hi && b.lo <= a.hi;
      }
    }
  });
  return agree;
}

bool Fails(const Judgement& judgement) { return judgement.result.failure.has_value(); }

}  // namespace

dxbc::Resource ResourceOf(const Readback& readback) {
  dxbc::Resource resource{.format = readback.format,
                          .size = {readback.bounds.Width(), readback.bounds.Height(), 1}};
  resource.Allocate();
  std::copy_n(readback.View().raw.bytes, resource.Elements() * resource.ElementBytes(),
              resource.BytesOf(0));
  return resource;
}

Expectation ExpectationOf(const dxbc::Resource& output) {
  return [&output](int x, int y) {
    const std::size_t first = 4 * (static_cast<std::size_t>(y) * output.size[0] + x);
    reference::Vec4<Interval> pixel;
    for (int c = 0; c < 4; ++c) {
      pixel[c] = c < output.format.channels ? AllowedFor(output.values[first + c], output.format)
                                            : Interval(c == 3 ? 1 : 0);
    }
    return pixel;
  };
}

void HoldTo(Oracle& oracle, const Emulator& emulator, std::uint64_t hash, const Region& region) {
  oracle.parameters = HashOf(oracle.parameters, hash);
  oracle.expect = [emulator, region, formulas = oracle.expect](const Inputs& inputs) {
    return Over(emulator(region, false), formulas(inputs), region);
  };
}

void ConsultBytecode(const RecordedPass& pass, const Criteria& criteria,
                     std::span<const Drawing> drawings, std::vector<Judgement>& judgements) try {
  const auto failed = std::ranges::find_if(judgements, Fails);
  if (failed == judgements.end()) return;
  const int x = failed->result.failure->worst_x, y = failed->result.failure->worst_y;
  if (!pass.region.Contains(x, y)) return;

  // Most failures are settled by the few pixels around the worst one.
  const Region near_worst = Region{x, y, x + 1, y + 1}.Grown(4, 4) & pass.region;
  const auto expectation = [&](const Region& window, bool exact_filter) {
    return Over(pass.emulator(window, exact_filter), criteria.expected, window);
  };
  const Execution sample = pass.emulator(near_worst, false);
  Drawing part = drawings[failed - judgements.begin()];
  part.region = near_worst;
  const Expectation own = [&](int i, int j) {
    constexpr double kAny = HUGE_VAL;
    return sample.written(i, j) ? sample.expected(i, j)
                                : reference::Vec4<Interval>::Constant({0, -kAny, kAny}).eval();
  };
  Blame blame = Fails(Judge({own, criteria.quantity, {}, false}, {&part, 1})[0]) ? Blame::Driver
                : sample.hazardous(x, y)                                         ? Blame::Hazard
                                                                                 : Blame::Shader;
  if (blame == Blame::Shader && pass.edited &&
      Agree(expectation(near_worst, true), criteria, drawings, near_worst) &&
      Agree(expectation(pass.region, true), criteria, drawings, pass.region)) {
    const Expectation allowed = expectation(pass.region, false);
    judgements =
        Judge({allowed, criteria.quantity, criteria.measured, criteria.pictures}, drawings);
    for (Judgement& judgement : judgements) judgement.result.basis = Basis::Equivalent;
    blame = Blame::Driver;
  }
  for (Judgement& judgement : judgements) {
    auto& failure = judgement.result.failure;
    if (failure && pass.region.Contains(failure->worst_x, failure->worst_y)) failure->blame = blame;
  }
} catch (const dxbc::Refusal&) {
  // The failure stands, with no word on whose it is.
}

}  // namespace glassproof
