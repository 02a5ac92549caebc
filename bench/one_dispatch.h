// Thin glass in one dispatch, which blurs at each look, against the library's two.
#pragma once

#include "device/hlsl.h"
#include "glass/d3d11/gpu.h"

namespace glassproof {

class OneDispatchTrial {
 public:
  OneDispatchTrial(Gpu& gpu, const SharedCompiler& compiler);

  // `frame` is of panels over a host's backdrop. It gives them the trial's material.
  void Run(detail::Frame frame, bool in_one);

 private:
  Gpu& gpu_;
  detail::Pipeline single_;
};

}  // namespace glassproof
