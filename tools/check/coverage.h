// Which of a shader's instructions some runs put to the test.
#pragma once

#include <cstddef>
#include <vector>

#include "check/compiled_shader.h"
#include "reference/machine/activity.h"

namespace glassproof {

// Of the instructions that compute, store or test something, those that ran and reached an output.
// A result does not reach it through a product with zero, a side that is never chosen, or a clamp
// that always acts.
struct Coverage {
  Coverage(const CompiledShader& shader, const dxbc::Activity& activity);

  double Share() const { return counted == 0 ? 1 : 1 - 1.0 * missed.size() / counted; }

  std::size_t counted = 0;
  std::vector<Word> missed;
};

// The nodes of any kind that got through to one of `ends` in those runs.
std::vector<bool> Bearing(const CompiledShader& shader, const dxbc::Activity& activity,
                          std::vector<int> ends, bool strict = false);

// The nodes that ran, but never did some of what they can: a comparison that went one way, for one.
std::vector<int> IdleNodes(const CompiledShader& shader, const dxbc::Activity& activity);

// The instructions of a shader that could not show in its outputs, and that `other` does not have
// too. If two shaders have none, what they drew was a test of all that differs between them.
std::vector<Word> UntestedDifferences(const CompiledShader& shader, const dxbc::Activity& activity,
                                      const CompiledShader& other, const dxbc::Activity& of_other);

}  // namespace glassproof
