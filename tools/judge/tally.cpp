#include "judge/tally.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

namespace glassproof {

void Tally::Add(const Judgement& judgement) {
  const PassResult& result = judgement.result;
  Add({result.pass, result.path, result.target, result.unit, result.worst_error}, judgement.widths);
}

void Tally::Add(const Tally& other) {
  for (const Row& row : other.rows_) Add(row.summary, row.widths);
}

void Tally::Add(const PassSummary& summary, const Widths& widths) {
  auto row = std::ranges::find_if(rows_, [&](const Row& known) {
    const PassSummary& s = known.summary;
    return s.pass == summary.pass && s.path == summary.path && s.target == summary.target;
  });
  if (row == rows_.end()) row = rows_.insert(row, {summary});
  row->summary.worst_error = std::max(row->summary.worst_error, summary.worst_error);
  row->widths.Add(widths);
}

std::vector<PassSummary> Tally::Summary(std::span<const std::string_view> passes) const {
  std::vector<PassSummary> summaries;
  for (const Row& row : rows_) {
    summaries.push_back(row.summary);
    summaries.back().median_width = row.widths.Quantile(0.5);
    summaries.back().p99_width = row.widths.Quantile(0.99);
  }
  std::ranges::stable_sort(summaries, {}, [&](const PassSummary& summary) {
    return std::ranges::find(passes, summary.pass) - passes.begin();
  });
  return summaries;
}

}  // namespace glassproof
