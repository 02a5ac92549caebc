#pragma once

namespace glassproof {

// Whether Ctrl-C is waiting for a DeferInterrupt to end.
bool InterruptIsWaiting();

}  // namespace glassproof
