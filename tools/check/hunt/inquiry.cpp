#include "check/hunt/inquiry.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "check/explain.h"
#include "check/hunt/hunt.h"
#include "reference/machine/leaning.h"

namespace glassproof {
namespace {

using Reach = FoundHazard::Reach;

constexpr std::size_t kMostFindings = 8, kMostUnlikely = 2, kMostDiagnosed = 12;  // of one pass

bool HasRanges(const Job& job) {
  return std::ranges::any_of(job.passes, [](const JobPass& pass) { return !pass.ranges.empty(); });
}

bool OnOneLine(const Place& a, const Place& b) {
  return a.file == b.file && a.line == b.line && (a.line > 0 || a.number == b.number);
}

}  // namespace

// A hazard, and how to come by it again.
struct Lead {
  FoundHazard found;
  dxbc::Hazard hazard;
  Choice choice;
  bool judged = false;  // it is of the run that is judged
  std::optional<Edits> edits;
  Move::Odds odds = Move::Odds::Texel;
  std::optional<Instability> instability;

  auto Rank() const {
    return std::tuple(found.allowed, found.reach, found.absorbed, odds,
                      hazard.taint.Level() == dxbc::Effect::Infinite, edits ? edits->size() : 0);
  }
};

class PassInquiry {
 public:
  PassInquiry(Inquiry& owner, const Subject& subject, Search& search, const Settled& settled)
      : owner_(owner),
        job_(owner.job_),
        subject_(subject),
        search_(search),
        settled_(settled),
        share_(std::max(1.0 / static_cast<double>(job_.passes.size()), 0.1)) {}

  std::optional<Evidence> Run() && {
    for (const Sighting& one : settled_.hazards) {
      // What only a run at full size raised has no simplest values.
      const bool is_vague = !one.judged && one.found.size.empty() && one.found.IsFinding() &&
                            Main().sizes.picture[0] > search_.Options().TrialSize()[0];
      leads_.push_back({one.found,
                        one.hazard,
                        one.choice,
                        one.judged,
                        {},
                        is_vague ? Move::Odds::Pair : Move::Odds::EndOfSlider});
    }
    AddUnsetVariables();
    if (owner_.settings_.hunts) AddInstability();
    if (job_.witness.empty()) HuntAndProve();
    for (Lead& lead : leads_) Weigh(lead.found), Demote(lead);
    std::ranges::stable_sort(leads_, {}, &Lead::Rank);
    const std::optional<Evidence> excused = WithoutAllowedPixels(WithAllowedLinesExact());
    Fold();
    for (std::size_t i = 0; i < leads_.size(); ++i) {
      Explain(leads_[i], i < kMostDiagnosed);
      owner_.result_.hazards.push_back(std::move(leads_[i].found));
    }
    if (const auto& pixel = owner_.settings_.trace;
        pixel && !subject_.pass.wanted && !subject_.shader.bytecode.empty()) {
      owner_.result_.traces.push_back(TraceOf(
          subject_, LogAt(subject_.shader.program, Main().invocation, (*pixel)[0], (*pixel)[1]),
          owner_.sources_));
    }
    if (!subject_.shader.bytecode.empty() && subject_.shader.source_lines)
      owner_.sources_.LinesOf(ToUtf8(subject_.pass.shader));
    return excused;
  }

 private:
  const BoundPass& Main() const { return settled_.prediction.bound; }
  BoundPass BoundAt(const Choice& choice, Scale scale) const {
    return subject_.workspace.Bind(subject_.pass, subject_.shader, {search_.Options(), choice},
                                   scale);
  }
  // Null if there can be none.
  Rig* RigOf(const Choice& choice) {
    std::unique_ptr<Rig>& rig = rigs_[choice];
    if (!rig) rig = std::make_unique<Rig>(subject_, Guess{search_.Options(), choice});
    return rig->IsWhole() ? rig.get() : nullptr;
  }

