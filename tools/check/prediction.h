// One run of a pass on the CPU, and what it shows.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "check/proof.h"
#include "check/workspace.h"
#include "judge/check_result.h"

namespace glassproof {

inline constexpr Word kBudgetOfATrial = 1 << 15;  // instructions of one thread

// A pass, and the state of its job before it.
struct Subject {
  const JobPass& pass;
  const CompiledShader& shader;
  Workspace& workspace;
  std::function<void(double share)> progress;  // of a full run; it may be empty
};

// What is kept of a run once its pixels are gone.
struct Evidence {
  struct Output : OutputProof {
    bool Shows() const { return written > 0 && !flat && !sparse; }
    bool sparse =
        false;  // many threads choose where to write, and only a handful of places are written
    bool is_flag = false;   // any one thread can set it, which hides what the others found
    bool has_gaps = false;  // a UAV that was blank has texels that the guessed dispatch left so
    double written_share = 1;
  };

  double Proved() const;   // in the worst output
  bool HasHazard() const;  // that reaches an output
  bool Has(const dxbc::Hazard& hazard) const;

  std::vector<Output> outputs;  // in the order of the bound pass's
  std::vector<dxbc::Hazard> hazards;
  dxbc::Activity activity;
};

struct Prediction {
  dxbc::Resource& Output(std::size_t index) { return bound.outputs[index].In(outcome); }

  BoundPass bound;
  dxbc::Outcome outcome;
  Evidence evidence;

  // If a device ran it too, for each output.
  std::vector<dxbc::Resource> written;
  std::vector<CheckedOutput> judged;
};

// With `visit`, the outputs go there, perhaps in bands, and are not kept. Throws InputError.
Prediction Predict(const Subject& subject, BoundPass bound, Scale scale,
                   const std::function<void(dxbc::Outputs& part)>& visit = {});

// Gives a prediction its evidence.
void Measure(const Subject& subject, Prediction& prediction);

// Whether they are of one kind and arise in one instruction.
bool SameCause(const dxbc::Hazard& a, const dxbc::Hazard& b);

}  // namespace glassproof
