#include "frame/check/frame_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frame/check/excerpt.h"
#include "frame/check/judges.h"
#include "frame/check/pictures.h"
#include "frame/check/probes.h"
#include "frame/check/validation.h"
#include "frame/runs.h"
#include "io/memory_guard.h"

namespace glassproof::frame {
namespace {

class FrameCheck {
 public:
  FrameCheck(const CaptureFile& capture, Shaders& shaders, const FrameSettings& settings)
      : capture_(capture), settings_(settings), ledger_(capture, shaders, settings) {
    std::map<Id<Resource>, Word> first_write, last_use;
    for (Word number = 0; const Call& call : capture.All<Call>()) {
      ++number;
      for (const Id<Resource> resource : UsedBy(capture, call)) last_use[resource] = number;
      for (const Change& change : call.changes) first_write.try_emplace(change.resource, number);
    }
    if (ledger_.final_picture) last_use.erase(ledger_.final_picture->resource);
    for (const auto& [resource, number] : last_use) ends_.emplace(number, resource);

    std::map<Word, double> growth;
    for (const auto& [resource, number] : first_write) {
      const auto bytes = static_cast<double>(BytesOf(capture[resource]));
      growth[number] += bytes;
      if (last_use.contains(resource)) growth[last_use[resource] + 1] -= bytes;
    }
    double held = 0, most = 0;
    for (const auto& [number, bytes] : growth) most = std::max(most, held += bytes);
    RequireMemory(100e6 + 2 * most, "checking this frame");
  }

  void Check(const Call& call, const Witness& witness) {
    CallResult& result = ledger_.result.calls.emplace_back();
    const Word number = ledger_.NumberInHand();
    if (settings_.progress) settings_.progress(number);
    MarkUnwritten(call);
    const Effects effects = witness(call, ledger_.store);
    Sequel sequel = [&] {
      if (call.verb == Verb::Map && call.data.size > 0) return MarkOmissions(call);
      Forget(call, effects);
    };
    const bool wanted = !settings_.only || settings_.only(call);
    const bool is_work = wanted && (RunsShaders(call.verb) || call.verb == Verb::Unrecorded);
    try {
      if (wanted && settings_.before) settings_.before(ledger_, call);
      if (wanted) Judge(call, effects, sequel);
      ledger_.result.judged += is_work ? 1 : 0;
    } catch (const Unjudged& why) {
      result.verdict = CallVerdict::NotJudged;
      if (result.reason.empty()) result.reason = why.what();
      if (dynamic_cast<const Invalid*>(&why)) ledger_.Add(HazardOf(kInvalidCall, why.what()));
      if (call.verb != Verb::GenerateMips)  // whose filter no device is held to
        ledger_.result.unjudged[why.what()].push_back(number);
    }
    ledger_.result.work += is_work ? 1 : 0;
    if (result.party != Party::Nobody) result.verdict = CallVerdict::Failed;
    Save(call, effects);

    sequel();
    ledger_.store.Apply(call, effects);
    for (const Subresource& written : WrittenBy(capture_, call))
      ledger_.last_writers[written.resource] = number;
    if (const auto picture = settings_.only ? std::nullopt : PictureOf(capture_, call))
      result.thumbnail =
          sheet_.Add(capture_[picture->resource], picture->index, ledger_.store[*picture]);
    for (auto [end, last] = ends_.equal_range(number); end != last; ++end) Release(end->second);
  }

  FrameResult Conclude() && {
    FrameResult& result = ledger_.result;
    sheet_.Finish();
    if (ledger_.final_picture) DrawFinalPicture(*ledger_.final_picture);
    Weigh();
    result.sources = ledger_.shaders.sources.All();
    return std::move(result);
  }

 private:
  void Judge(const Call& call, const Effects& effects, Sequel& sequel) {
    if (call.verb == Verb::Unrecorded) throw Unjudged("its commands were not recorded");
    if (call.verb == Verb::Present) return JudgePresent(call);
    if (call.verb >= Verb::Map) return;
    if (!effects.obstacle.empty())
      throw Unjudged("this device cannot replay it: " + effects.obstacle);
    if (call.predicated) throw Unjudged("its predicate may have skipped it");
    if (const std::string breach = BreachIn(ledger_, call); !breach.empty()) {
      if (!settings_.allowed.contains(std::string(kInvalidCall))) throw Invalid(breach);
      ledger_.Add(HazardOf(kInvalidCall, breach));
    }
    sequel = (RunsShaders(call.verb) ? JudgeShading : JudgeTransfer)(ledger_, call, effects);
  }

