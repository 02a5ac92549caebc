// The floating-point instructions, each with the error that precision.h allows it. The caller
// passes the operands' taints on.
#pragma once

#include "reference/machine/value.h"
#include "reference/numeric/minimum_precision.h"

namespace reference::dxbc {

Value Negate(const Value& a);
Value Absolute(const Value& a);
Value Saturate(const Value& a);
Value Minimum(const Value& a, const Value& b);
Value Maximum(const Value& a, const Value& b);

// Unless it is `precise`, the bound holds for any order of the chain of additions that it is in.
// A device may regroup these two with as few significant `bits`.
Value Add(const Value& a, const Value& b, bool precise = false, int bits = kFloatBits);
Value Multiply(const Value& a, const Value& b, int bits = kFloatBits);
// What those two allow for regrouping finite operands, beyond their own rounding.
double ErrorOfReordering(const Value& a, const Value& b);
double ErrorOfDistributing(const Value& a, const Value& b);
Value Squared(const Value& a);
Value Divide(const Value& a, const Value& b);
Value Reciprocal(const Value& a);
Value SquareRoot(const Value& a);
Value ReciprocalRoot(const Value& a);
Value Exp2(const Value& a);
Value Log2(const Value& a);
// An `exact` one is only rounded, at any angle.
Value Sine(const Value& a, bool exact = false);
Value Cosine(const Value& a, bool exact = false);
Value Fraction(const Value& a);
Value Round(const Value& a, Op how);

Value Less(const Value& a, const Value& b);
Value AtLeast(const Value& a, const Value& b);
Value Equal(const Value& a, const Value& b);
Value Unequal(const Value& a, const Value& b);

Value ToInteger(const Value& a, bool is_signed);
Value FromInteger(const Value& a, bool is_signed);
Value ToHalf(const Value& a);
Value FromHalf(const Value& a);

}  // namespace reference::dxbc
