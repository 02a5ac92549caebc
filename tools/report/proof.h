#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "judge/findings.h"
#include "judge/verdict.h"

namespace glassproof {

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

  Worst worst_;
  std::vector<Worst> weak_;  // the scenes whose passing does not count
  bool all_weak_are_random_ = true;
  std::size_t scenes_ = 0;
  std::vector<ShaderEdit> edits_;
};

}  // namespace glassproof
