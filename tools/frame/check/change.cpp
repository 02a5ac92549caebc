#include "frame/check/change.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/coverage.h"
#include "check/difference.h"
#include "check/explain.h"
#include "frame/check/findings.h"
#include "frame/check/frame_check.h"
#include "frame/check/probes.h"
#include "io/hash.h"

namespace glassproof::frame {
namespace {

constexpr const char* kSides[] = {"old", "new"};

class FrameComparer {
 public:
  FrameComparer(const CaptureFile& capture, Shaders& original, Shaders& edited,
                ShaderComparison& result)
      : capture_(capture), shaders_{&original, &edited}, result_(result) {}

  void Compare(const Replay& replay, const Adapter& adapter) {
    std::array<FrameResult, 2> checks;
    std::array<std::uint64_t, 2> drawn{};
    for (const int side : {0, 1}) {
      FrameSettings settings{.min_proved = result_.min_proved, .adapter = adapter};
      settings.only = CallsToJudge(capture_, *shaders_[1]);
      if (side == 0)
        settings.before = [this](Ledger& ledger, const Call& call) { See(ledger, call); };
      Hash hash;
      const Witness witness = replay(*shaders_[side]);
      const auto hashed = [&](const Call& call, Store& store) {
        Effects effects = witness(call, store);
        for (const auto& [subresource, runs] : effects.changes) {
          if (shaders_[1]->AnyIsReplacedIn(call))
            hash.Add(subresource.resource.number).Add(std::string_view(runs));
        }
        return effects;
      };
      checks[side] = CheckFrame(capture_, *shaders_[side], hashed, settings);
      drawn[side] = hash.Value();
      result_.hazards[side].assign(checks[side].hazards.begin(), checks[side].hazards.end());
      Image8& picture = side == 0 ? result_.before : result_.after;
      picture = checks[side].picture.Empty() ? Image8(1, 1, {}) : std::move(checks[side].picture);
    }
    result_.pictured = "the final picture";
    result_.proved = std::min(checks[0].proved, checks[1].proved);
    if (const std::string change = ChangeInWords(); !change.empty())
      return Decide(Likeness::Changed, change);
    if (const std::string doubt = DoubtOf(checks); !doubt.empty())
      return Decide(Likeness::Inconclusive, doubt);
    if (drawn[0] == drawn[1] && tolerated_ == 0) {
      return Decide(Likeness::Identical, fmt::format("The device drew the same bits with both in "
                                                     "{}, on inputs that exercise what differs.",
                                                     Calls()));
    }
    if (*result_.proved < result_.min_proved || *result_.proved == 0) {
      return Decide(
          Likeness::Inconclusive,
          fmt::format(
              "The bounds are too wide to tell: {} of what they write is proved, and it needs {}.",
              Percent(*result_.proved), Percent(result_.min_proved)));
    }
    Decide(Likeness::Equivalent,
           fmt::format("Their exact results agree up to {} in {}, and {} of both is proved.",
                       tolerated_ > 0 ? fmt::format("{:g} levels", result_.tolerance) : "rounding",
                       Calls(), Percent(*result_.proved)));
  }

 private:
  std::string Calls() const { return fmt::format("{} call{}", calls_, calls_ == 1 ? "" : "s"); }

