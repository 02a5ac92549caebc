// What an arithmetic instruction makes of one component in one lane. This is the statement of the
// model: the vector code is tested against it, and leaves to it every lane that is not plain.
#pragma once

#include <span>

#include "reference/machine/value.h"

namespace reference::dxbc {

struct Rule {
  int Operands() const;
  // Whether Apply passes the operands' taints on. The others leave that to the machine, which knows
  // where a new hazard arises.
  bool CarriesTaints() const;
  bool GivesFloat() const;

  Op op;
  bool second = false;  // of two results
};

// All that there are.
std::span<const Rule> Rules();

Value Apply(Rule rule, std::span<const Value> operands);

// What a lane holds less what its neighbour holds.
Value Slope(const Value& to, const Value& from);

}  // namespace reference::dxbc
