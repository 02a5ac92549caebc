// From a pixel shader's outputs to the targets: the depth and stencil tests, and blending. Where a
// sample may be drawn or not, it gets both results joined.
#pragma once

#include <cstddef>
#include <map>

#include "reference/machine/lanes.h"
#include "reference/pipeline/primitive.h"

namespace reference::dxbc {

// The channels of a target up to the last that the shader declares. The rest are undefined.
int DeclaredChannels(const Program& program, Word slot);

// Makes each of `targets` the part of a bound one that lies in `rows`.
void ShapeTargets(const Program& program, const Invocation& invocation, const Region& rows,
                  std::map<Word, Resource>& targets);

// One pixel of one primitive.
struct Fragment {
  int x = 0, y = 0;
  Maybe samples;
  Taint taint;  // of the tests that it has passed
};

class OutputMerger {
 public:
  // The targets are shaped, and get what they hold beforehand.
  OutputMerger(const Program& program, const Invocation& invocation, const Frame& frame,
               std::map<Word, Resource>& targets);

  // Whether the tests may come before the shader.
  bool TestsEarly() const { return tests_early_; }
  // Leaves the samples that pass. `written` is the shader's own depth, if it has one.
  void Test(Fragment& fragment, const Primitive& primitive, const Author& author,
            const Value* written = nullptr) const;
  // All that follows the shader.
  void Merge(Fragment fragment, const Primitive& primitive, const Author& author,
             const Lanes& lanes, int lane) const;

  // After a primitive that may be anywhere.
  void Spoil() const;
  // After the last primitive.
  void Resolve() const;

 private:
  Maybe TestDepth(const Value& depth, std::size_t element, const Author& author,
                  Taint& taint) const;
  Maybe TestStencil(std::size_t element, const Maybe& covered, const Maybe& front,
                    const Maybe& by_depth) const;
  Value Quantised(const Value& depth) const;
  Maybe ShadersCoverage(const Lanes& lanes, int lane) const;
  void WriteColor(Word slot, Resource& target, const Fragment& fragment, const Lanes& lanes,
                  int lane) const;

  const Program& program_;
  const Invocation& invocation_;
  const Frame& frame_;
  const PipelineState& state_;
  std::map<Word, Resource>& targets_;
  Resource *depth_ = nullptr, *stencil_ = nullptr;
  const Varying *depth_output_, *coverage_output_;
  bool tests_early_;
};

}  // namespace reference::dxbc
