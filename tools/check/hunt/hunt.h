// Looks for values that raise a hazard. It does a fixed amount of work, so it always finds the
// same.
#pragma once

#include <optional>
#include <vector>

#include "check/hunt/instability.h"
#include "check/hunt/moves.h"

namespace glassproof {

struct Catch {
  dxbc::Hazard hazard;
  Edits edits;  // none of which it can do without
  Move::Odds odds;
  std::optional<Instability> instability;
};

class Hunt {
 public:
  // `share` is of the work that a whole job may take.
  Hunt(Rig& rig, double share);

  void Run();
  // Says whether a hazard reaches the output.
  bool Try(const Move& move);

  // Each cause once, with the likeliest values that were found for it.
  const std::vector<Catch>& Catches() const { return catches_; }

 private:
  bool IsNews(const dxbc::Hazard& hazard, Move::Odds odds) const;
  void Keep(Catch found);
  Edits Simplified(Edits edits, dxbc::Hazard& hazard);
  void TryForInstability(const Move& move);

  Rig& rig_;
  double budget_, work_ = 0;
  std::vector<dxbc::Hazard> at_rest_;  // with no edit
  double proved_at_rest_ = -1;
  std::vector<Catch> catches_;
};

}  // namespace glassproof
