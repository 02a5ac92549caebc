#include "check/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "check/assertion.h"
#include "check/coverage.h"
#include "check/examination.h"
#include "check/explain.h"
#include "check/hazards.h"
#include "check/hunt/inquiry.h"
#include "check/outputs.h"
#include "check/ranges.h"
#include "check/spelling.h"
#include "check/stages.h"
#include "judge/output.h"
#include "reference/pipeline/output_merger.h"

namespace glassproof {
namespace {

// lavapipe leaves every loop once a shader's loops have turned this often in all.
constexpr Word kLavapipeTurns = 65535;

// One pass, from the search for its inputs to the reasons for doubting what it proved.
class PassCheck {
 public:
  // Without a device, the main run keeps its pixels.
  PassCheck(const Subject& subject, const Device* device, Retain retain, double effort,
            Inquiry& inquiry, CheckResult& result)
      : subject_(subject),
        device_(device),
        retain_(retain),
        result_(result),
        is_short_(effort < 1),
        search_({subject}, result.min_proved, effort),
        main_(Settle(subject, search_,
                     [this](BoundPass bound) { return Run(std::move(bound), Scale::Full); })),
        activity_(main_.prediction.evidence.activity) {
    AddCircumstances(subject, Main().bound, result);
    const std::ptrdiff_t earlier = std::ssize(result.hazards);
    excused_ = inquiry.Add(subject, search_, main_);
    hazard_is_settled_ = std::any_of(
        result.hazards.begin() + earlier, result.hazards.end(), [](const FoundHazard& hazard) {
          return hazard.reach == FoundHazard::Reach::Output || hazard.allowed;
        });
    NoteShown();
  }

  // After its outputs have changed, and before anything is judged.
  void MeasureAgain() {
    Measure(subject_, Main());
    NoteShown();
  }

  Prediction& Main() { return main_.prediction; }

  // For the rest of its draw, if it is a vertex shader's.
  void HandOnVertices() {
    if (subject_.pass.wanted)
      subject_.workspace.KeepVertices(
          std::make_shared<VertexStage>(subject_.pass, subject_.shader, Main().bound));
  }

  // Each other set that reaches code which none before it did, at the size of a trial.
  void JudgeFurtherSets() {
    constexpr int kMostSets = 24;
    int judged = 0;
    for (const Trial* set : search_.Sets()) {
      if (set->choice == main_.choice || !(Adds(set->evidence[0]) || IsMainWithMips(*set)) ||
          ++judged > kMostSets)
        continue;
      Prediction further =
          Run(subject_.workspace.Bind(subject_.pass, subject_.shader,
                                      {search_.Options(), set->choice}, Scale::Trial),
              Scale::Trial);
      const std::string inputs = InWords(search_.Options(), set->choice,
                                         Differences(set->choice, main_.choice), set->sizes);
      for (std::size_t i = 0; i < further.judged.size(); ++i) {
        CheckedOutput output = Judged(further, i);
        output.result.pass += ", where " + inputs;
        if (output.result.failure) result_.outputs.push_back(std::move(output));
        shown_[i] = shown_[i] || further.evidence.outputs[i].Shows();
      }
      activity_.Add(further.evidence.activity);
      result_.notes.push_back(
          fmt::format("To reach more code, {} is also judged at {}x{}, where {}.",
                      subject_.pass.name, set->sizes.picture[0], set->sizes.picture[1], inputs));
    }
  }

  void JudgeMain(std::size_t index) {
    result_.outputs.push_back(Judged(Main(), index));
    Weigh(index);
  }

