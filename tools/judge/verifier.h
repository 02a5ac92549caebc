// Recorded passes and their oracles in, verdicts out. Nothing here knows what is being drawn.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "judge/judge.h"
#include "judge/provenance.h"

namespace glassproof {

class Verifier {
 public:
  // Shows that each input of the pass is the image that the oracle expects, and then holds what the
  // pass drew to the oracle's intervals. Gives a result for each readback, or one for a wrong
  // input. `provenance` learns what the output now holds. A failure has pictures if `pictures`.
  std::vector<Judgement> Check(const RecordedPass& pass, const Oracle& oracle,
                               Provenance& provenance, bool pictures);

  // A check that has passed is not made again on the same pixels, until it is forgotten.
  void Forget() { passed_.clear(); }
  void StopRemembering() { remembering_ = false; }

 private:
  std::vector<Judgement> JudgePixels(const RecordedPass& pass, const Oracle& oracle,
                                     const Provenance& provenance, bool pictures);

  std::unordered_map<std::uint64_t, Judgement> passed_;
  bool remembering_ = true;
};

}  // namespace glassproof
