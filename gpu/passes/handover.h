// The two ends of a frame in a host's textures. Glass is drawn on display-encoded values. An sRGB
// view hides them, so its bytes are copied out and back. RGB10A2 and scRGB are unpacked into 16
// bits of them, and the result is packed again.
#pragma once

#include "gpu/passes/encoder.h"

namespace LiquidGlass::detail {

struct alignas(16) TransferConstants {
  float white_level;
};

// The format in which passes hold the colours of a frame for that target.
DXGI_FORMAT FrameFormatFor(DXGI_FORMAT target);

class Handover {
 public:
  // With `compute_all`, a target that takes no stores gets a stand-in that does.
  Handover(PassEncoder& encoder, const Surface& target, float white_level, bool compute_all);

  // The backdrop as the passes can read it. It may be the target's own texture, which is copied
  // unless it is `read_in_place`.
  const Surface& Take(const Surface& backdrop, bool read_in_place);

  // Where the last element goes: the target, or a stand-in for it.
  const Surface& Destination() const { return stand_in_ ? *stand_in_ : target_; }
  bool HasStandIn() const { return stand_in_ != nullptr; }

  // Copies all of a backdrop of the target's format into it. The last pass need not have finished.
  void PassOn(const Surface& backdrop);

  // Brings that part of the target up to date with the stand-in.
  void Deliver(const Islands& regions);

 private:
  PassEncoder& encoder_;
  const Surface& target_;
  TransferConstants transfer_;
  SharedSurface stand_in_, copy_, unpacked_;
  const Surface* original_ = nullptr;
};

}  // namespace LiquidGlass::detail