  void JudgePresent(const Call& call) {
    const Resource& buffer = capture_[call.from];
    const std::span<const Mark> marks = ledger_.marks.Of({call.from});
    const auto first =
        static_cast<std::size_t>(std::ranges::find(marks, kUnwritten) - marks.begin());
    if (first == marks.size()) return;
    FrameHazard hazard = HazardOf(kUnwrittenTarget, "it presents " + Label(capture_, call.from));
    hazard.count = std::ranges::count(marks, kUnwritten) / buffer.samples;
    hazard.x = static_cast<int>(first / buffer.samples % buffer.width);
    hazard.y = static_cast<int>(first / buffer.samples / buffer.width);
    ledger_.Add(std::move(hazard));
    if (ledger_.InHand().party != Party::Nobody) presented_blank_ = ledger_.NumberInHand();
  }

  // A texture that is made for GenerateMips has not had it, if a plain picture has a mip of zeros.
  bool LacksMips(Id<Resource> id) {
    if (!(capture_[id].misc & kGeneratesMips) || capture_[id].mips < 2) return false;
    const auto is_bright = [](unsigned char byte) { return byte >= 16; };
    return ledger_.store[{id, 1}].find_first_not_of('\0') == std::string::npos &&
           std::ranges::any_of(ledger_.store[{id, 0}], is_bright);
  }

  // A target that was only ever drawn to is doubted once the frame draws to it too. Its zeros are
  // then taken for what nothing wrote, since that is what new memory holds.
  void MarkUnwritten(const Call& call) {
    const std::vector<Subresource> written = WrittenBy(capture_, call);
    for (const Id<Resource> id : UsedBy(capture_, call)) {
      const Resource& resource = capture_[id];
      const bool was_drawn = resource.past >= Past::Drawn;
      if ((was_drawn && std::ranges::count(written, id, &Subresource::resource) == 0) ||
          !resource.IsKnown() || !met_.insert(id).second)
        continue;
      const bool lacks_mips = LacksMips(id);
      for (Word i = 0; i < resource.Subresources(); ++i) {
        const Layout layout(resource, i);
        std::vector<Mark> marks;
        if (resource.past == Past::Blank || (lacks_mips && i % resource.mips > 0))
          marks.assign(layout.Elements(), kUnwritten);
        if (was_drawn && RunsShaders(call.verb) &&
            std::ranges::count(written, Subresource{id, i}) > 0) {
          const std::string_view bytes = ledger_.store[{id, i}];
          const Mark mark = resource.past == Past::Redrawn ? kUnwritten : kMaybeUnwritten;
          for (std::size_t at = 0; at < bytes.size(); at += layout.element)
            marks.push_back(bytes.substr(at, layout.element).find_first_not_of('\0') == bytes.npos
                                ? mark
                                : kClean);
        }
        if (!resource.unwritten.empty()) {
          marks.clear();
          for (const char flag : capture_.Read(resource.unwritten[i]))
            marks.push_back(flag ? kUnwritten : kClean);
        }
        ledger_.marks.Set({id, i}, 0, marks);
      }
    }
  }

  // What WRITE_NO_OVERWRITE leaves out stays as it was.
  void MarkOmissions(const Call& map) {
    const std::size_t size = capture_[map.to].width;
    std::size_t end = 0;
    for (const auto [offset, length] : SpansIn(capture_.Read(map.data), size)) {
      ledger_.marks.Fill({map.to}, end, offset - end, kClean);
      if (map.discards) ledger_.marks.Fill({map.to}, offset, length, kUnwritten);
      end = std::size_t{offset} + length;
    }
    ledger_.marks.Fill({map.to}, end, size - end, kClean);
  }

