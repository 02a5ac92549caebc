#include "check/hunt/instability.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "judge/picture.h"
#include "reference/machine/leaning.h"

namespace glassproof {
namespace {

using dxbc::Lean;

constexpr double kSeriousLevels = 16, kVisibleLevels = 8;

// One output as one device draws it. What has a hazard of its own is NaN, and so is a word that may
// be packed.
struct Drawing {
  std::vector<float> numbers;
  std::vector<bool> written;
  std::size_t each = 1;  // numbers of an element
  double range = 1;
  Image8 picture;
};

std::vector<Drawing> Drawn(const CompiledShader& shader, const BoundPass& bound, Lean lean,
                           const dxbc::Invocation& part_to_run, bool pictured) {
  dxbc::Invocation invocation = part_to_run;
  dxbc::Leaning device(shader.program, invocation, lean);
  invocation.observer = &device;
  std::vector<Drawing> drawings(bound.outputs.size());
  std::vector<Specimens> specimens;
  for (const BoundPass::Output& output : bound.outputs)
    specimens.emplace_back(*bound.resources.at(output.resource));

  dxbc::Execute(shader.program, invocation, [&](dxbc::Outputs& parts) {
    for (std::size_t i = 0; i < drawings.size(); ++i) {
      const dxbc::Resource& part = bound.outputs[i].In(parts);
      Drawing& drawing = drawings[i];
      drawing.each = part.Channels();
      specimens[i].Add(part);
      for (std::size_t element = 0; element < part.written.size(); ++element) {
        drawing.written.push_back(part.Wrote(element));
        for (std::size_t c = 0; c < drawing.each; ++c) {
          const std::size_t word = element * part.WordsPerElement() + c;
          const dxbc::Value& value = part.values[word];
          const bool plain = part.Typed() && part.format.IsUnorm() && !value.taint;
          const Held held =
              plain ? Held{std::clamp(value.Nominal(), 0.0f, 1.0f)} : HeldIn(part, word);
          drawing.numbers.push_back(part.Typed() && held.is_float ? static_cast<float>(held.nominal)
                                                                  : NAN);
        }
      }
      if (!pictured) continue;
      if (drawing.picture.Empty())
        drawing.picture = Image8(PictureBounds(*bound.resources.at(bound.outputs[i].resource)));
      const Image8 rows = PictureOf(part);
      rows.Bounds().ForEach([&](int x, int y) { drawing.picture(x, y) = rows(x, y); });
    }
  });
  for (std::size_t i = 0; i < drawings.size(); ++i) {
    const double range = specimens[i].Range(true);
    drawings[i].range = range > 0 ? range : 1;
  }
  return drawings;
}

struct Disagreement {
  Disagreement() = default;
  Disagreement(const Drawing& a, const Drawing& b) {
    const double scale = 255 / std::max(a.range, b.range);
    for (std::size_t element = 0; element < a.written.size(); ++element) {
      double most = 0;
      for (std::size_t i = element * a.each; i < (element + 1) * a.each; ++i) {
        const double apart = std::abs(a.numbers[i] - b.numbers[i]) * scale;
        if (std::isfinite(apart)) most = std::max(most, apart);
      }
      written += a.written[element] || b.written[element];
      far_apart += most > kSeriousLevels;
      if (most > kVisibleLevels) visible.push_back(element);
      levels = std::max(levels, most);
    }
  }

  bool Shows() const { return 1000 * visible.size() > written; }
  auto Rank() const { return std::pair(far_apart, visible.size()); }

