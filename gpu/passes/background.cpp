#include "gpu/passes/background.h"
#include <algorithm>

#include "gpu/passes/geometry.h"

namespace LiquidGlass::detail {

constexpr PassSpec kBackgroundPass{"background", "background.hlsl", {"picture"}, kRgba8};

SharedSurface DrawBackground(PassEncoder& encoder, const Background& background,
                             const Region& frame) {
  const Surface& picture = background.image.surface;
  if (!picture.srv) {
    return encoder.Render(frame, {&kBackgroundPass, {}, BackgroundConstants{background.color}});
  }
  const double step =
      (std::min)(1.0 * picture.width / frame.Width(), 1.0 * picture.height / frame.Height());
  const Point origin = Rounded((picture.width - frame.Width() * step) / 2,
                               (picture.height - frame.Height() * step) / 2);
  const BackgroundConstants constants{background.color, origin, static_cast<float>(step), 1};
  const int box = static_cast<int>((std::min)(step, 64.0)) + 1;
  return encoder.Render(frame, {.spec = &kBackgroundPass,
                                .inputs = {{{"picture", &picture}}},
                                .constants = constants,
                                .taps = 4 * box * box});
}

}  // namespace LiquidGlass::detail