  // After a call that was not judged, which may have written any of its outputs.
  void Forget(const Call& call, const Effects& effects) {
    if (call.verb == Verb::Unrecorded) {
      for (Word number = 1; number <= capture_.All<Resource>().size(); ++number)
        met_.insert({number}), ledger_.marks.Release({number});
    }
    const bool discards = call.verb == Verb::Discard && call.rects.empty();
    const Mark of_changes =
        ledger_.InHand().party == Party::Nobody ? kClean : ledger_.NumberInHand();
    for (const Subresource& written : WrittenBy(capture_, call)) {
      const Resource& resource = capture_[written.resource];
      const std::size_t size = Layout(resource, written.index).bytes;
      ledger_.authors.erase(written);
      if (discards && (resource.bind & (kBindTarget | kBindDepth)) &&
          resource.kind == Kind::Texture2D) {
        ledger_.marks.Fill(written, 0, size, kUnwritten);
        continue;
      }
      if (call.verb == Verb::GenerateMips &&
          written.index % resource.mips == capture_[call.view].mip)
        continue;
      const std::span<const Mark> held = ledger_.marks.Of(written);
      std::vector<Mark> marks(held.begin(), held.end());
      for (Mark& mark : marks) mark = IsCall(mark) ? mark : kClean;
      ledger_.marks.Set(written, 0, marks);
      const auto change = effects.changes.find(written);
      if (change == effects.changes.end()) continue;
      ForEachRun(change->second, size, [&](std::size_t offset, std::string_view run) {
        ledger_.marks.Fill(written, offset, run.size(), of_changes);
        if (written == ledger_.final_picture)
          ledger_.writers.Fill(written, offset, run.size(), ledger_.NumberInHand());
      });
    }
  }

  void Save(const Call& call, const Effects& effects) {
    constexpr int kMostSavedUnasked = 3;
    CallResult& result = ledger_.InHand();
    const auto is_new = [&](std::size_t hazard) {
      const FrameHazard& one = ledger_.result.hazards[hazard];
      return one.calls.size() == 1 && one.Counts() && one.origin == 0;
    };
    const bool is_cause =
        result.party == Party::Driver || std::ranges::any_of(result.hazards, is_new);
    if (!settings_.save ||
        (!settings_.to_save.contains(ledger_.NumberInHand()) &&
         (!is_cause || capture_.span.starts_with("call ") || ++saved_ > kMostSavedUnasked)))
      return;
    result.saved = settings_.save(ledger_.NumberInHand(), ExcerptOf(ledger_, call, effects));
    for (const std::size_t hazard : result.hazards) {
      if (is_new(hazard)) ledger_.result.hazards[hazard].witness = result.saved;
    }
  }

  void Release(Id<Resource> resource) {
    ledger_.store.Release(resource), ledger_.marks.Release(resource);
    std::erase_if(ledger_.authors, [&](const auto& one) { return one.first.resource == resource; });
  }

  void DrawFinalPicture(const Subresource& shown) {
    FrameResult& result = ledger_.result;
    const Resource& texture = capture_[shown.resource];
    const Layout layout(texture, shown.index);
    const std::size_t pixels = std::size_t{layout.width} * layout.height;
    result.picture_bytes = ledger_.store[shown];
    if (pixels > kMaxTexels || layout.block > 1) return;
    result.picture = PictureOf(texture, shown.index, result.picture_bytes,
                               static_cast<int>(layout.width), static_cast<int>(layout.height));
    const auto by_pixel = [&](std::span<const Mark> marks) {
      std::vector<Word> calls(pixels);
      for (std::size_t i = 0; i < std::min(marks.size(), pixels * texture.samples); ++i) {
        const Word call = IsCall(marks[i])         ? marks[i]
                          : marks[i] == kUnwritten ? presented_blank_
                                                   : 0;
        calls[i / texture.samples] = std::max(calls[i / texture.samples], call);
      }
      return calls;
    };
    result.culprits = by_pixel(ledger_.marks.Of(shown)),
    result.writers = by_pixel(ledger_.writers.Of(shown));
  }

