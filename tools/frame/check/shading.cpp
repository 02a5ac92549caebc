// Runs a draw or a dispatch on the CPU, band by band, and holds the device's work to it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "check/counters.h"
#include "check/proof.h"
#include "frame/check/findings.h"
#include "frame/check/judges.h"
#include "frame/check/probes.h"
#include "frame/layout.h"
#include "judge/output.h"
#include "reference/numeric/parallel.h"

namespace glassproof::frame {
namespace {

using dxbc::Written;

// What is learnt of one output.
struct Tally {
  explicit Tally(const BoundOutput& output)
      : meter(output.window.shape, false), marks(output.marks), authors(output.before.authors) {}

  OutputMeter meter;
  OutputProof proof;                 // once all is seen
  std::vector<Mark> marks, writers;  // afterwards
  std::vector<dxbc::Author> authors;
  std::size_t outside = 0;
  Region touched, bad, spoilt;  // the last two hold what is outside, and what this call spoils
  Region first_bad;
};

// One run of the last stage.
class Examination {
 public:
  Examination(Ledger& ledger, const BoundCall& bound, const std::vector<dxbc::Resource>& after,
              const Effects& effects, std::deque<Probe>& probes, bool refines)
      : ledger_(ledger), bound_(bound), after_(after), effects_(effects), probes_(probes) {
    for (const BoundOutput& output : bound.outputs) tallies.emplace_back(output);
    for (Probe& probe : probes) probe.hazard.count = 0;
    dxbc::Invocation invocation = bound.last.invocation;
    invocation.refines = refines;
    if (!bound.idle)
      activity =
          dxbc::Execute(bound.last.Program(), invocation, [&](auto& part) { Look(part); }).activity;
    for (Tally& tally : tallies) tally.proof = tally.meter.Result({});
  }

  bool ProvesTooLittle() const {
    return std::ranges::any_of(tallies, [this](const Tally& tally) {
      return tally.proof.written > 0 && tally.proof.Proved() < ledger_.settings.min_proved;
    });
  }

  // Puts what was appended in the order that the device chose.
  void FollowOrder(dxbc::Outputs& part) const {
    const dxbc::Invocation& invocation = bound_.last.invocation;
    if (!invocation.any_order_will_do) return;
    const std::map<Word, Word> placed = *PlacedUavs(*bound_.last.shader);
    for (const auto& [uav, counter] : placed) {
      MatchOrder(part.uavs.at(uav), *invocation.uavs.at(uav), after_[IndexOfUav(uav)],
                 invocation.counters.at(counter),
                 part.uavs.at(dxbc::kUavSlots + counter).values[0].high, CountAfter(counter));
    }
  }

  std::vector<Tally> tallies;
  Taints taints;
  dxbc::Activity activity;
  std::string wrong_counter;

 private:
  std::size_t IndexOfUav(Word slot) const {
    return std::ranges::find_if(
               bound_.outputs,
               [slot](const BoundOutput& one) { return one.is_uav && one.slot == slot; }) -
           bound_.outputs.begin();
  }

  Word CountAfter(Word slot) const {
    const auto found =
        std::ranges::find(effects_.counters, bound_.outputs[IndexOfUav(slot)].view, &Counter::view);
    if (found == effects_.counters.end()) throw Unjudged("a counter was not read back");
    return found->count;
  }

  void Look(dxbc::Outputs& part) {
    std::vector<std::vector<Mark>> inherited(bound_.outputs.size());
    for (Probe& probe : probes_) Try(probe, part, inherited);
    FollowOrder(part);
    for (std::size_t i = 0; i < bound_.outputs.size(); ++i) {
      tallies[i].meter.Add(bound_.outputs[i].In(part));
      Look(i, bound_.outputs[i].In(part), inherited[i]);
    }
    for (const auto& [slot, first] : bound_.last.invocation.counters) {
      const dxbc::Value& allowed = part.uavs.at(dxbc::kUavSlots + slot).values[0];
      if (!allowed.Admits(CountAfter(slot)))
        wrong_counter = fmt::format("the counter of u{} is {} and not {}", slot, CountAfter(slot),
                                    allowed.nominal);
    }
    ++band_;
  }

