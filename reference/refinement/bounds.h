// How wide a value is, and what two values have in common.
#pragma once

#include <optional>

#include "reference/machine/value.h"

namespace reference::dxbc {

// Its width as a share of its size, or of 1 if that is more. Infinite if it may not be finite.
double SpreadOf(const Value& value);

// Spreads. They decide only where the effort goes, and no bound rests on them.
inline constexpr double kWide = 1.0 / 16;  // 8 levels each way, beyond which nothing is proved
inline constexpr double kNearlyWide = kWide * 7 / 8;  // which a store to 8 bits may make wide
inline constexpr double kLoose = kWide / 2;           // a result that is worth refining
inline constexpr double kAskew =
    1.0 / 16384;  // a coordinate that is: a texel of the widest texture

// The floats of a range, with both zeros if it has one.
Value AllOf(Floats range);
// The nearest numbers that compare as less, and as greater. Denormals compare as zero.
float JustBelow(float number);
float JustAbove(float number);

// Holds all that both hold, if there is any. It keeps what else is known of `value`, and its
// nominal number as nearly as it can.
std::optional<Value> Meet(const Value& value, const Value& other);

}  // namespace reference::dxbc
