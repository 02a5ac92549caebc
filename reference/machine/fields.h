// A word that holds several numbers side by side, each within bounds of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "reference/machine/value.h"

namespace reference::dxbc {

struct Fields {
  static Fields Of(const Value& value);
  Value AsValue(Word nominal) const;

  bool Admits(Word bits) const;
  std::int64_t Count() const;  // of the words that it admits
  // With zeros in place of the other bits.
  Fields Only(Word bits) const;
  // Holds all that either holds.
  Fields operator|(const Fields& other) const;

  Word low = 0, high = 0;  // the bounds of all the fields, each in its place
  Word cuts = 0;           // the lowest bit of each field but the first
};

// The result of an integer instruction, if it only moves bits about or masks them.
std::optional<Fields> Repacked(Op op, std::span<const Value* const> operands, bool second);

}  // namespace reference::dxbc