  // Gives each element on which the probe's numbers bear the mark that it inherits from them.
  void Try(Probe& probe, dxbc::Outputs& part, std::vector<std::vector<Mark>>& inherited) try {
    const Mark mark = !probe.IsHazard()                                ? probe.spoiler
                      : probe.is_sure && !ledger_.Allows(probe.hazard) ? ledger_.NumberInHand()
                                                                       : kClean;
    const auto compare = [&](dxbc::Outputs& other) {
      for (std::size_t i = 0; i < bound_.outputs.size(); ++i) {
        const BoundOutput& output = bound_.outputs[i];
        const dxbc::Resource &a = output.In(part), &b = output.In(other);
        for (std::size_t element = 0; element < a.written.size(); ++element) {
          if (probe.of_vertices ? !a.Wrote(element) : !AreApart(a, b, element, output.write_mask))
            continue;
          if (probe.hazard.count++ == 0) {
            probe.hazard.x = (a.left + static_cast<int>(element % a.size[0])) / a.samples;
            probe.hazard.y = a.top + static_cast<int>(element / a.size[0]);
          }
          inherited[i].resize(a.written.size());
          Mark& held = inherited[i][element];
          if (mark != kClean && (held == kClean || mark < held)) held = mark;
        }
      }
    };
    if (probe.of_vertices) return probe.moves_vertices ? compare(part) : void();
    const std::vector<Region>& bands = bound_.last.invocation.bands;
    if (!bands.empty()) probe.invocation.bands = {bands[band_]};
    probe.activity.Add(dxbc::Execute(bound_.last.Program(), probe.invocation, compare).activity);
  } catch (const dxbc::Refusal&) {
    ++probe.hazard.count;  // a loop goes by them
  }

  // The reference may be unsure of an edge that a device drew, so a target counts as written one
  // sample further.
  static bool IsNearWritten(const dxbc::Resource& allowed, std::size_t element) {
    const auto row = static_cast<std::size_t>(allowed.size[0]);
    return std::ranges::any_of(
        std::array{element - 1, element + 1, element - row, element + row},
        [&](std::size_t at) { return at < allowed.written.size() && allowed.Wrote(at); });
  }

  void Look(std::size_t index, const dxbc::Resource& allowed, const std::vector<Mark>& inherited) {
    enum : std::uint8_t { kChanged = 1, kOutside = 2 };
    const BoundOutput& output = bound_.outputs[index];
    const dxbc::Resource &before = output.before, &after = after_[index];
    const auto columns = static_cast<std::size_t>(allowed.size[0]);
    const std::size_t bytes = before.ElementBytes(), rows = allowed.written.size() / columns;
    const auto start_of = [&](std::size_t row) {
      return before.ElementAt(allowed.left, allowed.top + static_cast<int>(row));
    };
    std::vector<std::uint8_t> flags(allowed.written.size());
    reference::ForEachRun(flags.size(), [&](std::size_t first, std::size_t end) {
      for (std::size_t element = first; element < end; ++element) {
        const std::size_t at = start_of(element / columns) + element % columns;
        const bool changed = std::memcmp(before.BytesOf(at), after.BytesOf(at), bytes) != 0;
        if (!changed && !allowed.Wrote(element)) continue;
        flags[element] =
            (changed ? kChanged : 0) | (Allows(allowed, element, after, at) ? 0 : kOutside);
      }
    });

    Tally& tally = tallies[index];
    const bool is_final = output.window.spans[0].of == ledger_.final_picture;
    if (is_final && tally.writers.empty()) tally.writers.resize(before.Elements());
    const Mark own = ledger_.NumberInHand();
    for (std::size_t row = 0, element = 0; row < rows; ++row) {
      const int y = allowed.top + static_cast<int>(row);
      for (std::size_t column = 0, at = start_of(row); column < columns;
           ++column, ++at, ++element) {
        const int x = allowed.left + static_cast<int>(column);
        const Region here{x, y, x + 1, y + 1};
        const bool touched = allowed.Wrote(element) || flags[element];
        const Mark old = tally.marks.empty() ? kClean : tally.marks[at];
        Mark mark = inherited.empty() ? kClean : inherited[element];
        if (NoteTaint(allowed, element, before, at, x / allowed.samples, y) && mark == kClean)
          mark = own;
        if (flags[element] & kOutside) {
          if (tally.outside++ == 0) tally.first_bad = here;
          tally.bad = tally.bad | here, mark = own;
        }
        if (mark == own) tally.spoilt = tally.spoilt | here;
        if (touched) tally.touched = tally.touched | here;
        if (touched && is_final) tally.writers[at] = own;
        const bool stays =
            IsCall(old)
                ? !touched || (output.is_read && !allowed.format.IsDepth() && !output.is_uav)
                : old != kClean && !touched && (output.is_uav || !IsNearWritten(allowed, element));
        if (stays && (mark == kClean || IsCall(old))) mark = old;
        if (mark == old) continue;
        tally.marks.resize(before.Elements());
        tally.marks[at] = mark;
      }
      if (allowed.authors.empty()) continue;
      tally.authors.resize(before.Elements());
      std::copy_n(&allowed.authors[row * columns], columns, &tally.authors[start_of(row)]);
    }
  }