  // Both get every tile that either touches.
  void See(Ledger& ledger, const Call& call) try {
    if (!shaders_[1]->AnyIsReplacedIn(call)) return;
    ++calls_;
    std::optional<BoundCall> before, after;
    before.emplace(ledger, *shaders_[0], call, Effects(), BoundCall::Exactly{});
    after.emplace(ledger, *shaders_[1], call, Effects(), BoundCall::Exactly{before->footprint});
    if (before->footprint != after->footprint)
      before.emplace(ledger, *shaders_[0], call, Effects(), BoundCall::Exactly{after->footprint});
    for (int side = 0; const BoundCall* bound : {&*before, &*after}) {
      if (bound->vertex) Note(side, bound->vertex->id, bound->shaded.activity);
      ++side;
    }
    if (before->idle && after->idle) return;
    const auto slots = [](const BoundOutput& one) { return std::pair(one.is_uav, one.slot); };
    if (!std::ranges::equal(before->outputs, after->outputs, {}, slots, slots) ||
        before->last.invocation.bands != after->last.invocation.bands)
      return NoteReshaped(ledger.NumberInHand());

    dxbc::Invocation edited = after->last.invocation;
    std::size_t band = 0;
    const dxbc::Outcome outcome =
        dxbc::Execute(before->last.Program(), before->last.invocation, [&](dxbc::Outputs& a) {
          if (!edited.bands.empty()) edited.bands = {after->last.invocation.bands[band++]};
          const dxbc::Outcome other =
              dxbc::Execute(after->last.Program(), edited, [&](dxbc::Outputs& b) {
                for (const BoundOutput& output : before->outputs)
                  Add(ledger, output, output.In(a), output.In(b));
              });
          Note(1, after->last.id, other.activity);
        });
    Note(0, before->last.id, outcome.activity);
  } catch (const Unjudged&) {
    // The checks of both sides say why.
  } catch (const dxbc::Refusal&) {
    // Likewise.
  }

  void Note(int side, Id<Shader> shader, const dxbc::Activity& activity) {
    const auto [known, is_new] = activity_[side].try_emplace(shader, activity);
    if (!is_new) known->second.Add(activity);
  }

  void NoteReshaped(Word call) {
    if (reshaped_ == 0) reshaped_ = call;
  }

  void Add(Ledger& ledger, const BoundOutput& output, const dxbc::Resource& a,
           const dxbc::Resource& b) {
    if (!SameShape(a, b)) return NoteReshaped(ledger.NumberInHand());
    const Difference difference(a, b, false, result_.tolerance);
    written_ += difference.written, apart_ += difference.apart, visible_ += difference.visible;
    hazardous_ += difference.hazardous, tolerated_ += difference.tolerated;
    if (difference.apart + difference.visible > 0 &&
        (changed_.empty() || changed_.back() != ledger.NumberInHand()))
      changed_.push_back(ledger.NumberInHand());
    const auto [before, after, levels, x, y, channel] = difference.largest;
    if (!(levels > largest_levels_)) return;
    largest_levels_ = levels, result_.largest_difference = std::abs(after - before);
    result_.largest = fmt::format(
        "{:.4g} in {} at call {}, {}: {:.8g} before, {:.8g} after", result_.largest_difference,
        Label(capture_, output.window.resource), ledger.NumberInHand(),
        a.IsBuffer() ? fmt::format("element {}", y * difference.errors.Width() + x)
                     : fmt::format("pixel ({}, {}), channel {}", (a.left + x) / a.samples,
                                   a.top + y, "RGBA"[channel]),
        before, after);
  }

  // Empty if none was seen.
  std::string ChangeInWords() const {
    std::vector<std::string> reasons;
    if (reshaped_)
      reasons.push_back(
          fmt::format("In call {} they write different outputs or channels.", reshaped_));
    for (const int side : {1, 0}) {
      for (const FoundHazard& hazard : result_.hazards[side]) {
        const auto alike = [&](const FoundHazard& other) {
          return other.Counts() && other.kind == hazard.kind;
        };
        if (!hazard.Counts() || std::ranges::any_of(result_.hazards[1 - side], alike)) continue;
        reasons.push_back(fmt::format("Only the {} shader has the hazard {} ({}), in {}.",
                                      kSides[side], hazard.kind, hazard.description, hazard.pass));
        break;
      }
    }
    if (apart_ > 0 || 100 * visible_ > written_) {
      reasons.push_back(fmt::format(
          "Their exact results differ in {} of {} places, in {} of {}. The first is call {}.",
          apart_ + visible_, written_, changed_.size(), Calls(), changed_[0]));
    }
    return fmt::to_string(fmt::join(reasons, " "));
  }

