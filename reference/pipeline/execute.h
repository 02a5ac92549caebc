// Runs a shader's bytecode on the CPU, and finds all that a conforming device may draw with it.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "reference/machine/activity.h"
#include "reference/machine/invocation.h"

namespace reference::dxbc {

// Their `values` are as the shader wrote them, before the format has rounded them. A target has
// only the channels that the shader declares, and only the rows that the draw covers. A vertex
// shader's targets are its outputs. A UAV's counter is kUavSlots after it.
struct Outputs {
  std::map<Word, Resource> targets, uavs;
};

struct Outcome : Outputs {
  std::vector<Hazard> hazards;  // the most serious first
  Activity activity;
};

// Throws Refusal for an input that cannot be supplied, and for a thread that is over budget.
Outcome Execute(const Program& program, const Invocation& invocation);

// The same, but the outputs go to `visit`. Those of a draw without UAVs come in bands of whole
// rows, from the top, so that a large one needs little memory.
Outcome Execute(const Program& program, const Invocation& invocation,
                const std::function<void(Outputs& part)>& visit);

// Whether they do.
bool ComesInBands(const Program& program);

}  // namespace reference::dxbc
