#include "judge/bytecode.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "io/hash.h"
#include "reference/pipeline/execute.h"

namespace glassproof {
namespace {

// Where the bytecode writes nothing, the pixel must be as the oracle wants it.
Expectation Over(Execution execution, Expectation rest, const Region& region) {
  const auto kept = std::make_shared<const Execution>(std::move(execution));
  return [kept, own = kept->Expected(), rest = std::move(rest), region](int x, int y) {
    return region.Contains(x, y) && kept->Wrote(x, y) ? own(x, y) : rest(x, y);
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
        const Interval a =
            Stored(drawing.encoding == Encoding::Unorm8 ? Interval(nominal) : found[c],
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

Execution::Execution(std::string_view bytecode, const Invoker& invoker, const Region& window,
                     bool exact_filter)
    : program_(dxbc::ReadProgram(bytecode)) {
  dxbc::Invocation invocation = invoker(window);
  invocation.fills_uavs = false, invocation.exact_filter = exact_filter;
  dxbc::Outcome outcome = dxbc::Execute(program_, invocation);
  auto& outputs = invocation.uavs.empty() ? outcome.targets : outcome.uavs;
  if (outputs.empty()) throw dxbc::Refusal("the shader does not write the pass's output");
  output_ = std::move(outputs.begin()->second);
}

bool Execution::Wrote(int x, int y) const {
  return output_.Bounds().Contains(x, y) && output_.Wrote(output_.ElementAt(x, y));
}

dxbc::Taint Execution::WorstAt(int x, int y) const {
  dxbc::Taint worst;
  for (int c = 0; c < output_.format.channels && Wrote(x, y); ++c)
    worst = std::max(worst, output_.values[4 * output_.ElementAt(x, y) + c].taint);
  return worst;
}

void HoldTo(Oracle& oracle, std::string_view bytecode, const Invoker& invoker,
            const Region& region) {
  oracle.parameters = HashOf(oracle.parameters, bytecode);
  oracle.expect = [bytecode, invoker, region, formulas = oracle.expect](const Inputs& inputs) {
    return Over({bytecode, invoker, region}, formulas(inputs), region);
  };
}

void FailOnHazard(const RecordedPass& pass, const Region& output, PassResult& result) try {
  constexpr std::size_t kMostPixels = 1 << 20;
  if (output.Area() > kMostPixels) return;
  const Islands pixels = pass.Written();
  const Execution execution(pass.bytecode, pass.invoker, pass.region);
  PassFailure failure{.blame = Blame::Hazard};
  dxbc::Taint worst;
  for (const Region& island : pixels.Regions()) {
    island.ForEach([&](int x, int y) {
      const dxbc::Taint taint = execution.WorstAt(x, y);
      if (taint.Level() <= dxbc::Effect::Absorbed) return;
      ++failure.bad_pixels, failure.bounds = failure.bounds | Region{x, y, x + 1, y + 1};
      if (worst < taint) worst = taint, failure.worst_x = x, failure.worst_y = y;
    });
  }
  if (!worst) return;
  const dxbc::Instruction& origin = execution.Code().code[worst.Origin()];
  failure.cause = fmt::format("its bytecode has the hazard {} ({}), at instruction {}: {}",
                              TextOf(worst.Kind()).id, TextOf(worst.Kind()).description,
                              origin.number, dxbc::Print(origin));
  failure.worst = Reading::Unknown();
  result.failure = std::move(failure);
} catch (const dxbc::Refusal&) {
  // What it drew is right, and no more is known.
}

bool MayOverrunMemory(const RecordedPass& pass, const Region& output) try {
  if (!pass.invoker || dxbc::ReadProgram(pass.bytecode).group_memory.empty()) return false;
  PassResult result;
  FailOnHazard(pass, output, result);
  return result.failure.has_value();
} catch (const dxbc::Refusal&) {
  return false;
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
    return Over({pass.bytecode, pass.invoker, window, exact_filter}, criteria.expected, window);
  };
  const Execution sample(pass.bytecode, pass.invoker, near_worst);
  Drawing part = drawings[failed - judgements.begin()];
  part.region = near_worst;
  const Expectation own = [&, expected = sample.Expected()](int i, int j) {
    constexpr double kAny = HUGE_VAL;
    return sample.Wrote(i, j) ? expected(i, j)
                              : reference::Vec4<Interval>::Constant({0, -kAny, kAny}).eval();
  };
  Blame blame = Fails(Judge({own, criteria.quantity, {}, false}, {&part, 1})[0]) ? Blame::Driver
                : sample.WorstAt(x, y).Level() > dxbc::Effect::Absorbed          ? Blame::Hazard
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
