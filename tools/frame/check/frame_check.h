// Judges each call of a frame on what the device really had before it. It prints nothing.
#pragma once

#include "frame/check/ledger.h"

namespace glassproof::frame {

// Throws InputError, and what the witness does.
FrameResult CheckFrame(const CaptureFile& capture, Shaders& shaders, const Witness& witness,
                       const FrameSettings& settings);

// The capturing device, as the capture tells of it.
Witness RecordingOf(const CaptureFile& capture);

}  // namespace glassproof::frame
