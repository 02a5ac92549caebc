// The legal values that a user declares for an input, and made-up values that keep to them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "check/compiled_shader.h"

namespace glassproof {

// Each gives the narrowest that the pass declares, if any.
std::optional<ValueRange> RangeOf(const JobPass& pass, const dxbc::Constant& constant);
std::optional<ValueRange> RangeOf(const JobPass& pass, const dxbc::Program& program,
                                  const dxbc::Varying& input);
std::optional<ValueRange> RangeOf(const JobPass& pass, const dxbc::Binding& texture);

struct Stage {
  const JobPass& pass;
  const dxbc::Program& program;
};
// Throws InputError for a range that none of the stages has an input for, or that holds no number
// of its input's type.
void CheckRanges(std::span<const Stage> stages);

// Whether one of them has an input that a range of that name would be for.
bool TakesRange(std::span<const Stage> stages, const std::string& name);

double NumberOf(Word bits, dxbc::Scalar scalar);

// The same number if it lies in the range, and else one that does.
Word Within(Word bits, dxbc::Scalar scalar, const ValueRange& range);

// Stretches a picture from 0..1 to the range. With `any_format`, floats then have 32 bits.
void Stretch(dxbc::Resource& picture, const ValueRange& range, bool any_format);

// That of the fewest digits.
double SimplestIn(double lo, double hi);

}  // namespace glassproof
