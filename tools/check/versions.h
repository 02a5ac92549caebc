// The two sides of a comparison.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "check/stages.h"

namespace glassproof {

// A job of one pass.
struct Version {
  Job job;
  CompiledShader shader;
  std::shared_ptr<const VertexStage> vertex_stage;  // if it follows one
};

// Of its constants, resources, samplers and inputs.
void DropNames(JobPass& pass, const std::function<bool(const std::string& name)>& drops);

// A name that only the other shader has is no error.
void DropOthersNames(JobPass& pass, CompiledShader& shader, const JobPass& other_pass,
                     const CompiledShader& other);

// Lets both take the same inputs, though one lacks some or has renamed them.
void MatchNames(Version& before, Version& after);

}  // namespace glassproof
