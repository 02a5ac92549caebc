#include "check/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "check/coverage.h"
#include "check/difference.h"
#include "check/examination.h"
#include "check/explain.h"
#include "check/hunt/parting.h"
#include "judge/picture.h"

namespace glassproof {
namespace {

constexpr const char* kSides[] = {"old", "new"};

// Both shaders on one set of inputs.
struct Pair {
  std::size_t Total(std::size_t Difference::*count) const {
    std::size_t total = 0;
    for (const Difference& difference : differences) total += difference.*count;
    return total;
  }

  // Those of one side whose kind the other lacks. All the ways of making a NaN are one kind.
  std::vector<dxbc::Hazard> HazardsAlone(int side) const {
    std::vector<dxbc::Hazard> alone;
    for (const dxbc::Hazard& hazard : sides[side].evidence.hazards) {
      const auto alike = [&](const dxbc::Hazard& other) {
        return other.taint.Level() == hazard.taint.Level() &&
               (other.taint.Kind() == hazard.taint.Kind() || hazard.taint.OfArithmetic());
      };
      if (hazard.ReachesOutput() && std::ranges::none_of(sides[1 - side].evidence.hazards, alike))
        alone.push_back(hazard);
    }
    return alone;
  }

  bool Changed() const {
    return differences.empty() || !HazardsAlone(0).empty() || !HazardsAlone(1).empty() ||
           std::ranges::any_of(differences, &Difference::IsChange);
  }

  double LargestTolerated() const {
    double levels = 0;
    for (const Difference& one : differences)
      levels = std::max(levels, one.tolerated > 0 ? one.largest.levels : 0);
    return levels;
  }

  Choice choice;
  Scale scale;
  std::array<Prediction, 2> sides;
  std::vector<Difference> differences;  // by output; none if their shapes differ
};

Workspace WorkspaceOf(const Version& version, bool float_targets) {
  Workspace workspace(version.job, float_targets);
  workspace.KeepVertices(version.vertex_stage);
  return workspace;
}

class Comparer {
 public:
  Comparer(const std::array<Version, 2>& versions, const Device& device, ShaderComparison& result)
      : versions_(versions), device_(device), result_(result) {}

  ComparedVersions Compare() {
    Pair pair = Telling();
    for (const int side : {0, 1}) {
      AddCircumstances(subjects_[side], pair.sides[side].bound, result_);
      for (const dxbc::Hazard& hazard : pair.sides[side].evidence.hazards)
        result_.hazards[side].push_back(Explained(subjects_[side], hazard));
      written_[side] = RunWhole(device_, versions_[side].shader, pair.sides[side].bound);
      activity_[side].Add(pair.sides[side].evidence.activity);
    }
    Picture(pair);
    result_.coverage = std::min(Coverage(versions_[0].shader, activity_[0]).Share(),
                                Coverage(versions_[1].shader, activity_[1]).Share());
    pair.Changed() ? ExplainChange(pair) : Weigh(pair);
    return {{Bind(0, pair.choice, Scale::Full), Bind(1, pair.choice, Scale::Full)},
            std::move(written_),
            {workspaces_[0].Size(), workspaces_[1].Size()}};
  }

 private:
  BoundPass Bind(int side, const Choice& choice, Scale scale) const {
    const Subject& subject = subjects_[side];
    return subject.workspace.Bind(subject.pass, subject.shader, {search_.Options(), choice}, scale);
  }

  Prediction RunExactly(int side, const Choice& choice, Scale scale) {
    BoundPass bound = Bind(side, choice, scale);
    bound.invocation.exact_filter = bound.invocation.only_rounding = true;
    return Predict(subjects_[side], std::move(bound), scale);
  }

  Pair RunBoth(const Choice& choice, Scale scale) {
    Pair pair{choice, scale, {RunExactly(0, choice, scale), RunExactly(1, choice, scale)}};
    auto& [before, after] = pair.sides;
    const std::size_t count = before.bound.outputs.size();
    for (std::size_t i = 0; i < count && count == after.bound.outputs.size(); ++i) {
      const BoundPass::Output& output = before.bound.outputs[i];
      // What is added to is meant to start at zero.
      const bool blank = output.blank && !output.IsReadBy(versions_[0].shader.program);
      if (SameShape(before.Output(i), after.Output(i)))
        pair.differences.emplace_back(before.Output(i), after.Output(i), blank, result_.tolerance);
    }
    if (pair.differences.size() != count) pair.differences.clear();
    return pair;
  }

