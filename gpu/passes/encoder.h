#pragma once

#include <functional>

#include "gpu/d3d11/executor.h"
#include "reference/types/config.h"
#include "reference/types/pass_label.h"

namespace LiquidGlass::detail {

// Takes each call in place of the executor, to record it or to time it.
using Inspector = std::function<void(const PassCall& call, const PassLabel& label)>;

// Issues passes in the way of the frame's path.
struct PassEncoder {
  explicit PassEncoder(ID3D11Device* device) : executor(device), pool(device) {}

  // A call without a region writes its whole output. One whose output takes no stores is drawn.
  void Submit(PassCall call) {
    call.compute = Computes(*call.output);
    if (call.region.Empty()) call.region = call.output->Bounds();
    label.area = area;
    inspector ? inspector(call, label) : executor.Run(call);
  }

  // Submits a call into a pooled texture, as large as `size` and of the pass's format.
  SharedSurface Render(const Region& size, PassCall call) {
    SharedSurface output = pool.Acquire(size.Width(), size.Height(), FormatOf(*call.spec));
    call.output = output.get();
    Submit(call);
    return output;
  }

  bool Computes(const Surface& output) const { return path == Path::Compute && output.uav; }

  // Whether a layer's fields are made only near its paint, and as deep as its bevel.
  bool CropsFields() const { return path != Path::Direct && !shows_work; }

  DXGI_FORMAT FormatOf(const PassSpec& spec) const {
    const bool widens = !spec.fixed_format && (spec.output == kRgba8 || spec.output == kRgba16);
    return widens && frame_format != kRgba8 ? frame_format : spec.output;
  }

  // What a shader that makes colours needs for this frame.
  Features LeastFeatures() const {
    return frame_format == kHalf4 ? Features::Extended : Features::Plain;
  }

  Executor executor;
  SurfacePool pool;
  Inspector inspector;
  Path path = Path::Direct;  // never Auto
  DXGI_FORMAT frame_format = kRgba8;
  Islands area;  // outside it, the frame's own textures hold anything and the target is left alone
  // For one who looks at the passes' outputs: none is cropped, cut short or kept in shared memory.
  bool shows_work = false;
  PassLabel label;  // of the calls that follow
};

}  // namespace LiquidGlass::detail
