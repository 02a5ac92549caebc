// A case goes by its name, so a new name would free it from its record.
#pragma once

#include <vector>

#include "suite/case.h"

namespace glassproof {

// Gives a case that has no record the name of one that has lost its case, if the two have the same
// defines, and that one is of the same file or of one that is gone. The cases are all those of
// their files.
void FindFormerNames(std::vector<Case>& cases);

}  // namespace glassproof
