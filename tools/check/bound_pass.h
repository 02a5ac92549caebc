#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "check/guesses.h"
#include "judge/findings.h"
#include "reference/pipeline/execute.h"

namespace glassproof {

struct VertexStage;

// A pass with all that its shader declares.
struct BoundPass {
  // A target, a UAV or its counter, or an output of a vertex shader.
  struct Output {
    dxbc::Resource& In(dxbc::Outputs& all) const {
      return (is_uav ? all.uavs : all.targets).at(slot);
    }
    // One for each channel, or none if the shader does not compute it.
    std::vector<int> NodesIn(const dxbc::Dataflow& flow) const {
      const auto& all = is_uav ? flow.uavs : flow.targets;
      const auto nodes = all.find(is_resolve ? slot - dxbc::kResolvedSlots : slot);
      return nodes == all.end() ? std::vector<int>()
                                : std::vector(nodes->second.begin(), nodes->second.end());
    }
    bool IsCounter() const { return is_uav && slot >= dxbc::kUavSlots; }
    bool IsReadBy(const dxbc::Program& program) const {
      return is_uav && (IsCounter() || program.uavs.at(slot).read);
    }

    bool is_uav;
    Word slot;
    std::string resource;  // its name in the job
    bool blank = true;     // it has no contents beforehand
    bool is_resolve = false;
  };

  dxbc::Invocation invocation;
  std::vector<Output> outputs;  // the last is SV_Target0, or else the first UAV
  std::map<std::string, std::shared_ptr<dxbc::Resource>> resources;  // by their names in the job
  std::shared_ptr<const VertexStage> vertex_stage;  // of a pixel shader that follows one
  bool indirect = false;                            // of a dispatch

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
// A vertex shader's made-up matrices are a camera that sees `sample`.
void BindConstants(const JobPass& pass, const CompiledShader& shader, const Guess& guess,
                   BoundPass& bound, std::shared_ptr<const dxbc::Mesh> sample = nullptr);
void BindSamplers(const JobPass& pass, const CompiledShader& shader, BoundPass& bound);

// One number that a pass sets, and where it goes.
struct GivenNumber {
  std::string name;   // among the pass's constants
  std::size_t index;  // among the numbers of that
  Word slot;
  const dxbc::Constant& constant;
};
// Throws InputError for a name that the shader lacks, or that has another count of numbers.
std::vector<GivenNumber> GivenNumbers(const JobPass& pass, const dxbc::Program& program);

// Each variable that the shader reads, whole, as a job would set it.
std::map<std::string, std::vector<double>> ConstantsOf(const CompiledShader& shader,
                                                       const BoundPass& bound);

[[noreturn]] void UnknownName(const JobPass& pass, const char* kind, const std::string& name,
                              const std::vector<std::string>& real);

}  // namespace glassproof