  // Whether nothing that was given goes with the full size, so that a trial's is as good.
  bool AnySizeWillDo() const {
    return std::ranges::all_of(versions_, [](const Version& version) {
      const JobPass& pass = version.job.passes[0];
      return !version.job.size && version.job.resources.empty() && pass.constants.empty() &&
             !pass.groups;
    });
  }

  // A set on which the two differ if there is one, and else the best.
  Pair Telling() {
    std::vector<const Trial*> sets = search_.Sets();
    std::ranges::stable_partition(
        sets, [this](const Trial* set) { return set->choice == search_.Best(); });
    std::optional<Pair> best;
    std::pair<double, Choice> lossiest;
    for (int full_runs = 0; const Trial* set : sets) {
      Pair pair = RunBoth(set->choice, Scale::Trial);
      if (pair.Changed()) {
        if (++full_runs > 3) continue;
        Pair full = RunBoth(set->choice, Scale::Full);
        if (full.Changed()) return full;
        if (AnySizeWillDo()) return pair;
        pair = std::move(full);
      }
      if (pair.Total(&Difference::visible) == 0 && search_.Proves(pair.sides[0].evidence) &&
          search_.Proves(pair.sides[1].evidence)) {
        for (const int side : {0, 1}) activity_[side].Add(pair.sides[side].evidence.activity);
        alike_ &= pair.Total(&Difference::differing) == 0;
        if (pair.LargestTolerated() > lossiest.first)
          lossiest = {pair.LargestTolerated(), set->choice};
      }
      if (pair.scale == Scale::Full && set->choice == search_.Best()) best = std::move(pair);
    }
    if (lossiest.first > 0) return RunBoth(lossiest.second, Scale::Full);
    return best ? std::move(*best) : RunBoth(search_.Best(), Scale::Full);
  }

  // Of the output that differs most.
  void Picture(Pair& pair) {
    std::array<std::size_t, 2> shown{written_[0].size() - 1, written_[1].size() - 1};
    const auto rank = [&](std::size_t i) {
      const Difference& one = pair.differences[i];
      return std::tuple(one.apart > 0, one.visible > 0, one.largest.levels);
    };
    for (std::size_t i = 0; i < pair.differences.size(); ++i) {
      if (rank(i) > rank(shown[0])) shown = {i, i};
    }
    result_.pictured = pair.sides[1].bound.outputs[shown[1]].resource;
    const dxbc::Resource& output = pair.sides[1].Output(shown[1]);
    if (pair.differences.empty()) {
      result_.largest = "not measured, since the outputs differ in shape";
    } else if (Difference& difference = pair.differences[shown[0]]; difference.largest.levels > 0) {
      const auto [before, after, levels, x, y, channel] = difference.largest;
      const bool floats = output.Typed() && !output.format.IsInteger();
      const int digits = before == std::floor(before) && after == std::floor(after) ? 10 : 8;
      result_.largest = fmt::format(
          "{:.4g}{} in {}, {}: {:.{}g} before, {:.{}g} after", std::abs(after - before),
          floats && levels <= 255 ? fmt::format(" ({:.4g} levels)", levels) : "", result_.pictured,
          output.IsBuffer() ? fmt::format("element {}", y * difference.errors.Width() + x)
                            : fmt::format("pixel ({}, {}), channel {}", x, y, "RGBA"[channel]),
          before, digits, after, digits);
      result_.largest_difference = std::abs(after - before);
      result_.worst = {x, y, levels};
      if (const double most = std::max(before, after); floats && most > 1 && std::isfinite(most))
        result_.white = std::exp2(std::ceil(std::log2(most)));
    } else if (difference.apart > 0) {
      result_.largest = "none where both write numbers";
    }
    if (!pair.differences.empty()) {
      result_.errors = std::move(pair.differences[shown[0]].errors);
      result_.readings = ReadingsOfChange(pair.sides[0].Output(shown[0]), output);
    }
    const auto picture = [&](int side) {
      const dxbc::Resource& written = written_[side][shown[side]];
      const int channels = pair.sides[side].Output(shown[side]).format.channels;
      Image8 image = PictureOf(written, channels, result_.white);
      // Shaders for an opaque target often leave alpha at zero.
      const auto is_clear = [](const Rgba8& pixel) { return pixel[3] == 0; };
      return std::ranges::all_of(image.Pixels(), is_clear) ? PictureOf(written, 3, result_.white)
                                                           : image;
    };
    result_.before = picture(0), result_.after = picture(1);
  }

