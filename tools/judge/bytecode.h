// A recorded pass's own bytecode as an oracle, as a second opinion on a failure, and as the source
// of its hazards.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "judge/output.h"
#include "reference/dxbc/program.h"

namespace glassproof {

dxbc::Resource ResourceOf(const Readback& readback);

// What some bytecode draws in the place of a pass's own, in a window that it covers at least.
class Execution {
 public:
  // With `exact_filter`, textures are filtered without error. Throws dxbc::Refusal.
  Execution(std::string_view bytecode, const Invoker& invoker, const Region& window,
            bool exact_filter = false);

  bool Wrote(int x, int y) const;
  dxbc::Taint WorstAt(int x, int y) const;
  // It must outlive this.
  Expectation Expected() const { return ExpectationOf(output_, output_.format); }
  const dxbc::Program& Code() const { return program_; }

 private:
  dxbc::Program program_;
  dxbc::Resource output_;
};

// Has an oracle expect, within `region`, what some bytecode draws, which must outlive it.
void HoldTo(Oracle& oracle, std::string_view bytecode, const Invoker& invoker,
            const Region& region);

// If a judgement is a failure, runs the pass's bytecode to see whose fault it is.
//
// An edited shader may fail only because it leaves more to the texture filter than the reference
// does. It then passes after all, if the GPU drew what the bytecode allows, and the bytecode with
// an exact filter agrees with the reference.
void ConsultBytecode(const RecordedPass& pass, const Criteria& criteria,
                     std::span<const Drawing> drawings, std::vector<Judgement>& judgements);

// Makes a failure of a hazard that reaches a pixel, however this device drew it. A pass whose
// `output` is very large is not executed.
void FailOnHazard(const RecordedPass& pass, const Region& output, PassResult& result);

// Whether it uses group memory and has a hazard. Writing past that memory crashes a software
// driver.
bool MayOverrunMemory(const RecordedPass& pass, const Region& output);

}  // namespace glassproof
