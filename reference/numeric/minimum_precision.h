// The terms of minimum precision, in the manner of precision.h. A device may work at the precision
// that an instruction names, or at any higher one (7.20.1). So a result lies between the nearest
// numbers of the least precision below and above it, whether it is truncated or rounded.
#pragma once

namespace reference {

// Specified: the significant bits of a float32 and of a float16 (3.1.5). A sum or a product of
// halves is regrouped as one of floats is, with errors that are larger in proportion. Ours: it is
// not regrouped with the float32 sum that one of its terms was converted from, and a sum
// that is multiplied term by term does not overflow for that.
inline constexpr int kFloatBits = 24, kHalfBits = 11;

// Specified: a smaller half may be flushed to zero. One beyond kLargestHalf may become that or
// infinity (7.20.2.2.1), and such a constant is undefined (7.20.3.6).
inline constexpr double kLeastNormalHalf = 0x1p-14;

// Specified: min10float is at least 2.8 fixed point, from -2 to just under 2 (7.20.2.1). The text
// does not say what a number beyond that becomes, so it may be anything.
inline constexpr double kFixedStep = 0x1p-8;
inline constexpr double kFixedLimit = 2;

// Ours. The text has no figure for rcp, rsq, sqrt, exp, log, sincos or an interpolated input at
// these precisions. We allow each this many units in the last place before it is rounded, as 3.1.3
// does a reciprocal and a square root. For log and sincos the unit is at least that of 1, as in
// 22.10.8 and 22.10.20. A division is such a reciprocal, rounded, and then a multiply (3.1.3).
inline constexpr double kApproximationUlps = 1;

// Ours. Before sincos, a device may multiply the angle by a rounded 1 / (2 pi), and round again.
inline constexpr double kAngleUlps = 2;

}  // namespace reference
