#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "judge/verdict.h"

namespace glassproof {

// Shares of a pass's pixels. Below the first, a scene is pointed out. Below the second, its passing
// does not count: some fixtures magnify rounding on purpose, and prove as little as 0.6.
inline constexpr double kWellProved = 0.9, kBarelyProved = 0.5;

// Rounded down, so that nothing short of all is "100%".
std::string Percent(double share);

// How much a run's passing shows: how narrow its intervals were, and whether the edits ran.
class Proof {
 public:
  void Add(const nlohmann::ordered_json& scene);
  void Add(const ShaderEdit& edit);

  // Why it shows too little, and what to give next. Empty if it shows enough. Another shard may
  // run the edits that a `shard` does not.
  std::string Doubts(bool shard) const;

  nlohmann::ordered_json ToJson() const;  // the fields "proved", "least_proved" and "edits"
  std::string InWords() const;            // whole lines
  static std::string InWords(const nlohmann::ordered_json& scene);

 private:
  struct Worst {
    std::string InWords() const;

    double proved = 1;
    std::string scene, pass;
  };
  static Worst WorstOf(const nlohmann::ordered_json& scene);
  bool Measured() const { return measured_ > 0 && unmeasured_ == 0; }

  Worst worst_;
  std::vector<Worst> weak_;  // the scenes whose passing does not count
  bool all_weak_are_random_ = true;
  std::size_t measured_ = 0, unmeasured_ = 0;  // scenes: a results.json need not have the figure
  std::vector<ShaderEdit> edits_;
};

}  // namespace glassproof
