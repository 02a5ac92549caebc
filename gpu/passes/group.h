// The table of a group of panels that flow together, for shaders/group.hlsli.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "gpu/passes/panel_data.h"

namespace LiquidGlass::detail {

// A member takes as many rows of the table as a joint, and its box fills the first three.
struct JointRecord {
  float a, b;  // the members' places in the table
  float k, strength;
  BoxRecord hull;
  std::array<std::array<float, 4>, 2> bridges;  // across and down: a centre and a half size
};
static_assert(sizeof(JointRecord) == sizeof(float[6][4]));

// The gap at which these members begin to join.
float MergeOf(std::span<const Panel* const> members);

// One for each two members whose gap is less than that.
void FindJoints(std::span<const Panel* const> members, std::vector<JointRecord>& joints);

}  // namespace LiquidGlass::detail