  void ExplainChange(const Pair& pair) {
    std::vector<std::string> reasons;
    if (pair.differences.empty())
      reasons.emplace_back("Their outputs differ in number, size, format or channels.");
    for (const int side : {1, 0}) {
      const std::vector<dxbc::Hazard> alone = pair.HazardsAlone(side);
      if (alone.empty()) continue;
      const FoundHazard hazard = Explained(subjects_[side], alone[0]);
      reasons.push_back(fmt::format("Only the {} shader has the hazard {} ({}), at {}.",
                                    kSides[side], hazard.kind, hazard.description,
                                    Describe(hazard.place)));
    }
    for (std::size_t i = 0; i < pair.differences.size(); ++i) {
      const Difference& difference = pair.differences[i];
      if (difference.apart + difference.visible == 0) continue;
      reasons.push_back(fmt::format("Their exact results differ in {} of {} {} of {}.",
                                    difference.apart + difference.visible, difference.written,
                                    written_[1][i].IsBuffer() ? "elements" : "pixels",
                                    pair.sides[1].bound.outputs[i].resource));
    }
    if (result_.tolerance > 0 && result_.worst.levels > result_.tolerance)
      reasons.push_back(
          fmt::format("The largest error is {:.4g} levels, and the tolerance is {:g}.",
                      result_.worst.levels, result_.tolerance));
    if (result_.worst.levels > 0 && result_.worst.levels < 0.1 && !versions_[1].job.format &&
        result_.largest.find("levels") != std::string::npos)
      result_.advice.emplace_back("If the real target has 8 bits, judge it so: --format rgba8");
    Decide(Likeness::Changed, fmt::to_string(fmt::join(reasons, " ")));
  }

  bool SameCode() const {
    const std::string &a = versions_[0].shader.bytecode, &b = versions_[1].shader.bytecode;
    return a.empty() || b.empty() ? a == b : dxbc::CodeOf(a) == dxbc::CodeOf(b);
  }

  // Whether the two are one program with the same inputs, so that nothing is left to exercise.
  bool SameWork(const Pair& pair) const {
    const dxbc::Invocation &a = pair.sides[0].bound.invocation, &b = pair.sides[1].bound.invocation;
    return SameCode() && pair.Total(&Difference::differing) == 0 && a.constants == b.constants &&
           a.samplers == b.samplers && a.groups == b.groups && a.inputs == b.inputs;
  }

  // Why the runs were no test of the change, or nothing.
  std::string Untested(const Pair& pair) {
    for (std::size_t i = 0; i < pair.differences.size(); ++i) {
      const std::string& name = pair.sides[1].bound.outputs[i].resource;
      const Difference& difference = pair.differences[i];
      if (10 * difference.hazardous > difference.written)
        return fmt::format("Both have a hazard in {} of {}, which would hide a change.",
                           Percent(1.0 * difference.hazardous / difference.written), name);
      const Evidence::Output& output = pair.sides[1].evidence.outputs[i];
      if (difference.written > 0 && !pair.sides[0].evidence.outputs[i].Shows() && !output.Shows())
        return WhyNothingShows(output, name);
      if (output.is_flag)
        return fmt::format(
            "{} is a flag or an extreme, so one thread can hide a change in all the others.", name);
    }
    if (pair.Total(&Difference::written) == 0) return "Neither wrote anything on these inputs.";
    std::vector<Place> places;
    for (const int side : {1, 0}) {
      const std::vector<Word> untested = UntestedDifferences(
          versions_[side].shader, activity_[side], versions_[1 - side].shader, activity_[1 - side]);
      std::ranges::copy(PlacesOf(subjects_[side], untested), std::back_inserter(places));
    }
    if (!places.empty())
      return fmt::format("The inputs never exercise what differs, at {}.", Describe(places));

    // Some differences are in no instruction.
    const dxbc::Invocation &a = pair.sides[0].bound.invocation, &b = pair.sides[1].bound.invocation;
    const std::vector<Word>& table = versions_[0].shader.program.immediate_buffer;
    const std::vector<Word>& other = versions_[1].shader.program.immediate_buffer;
    if (const std::string why = UntestedSamplers(pair); !why.empty()) return why;
    if (const std::string why = UntestedStages(pair); !why.empty()) return why;
    if (!alike_ || pair.Total(&Difference::differing) > 0) return "";
    if (table.size() == other.size() && !std::ranges::is_permutation(table, other))
      return "Their constant tables differ, in entries that these inputs never read.";
    if (SameCode() && a.samplers != b.samplers)
      return "Their samplers differ, in a way that these inputs never show.";
    return "";
  }

