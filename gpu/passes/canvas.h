#pragma once

#include <array>
#include "gpu/passes/cache.h"
#include "gpu/passes/encoder.h"

namespace LiquidGlass::detail {

// The frame so far. A pass cannot read what it writes, so elements ping-pong between two
// surfaces and the last goes to the target. Each surface is brought up to date only where it is
// stale.
class Canvas {
 public:
  // `steady`: the backdrop is the one that the last frame had. `in_place`: the target holds it, and
  // may be the very same texture.
  Canvas(PassEncoder& encoder, Cache& cache, const Surface& backdrop, const Surface& target,
         bool steady, bool in_place);

  Region Bounds() const { return backdrop_.Bounds(); }

  // A blur that is good within `regions`: of the backdrop alone, or of all that is drawn so far.
  SharedSurface Blurred(const BlurKey& blur, bool stacked, Islands regions);

  // Runs a pass that changes the frame so far within `footprint`. That frame is bound as "below",
  // in the call's last binding.
  void Composite(PassCall call, Islands footprint, bool last);

  // Leaves the frame in the target.
  void Finish();

  Islands Changed() const { return changed_.Within(encoder_.area); }

  // Copies regions in the fastest way that the path and the two surfaces allow.
  static void Copy(PassEncoder& encoder, const Surface& from, const Surface& to,
                   const Islands& regions);

 private:
  struct Buffer {
    const Surface* surface = nullptr;
    Islands stale;  // where it differs from the frame so far
    SharedSurface lease;
  };

  SharedSurface Blur(const Surface& source, const BlurKey& blur, const Islands& regions);
  Buffer& SpareBuffer();
  void Refresh(Buffer& buffer);

  PassEncoder& encoder_;
  Cache& cache_;
  const Surface& backdrop_;
  const Surface* current_;
  bool steady_;
  bool blurring_ = false;  // nothing has waited for the last blur yet
  Islands changed_;        // where the frame so far may differ from the backdrop
  Buffer target_;
  std::array<Buffer, 2> spares_;
};

}  // namespace LiquidGlass::detail