  // The compiler gives such a variable zero, so only the source shows it.
  void AddUnsetVariables() {
    for (const UnsetVariable& variable : subject_.shader.unset_variables) {
      const auto on_its_line = [&](Word at) {
        const Place place = PlaceOf(subject_, at);
        return place.file == variable.file && (place.line == variable.line || place.line == 0);
      };
      Word at = 0;
      while (at < subject_.shader.program.code.size() && !on_its_line(at)) ++at;
      if (at == subject_.shader.program.code.size()) continue;
      const dxbc::Hazard hazard{{dxbc::Effect::Possible, dxbc::HazardKind::UnwrittenRegister, at}};
      Lead& lead =
          leads_.emplace_back(Lead{Explained(subject_, hazard), hazard, settled_.choice, true});
      lead.found.reach = Reach::MadeUp, lead.found.place.line = variable.line;
      lead.found.cause = variable.name + " is read before it is set";
      lead.found.remark = "This compiler gives it zero. Another need not.";
    }
  }

  void AddInstability() {
    const Evidence& evidence = settled_.prediction.evidence;
    const auto is_undefined = [](const dxbc::Hazard& one) {
      return one.taint.Level() == dxbc::Effect::Undefined;
    };
    if (evidence.Proved() > 0.999 || std::ranges::any_of(evidence.hazards, is_undefined)) return;
    std::optional<Instability> found = FindInstability(subject_.shader, Main());
    if (!found) return;
    Lead lead{Explained(subject_, found->hazard), found->hazard, settled_.choice, true};
    if (!found->IsSerious()) {
      lead.found.reach = Reach::MadeUp, lead.odds = Move::Odds::Extreme;
    } else if (const std::string when = GuessedForGather(found->hazard.taint.Origin());
               !when.empty()) {
      lead.found.reach = Reach::MadeUp, lead.found.when = when, lead.odds = Move::Odds::Extreme;
    } else if (const Trial* stable = StableSet()) {
      lead.found.reach = Reach::MadeUp;
      lead.found.when = InWords(search_.Options(), settled_.choice,
                                Differences(settled_.choice, stable->choice), Main().sizes);
    }
    lead.instability = std::move(found);
    leads_.push_back(std::move(lead));
  }

  // A gather is mostly meant for a texture twice the size of its target, which a made-up one is
  // not.
  std::string GuessedForGather(Word at) const {
    const dxbc::Program& program = subject_.shader.program;
    const dxbc::Op op = program.code[at].op;
    if (op != dxbc::Op::Gather4 && op != dxbc::Op::Gather4Po) return "";
    const std::string& name = dxbc::BindingOf(program, program.code[at])->name;
    const bool guessed = std::ranges::count(Main().made_up, name, &MadeUpInput::name) > 0 &&
                         !subject_.workspace.Listed(name).size;
    return guessed ? name + " has the size of the target" : "";
  }

  // Of the usual ones that draw a picture, at a size at which the settled one is unstable too.
  const Trial* StableSet() const {
    const auto is_unstable = [this](const Choice& choice) {
      return FindInstability(subject_.shader, BoundAt(choice, Scale::Trial)).has_value();
    };
    if (settled_.choice.empty() || !is_unstable(settled_.choice)) return nullptr;
    for (int tried = 0; const Trial* set : search_.Plausible()) {
      if (set->choice == settled_.with_mips || std::ranges::count(set->choice, Knob::kZero) > 0 ||
          set->evidence[0].HasHazard() ||
          !std::ranges::all_of(set->evidence[0].outputs, &Evidence::Output::Shows))
        continue;
      if (!is_unstable(set->choice)) return set;
      if (++tried == 3) break;
    }
    return nullptr;
  }

