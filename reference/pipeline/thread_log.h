// What one thread did, instruction by instruction.
#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <vector>

#include "reference/machine/invocation.h"

namespace reference::dxbc {

struct Moment {
  // Whether a hazard arises here, in that result.
  bool Raises(int result) const {
    return results[result].taint && results[result].taint.Origin() == at;
  }

  Word at = 0;
  int written = 0;               // a bit for each of `results`
  std::array<Value, 8> results;  // of both destinations, saturated if they are to be
  // Of arithmetic, and the first of a lookup or a condition. They go by the result's components.
  std::array<Value4, 4> sources;
  Value index;  // of the first operand that has a computed one
};

struct ThreadLog {
  int x = 0, y = 0;            // its pixel, the first two of its ids, or its vertex
  std::vector<Value4> inputs;  // from Program::first_input on
  std::deque<Moment> moments;  // none if no thread ran there
  std::size_t omitted = 0;     // from the middle of a long run
};

// Of the last thread that runs at a place. The invocation's own observer acts first.
ThreadLog LogAt(const Program& program, const Invocation& invocation, int x, int y);

// Of a thread in which a hazard arises: for a pixel shader, the one at the hazard's first pixel.
ThreadLog LogHazard(const Program& program, const Invocation& invocation, const Hazard& hazard);

}  // namespace reference::dxbc
