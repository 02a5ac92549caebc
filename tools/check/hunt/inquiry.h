// All that is found of a job's hazards beyond the runs that are judged: the search for more,
// instability, the proof over ranges, and for each hazard its cause and its witness.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/check.h"
#include "check/hazards.h"
#include "check/hunt/range_proof.h"
#include "check/hunt/wording.h"

namespace glassproof {

class Inquiry {
 public:
  Inquiry(const Job& job, const CheckSettings& settings, CheckResult& result)
      : job_(job), settings_(settings), result_(result) {}

  // Of each pass in turn, before its outputs are kept. If a hazard is allowed, it returns
  // what would be proved but for that.
  std::optional<Evidence> Add(const Subject& subject, Search& search, const Settled& settled);
  void Conclude();

 private:
  friend class PassInquiry;

  const Job& job_;
  const CheckSettings& settings_;
  CheckResult& result_;
  Sources sources_;
  Hulls hulls_;
  std::vector<std::string> open_;  // inputs that the proof took to be any likely number
  std::string undecided_;          // why, in the first pass that is
};

}  // namespace glassproof
