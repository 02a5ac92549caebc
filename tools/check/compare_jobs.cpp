// Two jobs, pass by pass. A draw's vertex shaders are compared first, and then all that follows.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "check/compare.h"
#include "check/difference.h"
#include "check/explain.h"
#include "check/ranges.h"

namespace glassproof {
namespace {

// Puts what an earlier comparison assumed and found before that of a later one.
void Prepend(const ShaderComparison& first, ShaderComparison& to) {
  for (const std::string& warning : first.warnings) AddOnce(to.warnings, warning);
  for (const std::string& note : std::exchange(to.notes, first.notes)) AddOnce(to.notes, note);
  for (const auto& [note, passes] : first.noted_in) {
    for (const std::string& pass : passes) AddOnce(to.noted_in[note], pass);
  }
  to.made_up.insert(to.made_up.begin(), first.made_up.begin(), first.made_up.end());
  for (const int side : {0, 1})
    to.hazards[side].insert(to.hazards[side].begin(), first.hazards[side].begin(),
                            first.hazards[side].end());
  to.coverage = std::min(to.coverage, first.coverage);
}

// The vertex shaders' verdict stands if it is worse. If they pass different things on, there is
// none, and only the pictures count.
void AddVertexStage(const ShaderComparison& first, bool comparable, ShaderComparison& to) {
  Prepend(first, to);
  if (comparable ? first.verdict <= to.verdict
                 : first.coverage == 1 || to.verdict >= Likeness::Inconclusive)
    return;
  to.verdict = comparable ? first.verdict : Likeness::Inconclusive;
  to.reason = comparable ? "Of the vertex shaders: " + first.reason
                         : "The vertex shaders pass different things on, and the inputs do not "
                           "exercise all of them.";
  to.advice = first.advice;
}

ComparedVersions CompareDraws(std::array<Version, 2> first, std::array<Version, 2> last,
                              const Device& device, ShaderComparison& result) {
  // Where only the pixel shaders differ in what they read, each vertex shader passes on all of it.
  const auto layout = [&](int side) {
    std::vector<std::tuple<std::string, Word, int>> outputs;
    for (const dxbc::Varying& output : first[side].shader.program.outputs)
      outputs.emplace_back(output.semantic, output.number, output.mask);
    return outputs;
  };
  bool comparable = layout(0) == layout(1);
  for (int side = 0; side < 2 && comparable; ++side) {
    for (const auto& [semantic, count] : *first[side].job.passes[0].wanted) {
      int& other = (*first[1 - side].job.passes[0].wanted)[semantic];
      other = std::max(other, count);
    }
  }
  ShaderComparison of_vertices = FreshLike(result);
  of_vertices.tolerance = 0;  // which is in a picture's levels
  const ComparedVersions vertices = CompareMatched(first, device, of_vertices);
  for (const int side : {0, 1})
    last[side].vertex_stage = std::make_shared<VertexStage>(
        first[side].job.passes[0], first[side].shader, vertices.bound[side]);
  // Rounding in the vertices would move edges, which says nothing of the pixel shaders.
  const auto& [old_one, new_one] = last;
  if (comparable && of_vertices.verdict != Likeness::Changed) {
    auto shared = std::make_shared<VertexStage>(*old_one.vertex_stage);
    auto shaded = std::make_shared<dxbc::ShadedMesh>(*new_one.vertex_stage->vertices);
    shaded->mesh = old_one.vertex_stage->vertices->mesh, shared->vertices = shaded;
    last[0].vertex_stage = shared;
  } else if (result.tolerance > 0) {
    comparable = false;
  }
  ComparedVersions compared = CompareMatched(last, device, result);
  AddVertexStage(of_vertices, comparable, result);
  return compared;
}

// For the passes that follow, both get what the old one wrote, as far as it fits.
void HandOn(ComparedVersions compared, std::array<LoadedJob, 2>& jobs) {
  for (const int side : {0, 1}) {
    Job& job = jobs[side].job;
    const BoundPass& bound = compared.bound[side];
    for (const auto& [name, resource] : bound.resources) {
      if (job.resources.contains(name)) job.resources[name].held = resource;
    }
    for (std::size_t i = 0; i < bound.outputs.size(); ++i) {
      const std::vector<dxbc::Resource>&old_ones = compared.written[0],
            &own = compared.written[side];
      const bool fits = old_ones.size() == own.size() && SameShape(old_ones[i], own[i]);
      const std::string& name = bound.outputs[i].resource;
      if (job.resources.contains(name) || job.resources.contains(name.substr(0, name.rfind('.'))))
        job.resources[name].held = std::make_shared<dxbc::Resource>(fits ? old_ones[i] : own[i]);
    }
    if (!job.size) job.size = compared.size[side];
  }
}

// One for each pass as it was given.
std::vector<ShaderComparison> ComparePasses(std::array<LoadedJob, 2> jobs, const Device& device,
                                            const ShaderComparison& settings) {
  const auto stage = [&](std::size_t index) {
    return std::array{StageOf(jobs[0], index), StageOf(jobs[1], index)};
  };
  std::vector<ShaderComparison> results;
  for (std::size_t i = 0, count = jobs[0].shaders.size(); i < count; ++i) {
    const JobPass& pass = jobs[1].job.passes[i];
    if (pass.wanted) continue;
    ShaderComparison& result = results.emplace_back(FreshLike(settings));
    if (i + 1 < count) result.tolerance = 0;  // a later pass may magnify it
    ComparedVersions compared = pass.follows_vertices
                                    ? CompareDraws(stage(i - 1), stage(i), device, result)
                                    : CompareMatched(stage(i), device, result);
    result.new_name = pass.name;
    if (i + 1 == count) break;
    HandOn(std::move(compared), jobs);
    result.readings = {};
  }
  return results;
}

// The last pass's pictures, with the worst verdict.
ShaderComparison Joined(std::vector<ShaderComparison> passes) {
  const auto worst = std::ranges::max_element(passes, {}, &ShaderComparison::verdict);
  ShaderComparison all = passes.back();
  if (passes.size() > 1) {
    all.verdict = worst->verdict, all.advice = worst->advice;
    all.reason = worst->verdict == Likeness::Identical
                     ? "Each pass draws the same bits in both."
                     : fmt::format("In {}: {}", worst->new_name, worst->reason);
  }
  for (auto pass = passes.rbegin() + 1; pass != passes.rend(); ++pass) {
    Prepend(*pass, all);
    if (pass->proved) all.proved = std::min(*pass->proved, all.proved.value_or(1));
  }
  return all;
}

bool IsOnePass(const LoadedJob& loaded) { return loaded.job.passes.back().number == 0; }

ShaderComparison Compared(const LoadedJob& before, const LoadedJob& after, const Device& device,
                          const ShaderComparison& settings) {
  ShaderComparison whole = FreshLike(settings);
  if (!AreAligned(before, after)) return CompareEndToEnd(before, after, device, whole), whole;

  const std::vector<ShaderComparison> passes = ComparePasses({before, after}, device, settings);
  ShaderComparison joined = Joined(passes);
  for (const ShaderComparison& pass : passes) joined.passes.push_back(pass.verdict);
  const auto changed = std::ranges::find(passes, Likeness::Changed, &ShaderComparison::verdict);
  if (changed >= passes.end() - 1) return joined;

  CompareEndToEnd(before, after, device, whole);
  whole.passes = joined.passes;
  const auto is_made_up = [](const MadeUpInput& input) {
    return input.kind <= MadeUpInput::Kind::Resource;
  };
  // No later pass undoes the change, so other inputs may well show it.
  if (whole.verdict < Likeness::Inconclusive && whole.largest_difference == 0 &&
      std::ranges::count(joined.passes, Likeness::Changed) == 1 &&
      std::ranges::any_of(whole.made_up, is_made_up)) {
    whole.verdict = Likeness::Inconclusive;
    whole.reason = "That never shows at the end, on these made-up inputs.";
    whole.advice = {"Give real inputs, under \"set\" and \"resources\"."};
  }
  whole.reason = fmt::format("The first pass to differ is {}. {}", changed->new_name, whole.reason);
  return whole;
}

// Inputs go by their names here, but most programs bind them by slot and offset.
void DoubtMovedInputs(const LoadedJob& before, const LoadedJob& after, ShaderComparison& to) {
  std::vector<std::string> moved;
  for (std::size_t i = 0; i < before.shaders.size(); ++i) {
    const dxbc::Program &was = before.shaders[i].program, &is = after.shaders[i].program;
    for (const auto& some : {MovedInputs(was, is), MovedInterface(after.job.passes[i], was, is)}) {
      for (const std::string& one : some) AddOnce(moved, one);
    }
  }
  if (moved.empty()) return;
  to.verdict = Likeness::Inconclusive;
  to.reason = fmt::format("They draw alike only if the program follows what has moved: {}.",
                          Listed(moved, 6, ", "));
  to.advice = {"Put those back, or change the program with them."};
  to.inputs_moved = true;
}

}  // namespace

void CompareJobs(LoadedJob before, LoadedJob after, const Device& device,
                 ShaderComparison& comparison) {
  std::vector<Stage> stages;
  for (const LoadedJob* one : {&before, &after}) {
    for (std::size_t i = 0; i < one->shaders.size(); ++i)
      stages.push_back({one->job.passes[i], one->shaders[i].program});
  }
  CheckRanges(stages);
  if (AreAligned(before, after)) {
    MatchNames(before, after);
  } else if (IsOnePass(before) && IsOnePass(after) && !before.job.from_file) {
    throw InputError("compare takes two shaders of one stage, or two whole draws");
  }
  const DeviceInfo info = comparison.device;
  const bool by_name = comparison.by_name;
  comparison = Compared(before, after, device, comparison);
  comparison.device = info;
  if (!by_name && comparison.verdict < Likeness::Inconclusive && AreAligned(before, after))
    DoubtMovedInputs(before, after, comparison);
}

}  // namespace glassproof