  // Once all is judged.
  void Conclude() {
    const Coverage coverage(subject_.shader, activity_);
    result_.instructions += coverage.counted;
    result_.reached += coverage.counted - coverage.missed.size();
    for (const Place& place : PlacesOf(subject_, coverage.missed))
      result_.unreached.push_back(place);
    if (coverage.Share() < 0.5 && HasMadeUp(MadeUpInput::Kind::Constant) && !Main().bound.steered) {
      Doubt(fmt::format("Only {} of the instructions of {} reach an output on these inputs.",
                        Percent(coverage.Share()), subject_.pass.name));
    }
    if (Main().evidence.HasHazard() && !hazard_is_settled_) {
      Doubt(fmt::format("The made-up inputs that exercise {} best also raise a hazard in it.",
                        subject_.pass.name),
            HasMadeUp(MadeUpInput::Kind::Dispatch)
                ? std::vector<std::string>{"Give the real dispatch: --groups X,Y,Z"}
                : std::vector<std::string>{});
    }
  }

 private:
  // Refining is slow, so a short check or a large picture goes without it if that proves enough.
  Prediction Run(BoundPass bound, Scale scale) {
    constexpr std::size_t kMostAlwaysRefined = 1 << 18;
    if (const auto [width, height, depth] = bound.sizes.picture;
        !bound.invocation.mesh &&
        (is_short_ || std::size_t{1} * width * height * depth > kMostAlwaysRefined)) {
      BoundPass plain = bound;
      plain.invocation.refines = false;
      Prediction first = RunOnce(std::move(plain), scale);
      const auto proves_too_little = [this](const Evidence::Output& output) {
        return output.written > 0 && output.Proved() < result_.min_proved;
      };
      // Refining may also rule out a hazard that is only possible.
      const bool is_clear = !is_short_ || first.evidence.hazards.empty();
      if (is_clear && std::ranges::none_of(first.evidence.outputs, proves_too_little)) return first;
    }
    return RunOnce(std::move(bound), scale);
  }

  Prediction RunOnce(BoundPass bound, Scale scale) {
    if (!device_) return Predict(subject_, std::move(bound), scale);
    Prediction prediction = Examine(subject_, std::move(bound), scale, *device_, retain_);
    result_.device = device_->info();
    return prediction;
  }

  void NoteShown() {
    shown_.clear();
    for (const Evidence::Output& output : Main().evidence.outputs) shown_.push_back(output.Shows());
  }

  bool HasMadeUp(MadeUpInput::Kind kind) {
    return std::ranges::count(Main().bound.made_up, kind, &MadeUpInput::kind) > 0;
  }

  bool IsMainWithMips(const Trial& set) const {
    const auto samples = [](const dxbc::Instruction& one) { return dxbc::UsesSampler(one.op); };
    return set.choice == main_.with_mips && !set.evidence[0].HasHazard() &&
           std::ranges::any_of(subject_.shader.program.code, samples);
  }

  bool Adds(const Evidence& evidence) const {
    if (!search_.Proves(evidence)) return false;
    for (std::size_t i = 0; i < shown_.size(); ++i) {
      // A picture at a trial's size does not stand in for the only one.
      if (!shown_[i] && evidence.outputs[i].Shows() && std::ranges::count(shown_, true) > 0)
        return true;
    }
    dxbc::Activity both = activity_;
    both.Add(evidence.activity);
    return Coverage(subject_.shader, both).Share() > Coverage(subject_.shader, activity_).Share();
  }

  void Doubt(const std::string& reason, const std::vector<std::string>& advice = {}) {
    AddOnce(result_.doubts, reason);
    for (const auto& steps : {advice, AskForInputs(subject_, Main().bound)}) {
      for (const std::string& step : steps) AddOnce(result_.advice, step);
    }
  }

