// What min16float, min10float, min16int and min16uint do to a value. Its nominal part stays that of
// a device with 32 bits, and its bounds widen to hold the others.
#pragma once

#include <span>

#include "reference/machine/rules.h"

namespace reference::dxbc {

constexpr bool IsOfFloats(Precision precision) {
  return precision == Precision::Float16 || precision == Precision::Float10;
}

// The precision to which an instruction may convert one of its sources (7.20.3.4).
Precision PrecisionOfUse(const Instruction& instruction, int operand);

// As Apply, with the errors that a lower precision adds before the result is rounded.
Value ApplyAt(Precision precision, Rule rule, std::span<const Value> operands);

// As it may be stored. If it is out of range, that is an overflow at the instruction `at`.
Value Narrowed(const Value& value, Precision precision, Word at);

// The same for a source that comes from a higher precision.
Value Demoted(const Value& value, File from, Precision precision, Word at);

// An overflow counts for as long as devices may differ widely by it. This takes it off a result on
// which they agree again, such as a saturated one.
void WeighOverflow(Value& result);

}  // namespace reference::dxbc