  // Made-up samplers are all alike, and at a texel's centre every filter gives the same.
  std::string UntestedSamplers(const Pair& pair) const {
    const auto is_made_up = [&](int side, Word slot) {
      return std::ranges::any_of(pair.sides[side].bound.made_up, [&](const MadeUpInput& input) {
        return input.kind == MadeUpInput::Kind::Sampler &&
               input.name == versions_[side].shader.program.samplers.at(slot).name;
      });
    };
    for (const auto& [texture, from, to] :
         SamplerChanges(versions_[0].shader.program, versions_[1].shader.program)) {
      const bool unknown = is_made_up(0, from) || is_made_up(1, to);
      if (!unknown && pair.sides[0].bound.invocation.samplers.at(from) ==
                          pair.sides[1].bound.invocation.samplers.at(to))
        continue;
      return fmt::format("{} is sampled through {} in place of {}, {}.", texture,
                         versions_[1].shader.program.samplers.at(to).name,
                         versions_[0].shader.program.samplers.at(from).name,
                         unknown ? "and a job's \"samplers\" must say what both are"
                                 : "which differ in a way that these inputs never show");
    }
    return "";
  }

  // A picture that fills the screen has no perspective, no edges and nothing minified.
  std::string UntestedStages(const Pair& pair) const {
    const dxbc::Program &before = versions_[0].shader.program, &after = versions_[1].shader.program;
    const JobPass& pass = versions_[1].job.passes[0];
    if (const std::string input = OtherInterpolation(before, after);
        !input.empty() && !pass.follows_vertices && !pass.draw.HasMesh())
      return fmt::format("{} is interpolated otherwise, which only a given mesh can show.", input);
    const std::set<std::string> textures = MipsChosenOtherwise(before, after);
    for (const MadeUpInput& input : pair.sides[1].bound.made_up) {
      if (input.kind == MadeUpInput::Kind::Resource && textures.contains(input.name))
        return fmt::format(
            "Only one chooses the mips of {} by derivatives, which matters if the real one is "
            "minified.",
            input.name);
    }
    return "";
  }

