// The two sides of a comparison.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "check/stages.h"

namespace glassproof {

// A job of one pass.
struct Version {
  Job job;
  CompiledShader shader;
  std::shared_ptr<const VertexStage> vertex_stage;  // if it follows one
};

// A job as LoadStages leaves it.
struct LoadedJob {
  Job job;
  std::vector<CompiledShader> shaders;
};

// One of its passes as a job.
Version StageOf(const LoadedJob& loaded, std::size_t index);
// Whether each pass of the one has a pass of the other in its place, of the same stage.
bool AreAligned(const LoadedJob& a, const LoadedJob& b);

// Of its constants, resources, samplers and inputs.
void DropNames(JobPass& pass, const std::function<bool(const std::string& name)>& drops);

// A name that only the other shader has is no error.
void DropOthersNames(JobPass& pass, CompiledShader& shader, const JobPass& other_pass,
                     const CompiledShader& other);

// Lets both take the same inputs, though one lacks some or has renamed them.
void MatchNames(Version& before, Version& after);
// The same for each pass of two jobs that are aligned.
void MatchNames(LoadedJob& before, LoadedJob& after);

// What both use, and look for in other places: "scene from t0 to t1".
std::vector<std::string> MovedInputs(const dxbc::Program& before, const dxbc::Program& after);
// The same for what the program's draw or dispatch, or a stage that is not in the job, counts on.
std::vector<std::string> MovedInterface(const JobPass& pass, const dxbc::Program& before,
                                        const dxbc::Program& after);

// The semantic of an input that both read, and interpolate differently, if there is one.
std::string OtherInterpolation(const dxbc::Program& before, const dxbc::Program& after);
// The textures whose mip only one of them leaves to the derivatives.
std::set<std::string> MipsChosenOtherwise(const dxbc::Program& before, const dxbc::Program& after);
// Whether as many instructions of each have a minimum precision.
bool HaveOnePrecision(const dxbc::Program& before, const dxbc::Program& after);

// Some samples of a texture have gone from the old shader's sampler in one slot to another.
struct SamplerChange {
  std::string texture;
  Word from, to;
};
std::vector<SamplerChange> SamplerChanges(const dxbc::Program& before, const dxbc::Program& after);

}  // namespace glassproof