  // Returns whether a hazard that counts is in the element. A NaN that it held before is not new.
  bool NoteTaint(const dxbc::Resource& allowed, std::size_t element, const dxbc::Resource& before,
                 std::size_t at, int x, int y) {
    dxbc::Taint worst;
    const std::size_t words = allowed.WordsPerElement();
    for (std::size_t c = 0, channels = allowed.Channels(); c < channels; ++c) {
      const dxbc::Taint taint = allowed.values[element * words + c].taint;
      if (!(worst < taint)) continue;
      if (!IsHandedOn(bound_.last.Program(), taint) ||
          allowed.written[element] == Written::Surely ||
          !std::isnan(dxbc::AsFloat(before.Bits(at * words + c))))
        worst = taint;
    }
    if (!worst) return false;
    const auto [entry, is_new] = taints.try_emplace(worst);
    Sighting& seen = entry->second;
    if (is_new) {
      seen.hazard = {worst, 0, x, y,
                     allowed.Typed() && allowed.format.IsNormalized() && worst.OfArithmetic()};
      seen.found = Identify(ledger_, bound_, bound_.last, seen.hazard);
      seen.found.allowed = ledger_.Allows(seen.found);
    }
    ++seen.hazard.count;
    return seen.found.Counts();
  }

  Ledger& ledger_;
  const BoundCall& bound_;
  const std::vector<dxbc::Resource>& after_;
  const Effects& effects_;
  std::deque<Probe>& probes_;
  std::size_t band_ = 0;
};

class ShadingJudge {
 public:
  ShadingJudge(Ledger& ledger, const Call& call, const Effects& effects)
      : ledger_(ledger), call_(call), bound_(ledger, ledger.shaders, call, effects) {
    {
      const Store::Preview preview(ledger.store, effects);
      for (const BoundOutput& output : bound_.outputs)
        after_.push_back(output.window.Read(ledger.store));
    }
    probes_ = ProbesOf(ledger, bound_);
    if (bound_.vertex) NoteVertexHazards();

    // Refining is slow, so a large call goes without it if that proves enough.
    constexpr std::size_t kMostAlwaysRefined = 1 << 18;
    const bool is_large = std::ranges::any_of(
        after_, [](const dxbc::Resource& one) { return one.Elements() > kMostAlwaysRefined; });
    seen_.emplace(ledger, bound_, after_, effects, probes_, !is_large);
    if (is_large && seen_->ProvesTooLittle())
      seen_.emplace(ledger, bound_, after_, effects, probes_, true);
  }

  void Conclude() {
    constexpr Word kLavapipeTurns = 65535;
    if (std::ranges::any_of(seen_->tallies, &Tally::outside) &&
        seen_->activity.most_turns >= kLavapipeTurns &&
        ledger_.settings.adapter.name.starts_with("llvmpipe"))
      throw Unjudged("lavapipe stops a shader's loops after 65,535 turns");
    NoteProbes();
    AddSightings(ledger_, bound_.last, seen_->taints);
    if (!seen_->wrong_counter.empty()) ledger_.Fail(Party::Driver, seen_->wrong_counter);

    CallResult& result = ledger_.InHand();
    const std::optional<Subresource> pictured = PictureOf(ledger_.capture, call_);
    result.verdict = seen_->ProvesTooLittle() ? CallVerdict::Unproved : CallVerdict::Passed;
    for (std::size_t i = 0; i < bound_.outputs.size(); ++i) {
      const Tally& tally = seen_->tallies[i];
      const Window& window = bound_.outputs[i].window;
      const OutputProof& proof = tally.proof;
      Ledger::Proof& all = ledger_.proofs[window.resource];
      all.written += proof.written, all.proved += proof.proved;
      result.written += proof.written, result.proved += proof.proved,
          result.outside += tally.outside;
      if (window.spans[0].of == pictured)
        result.touched = result.touched | InPixels(tally.touched, window.shape.samples);
    }
    Illustrate();
  }

  void Commit() {
    for (std::size_t i = 0; i < bound_.outputs.size(); ++i) {
      const Window& window = bound_.outputs[i].window;
      Tally& tally = seen_->tallies[i];
      ledger_.marks.Set(window, tally.marks);
      if (!tally.writers.empty()) {
        const std::vector<Mark> earlier = ledger_.writers.Of(window);
        for (std::size_t at = 0; at < earlier.size(); ++at)
          tally.writers[at] = std::max(tally.writers[at], earlier[at]);
        ledger_.writers.Set(window, tally.writers);
      }
      if (tally.authors.empty()) continue;
      const Subresource& of = window.spans[0].of;
      std::vector<dxbc::Author>& authors = ledger_.authors[of];
      authors.resize(Layout(ledger_.capture[of.resource], of.index).Elements());
      for (const Window::Span& row : window.spans)
        std::copy_n(&tally.authors[row.first], row.count, &authors[row.offset / window.stored]);
    }
  }