  CheckedOutput Judged(Prediction& prediction, std::size_t index) {
    CheckedOutput output = std::move(prediction.judged[index]);
    output.name = prediction.bound.outputs[index].resource;
    output.of_vertices = prediction.bound.invocation.mesh != nullptr;
    output.written = prediction.evidence.outputs[index].written;
    output.proved = prediction.evidence.outputs[index].Proved();
    output.result.pass = subject_.pass.name;
    output.result.path = result_.of_candidate ? "candidate" : device_ ? "device" : "cpu";
    if (!output.result.failure || result_.of_candidate) return output;

    const Word turns = prediction.evidence.activity.most_turns;
    output.excused = turns >= kLavapipeTurns && result_.device.adapter.starts_with("llvmpipe");
    output.result.failure->blame = output.excused ? Blame::Unknown : Blame::Driver;
    if (output.excused) {
      AddOnce(
          result_.doubts,
          fmt::format("The loops of {} turn {} times, and lavapipe stops a shader's loops at its "
                      "ceiling of 65,535 iterations, so this device cannot judge it.",
                      subject_.pass.name, turns));
      AddOnce(result_.advice, "Give a smaller count, or check it on a GPU.");
    }
    return output;
  }

  // Notes each reason why an output that is within its bounds proves too little.
  void Weigh(std::size_t index) {
    const BoundPass& bound = Main().bound;
    const Evidence::Output& output = Main().evidence.outputs[index];
    const std::string name =
        fmt::format("{} of {}", bound.outputs[index].resource, subject_.pass.name);
    const bool guessed = HasMadeUp(MadeUpInput::Kind::Dispatch);
    if ((output.written == 0 && shown_[index]) || !subject_.shader.returns.empty()) return;
    result_.proved = std::min(result_.proved, output.Proved());
    if (output.written == 0) {
      return Doubt(
          fmt::format("Nothing was written to {}.", name),
          {guessed              ? "Give the real dispatch: --groups X,Y,Z"
           : bound.vertex_stage ? "Give inputs on which the mesh is in view, and passes the tests."
                                : "Give inputs on which it writes."});
    }
    if (output.has_gaps) {
      Doubt(fmt::format("Of {}, {} was written, with a {} that was guessed.", name,
                        Percent(output.written_share), guessed ? "dispatch" : "size"),
            {guessed ? "Give the real dispatch and size: --groups X,Y,Z --size WxH"
                     : "Give the real size: --size WxH",
             fmt::format("If the rest is meant to stay as it was, give that: --texture {}=FILE",
                         bound.outputs[index].resource)});
    }
    const bool too_wide = output.Proved() < result_.min_proved || output.proved == 0;
    if (too_wide && excused_ && excused_->outputs[index].Proved() >= result_.min_proved) {
      result_.notes.push_back(
          fmt::format("Of {}, {} is proved. It passes because {} would be but for the hazards that "
                      "are allowed.",
                      name, Percent(output.Proved()), Percent(excused_->outputs[index].Proved())));
    } else if (too_wide) {
      Doubt(fmt::format("Of what was written to {}, {} is proved, and a pass needs {}.{}", name,
                        Percent(output.Proved()), Percent(result_.min_proved),
                        WhereBoundsOpen(subject_, Main(), index)),
            AskForPlainerTextures(bound));
      if (output.Proved() >= kBarelyProved) {
        AddOnce(result_.advice, fmt::format("{} for less proof: --min-proved {:g}",
                                            result_.advice.empty() ? "Settle" : "Or settle",
                                            std::floor(100 * output.Proved()) / 100));
      }
    } else if (!shown_[index] && subject_.pass.expected.empty() &&
               (bound.has_zeros || HasMadeUp(MadeUpInput::Kind::Constant) ||
                HasMadeUp(MadeUpInput::Kind::Resource))) {
      Doubt(WhyNothingShows(output, name));
      if (result_.advice.empty()) result_.advice.emplace_back("Give values that are not zero.");
    }
  }

