#pragma once

#include <set>

#include "device/test_device.h"
#include "gpu/d3d11/executor.h"
#include "judge/readback.h"

namespace glassproof {

inline TextureHandle HandleOf(const Surface& surface) { return surface.texture.Get(); }

// Runs the calls of one frame, and records each for the verifier. Outputs are poisoned first, so
// that a pixel which is not written cannot be right by luck.
class Recorder {
 public:
  // `target` is the one texture whose earlier contents the frame may rely on.
  Recorder(TestDevice& device, detail::Executor& executor, const Surface& target)
      : device_(device), executor_(executor), initialised_{HandleOf(target)} {}

  // What a call reads and writes, without running it.
  static RecordedPass Bindings(const detail::PassCall& call);

  // Runs a call and reads its output back. With `probe`, an output that rounds is drawn into
  // float32 as well. An `edited` shader is not run if it might crash the driver.
  RecordedPass Run(const detail::PassCall& call, bool probe, bool edited = false);

  // Runs a call into float32 alone. Its own output is left as it is.
  RecordedPass Probe(detail::PassCall call);

 private:
  RecordedPass Record(const detail::PassCall& call);

  TestDevice& device_;
  detail::Executor& executor_;
  std::set<TextureHandle> initialised_;
  Surface float_target_;
};

}  // namespace glassproof
