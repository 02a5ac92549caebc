// Proves that no values in the declared ranges raise a hazard, by running the shader on the ranges
// themselves. Where the bounds of a box of values are too wide to tell, the box is halved.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/hunt/dials.h"

namespace glassproof {

// All that earlier passes may have written, by resource or semantic.
using Hulls = std::map<std::string, dxbc::Value4>;

struct RangeProof {
  std::optional<Word> blocker;  // none if it is proved
  std::string why;              // "its result may be NaN or infinite"
  // The inputs that have no range and were taken to be any likely number, and those of them that
  // the blocker depends on.
  std::vector<std::string> open, in_the_way;
  int boxes = 0;
};

// `fails` is given values in the ranges that seem to raise a hazard, and says whether they do.
// `share` is of the work that a whole job may take.
RangeProof ProveRanges(const Subject& subject, const BoundPass& bound,
                       const std::vector<Dial>& dials, double share,
                       const std::function<bool(const Edits&)>& fails, Hulls& hulls);

}  // namespace glassproof