  const Subject& subject_;
  const Device* device_;
  Retain retain_;
  CheckResult& result_;
  bool is_short_;
  Search search_;
  Settled main_;
  dxbc::Activity activity_;          // of all the sets that are judged
  std::optional<Evidence> excused_;  // but for the hazards that are allowed
  bool hazard_is_settled_ = false;   // one counts, or is allowed
  std::vector<bool> shown_;          // whether any of them drew a picture in each output
};

// A job's passes in turn.
class JobCheck {
 public:
  JobCheck(const Job& job, const std::vector<CompiledShader>& shaders,
           const CheckSettings& settings)
      : job_(job), shaders_(shaders), settings_(settings), workspace_(job) {
    result.min_proved = settings.min_proved,
    result.strict = settings.strict || (job.strict && job.witness.empty());
    result.device.adapter = "none";
    std::vector<Stage> stages;
    for (std::size_t i = 0; i < shaders.size(); ++i)
      stages.push_back({job.passes[i], shaders[i].program});
    if (job.witness.empty()) CheckRanges(stages);
    result.warnings = CheckSpelling(job, shaders);
  }

  CheckResult Conclude() && {
    inquiry_.Conclude();
    std::ranges::stable_sort(result.hazards, {}, [](const FoundHazard& hazard) {
      return std::pair(hazard.allowed, hazard.reach);
    });
    if (!job_.witness.empty()) {
      result.doubts.clear();
      result.notes.push_back(fmt::format(
          "This job is a witness of the hazard {}. No other counts, and it needs no proof.",
          job_.witness));
    }
    return std::move(result);
  }

  void OnDevice(std::size_t index, const Device& device) {
    const Subject subject = SubjectOf(index);
    const bool is_read = !IsLast(index) || settings_.inspect || !subject.shader.returns.empty();
    PassCheck check(subject, &device, is_read ? Retain::Contents : Retain::Nothing,
                    settings_.effort, inquiry_, result);
    check.JudgeFurtherSets();
    Prediction& main = check.Main();
    Inspect(index, subject, main);
    KeepInputs(main.bound);
    check.HandOnVertices();
    for (std::size_t i = 0; i < main.written.size(); ++i) {
      const BoundPass::Output& output = main.bound.outputs[i];
      const int channels = output.is_uav || main.bound.invocation.mesh
                               ? 4
                               : DeclaredChannels(subject.shader.program, output.slot);
      if (channels < main.written[i].format.channels) {
        AddOnce(result.notes,
                fmt::format("{} is judged on {} alone, which is all that the shader declares.",
                            output.resource, std::string("RGBA", channels)));
      }
      HandOnPictures();
      check.JudgeMain(i);
      if (IsLast(index)) continue;
      workspace_.Keep(output.resource, std::make_shared<dxbc::Resource>(WithUndefinedFrom(
                                           channels, std::move(main.written[i]))));
    }
    check.Conclude();
    workspace_.KeepOnlyFor(index + 1, shaders_);
  }

  void OnCpu(std::size_t index) {
    const Subject subject = SubjectOf(index);
    PassCheck check(subject, nullptr, Retain::Nothing, settings_.effort, inquiry_, result);
    Prediction& main = check.Main();
    Inspect(index, subject, main);
    KeepInputs(main.bound);
    check.HandOnVertices();
    for (std::size_t i = 0; i < main.bound.outputs.size(); ++i) {
      const std::string& name = main.bound.outputs[i].resource;
      const Format& format = main.bound.resources.at(name)->format;
      const dxbc::Resource nominal = AsNominal(main.Output(i), format);
      OutputJudge judge(nominal);
      judge.Look(main.Output(i), nominal);
      main.judged.push_back(std::move(judge).Conclude());
      check.JudgeMain(i);
      if (IsLast(index)) continue;
      workspace_.Keep(name, std::make_shared<dxbc::Resource>(
                                AsStoredAndNominal(std::move(main.Output(i)), format)));
    }
    check.Conclude();
  }

