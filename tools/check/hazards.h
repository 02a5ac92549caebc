// Tells the hazards of a shader from those of some value that was made up for it.
#pragma once

#include <functional>
#include <vector>

#include "check/search.h"
#include "judge/findings.h"

namespace glassproof {

struct Sighting {
  FoundHazard found;
  dxbc::Hazard hazard;
  Choice choice;
  bool judged;  // it is of the run that is judged
};

// The run of a pass that is judged at full size.
struct Settled {
  Choice choice;
  Choice with_mips;  // the same, with those that were left out because they changed nothing
  Prediction prediction;
  std::vector<Sighting> hazards;
};

// Runs the search's best set at full size. If that shows a hazard or a lack of proof which its
// trial did not, a few more sets are run.
Settled Settle(const Subject& subject, Search& search,
               const std::function<Prediction(BoundPass bound)>& run_in_full);

}  // namespace glassproof