  // In a call that proves too little.
  bool FiltersAnisotropically() const {
    constexpr Word kAnisotropic = 0x40;
    for (std::size_t i = 0; const Call& call : capture_.All<Call>()) {
      if (ledger_.result.calls[i++].verdict != CallVerdict::Unproved) continue;
      for (const Id<Stage> stage : call.stages) {
        for (const Slot<Sampler>& sampler : capture_[stage].samplers) {
          if (capture_[sampler.bound].filter & kAnisotropic) return true;
        }
      }
    }
    return false;
  }

  // Notes each reason why a frame in which nothing is wrong proves too little.
  void Weigh() {
    FrameResult& result = ledger_.result;
    if (!capture_.cut_short.empty())
      result.doubts.push_back(
          fmt::format("The capture is cut short: {}.", Printable(capture_.cut_short)));
    const double judged = result.work == 0 ? 1 : 1.0 * result.judged / result.work;
    if (judged < settings_.min_judged) {
      result.doubts.push_back(fmt::format("{} of its {} draws and dispatches {} not judged.",
                                          result.work - result.judged, result.work,
                                          result.work - result.judged == 1 ? "is" : "are"));
      result.advice.push_back(
          fmt::format("Settle for the rest: --min-judged {:g}", std::floor(100 * judged) / 100));
    }
    std::size_t unjudged = 0;
    for (const auto& [reason, calls] : result.unjudged) unjudged += calls.size();
    if (unjudged + result.judged > result.work && settings_.min_judged == 1) {
      result.doubts.emplace_back("Not all of its copies and clears are judged.");
      if (judged == 1) result.advice.emplace_back("Settle for the rest: --min-judged 0.99");
    }
    Id<Resource> worst;
    std::size_t written = 0;
    for (const auto& [resource, proof] : ledger_.proofs) {
      written += proof.written;
      if (proof.written > 0 && 1.0 * proof.proved / proof.written < result.proved)
        result.proved = 1.0 * proof.proved / proof.written, worst = resource;
    }
    if (worst && (result.proved < settings_.min_proved || result.proved == 0)) {
      result.doubts.push_back(fmt::format(
          "Of what was written to {}, {} is proved, and a pass needs {}.", Label(capture_, worst),
          Percent(result.proved), Percent(settings_.min_proved)));
      if (FiltersAnisotropically())
        result.advice.emplace_back(
            "Direct3D leaves an anisotropic filter open. Capture the frame with that turned off.");
      if (result.proved >= kBarelyProved)
        result.advice.push_back(fmt::format("Settle for less proof: --min-proved {:g}",
                                            std::floor(100 * result.proved) / 100));
    }
    const bool is_one_transfer = result.work == 0 && capture_.span.starts_with("call ") &&
                                 std::ranges::any_of(result.calls, &CallResult::written);
    if (written == 0 && !is_one_transfer) {
      result.proved = 0;
      result.doubts.emplace_back("No draw or dispatch that was judged wrote anything.");
    }
  }

  const CaptureFile& capture_;
  const FrameSettings& settings_;
  Ledger ledger_;
  ContactSheet sheet_{ledger_.result.thumbnails};
  std::multimap<Word, Id<Resource>> ends_;  // by the last call that uses them
  std::set<Id<Resource>> met_;
  Word presented_blank_ = 0;
  int saved_ = 0;
};

}  // namespace

Word FrameResult::FirstFailure() const {
  const auto first = std::ranges::find(calls, CallVerdict::Failed, &CallResult::verdict);
  return first == calls.end() ? 0 : static_cast<Word>(first - calls.begin()) + 1;
}

Outcome FrameResult::Verdict() const {
  return FirstFailure()   ? Outcome::Failed
         : doubts.empty() ? Outcome::Passed
                          : Outcome::Inconclusive;
}

FrameResult CheckFrame(const CaptureFile& capture, Shaders& shaders, const Witness& witness,
                       const FrameSettings& settings) {
  FrameCheck check(capture, shaders, settings);
  for (const Call& call : capture.All<Call>()) check.Check(call, witness);
  return std::move(check).Conclude();
}

Witness RecordingOf(const CaptureFile& capture) {
  return [&capture](const Call& call, Store&) { return RecordedEffects(capture, call); };
}

}  // namespace glassproof::frame
