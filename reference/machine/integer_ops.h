// The integer and bit instructions, which are exact on every device.
#pragma once

#include <span>

#include "reference/machine/value.h"

namespace reference::dxbc {

// One component of an instruction's result, with its taint. `result` is 1 for the second of two.
Value Compute(Op op, std::span<const Value* const> operands, int result = 0);

inline Value Compute(Op op, const Value& a, const Value& b) {
  const Value* const operands[] = {&a, &b};
  return Compute(op, operands);
}

}  // namespace reference::dxbc
