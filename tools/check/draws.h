// The numbers that suit each use of a constant.
#pragma once

#include "check/guesses.h"

namespace glassproof {

// What a float may be if it is not near 1.
inline constexpr Draw kOtherMagnitudes[] = {{4, 12}, {40, 120}, {0.02, 0.08}};

// Gives a constant's knob its options. No index or count goes beyond `shortest_array`.
void AddDraws(Knob& knob, Word shortest_array);

// One of the numbers that a knob sets. `seed` makes it unlike its neighbours.
Word Drawn(const Knob& knob, int option, const dxbc::Constant& constant, int seed,
           const Sizes& sizes);

}  // namespace glassproof
