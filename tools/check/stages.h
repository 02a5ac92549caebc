// A draw is judged as two passes: its vertex shader, and then all that follows it.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "check/bound_pass.h"

namespace glassproof {

// A vertex shader is told the pixel shader that follows it, if there is one.
using ShaderLoader =
    std::function<CompiledShader(const JobPass& pass, const CompiledShader* pixel)>;

// Makes two passes of each that has a vertex shader and draws, and returns a shader for each pass.
// One that writes only depth gets a pixel shader that does nothing. Throws InputError.
std::vector<CompiledShader> LoadStages(Job& job, const ShaderLoader& load);

// Stands for the pixel shader of a draw that has none.
CompiledShader NoPixelShader();

// How a vertex shader computes SV_Position, which it must have.
struct PositionCode {
  explicit PositionCode(const CompiledShader& shader);

  Word author = dxbc::kPrecisePosition;  // as in dxbc::Author
  Word last = 0;                         // of its instructions
};

// The first of those passes, as the second needs it.
struct VertexStage {
  // Runs it. Throws InputError.
  VertexStage(const JobPass& of_pass, const CompiledShader& of_shader, BoundPass as_bound);

  JobPass pass;
  CompiledShader shader;
  BoundPass bound;
  std::shared_ptr<const dxbc::ShadedMesh> vertices;
  Word position_at = 0;  // the last instruction that computes SV_Position
};

}  // namespace glassproof