  void HuntAndProve() {
    const bool proves = HasRanges(job_);
    const auto is_free = [](const Dial& dial) {
      return std::ranges::any_of(dial.parts, &Dial::Part::made_up);
    };
    if (!proves &&
        (!owner_.settings_.hunts || std::ranges::none_of(DialsOf(subject_, Main()), is_free)))
      return;
    Rig* rig = RigOf(settled_.choice);
    std::optional<Hunt> hunt;
    if (rig) hunt.emplace(*rig, share_ * owner_.settings_.effort).Run();
    if (proves) {
      const auto fails = [&](const Edits& edits) {
        return hunt && !edits.empty() &&
               hunt->Try({edits, AreInRanges(rig->Dials(), edits) ? Move::Odds::InRanges
                                                                  : Move::Odds::Texel});
      };
      NoteProof(
          ProveRanges(subject_, Main(), DialsOf(subject_, Main()), share_, fails, owner_.hulls_));
    }
    if (!hunt) return;
    for (const Catch& one : hunt->Catches()) {
      Lead& lead =
          leads_.emplace_back(Lead{Explained(subject_, one.hazard), one.hazard, settled_.choice,
                                   false, one.edits, one.odds, one.instability});
      FoundHazard& found = lead.found;
      found.in_ranges = one.odds == Move::Odds::InRanges;
      found.absorbed = found.reach == Reach::Absorbed;
      found.on_brink = found.reach == Reach::Possible;
      if (found.reach != Reach::Output || !found.in_ranges) found.reach = Reach::MadeUp;
      found.when = Describe(rig->Dials(), one.edits);
      if (const dxbc::Int3& size = rig->Size(); size != Main().sizes.picture)
        found.size = fmt::format("{}x{}", size[0], size[1]);
    }
  }

  void NoteProof(const RangeProof& proof) {
    for (const std::string& name : proof.open) AddOnce(owner_.open_, name);
    if (!proof.blocker || owner_.result_.blocker) return;
    owner_.result_.blocker = PlaceOf(subject_, *proof.blocker);
    owner_.undecided_ = fmt::format("at {}, {}", Describe(*owner_.result_.blocker), proof.why);
    if (!proof.in_the_way.empty())
      owner_.undecided_ += fmt::format(". It depends on {}, for which no range is given",
                                       fmt::join(proof.in_the_way, ", "));
  }

  bool IsAllowed(const Place& place, const std::string& kind) const {
    return subject_.pass.allowed.contains(kind) || owner_.sources_.Allows(place, kind);
  }

  // In a witness, one kind counts however it is come by, and no other does.
  void Weigh(FoundHazard& found) const {
    found.allowed =
        IsAllowed(found.place, found.kind) || (!job_.witness.empty() && found.kind != job_.witness);
    if (const auto& is_known = owner_.settings_.is_known; is_known && !found.allowed) {
      found.source = owner_.sources_.TextAt(found.place);
      found.allowed = found.known = is_known(found);
    }
    if (found.kind != job_.witness) return;
    if (job_.strict || (found.reach == Reach::MadeUp && !found.when.empty())) {
      found.absorbed = found.reach == Reach::Absorbed;
      found.on_brink = found.reach == Reach::Possible;
      found.reach = Reach::Output;
    }
  }

  // A value that spoils the whole picture would be seen at once, so no program is likely to send
  // it.
  void Demote(Lead& lead) const {
    if (lead.found.reach != Reach::MadeUp || lead.judged || lead.instability ||
        lead.odds == Move::Odds::Texel || search_.Best().empty())
      return;
    const std::vector<Evidence>& trial = search_.Try(settled_.choice).evidence;
    const std::size_t written = trial.empty() ? 0 : trial[0].outputs.back().written;
    if (written > 0 && 10 * lead.hazard.count >= 9 * written)
      lead.odds = std::max(lead.odds, Move::Odds::ZeroVector);
  }

