// Each judges the call in hand, while the ledger is as it was before it. They throw Unjudged.
#pragma once

#include <functional>

#include "frame/check/ledger.h"

namespace glassproof::frame {

// Brings the ledger's marks up to date with the call.
using Sequel = std::function<void()>;

// A draw or a dispatch.
Sequel JudgeShading(Ledger& ledger, const Call& call, const Effects& effects);

// A clear, a copy, a resolve or an update.
Sequel JudgeTransfer(Ledger& ledger, const Call& call, const Effects& effects);

}  // namespace glassproof::frame