 private:
  static Region InPixels(const Region& region, int samples) {
    return {region.left / samples, region.top, (region.right + samples - 1) / samples,
            region.bottom};
  }

  // All that a spoilt vertex may reach is spoilt too.
  void NoteVertexHazards() {
    Taints taints;
    for (const dxbc::Hazard& hazard : bound_.shaded.hazards) {
      Sighting& seen =
          taints[hazard.taint] = {hazard, Identify(ledger_, bound_, *bound_.vertex, hazard)};
      seen.found.remark += seen.found.remark.empty() ? "Its pixels are vertices." : "";
      if (!seen.found.Counts() || ledger_.Allows(seen.found)) continue;
      Probe& probe = probes_.emplace_back();
      probe.spoiler = ledger_.NumberInHand(), probe.of_vertices = probe.moves_vertices = true;
    }
    AddSightings(ledger_, *bound_.vertex, taints);
  }

  void NoteProbes() {
    for (Probe& probe : probes_) {
      const bool matters = probe.moves_vertices || probe.hazard.count > 0 ||
                           ConstantsGetThrough(probe, bound_, seen_->activity);
      if (!probe.IsHazard() || (!matters && !probe.listed)) continue;
      if (!matters || !probe.is_sure) probe.hazard.reach = FoundHazard::Reach::Possible;
      if (!matters) probe.hazard.remark = "It does not bear on what this call writes.";
      ledger_.Add(probe.hazard);
    }
  }

  // Of the output that is most wrong.
  void Illustrate() {
    const auto& tallies = seen_->tallies;
    const auto worst = std::ranges::max_element(tallies, {}, [&](const Tally& one) {
      return std::tuple(one.outside > 0, !one.spoilt.Empty(), &one);
    });
    if (worst == tallies.end() || worst->spoilt.Empty()) return;
    const auto index = static_cast<std::size_t>(worst - tallies.begin());
    const BoundOutput& output = bound_.outputs[index];
    const std::string name = Label(ledger_.capture, output.window.resource) +
                             (output.window.is_stencil ? "'s stencil" : "");
    std::optional<CheckedOutput>& picture = ledger_.InHand().picture;
    if (ledger_.pictures_left > 0) {
      picture = PictureOfFault(bound_, output, after_[index],
                               worst->outside > 0 ? worst->bad : worst->spoilt,
                               worst->outside > 0 ? worst->first_bad : Region(),
                               [this](dxbc::Outputs& part) { seen_->FollowOrder(part); });
    }
    if (picture) picture->name = name, --ledger_.pictures_left;
    if (worst->outside == 0) return;
    const auto is_bridged = [](const BoundStage& stage) {
      return std::ranges::any_of(stage.gaps, &Gap::is_bridged);
    };
    const bool is_invalid =
        is_bridged(bound_.last) || (bound_.vertex && is_bridged(*bound_.vertex));
    ledger_.Fail(is_invalid ? Party::Program : Party::Driver,
                 fmt::format("{} is outside what the shader allows in {} place{}; {}", name,
                             worst->outside, worst->outside == 1 ? "" : "s",
                             picture && picture->result.failure
                                 ? InWords(*picture->result.failure)
                                 : fmt::format("the first is ({}, {})", worst->first_bad.left,
                                               worst->first_bad.top)));
  }

  Ledger& ledger_;
  const Call& call_;
  const BoundCall bound_;
  std::vector<dxbc::Resource> after_;
  std::deque<Probe> probes_;
  std::optional<Examination> seen_;
};

}  // namespace

Sequel JudgeShading(Ledger& ledger, const Call& call, const Effects& effects) try {
  const auto judge = std::make_shared<ShadingJudge>(ledger, call, effects);
  judge->Conclude();
  return [judge] { judge->Commit(); };
} catch (const Misbound& misbound) {
  FrameHazard hazard = HazardOf(ledger, misbound.shader, misbound.gap);
  hazard.remark = "Direct3D does not say what such a call draws, so it is not judged.";
  ledger.Add(std::move(hazard));
  throw;
} catch (const dxbc::Refusal& refusal) {
  throw Unjudged(refusal.what());
}

}  // namespace glassproof::frame
