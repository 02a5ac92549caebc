// One run of a pass on the CPU, and what it shows.
#pragma once

#include <cstddef>
#include <vector>

#include "check/proof.h"
#include "check/workspace.h"

namespace glassproof {

// A pass, and the state of its job before it.
struct Subject {
  const JobPass& pass;
  const CompiledShader& shader;
  Workspace& workspace;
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
  dxbc::Resource& Output(std::size_t index) {
    const BoundPass::Output& output = bound.outputs[index];
    return (output.is_uav ? outcome.uavs : outcome.targets).at(output.slot);
  }

  BoundPass bound;
  dxbc::Outcome outcome;
  Evidence evidence;
};

// A full run prints a line of progress now and then. Throws InputError.
Prediction Predict(const Subject& subject, BoundPass bound, Scale scale);

// Gives a prediction its evidence.
void Measure(const Subject& subject, Prediction& prediction);

// Whether they are of one kind and arise in one instruction.
bool SameCause(const dxbc::Hazard& a, const dxbc::Hazard& b);

}  // namespace glassproof