  // One line and kind is one hazard, and so is all that one set of values brings about.
  void Fold() {
    std::vector<Lead> kept;
    std::size_t findings = 0, unlikely = 0;
    const auto has_room_for = [&](const Lead& lead) {
      const bool likely = lead.odds < Move::Odds::ZeroVector && !lead.found.absorbed;
      return (likely || ++unlikely <= kMostUnlikely) && ++findings <= kMostFindings;
    };
    for (Lead& lead : leads_) {
      const FoundHazard& found = lead.found;
      const auto same_line = [&](const Lead& other) {
        return other.found.kind == found.kind && OnOneLine(other.found.place, found.place) &&
               (!lead.judged || !other.judged || found.place.line > 0);
      };
      const auto same_values = std::ranges::find_if(kept, [&](const Lead& other) {
        return !found.when.empty() && other.found.when == found.when &&
               other.found.allowed == found.allowed;
      });
      if (std::ranges::any_of(kept, same_line)) continue;
      if (same_values != kept.end()) {
        std::vector<Place>& alike = same_values->found.alike;
        const auto is_there = [&](const Place& place) { return OnOneLine(place, found.place); };
        if (!is_there(same_values->found.place) && std::ranges::none_of(alike, is_there))
          alike.push_back(found.place);
      } else if (!found.IsFinding() || lead.judged || has_room_for(lead)) {
        kept.push_back(std::move(lead));
      }
    }
    leads_ = std::move(kept);
  }

  std::optional<Evidence> WithAllowedLinesExact() const {
    const auto allowed = std::ranges::find_if(leads_, [](const Lead& lead) {
      return lead.instability && lead.judged && lead.found.allowed;
    });
    if (allowed == leads_.end() || !job_.witness.empty()) return {};
    // Further hashes are on allowed lines too. Without lines, all such instructions stand for one.
    const dxbc::Program& program = subject_.shader.program;
    const Place& line = allowed->found.place;
    std::vector<bool> exact;
    for (Word at = 0; at < program.code.size(); ++at) {
      const Place place = PlaceOf(subject_, at);
      const bool alike = program.code[at].op == program.code[allowed->hazard.taint.Origin()].op;
      exact.push_back(OnOneLine(place, line) || (alike && IsAllowed(place, "unstable")));
    }
    BoundPass bound = Main();
    dxbc::Leaning device(program, bound.invocation, dxbc::Lean::Nearest, exact);
    bound.invocation.observer = &device;
    return Predict(subject_, std::move(bound), Scale::Full, [](dxbc::Outputs&) {}).evidence;
  }

  // A pixel with an allowed NaN, or the like, has no bounds, and is meant to have none.
  std::optional<Evidence> WithoutAllowedPixels(std::optional<Evidence> evidence) const {
    for (const Lead& lead : leads_) {
      if (!lead.judged || !lead.found.allowed || lead.instability || !lead.hazard.ReachesOutput())
        continue;
      if (!evidence) evidence = settled_.prediction.evidence;
      for (Evidence::Output& output : evidence->outputs)
        output.proved =
            std::min(output.written, output.proved + lead.hazard.count / evidence->outputs.size());
    }
    return evidence;
  }

  // A whole dispatch would be run twice more, on one core.
  bool IsQuickToLog() const {
    return dxbc::ComesInBands(subject_.shader.program) ||
           settled_.prediction.evidence.activity.work < 4'000'000;
  }

