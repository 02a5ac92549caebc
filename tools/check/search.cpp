#include "check/search.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "check/coverage.h"
#include "check/draws.h"
#include "check/names.h"

namespace glassproof {
namespace {

// In instructions of one thread. Setting a trial up and weighing it costs about so many an element.
constexpr double kBudget = 40e6;
constexpr std::uint64_t kWorkOfAnElement = 24, kWorkOfATrial = 150'000;
constexpr double kBudgetForRefining = 12e6;      // after which trials go without
constexpr std::uint64_t kLongTrial = 8'000'000;  // whose full run would take minutes

// Adds `more`, and says whether it had anything new.
bool AddNews(dxbc::Activity& seen, const dxbc::Activity& more) {
  const std::vector<dxbc::Activity::Step> before = seen.steps;
  seen.Add(more);
  return !std::ranges::equal(before, seen.steps,
                             [](auto& a, auto& b) { return a.ran == b.ran && a.signs == b.signs; });
}

}  // namespace

Search::Search(std::vector<Subject> subjects, double min_proved, double effort)
    : subjects_(std::move(subjects)), min_proved_(min_proved), effort_(effort) {
  for (const Subject& subject : subjects_) {
    subject.workspace.AddKnobs(subject.pass, subject.shader, guesses_);
    seen_.emplace_back(subject.shader.program);
  }
  first_ = guesses_.Set(0);
  if (first_.empty()) return;
  for (int set = 0; set < 8 && (set < 2 || !Spent(0.3)); ++set) {
    if (set < 4 || !IsGood(*best_)) Consider(guesses_.Set(set), true);
  }
  Improve();
  if (subjects_.size() > 1) TryThresholds(), TryLargeIntegers();
  Widen();
}

// Two shaders may take both sides of a threshold, and yet disagree at it.
void Search::TryThresholds() {
  const Choice base = best_->choice;
  for (int knob = 0; knob < std::ssize(base) && !Spent(0.85); ++knob) {
    const Knob& one = guesses_.Knobs()[knob];
    for (int option = 0; option < std::min<int>(one.options, std::ssize(one.draws)); ++option) {
      const Draw& draw = one.draws[option];
      if (!draw.size && draw.low == draw.high && one.use.cases.contains(draw.low) &&
          sets_.size() < 32)
        Consider(Moved(base, {{knob}, option}), true);
    }
  }
}

// Two shaders may agree on small integers alone, if one has a mask or a narrower field.
void Search::TryLargeIntegers() {
  constexpr int kMostSets = 8;
  std::map<std::string, std::vector<int>> variables;
  for (int number = 0; const Knob& knob : guesses_.Knobs()) {
    if (knob.MayBeLarge()) variables[knob.name].push_back(number);
    ++number;
  }
  for (int count = 0; const auto& [name, knobs] : variables) {
    if (++count > kMostSets || Spent(1)) return;
    const Trial& trial = Try(Moved(best_->choice, {knobs, Knob::kLarge}));
    if (!trial.evidence.empty() && trial.evidence[0].activity.work < kLongTrial)
      sets_.push_back(&trial);
  }
}

// A short search goes on as a whole one would, until it has inputs that show something.
double Search::Effort() const { return best_ && IsGood(*best_) ? effort_ : std::max(effort_, 1.0); }

bool Search::Spent(double share) const {
  return static_cast<double>(work_) > share * Effort() * kBudget;
}

const Trial& Search::Try(const Choice& choice) {
  const auto [entry, is_new] = trials_.try_emplace(choice, Trial{choice});
  Trial& trial = entry->second;
  if (!is_new) return trial;
  double sum = 0;
  const bool refines = static_cast<double>(refining_) < Effort() * kBudgetForRefining;
  for (const Subject& subject : subjects_) try {
      BoundPass bound =
          subject.workspace.Bind(subject.pass, subject.shader, {guesses_, choice}, Scale::Trial);
      bound.invocation.refines = refines;
      Prediction prediction = Predict(subject, std::move(bound), Scale::Trial);
      work_ += kWorkOfATrial + prediction.evidence.activity.work;
      refining_ += prediction.evidence.activity.refining;
      for (std::size_t i = 0; i < prediction.bound.outputs.size(); ++i)
        work_ += kWorkOfAnElement * prediction.Output(i).written.size();
      sum += ScoreOf(subject, prediction.evidence);
      trial.sizes = prediction.bound.sizes;
      trial.evidence.push_back(std::move(prediction.evidence));
    } catch (const InputError&) {
      // It runs too long with these, or it cannot run at all, which the full run will say.
      work_ += static_cast<std::uint64_t>(kBudget / 20);
      trial.evidence.clear();
      return trial;
    }
  trial.score = sum / static_cast<double>(subjects_.size()) - Unlikeliness(choice);
  return trial;
}

// The weights only put these in order: to show something, to prove it, to be free of hazards, to
// reach all the code, to make a varied picture, and to be quick.
double Search::ScoreOf(const Subject& subject, const Evidence& evidence) const {
  double score = 0;
  for (const Evidence::Output& output : evidence.outputs) {
    score +=
        (12 * output.Shows() - 2 * output.has_gaps + output.written_share +
         std::min(std::log2(1.0 + output.written) / 6, 1.0) + 2 * std::min(output.variety, 0.6)) /
        static_cast<double>(evidence.outputs.size());
  }
  score += 4 * (evidence.Proved() >= min_proved_) + 2 * evidence.Proved();
  score += 0.5 * ProvesAmply(evidence);
  score -= evidence.HasHazard() ? 3.5 : 0;
  return score + 3 * Coverage(subject.shader, evidence.activity).Share() -
         0.4 * std::log2(1 + static_cast<double>(evidence.activity.work) / 1e6);
}

// What a set must gain to be worth more than the likeliest.
double Search::Unlikeliness(const Choice& choice) const {
  const bool asks_for_mips = std::ranges::any_of(subjects_, [](const Subject& subject) {
    return std::ranges::count(subject.shader.program.code, dxbc::Op::SampleB,
                              &dxbc::Instruction::op) > 0;
  });
  double of_sizes = 0, of_others = 0;
  for (std::size_t i = 0; i < choice.size(); ++i) {
    const Knob& knob = guesses_.Knobs()[i];
    if (choice[i] == 0) continue;
    if (knob.kind == Knob::Kind::Mips && asks_for_mips) of_sizes += 0.8;
    const bool usual = choice[i] > 0 && choice[i] < knob.usual;
    if (knob.use.use >= Use::Texel && (!usual || knob.use.use <= Use::Extent)) of_sizes += 0.8;
    of_others += knob.kind != Knob::Kind::Constant ? 0.15 : usual ? 0.02 : 0.1;
  }
  return std::min(of_sizes, 1.6) + std::min(of_others, 0.6);
}

bool Search::Proves(const Evidence& evidence) const {
  return !evidence.HasHazard() && std::ranges::any_of(evidence.outputs, &OutputProof::written) &&
         std::ranges::all_of(evidence.outputs, [this](const Evidence::Output& output) {
           return output.written == 0 || output.Proved() >= min_proved_;
         });
}

bool Search::Exercises(const Trial& trial) const {
  return !trial.evidence.empty() &&
         std::ranges::all_of(trial.evidence, [](const Evidence& evidence) {
           return !evidence.HasHazard() && evidence.activity.work < kLongTrial &&
                  std::ranges::all_of(evidence.outputs, [](const Evidence::Output& output) {
                    return output.Shows() && !output.has_gaps && output.variety > 0.35;
                  });
         });
}

// A trial only estimates what the full run will prove, so it needs a margin.
bool Search::ProvesAmply(const Evidence& evidence) const {
  return evidence.Proved() >= (min_proved_ + 2) / 3;
}

bool Search::IsGood(const Trial& trial) const {
  return Exercises(trial) && std::ranges::all_of(trial.evidence, [this](const Evidence& evidence) {
           return ProvesAmply(evidence);
         });
}

int Search::UnusualIn(const Choice& choice) const {
  int count = 0;
  for (std::size_t i = 0; i < choice.size(); ++i) count += choice[i] >= guesses_.Knobs()[i].usual;
  return count;
}

// An unusual value may bring a shader to life. It may not serve to prove more, or a small enough
// factor would make a pass of any noise.
bool Search::MayReplaceBest(const Choice& choice) const {
  return !best_ || !Exercises(*best_) || UnusualIn(choice) <= UnusualIn(best_->choice);
}

void Search::Consider(const Choice& choice, bool usual) {
  const Trial& trial = Try(choice);
  bool notable = usual;
  if (!best_ || (trial.score > best_->score + 0.05 && MayReplaceBest(choice)))
    best_ = &trial, notable = true;
  for (std::size_t i = 0; i < trial.evidence.size(); ++i) {
    dxbc::Activity unproved = seen_[i];
    // Between two shaders, a hazard in code that nothing else reached is worth knowing of too.
    const bool proves = Proves(trial.evidence[i]);
    if (proves || (subjects_.size() > 1 && sets_.size() < 48))
      notable |= AddNews(proves ? seen_[i] : unproved, trial.evidence[i].activity);
  }
  if (notable && !trial.evidence.empty() && std::ranges::count(sets_, &trial) == 0)
    sets_.push_back(&trial);
}

// The likeliest options first, and a whole variable before its parts.
std::vector<Search::Move> Search::MovesOf(const std::set<int>& knobs) const {
  const std::vector<Knob>& all = guesses_.Knobs();
  std::map<std::pair<Knob::Kind, std::string>, std::vector<int>> wholes;
  int most = 0;
  for (const int knob : knobs) {
    const bool constant = all[knob].kind == Knob::Kind::Constant;
    wholes[{all[knob].kind, constant ? all[knob].name : ""}].push_back(knob);
    most = std::max(most, all[knob].options);
  }
  std::vector<Move> moves;
  for (int option = 0; option < most; ++option) {
    for (const auto& [name, parts] : wholes) {
      if (parts.size() > 1) moves.push_back({parts, option});
    }
    for (const int knob : knobs) {
      if (option < all[knob].options) moves.push_back({{knob}, option});
    }
  }
  // What is known to turn a condition comes before all else.
  std::ranges::stable_partition(moves, [&](const Move& move) {
    const Knob& knob = all[move.knobs[0]];
    return knob.kind != Knob::Kind::Constant ||
           (move.knobs.size() == 1 && move.option < std::ssize(knob.draws) &&
            (knob.first.scalar == dxbc::Scalar::Bool ||
             knob.use.cases.contains(knob.draws[move.option].low)));
  });
  return moves;
}

Choice Search::Moved(Choice choice, const Move& move) const {
  for (const int knob : move.knobs) {
    if (move.option < guesses_.Knobs()[knob].options) choice[knob] = move.option;
  }
  return choice;
}

std::set<int> Search::KnobsBehind(std::size_t subject, const std::vector<int>& nodes) const {
  const CompiledShader& shader = subjects_[subject].shader;
  return guesses_.ReadBy(shader, shader.flow.Behind(nodes, [](auto&, auto&) { return true; }));
}

std::set<int> Search::KnobsOfHazards(const Trial& trial) const {
  std::set<int> knobs;
  for (std::size_t i = 0; i < trial.evidence.size(); ++i) {
    const dxbc::Dataflow& flow = subjects_[i].shader.flow;
    std::vector<int> nodes;
    for (const dxbc::Hazard& hazard : trial.evidence[i].hazards) {
      for (int node = 0; node < std::ssize(flow.nodes) && hazard.ReachesOutput(); ++node) {
        if (flow.nodes[node].at == hazard.taint.Origin()) nodes.push_back(node);
      }
    }
    if (nodes.empty()) continue;
    nodes.insert(nodes.end(), flow.conditions.begin(), flow.conditions.end());
    knobs.merge(KnobsBehind(i, nodes));
  }
  return knobs;
}

// Those behind its hazards, or else all.
std::set<int> Search::KnobsToBlame(const Trial& trial) const {
  std::set<int> knobs = KnobsOfHazards(trial);
  for (int knob = 0, any = !knobs.empty(); knob < std::ssize(first_) && !any; ++knob) {
    if (guesses_.Knobs()[knob].options > 1) knobs.insert(knob);
  }
  return knobs;
}

void Search::Improve() {
  for (const Trial* before = nullptr; best_ != before && !IsGood(*best_);) {
    before = best_;
    for (const Move& move : MovesOf(KnobsToBlame(*before))) {
      if (Spent(0.65) || IsGood(*best_)) return;
      if (const Choice moved = Moved(best_->choice, move); MayReplaceBest(moved)) Consider(moved);
    }
  }
}

// Those that could wake what ran in `base`, and has been idle in every set.
std::set<int> Search::KnobsOfIdleCode(const Trial& base) const {
  std::set<int> knobs;
  for (std::size_t i = 0; i < subjects_.size(); ++i) {
    const CompiledShader& shader = subjects_[i].shader;
    if (subjects_.size() == 1 && Coverage(shader, seen_[i]).missed.empty()) continue;
    dxbc::Activity activity = seen_[i];
    activity.Add(base.evidence[i].activity);
    std::vector<int> idle = IdleNodes(shader, activity);
    std::erase_if(idle, [&](int node) {
      const Word at = shader.flow.nodes[node].at;
      return !base.evidence[i].activity.steps[at].ran ||
             (&base != best_ && best_->evidence[i].activity.steps[at].ran);
    });
    knobs.merge(KnobsBehind(i, idle));
  }
  return knobs;
}

void Search::Widen() {
  for (std::size_t next = 0; next <= sets_.size() && !best_->evidence.empty(); ++next) {
    const Trial* base = next == 0 ? best_ : sets_[next - 1];
    std::set<int> knobs = KnobsOfIdleCode(*base);
    for (const Move& move : MovesOf(knobs)) {
      if (Spent(1)) return;
      if (std::ranges::none_of(move.knobs, [&](int knob) { return knobs.contains(knob); }))
        continue;
      const std::size_t known = sets_.size();
      Consider(Moved(base->choice, move));
      if (sets_.size() > known) knobs = KnobsOfIdleCode(*base);
    }
  }
}

std::vector<const Trial*> Search::Plausible() const {
  std::vector<const Trial*> plausible;
  for (const auto& [choice, trial] : trials_) {
    if (UnusualIn(choice) == 0 && !trial.evidence.empty()) plausible.push_back(&trial);
  }
  std::ranges::stable_sort(plausible, [](auto* a, auto* b) { return a->score > b->score; });
  return plausible;
}

// Zero, or another unusual value, may hide a hazard by hiding everything.
const Trial* Search::Without(const dxbc::Hazard& hazard) const {
  const Trial* best = nullptr;
  for (const auto& [choice, trial] : trials_) {
    if (trial.evidence.empty() || trial.evidence[0].Has(hazard) ||
        std::ranges::count(choice, Knob::kZero) > 0 ||
        std::ranges::none_of(trial.evidence[0].outputs, &OutputProof::written))
      continue;
    if (UnusualIn(choice) > 0 &&
        std::ranges::none_of(trial.evidence[0].outputs, &Evidence::Output::Shows))
      continue;
    if (!best || trial.score > best->score) best = &trial;
  }
  return best;
}

std::vector<Choice> Search::Rescaled(const Trial& trial) const {
  std::vector<Choice> choices;
  for (const Draw& magnitude : kOtherMagnitudes) {
    Choice choice = trial.choice;
    for (const int number : KnobsOfHazards(trial)) {
      const Knob& knob = guesses_.Knobs()[number];
      const auto draw = std::ranges::find_if(knob.draws, [&](const Draw& one) {
        return one.low == magnitude.low && one.high == magnitude.high;
      });
      if (draw != knob.draws.end() && knob.use.use <= Use::Exponent)
        choice[number] = static_cast<int>(draw - knob.draws.begin());
    }
    if (choice != trial.choice) choices.push_back(choice);
  }
  return choices;
}

// Puts back ever smaller runs of knobs, for as long as the hazard stays.
std::vector<int> Search::Causes(const dxbc::Hazard& hazard, const Choice& raising,
                                const Choice& clean) {
  Choice choice = raising;
  std::vector<int> causes = Differences(choice, clean);
  for (std::size_t run = (causes.size() + 1) / 2; causes.size() > 1; run = (run + 1) / 2) {
    for (std::size_t first = 0; first < causes.size() && run < causes.size() && !Spent(1.5);) {
      Choice fewer = choice;
      for (std::size_t i = first; i < std::min(first + run, causes.size()); ++i)
        fewer[causes[i]] = clean[causes[i]];
      if (const Trial& trial = Try(fewer);
          trial.evidence.empty() || !trial.evidence[0].Has(hazard)) {
        first += run;
      } else {
        causes = Differences(choice = fewer, clean);
      }
    }
    if (run == 1) break;
  }
  return causes;
}

std::vector<int> Differences(const Choice& a, const Choice& b) {
  std::vector<int> knobs;
  for (int knob = 0; knob < std::ssize(a); ++knob) {
    if (a[knob] != b[knob]) knobs.push_back(knob);
  }
  return knobs;
}

}  // namespace glassproof
