#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "check/guesses.h"
#include "judge/findings.h"
#include "reference/pipeline/execute.h"

namespace glassproof {

// A pass with all that its shader declares.
struct BoundPass {
  // A render target or a UAV.
  struct Output {
    dxbc::Resource& In(dxbc::Outputs& all) const {
      return (is_uav ? all.uavs : all.targets).at(slot);
    }
    std::vector<int> NodesIn(const dxbc::Dataflow& flow) const {  // one for each channel
      const auto& nodes = (is_uav ? flow.uavs : flow.targets).at(slot);
      return {nodes.begin(), nodes.end()};
    }

    bool is_uav;
    Word slot;
    std::string resource;  // its name in the job
    bool blank = true;     // it has no contents beforehand
  };

  dxbc::Invocation invocation;
  std::vector<Output> outputs;  // the last is SV_Target0, or else the first UAV
  std::map<std::string, std::shared_ptr<dxbc::Resource>> resources;  // by their names in the job

  Sizes sizes;
  std::vector<MadeUpInput> made_up;
  std::vector<std::string> notes;  // of what was given, but not as it stands
  bool partial = false;            // a trial that runs only a part of its dispatch
  bool has_zeros = false;          // some constant that it reads is zero, given or not
  bool steered = false;  // some constant that was given, or has an initialiser, picks what runs
};

// The made-up values of one run.
struct Guess {
  const Guesses& guesses;
  const Choice& choice;
};

// These fill in their part of `bound`, whose sizes must be known. They throw InputError.
void BindConstants(const JobPass& pass, const CompiledShader& shader, const Guess& guess,
                   BoundPass& bound);
void BindSamplers(const JobPass& pass, const CompiledShader& shader, BoundPass& bound);
void BindPixelInputs(const CompiledShader& shader, const Guess& guess, BoundPass& bound);

[[noreturn]] void UnknownName(const JobPass& pass, const char* kind, const std::string& name,
                              const std::vector<std::string>& real);

}  // namespace glassproof
