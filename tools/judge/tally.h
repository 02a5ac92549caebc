#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "judge/judge.h"

namespace glassproof {

// Gathers the judgements of a run by pass, path and target.
class Tally {
 public:
  void Add(const Judgement& judgement);
  void Add(const Tally& other);
  // In the order of `passes`, with any others last.
  std::vector<PassSummary> Summary(std::span<const std::string_view> passes) const;

 private:
  struct Row {
    PassSummary summary;
    Widths widths;
  };
  void Add(const PassSummary& summary, const Widths& widths);

  std::vector<Row> rows_;
};

}  // namespace glassproof