  void OfCandidate(std::size_t index, const ImageFile& candidate) {
    const Subject subject = SubjectOf(index);
    PassCheck check(subject, nullptr, Retain::Nothing, settings_.effort, inquiry_, result);
    Prediction& main = check.Main();
    Inspect(index, subject, main);
    const std::size_t last = main.bound.outputs.size() - 1;
    if (IsLast(index)) {
      dxbc::Resource& allowed = main.Output(last);
      if (!candidate.has_alpha && allowed.format.channels == 4)
        result.notes.emplace_back("The candidate has no alpha, so alpha is not judged.");
      const dxbc::Resource actual =
          AsPictured(main.bound.outputs[last].resource, allowed, candidate);
      check.MeasureAgain();
      OutputJudge judge(actual);
      judge.Look(allowed, actual);
      main.judged.resize(last);
      main.judged.push_back(std::move(judge).Conclude());
      check.JudgeMain(last);
    } else {
      KeepInputs(main.bound);
      check.HandOnVertices();
      for (std::size_t i = 0; i <= last; ++i) {
        const std::string& name = main.bound.outputs[i].resource;
        workspace_.Keep(
            name, std::make_shared<dxbc::Resource>(
                      AsStored(std::move(main.Output(i)), main.bound.resources.at(name)->format)));
      }
    }
    check.Conclude();
  }

  CheckResult result;

 private:
  bool IsLast(std::size_t index) const { return index + 1 == job_.passes.size(); }

  Subject SubjectOf(std::size_t index) {
    const auto progress = [this, index](double share) {
      const auto passes = static_cast<double>(job_.passes.size());
      if (settings_.progress)
        settings_.progress(job_.passes[index].name, (static_cast<double>(index) + share) / passes);
    };
    return {job_.passes[index], shaders_[index], workspace_, progress};
  }

  void Inspect(std::size_t index, const Subject& subject, const Prediction& main) {
    AssessPass(subject, main.bound, main.written, result);
    if (IsLast(index) && settings_.inspect) settings_.inspect(subject, main);
  }

  // Later passes get the test data that this one was given.
  void KeepInputs(const BoundPass& bound) {
    for (const auto& [name, resource] : bound.resources) workspace_.Keep(name, resource);
  }

  // Of the outputs so far, which another is about to follow.
  void HandOnPictures() {
    for (std::size_t i = 0; i < result.outputs.size() && settings_.take_pictures; ++i) {
      CheckedOutput& output = result.outputs[i];
      if (output.expected.Empty()) continue;
      settings_.take_pictures(i, output);
      output.expected = output.actual = {}, output.widths = {};
      output.floats.numbers = std::vector<std::uint8_t>();
      output.readings.tiles.clear();
    }
  }

  const Job& job_;
  const std::vector<CompiledShader>& shaders_;
  const CheckSettings& settings_;
  Workspace workspace_;
  Inquiry inquiry_{job_, settings_, result};
};

}  // namespace

CheckResult CheckOnDevice(const Job& job, const std::vector<CompiledShader>& shaders,
                          const Device& device, const CheckSettings& settings) {
  JobCheck check(job, shaders, settings);
  try {
    for (std::size_t i = 0; i < job.passes.size(); ++i) check.OnDevice(i, device);
  } catch (const DeviceError& error) {
    check.result.error = error.what();
  }
  return std::move(check).Conclude();
}

CheckResult CheckOnCpu(const Job& job, const std::vector<CompiledShader>& shaders,
                       const CheckSettings& settings) {
  JobCheck check(job, shaders, settings);
  check.result.on_cpu_alone = true;
  for (std::size_t i = 0; i < job.passes.size(); ++i) check.OnCpu(i);
  return std::move(check).Conclude();
}

CheckResult CheckCandidate(const Job& job, const std::vector<CompiledShader>& shaders,
                           const ImageFile& candidate, const CheckSettings& settings) {
  JobCheck check(job, shaders, settings);
  check.result.of_candidate = true;
  for (std::size_t i = 0; i < job.passes.size(); ++i) check.OfCandidate(i, candidate);
  return std::move(check).Conclude();
}

}  // namespace glassproof
