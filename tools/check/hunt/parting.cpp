#include "check/hunt/parting.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "check/difference.h"
#include "check/hunt/moves.h"
#include "check/search.h"

namespace glassproof {
namespace {

constexpr double kWorkOfAParting = 60e6;

// The same edits for the other shader, which need not have all the dials.
Edits Translated(const Edits& edits, const std::vector<Dial>& from, const std::vector<Dial>& to) {
  Edits translated;
  for (const Edit& edit : edits) {
    const auto same = std::ranges::find_if(to, [&](const Dial& dial) {
      return dial.kind == from[edit.dial].kind && dial.name == from[edit.dial].name &&
             edit.part < dial.Size();
    });
    if (same != to.end())
      translated.push_back({static_cast<int>(same - to.begin()), edit.part, edit.number});
  }
  return translated;
}

bool Differ(std::deque<Rig>& rigs, const std::array<Edits, 2>& edits, double tolerance,
            double& work) try {
  std::vector<Prediction> runs;
  for (const int side : {0, 1}) {
    BoundPass bound = rigs[side].Bind(edits[side]);
    bound.invocation.exact_filter = bound.invocation.only_rounding = true;
    runs.push_back(Predict(rigs[side].Of(), std::move(bound), Scale::Trial));
    work += 1e5 + static_cast<double>(runs.back().evidence.activity.work);
  }
  bool differ = runs[0].evidence.HasHazard() != runs[1].evidence.HasHazard();
  for (std::size_t i = 0; i < runs[0].bound.outputs.size() && !differ; ++i)
    differ = Difference(runs[0].Output(i), runs[1].Output(i), false, tolerance).apart > 0;
  return differ;
} catch (const InputError&) {
  work += kWorkOfAParting / 10;  // it runs too long with these
  return false;
}

}  // namespace

std::optional<Parting> FindParting(const std::array<Version, 2>& versions, double min_proved,
                                   double tolerance) {
  if (versions[0].job.passes[0].ranges.empty() && versions[1].job.passes[0].ranges.empty())
    return {};
  std::deque<Workspace> workspaces;
  std::vector<Subject> subjects;
  for (const Version& version : versions) {
    workspaces.emplace_back(version.job, true).KeepVertices(version.vertex_stage);
    subjects.push_back({version.job.passes[0], version.shader, workspaces.back()});
  }
  const Search search(subjects, min_proved);
  std::deque<Rig> rigs;
  for (const Subject& subject : subjects)
    rigs.emplace_back(subject, Guess{search.Options(), search.Best()});
  const std::array moves{MovesInRanges(rigs[0]), MovesInRanges(rigs[1])};

  double work = 0;
  for (std::size_t i = 0;
       i < 2 * std::max(moves[0].size(), moves[1].size()) && work < kWorkOfAParting; ++i) {
    const std::size_t own = 1 - i % 2, other = i % 2;
    if (i / 2 >= moves[own].size()) continue;
    std::array<Edits, 2> edits;
    edits[own] = moves[own][i / 2].edits;
    edits[other] = Translated(edits[own], rigs[own].Dials(), rigs[other].Dials());
    if (!Differ(rigs, edits, tolerance, work)) continue;
    Parting parting{versions, Describe(rigs[own].Dials(), edits[own])};
    for (const int side : {0, 1}) parting.versions[side].job = rigs[side].StageWith(edits[side]);
    return parting;
  }
  return {};
}

}  // namespace glassproof
