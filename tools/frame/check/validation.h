// Calls that Direct3D does not allow, though a device may draw something for them.
#pragma once

#include <string>

#include "frame/check/ledger.h"

namespace glassproof::frame {

// How a call breaks the rules of linking, binding and usage, or nothing. Throws Unjudged.
std::string BreachIn(Ledger& ledger, const Call& call);

// Whether a copy may go from the one DXGI format to the other. Neither is compressed.
bool MayBeCopied(Word from, Word to);

}  // namespace glassproof::frame
