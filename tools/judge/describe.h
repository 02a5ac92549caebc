// Words that all kinds of result share.
#pragma once

#include <string>
#include <string_view>

#include "judge/verdict.h"

namespace glassproof {

// At most `digits` significant digits; or "NaN", "Infinity" or "-Infinity".
std::string Significant(double value, int digits);

std::string_view Explain(Blame blame);

}  // namespace glassproof
