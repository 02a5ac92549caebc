#pragma once

#include "frame/check/ledger.h"

namespace glassproof::frame {

// The files of a capture that has the call in hand alone, with what it uses as that was before it.
NamedFiles ExcerptOf(Ledger& ledger, const Call& call, const Effects& effects);

}  // namespace glassproof::frame