  void Explain(Lead& lead, bool in_full) {
    FoundHazard& found = lead.found;
    const std::string cause = found.cause;
    Rig* rig = in_full && cause.empty() ? RigOf(lead.choice) : nullptr;
    const Edits edits = lead.edits.value_or(Edits());
    // What the judged run shows at its own size may not show at a trial's.
    dxbc::Hazard in_rig = lead.hazard;
    if (rig && lead.instability && lead.judged) {
      const std::optional<Instability> again = FindInstability(subject_.shader, rig->Bind({}));
      if (!again || again->IsSerious() != lead.instability->IsSerious()) rig = nullptr;
    } else if (double work = 0; rig && !lead.edits) {
      const std::vector<dxbc::Hazard> hazards = rig->HazardsOf({}, work);
      const auto again = std::ranges::find(hazards, lead.hazard.taint, &dxbc::Hazard::taint);
      if (again == hazards.end()) {
        rig = nullptr;
      } else {
        in_rig = *again;
      }
    }

    const dxbc::Program& program = subject_.shader.program;
    if (lead.instability) {
      Diagnose(subject_, *lead.instability, owner_.sources_, found);
    } else {
      const bool in_main = lead.judged && in_full && cause.empty() && IsQuickToLog();
      const bool in_other_run = in_full && cause.empty() && dxbc::ComesInBands(program);
      Diagnose(subject_, lead.hazard,
               in_main ? LogHazard(program, Main().invocation, lead.hazard)
               : rig   ? LogHazard(program, rig->Bind(edits).invocation, in_rig)
               : in_other_run
                   ? LogHazard(program, BoundAt(lead.choice, Scale::Full).invocation, lead.hazard)
                   : dxbc::ThreadLog(),
               owner_.sources_, found);
    }
    if (!cause.empty()) found.cause = cause;
    const bool is_warning =
        found.reach == Reach::Absorbed || (found.reach == Reach::Possible && lead.judged);
    if (!in_full || found.allowed || is_warning || !job_.witness.empty() ||
        !owner_.settings_.save_witness)
      return;
    Job witness = rig ? rig->WitnessOf(edits) : UpToThisPass();
    witness.witness = found.kind;
    witness.strict =
        !lead.hazard.ReachesOutput() || (lead.instability && !lead.instability->IsSerious());
    found.witness = owner_.settings_.save_witness(witness);
  }

  Job UpToThisPass() const {
    Job job = job_.as_given ? *job_.as_given : job_;
    job.passes.resize(std::min(subject_.pass.number + 1, job.passes.size()));
    if (job.usual_side != Job().usual_side) job.size = subject_.workspace.Size();
    JobPass& pass = job.passes.back();
    if (!job.from_file && pass.depth.empty() && (pass.vertex || !pass.draw.file.empty()))
      pass.depth = "SV_Depth", pass.state.depth_test = dxbc::Comparison::LessEqual;
    return job;
  }

  Inquiry& owner_;
  const Job& job_;
  const Subject& subject_;
  Search& search_;
  const Settled& settled_;
  double share_;
  std::map<Choice, std::unique_ptr<Rig>> rigs_;
  std::vector<Lead> leads_;
};

std::optional<Evidence> Inquiry::Add(const Subject& subject, Search& search,
                                     const Settled& settled) {
  return PassInquiry(*this, subject, search, settled).Run();
}

void Inquiry::Conclude() {
  for (const Place& place : result_.unreached) sources_.TextAt(place);
  result_.sources = sources_.All();
  if (!HasRanges(job_) || !job_.witness.empty() || !result_.error.empty()) return;
  const auto raised = std::ranges::find_if(
      result_.hazards, [](const FoundHazard& hazard) { return hazard.reach == Reach::Output; });
  result_.hazard_free = raised == result_.hazards.end() && !result_.blocker;
  if (raised != result_.hazards.end()) {
    result_.blocker.reset();
    result_.of_ranges =
        fmt::format("An input in the ranges raises a hazard, at {}{}.", Describe(raised->place),
                    raised->when.empty() ? "" : ": " + raised->when);
  } else if (result_.blocker) {
    result_.of_ranges = fmt::format("Not decided: {}.", undecided_);
  } else {
    result_.of_ranges = "Proved: no input in the ranges can raise a hazard.";
    if (!open_.empty())
      result_.of_ranges += fmt::format(
          " With no range given, {} may be any colour from 0 to 1, or any other number up to a "
          "million either way.",
          fmt::join(open_, ", "));
  }
}

}  // namespace glassproof
