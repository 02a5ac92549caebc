#include "gpu/passes/handover.h"

#include "gpu/passes/canvas.h"

namespace LiquidGlass::detail {
namespace {

constexpr PassSpec kUnpackPass{"unpack", "unpack.hlsl", {"source"}, kRgba8};
constexpr PassSpec kPackPass{"pack", "pack.hlsl", {"frame", "unpacked", "original"}};

}  // namespace

DXGI_FORMAT FrameFormatFor(DXGI_FORMAT target) {
  return target == kHalf4 ? kHalf4 : target == kRgb10A2 ? kRgba16 : kRgba8;
}

Handover::Handover(PassEncoder& encoder, const Surface& target, float white_level)
    : encoder_(encoder), target_(target), transfer_{target.format == kHalf4 ? white_level : 0} {
  if (encoder.frame_format != kRgba8) {
    stand_in_ = encoder.pool.Acquire(target.width, target.height, encoder.frame_format);
  } else if (WithoutSrgb(target.format) != target.format) {
    stand_in_ = encoder.pool.Acquire(target.width, target.height, WithoutSrgb(target.format));
  }
}

const Surface& Handover::Take(const Surface& backdrop) {
  original_ = &backdrop;
  const DXGI_FORMAT plain = WithoutSrgb(backdrop.format);
  if (backdrop.texture.Get() == target_.texture.Get() || plain != backdrop.format) {
    copy_ = encoder_.pool.Acquire(backdrop.width, backdrop.height, plain);
    Canvas::Copy(encoder_, backdrop, *copy_, encoder_.area);
    original_ = copy_.get();
  }
  if (encoder_.frame_format == kRgba8) return *original_;
  unpacked_ = encoder_.Render(backdrop.Bounds(), {.spec = &kUnpackPass,
                                                  .inputs = {{{"source", original_}}},
                                                  .constants = transfer_,
                                                  .region = encoder_.area});
  return *unpacked_;
}

void Handover::Deliver(const Region& region) {
  if (!stand_in_) return;
  encoder_.label.finishes = true;
  if (!unpacked_) return Canvas::Copy(encoder_, *stand_in_, target_, region);
  encoder_.Submit({.spec = &kPackPass,
                   .inputs = {{{"frame", stand_in_.get()},
                               {"unpacked", unpacked_.get()},
                               {"original", original_}}},
                   .constants = transfer_,
                   .output = &target_,
                   .region = region});
}

}  // namespace LiquidGlass::detail
