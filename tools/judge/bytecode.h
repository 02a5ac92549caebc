// A shader's own bytecode as an oracle, and as a second opinion on a failure.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/machine/resource.h"
#include "judge/judge.h"

namespace glassproof {

namespace dxbc = reference::dxbc;

dxbc::Resource ResourceOf(const Readback& readback);

// What a channel may be before a format that is not an integer one has rounded it.
Interval AllowedFor(const dxbc::Value& value, const Format& format);

// Of an executed output, which must outlive it. Slices lie below one another. Where a hazard
// reaches it, anything is allowed.
Expectation ExpectationOf(const dxbc::Resource& output);

// Has an oracle expect, within `region`, what some bytecode draws. `hash` identifies that.
void HoldTo(Oracle& oracle, const Emulator& emulator, std::uint64_t hash, const Region& region);

// If a judgement is a failure, runs the pass's bytecode to see whose fault it is.
//
// An edited shader may fail only because it leaves more to the texture filter than the reference
// does. It then passes after all, if the GPU drew what the bytecode allows, and the bytecode with
// an exact filter agrees with the reference.
void ConsultBytecode(const RecordedPass& pass, const Criteria& criteria,
                     std::span<const Drawing> drawings, std::vector<Judgement>& judgements);

}  // namespace glassproof
