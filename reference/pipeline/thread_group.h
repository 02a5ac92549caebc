// From a dispatch to its thread groups, and the inputs of their shader.
#pragma once

#include "reference/machine/invocation.h"
#include "reference/machine/lanes.h"

namespace reference::dxbc {

inline Word ThreadsInGroup(const Program& program) {
  return program.group_size[0] * program.group_size[1] * program.group_size[2];
}

void FillThreadIds(const Program& program, const Invocation& invocation, Word group, Lanes& lanes);

}  // namespace reference::dxbc