  std::size_t written = 0, far_apart = 0;
  std::vector<std::size_t> visible;
  double levels = 0;
};

// Pairs of rows, evenly spread, or the first eighth of a dispatch. Nothing if all of it is as
// quick.
std::optional<dxbc::Invocation> SampleOf(const dxbc::Program& program,
                                         dxbc::Invocation invocation) {
  constexpr int kPairs = 24;
  const Region& whole = invocation.viewport;
  if (program.stage == dxbc::Stage::Compute) {
    Word& groups = invocation.groups[invocation.groups[1] > 1];
    if (groups < 16) return {};
    groups /= 8, invocation.fills_uavs = false;
    return invocation;
  }
  if (!dxbc::ComesInBands(program) || whole.Area() <= 1 << 14 || whole.Height() <= 4 * kPairs)
    return {};
  for (int i = 0; i < kPairs; ++i) {
    const int top = (2 * i + 1) * whole.Height() / (2 * kPairs) & ~1;
    invocation.bands.push_back({whole.left, top, whole.right, top + 2});
  }
  return invocation;
}

// Of one result, as a share of the larger or of 1.
double Divergence(dxbc::Op op, const dxbc::Value& a, const dxbc::Value& b) {
  using dxbc::Op;
  const double x = a.Nominal(), y = b.Nominal();
  if (a.nominal == b.nominal || x == y) return 0;
  if (dxbc::Compares(op) || op == Op::Ftoi || op == Op::Ftou ||
      (op >= Op::RoundNe && op <= Op::RoundZ))
    return 1;
  const double share = std::abs(x - y) / std::max({std::abs(x), std::abs(y), 1.0});
  return std::isfinite(share) ? share : 0;
}

// The first result in which two runs are visibly apart, or else that in which they are furthest.
std::optional<std::pair<std::size_t, int>> Amplifier(const dxbc::Program& program,
                                                     const dxbc::ThreadLog& a,
                                                     const dxbc::ThreadLog& b) {
  std::optional<std::pair<std::size_t, int>> found;
  double most = 0;
  for (std::size_t i = 0; i < std::min(a.moments.size(), b.moments.size()) && most < 0.02; ++i) {
    const dxbc::Moment &first = a.moments[i], &second = b.moments[i];
    // A texture's contrast only shows how far apart the coordinates were.
    if (first.at != second.at || (most > 1e-4 && dxbc::UsesSampler(program.code[first.at].op)))
      break;
    for (int c = 0; c < 8; ++c) {
      const double divergence =
          Divergence(program.code[first.at].op, first.results[c], second.results[c]);
      if (divergence > 2 * most) most = divergence, found = {i, c};
    }
  }
  return found;
}

// The instruction that amplifies at most of a few pixels.
bool FindAmplifier(const CompiledShader& shader, const BoundPass& bound,
                   const dxbc::Resource& output, const std::array<Lean, 2>& leans,
                   const std::vector<std::size_t>& elements, Instability& to) {
  const std::size_t voters =
      std::min<std::size_t>(elements.size(), shader.program.stage == dxbc::Stage::Pixel ? 7 : 3);
  std::map<Word, int> votes;
  for (int most = 0, voter = 0; voter < static_cast<int>(voters); ++voter) {
    // A thread's id is taken for the place that it writes, so its earliest groups are the cheapest.
    const std::size_t spread = shader.program.stage == dxbc::Stage::Compute
                                   ? std::min<std::size_t>(elements.size(), 512)
                                   : elements.size();
    const std::size_t element = elements[voter * spread / voters], columns = output.size[0];
    const int x = static_cast<int>(element % columns /
                                   (output.Typed() ? output.samples : std::max(output.stride, 1u))),
              y = static_cast<int>(element / columns);
    const auto record = [&](Lean lean) {
      dxbc::Invocation invocation = bound.invocation;
      dxbc::Leaning device(shader.program, invocation, lean);
      invocation.observer = &device;
      return LogAt(shader.program, invocation, x, y);
    };
    dxbc::ThreadLog first = record(leans[0]);
    const auto moment = Amplifier(shader.program, first, record(leans[1]));
    if (!moment) continue;
    const Word at = first.moments[moment->first].at;
    if (++votes[at] <= most) continue;
    most = votes[at];
    to.hazard = {{dxbc::Effect::Undefined, dxbc::HazardKind::Unstable, at}, elements.size(), x, y};
    to.logged = std::move(first), to.moment = moment->first, to.component = moment->second;
  }
  return !votes.empty();
}

}  // namespace

std::optional<Instability> FindInstability(const CompiledShader& shader,
                                           const BoundPass& bound) try {
  constexpr Lean kLeans[] = {Lean::Nearest, Lean::Down, Lean::Up};
  const std::optional<dxbc::Invocation> sample = SampleOf(shader.program, bound.invocation);
  std::array<std::vector<Drawing>, 3> drawn;
  for (int i = 0; i < 3; ++i)
    drawn[i] = Drawn(shader, bound, kLeans[i], sample.value_or(bound.invocation), !sample);

  Disagreement worst;
  std::size_t output = 0;
  std::array<int, 2> pair{};
  for (std::size_t i = 0; i < bound.outputs.size(); ++i) {
    for (const auto& [a, b] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
      Disagreement one(drawn[a][i], drawn[b][i]);
      if (one.Shows() && one.Rank() > worst.Rank())
        worst = std::move(one), output = i, pair = {a, b};
    }
  }
  if (!worst.Shows()) return {};
  if (sample) {
    for (const int i : pair) drawn[i] = Drawn(shader, bound, kLeans[i], bound.invocation, true);
    worst = Disagreement(drawn[pair[0]][output], drawn[pair[1]][output]);
    if (!worst.Shows()) return {};
  }

  Instability found{worst.written, worst.far_apart};
  found.levels = worst.levels;
  for (const int i : pair) found.pictures.push_back(std::move(drawn[i][output].picture));
  if (!FindAmplifier(shader, bound, *bound.resources.at(bound.outputs[output].resource),
                     {kLeans[pair[0]], kLeans[pair[1]]}, worst.visible, found)) {
    const auto last = static_cast<Word>(shader.program.code.size() - 1);
    found.hazard = {{dxbc::Effect::Undefined, dxbc::HazardKind::Unstable, last},
                    worst.visible.size()};
  }
  return found;
} catch (const dxbc::Refusal&) {
  return {};  // on one of them a loop does not end
}

}  // namespace glassproof
