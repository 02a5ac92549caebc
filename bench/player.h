#pragma once

#include "device/gpu_options.h"
#include "docs/examples/player/player.h"
#include "glass/d3d11/gpu.h"

namespace glassproof {

// The glass of the example's player, drawn in place through the public calls. At 1080p it is at
// 150%.
class PlayerTrial {
 public:
  PlayerTrial(Gpu& gpu, const GpuOptions& options, const Surface& target, Path path)
      : frame_{.target = target.rtv.Get(), .target_uav = target.uav.Get()} {
    const float scale = static_cast<float>(target.height) / 720;
    if (!glass_.Init(gpu.Device(), gpu.Context()) || !glass_.LoadShaders(options.shaders))
      throw DeviceError(glass_.Error());
    glass_.UsePath(path).Scale(scale);
    player_.Update({static_cast<float>(target.width) / scale, 720}, {}, 0);
    Run();  // fills the pool
  }

  void Run() {
    glass_.BeginFrame(frame_);
    player_.DrawGlass(glass_);
    glass_.Flush();
    player_.DrawLenses(glass_);
    if (!glass_.EndFrame()) throw DeviceError(glass_.Error());
  }

 private:
  HostFrame frame_;
  Renderer glass_;
  player::Player player_;
};

}  // namespace glassproof