  // Why the frame was no test of the change, or nothing.
  std::string DoubtOf(const std::array<FrameResult, 2>& checks) {
    for (const int side : {0, 1}) {
      for (const auto& [reason, calls] : checks[side].unjudged) {
        for (const Word call : calls) {
          if (shaders_[1]->AnyIsReplacedIn(capture_[Id<Call>{call}]))
            return fmt::format("Call {} is not judged with the {} shader, since {}.", call,
                               kSides[side], reason);
        }
      }
      if (std::ranges::count(checks[side].calls, Party::Driver, &CallResult::party) > 0)
        return fmt::format(
            "Their exact results agree, but the device drew what the {} shader does not allow.",
            kSides[side]);
    }
    if (written_ == 0) return "Neither wrote anything in this frame.";
    if (10 * hazardous_ > written_)
      return fmt::format("Both have a hazard in {} of what they write, which would hide a change.",
                         Percent(1.0 * hazardous_ / written_));
    if (visible_ > 0)
      return fmt::format(
          "{} pixels differ visibly, but their bounds are too wide to tell a change from rounding.",
          visible_);
    const std::vector<Place> places = Untested();
    return places.empty()
               ? ""
               : fmt::format("The frame never exercises what differs, at {}.", Describe(places));
  }

  std::vector<Place> Untested() {
    std::vector<Place> places;
    const FrameSettings settings;
    result_.coverage = 1;
    for (Id<Shader> id{1}; id.number <= capture_.All<Shader>().size(); ++id.number) {
      if (!shaders_[1]->IsReplaced(id)) continue;
      const auto activity = [&](int side) -> const dxbc::Activity& {
        return activity_[side].try_emplace(id, (*shaders_[side])[id].program).first->second;
      };
      for (const int side : {1, 0}) {
        const CompiledShader &own = (*shaders_[side])[id], &other = (*shaders_[1 - side])[id];
        result_.coverage = std::min(*result_.coverage, Coverage(own, activity(side)).Share());
        if (dxbc::CodeOf(own.bytecode) == dxbc::CodeOf(other.bytecode)) continue;
        const std::vector<Word> untested =
            UntestedDifferences(own, activity(side), other, activity(1 - side));
        Ledger names(capture_, *shaders_[side], settings);
        AsSubject(names, id, [&](const Subject& subject) {
          std::ranges::copy(PlacesOf(subject, untested), std::back_inserter(places));
        });
      }
    }
    return places;
  }

  void Decide(Likeness verdict, std::string reason) {
    result_.verdict = verdict, result_.reason = std::move(reason);
  }

  const CaptureFile& capture_;
  std::array<Shaders*, 2> shaders_;
  ShaderComparison& result_;
  std::array<std::map<Id<Shader>, dxbc::Activity>, 2> activity_;
  std::size_t calls_ = 0, written_ = 0, apart_ = 0, visible_ = 0, hazardous_ = 0, tolerated_ = 0;
  std::vector<Word> changed_;
  Word reshaped_ = 0;  // the first call whose outputs differ in shape
  double largest_levels_ = 0;
};

}  // namespace

// Only the calls that drew a depth tell whether a later one meets the same depth again.
std::function<bool(const Call&)> CallsToJudge(const Capture& capture, const Shaders& edited) {
  const auto depth_of = [&capture](const Call& call) {
    const bool has_depth = call.framebuffer && capture[call.framebuffer].depth;
    return has_depth ? capture[capture[call.framebuffer].pipeline].depth_stencil : DepthStencil();
  };
  const bool needs_depths = std::ranges::any_of(capture.All<Call>(), [&](const Call& call) {
    const DepthStencil depth = depth_of(call);
    const bool passes_if_equal = (depth.test - 1) & static_cast<Word>(dxbc::Comparison::Equal);
    return depth.tests && passes_if_equal && edited.AnyIsReplacedIn(call);
  });
  return [=, &edited](const Call& call) {
    return edited.AnyIsReplacedIn(call) ||
           (needs_depths && depth_of(call).tests && depth_of(call).writes);
  };
}

void CompareFrames(const CaptureFile& capture, Shaders& original, Shaders& edited,
                   const Replay& replay, const Adapter& adapter, ShaderComparison& result) {
  FrameComparer(capture, original, edited, result).Compare(replay, adapter);
}

}  // namespace glassproof::frame
