// To learn whether some input bears on a call's results, and where, the call is run again with
// other numbers in its place.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "frame/check/bound_call.h"

namespace glassproof::frame {

struct Probe {
  bool IsHazard() const { return !hazard.kind.empty(); }

  Mark spoiler = kClean;  // the call that spoilt those numbers, if that is why they are doubted
  FrameHazard hazard;     // or else what it is if they matter. It counts the pixels where they do.
  bool is_sure = true;    // and not only a finding
  bool listed = false;    // it is a finding even if they do not matter

  // Constants of the last stage, by slot and offset. Two sets of numbers may end alike by chance,
  // so these matter too if they are seen to get through to an output.
  std::set<std::pair<Word, Word>> constants;
  dxbc::Activity activity;  // of its runs

  bool of_vertices = false;
  bool moves_vertices = false;
  dxbc::Invocation invocation;
  std::deque<dxbc::Resource> changed;  // what that refers to
};

// Those of the vertex shader have run.
std::deque<Probe> ProbesOf(Ledger& ledger, const BoundCall& bound);

// In the real run, or in the probe's. One that an index chooses is not known to be read.
bool ConstantsGetThrough(const Probe& probe, const BoundCall& bound, const dxbc::Activity& of_run);

// Whether an element of two executed outputs differs by more than their bounds, in those channels.
bool AreApart(const dxbc::Resource& a, const dxbc::Resource& b, std::size_t element, int mask = 15);

// At an instruction of a shader. Nothing is diagnosed yet.
FrameHazard HazardAt(Ledger& ledger, Id<Shader> shader, Word at, std::string_view kind,
                     std::string cause);
FrameHazard HazardOf(Ledger& ledger, Id<Shader> shader, const Gap& gap);
FrameHazard HazardOf(std::string_view kind, std::string cause);

// The first instruction that uses a slot, or for constants a vector `from` that one on. The last
// instruction if there is none.
Word FirstUse(const dxbc::Program& program, dxbc::File file, Word slot, Word from = 0);

// Lends a shader the words of `check`.
void AsSubject(Ledger& ledger, Id<Shader> shader, const std::function<void(const Subject&)>& use);

}  // namespace glassproof::frame