  // For two shaders whose exact results were not seen to differ.
  void Weigh(Pair& pair) {
    const auto doubt = [&](const std::string& reason) {
      result_.advice = AskForInputs(subjects_[1], pair.sides[1].bound);
      if (result_.advice.empty())
        result_.advice.emplace_back("Give other inputs, or another --size.");
      Decide(Likeness::Inconclusive, reason);
    };
    if (SameWork(pair))
      return Decide(Likeness::Identical, "They compile to the same instructions.");
    if (const std::string why = Untested(pair); !why.empty()) return doubt(why);
    if (const std::size_t count = pair.Total(&Difference::visible); count > 0) {
      const auto widest = std::ranges::max_element(pair.differences, {}, &Difference::visible) -
                          pair.differences.begin();
      return doubt(
          fmt::format("{} pixels differ visibly, but their bounds are too wide to tell a change "
                      "from rounding.{}",
                      count, WhereBoundsOpen(subjects_[1], pair.sides[1], widest)));
    }
    // This device may well have computed a minimum precision in full.
    bool same_bits =
        alike_ && HaveOnePrecision(versions_[0].shader.program, versions_[1].shader.program);
    for (std::size_t i = 0; i < written_[0].size(); ++i) {
      const bool clamps = written_[0][i].Typed() && written_[0][i].format.IsNormalized();
      same_bits &=
          SameContents(written_[0][i], written_[1][i], pair.sides[0].Output(i).format.channels) &&
          (clamps || pair.differences[i].differing == 0);
    }
    if (same_bits)
      return Decide(
          Likeness::Identical,
          "The device drew the same bits with both, on inputs that exercise what differs.");

    result_.proved = 1;
    for (const int side : {0, 1}) {
      pair.sides[side].outcome = {};
      const Prediction real = Examine(subjects_[side], Bind(side, pair.choice, Scale::Full),
                                      Scale::Full, device_, Retain::Nothing);
      for (std::size_t i = 0; i < written_[side].size(); ++i) {
        const Evidence::Output& output = real.evidence.outputs[i];
        if (output.written > 0) result_.proved = std::min(*result_.proved, output.Proved());
        if (real.judged[i].result.failure) {
          result_.advice = {fmt::format("Run check on the {} shader.", kSides[side])};
          return Decide(Likeness::Inconclusive,
                        fmt::format("Their exact results agree, but the device drew what the {} "
                                    "shader does not allow.",
                                    kSides[side]));
        }
      }
      if (*result_.proved < result_.min_proved || *result_.proved == 0) {
        const auto widest =
            std::ranges::min_element(real.evidence.outputs, {}, &OutputProof::Proved) -
            real.evidence.outputs.begin();
        return doubt(
            fmt::format("The bounds are too wide to tell: {} of what the {} shader writes is "
                        "proved, and it needs {}.{}",
                        Percent(*result_.proved), kSides[side], Percent(result_.min_proved),
                        WhereBoundsOpen(subjects_[side], real, widest)));
      }
    }
    const std::string agree =
        pair.LargestTolerated() == 0
            ? "agree up to rounding"
            : fmt::format("differ by at most {:.4g} levels, where up to {:g} is tolerated,",
                          pair.LargestTolerated(), result_.tolerance);
    Decide(Likeness::Equivalent,
           fmt::format("Their exact results {} on these inputs, and {} of both is proved.", agree,
                       Percent(*result_.proved)));
  }

  static bool SameContents(const dxbc::Resource& a, const dxbc::Resource& b, int channels) {
    for (std::size_t word = 0; word < a.Elements() * a.WordsPerElement(); ++word) {
      if (static_cast<int>(word % a.WordsPerElement()) < channels && a.Bits(word) != b.Bits(word))
        return false;
    }
    return true;
  }

  void Decide(Likeness verdict, const std::string& reason) {
    result_.verdict = verdict, result_.reason = reason;
  }

  const std::array<Version, 2>& versions_;
  const Device& device_;
  ShaderComparison& result_;
  std::array<Workspace, 2> workspaces_{WorkspaceOf(versions_[0], true),
                                       WorkspaceOf(versions_[1], true)};
  std::vector<Subject> subjects_{{versions_[0].job.passes[0], versions_[0].shader, workspaces_[0]},
                                 {versions_[1].job.passes[0], versions_[1].shader, workspaces_[1]}};
  Search search_{subjects_, result_.min_proved, result_.effort};
  std::array<dxbc::Activity, 2> activity_;  // of the sets on which they agree
  bool alike_ = true;                       // in every nominal value of those
  std::array<std::vector<dxbc::Resource>, 2> written_;
};

}  // namespace

ShaderComparison FreshLike(const ShaderComparison& other) {
  return {{.min_proved = other.min_proved}, other.tolerance, other.effort};
}

ComparedVersions CompareMatched(const std::array<Version, 2>& versions, const Device& device,
                                ShaderComparison& result) {
  const ComparedVersions compared = Comparer(versions, device, result).Compare();
  const std::optional<Parting> parting =
      result.verdict == Likeness::Changed
          ? std::nullopt
          : FindParting(versions, result.min_proved, result.tolerance);
  if (!parting) return compared;
  ShaderComparison there = FreshLike(result);
  there.warnings = result.warnings, there.made_up = result.made_up, there.notes = result.notes;
  there.device = result.device;
  Comparer(parting->versions, device, there).Compare();
  if (there.verdict == Likeness::Changed)
    there.reason = fmt::format("When {}: {}", parting->when, there.reason),
    result = std::move(there);
  return compared;
}

void CompareVersions(Version before, Version after, const Device& device,
                     ShaderComparison& comparison) {
  MatchNames(before, after);
  CompareMatched({std::move(before), std::move(after)}, device, comparison);
}

}  // namespace glassproof
