// Judges edited shaders on the inputs of a real frame.
#pragma once

#include <functional>

#include "frame/check/ledger.h"
#include "judge/comparison.h"

namespace glassproof::frame {

// A replay from the start, with those shaders.
using Replay = std::function<Witness(Shaders& shaders)>;

// Those that use a replaced shader, and those that their proof rests on.
std::function<bool(const Call&)> CallsToJudge(const Capture& capture, const Shaders& edited);

// Each call that uses a replaced shader is worked out with both, on what the old ones' replay had
// before it. Fills in all of `result` but its times. Its tolerance and its least proof are read.
void CompareFrames(const CaptureFile& capture, Shaders& original, Shaders& edited,
                   const Replay& replay, const Adapter& adapter, ShaderComparison& result);

}  // namespace glassproof::frame
