// Looks for made-up inputs that exercise a pass, by trying sets of them at a small size. It does a
// fixed amount of work, so the same command always finds the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "check/prediction.h"

namespace glassproof {

struct Trial {
  Choice choice;
  std::vector<Evidence> evidence;  // of each subject; none if it could not be run
  Sizes sizes;
  double score = -1e9;
};

class Search {
 public:
  // Several subjects get the same inputs. For those it goes on until every clamp and comparison has
  // gone both ways, and for one only until all of its code has reached an output.
  // `effort` is its share of the usual work.
  Search(std::vector<Subject> subjects, double min_proved, double effort = 1);

  const Guesses& Options() const { return guesses_; }
  const Choice& Best() const { return best_ ? best_->choice : first_; }
  // The usual sets, and then each that did something which none before it had. The best is one.
  const std::vector<const Trial*>& Sets() const { return sets_; }
  // All that ran with such values as a real program might give, the best first.
  std::vector<const Trial*> Plausible() const;

  const Trial& Try(const Choice& choice);
  double ScoreOf(const Subject& subject, const Evidence& evidence) const;
  bool MayReplaceBest(const Choice& choice) const;
  // Whether a run with these inputs would count as a proof of what it reached.
  bool Proves(const Evidence& evidence) const;

  // The best trial that wrote something and did not raise the hazard, if there is one.
  const Trial* Without(const dxbc::Hazard& hazard) const;
  // The fewest knobs by which `raising` must differ from `clean` to raise a hazard.
  std::vector<int> Causes(const dxbc::Hazard& hazard, const Choice& raising, const Choice& clean);
  // A trial's set, with the floats behind its hazards at each of the other magnitudes.
  std::vector<Choice> Rescaled(const Trial& trial) const;

 private:
  struct Move {
    std::vector<int> knobs;
    int option;
  };

  double Effort() const;
  bool Spent(double share) const;
  bool Exercises(const Trial& trial) const;
  bool ProvesAmply(const Evidence& evidence) const;
  int UnusualIn(const Choice& choice) const;
  bool IsGood(const Trial& trial) const;
  double Unlikeliness(const Choice& choice) const;
  void Consider(const Choice& choice, bool usual = false);
  std::vector<Move> MovesOf(const std::set<int>& knobs) const;
  Choice Moved(Choice choice, const Move& move) const;
  std::set<int> KnobsBehind(std::size_t subject, const std::vector<int>& nodes) const;
  std::set<int> KnobsOfHazards(const Trial& trial) const;
  std::set<int> KnobsToBlame(const Trial& trial) const;
  std::set<int> KnobsOfIdleCode(const Trial& base) const;
  void Improve();
  void TryThresholds();
  void TryLargeIntegers();
  void Widen();

  std::vector<Subject> subjects_;
  double min_proved_, effort_;
  Guesses guesses_;
  Choice first_;
  std::map<Choice, Trial> trials_;
  const Trial* best_ = nullptr;
  std::vector<const Trial*> sets_;
  std::vector<dxbc::Activity> seen_;  // in the sets that prove something, for each subject
  std::uint64_t work_ = 0, refining_ = 0;
};

// The knobs in which two choices differ.
std::vector<int> Differences(const Choice& a, const Choice& b);

}  // namespace glassproof
