// The values that are worth trying for a pass's inputs.
#pragma once

#include <vector>

#include "check/hunt/rig.h"

namespace glassproof {

struct Move {
  // How likely a real program is to give such values, from the likeliest.
  enum class Odds { InRanges, Texel, Meeting, EndOfSlider, Pair, ZeroVector, Extreme };
  enum class Aim {
    Fault,
    Brink,        // where only rounding stands between it and a fault
    Instability,  // where devices may draw it differently
  };

  Edits edits;
  Odds odds;
  Aim aim = Aim::Fault;
};

// Of the numbers that nobody gave, and those that have ranges. The simplest come first.
std::vector<Move> MovesOf(Rig& rig);

// Of the numbers that have ranges alone, whatever they are used for.
std::vector<Move> MovesInRanges(Rig& rig);

}  // namespace glassproof
