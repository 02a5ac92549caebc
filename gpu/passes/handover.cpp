#include "gpu/passes/handover.h"

#include <utility>

#include "gpu/passes/canvas.h"

namespace LiquidGlass::detail {
namespace {

constexpr PassSpec kUnpackPass{"unpack", "unpack.hlsl", {"source"}, kRgba8};
constexpr PassSpec kPackPass{"pack", "pack.hlsl", {"frame", "unpacked", "original"}};

}  // namespace

DXGI_FORMAT FrameFormatFor(DXGI_FORMAT target) {
  return target == kHalf4 ? kHalf4 : target == kRgb10A2 ? kRgba16 : kRgba8;
}

Handover::Handover(PassEncoder& encoder, const Surface& target, float white_level, bool compute_all)
    : encoder_(encoder), target_(target), transfer_{target.format == kHalf4 ? white_level : 0} {
  if (encoder.frame_format != kRgba8) {
    stand_in_ = encoder.pool.Acquire(target.width, target.height, encoder.frame_format);
  } else if (WithoutSrgb(target.format) != target.format) {
    stand_in_ = encoder.pool.Acquire(target.width, target.height, WithoutSrgb(target.format));
  } else if (compute_all && !target.uav) {
    stand_in_ = encoder.pool.Acquire(target.width, target.height, kRgba8);
  }
}

const Surface& Handover::Take(const Surface& backdrop, bool read_in_place) {
  if (read_in_place) return backdrop;
  original_ = &backdrop;
  const DXGI_FORMAT plain = WithoutSrgb(backdrop.format);
  if (backdrop.texture.Get() == target_.texture.Get() || plain != backdrop.format) {
    copy_ = encoder_.pool.Acquire(backdrop.width, backdrop.height, plain);
    Canvas::Copy(encoder_, backdrop, *copy_, encoder_.area);
    original_ = copy_.get();
  }
  if (encoder_.frame_format == kRgba8) return *original_;
  const PassCall unpack{&kUnpackPass, {{{"source", original_}}}, transfer_};
  unpacked_ = encoder_.Render(backdrop.Bounds(), unpack.Over(encoder_.area));
  return *unpacked_;
}

void Handover::PassOn(const Surface& backdrop) {
  const PassLabel label = std::exchange(encoder_.label, {});
  Canvas::Copy(encoder_, backdrop, target_, target_.Bounds());
  encoder_.label = label;
}

void Handover::Deliver(const Islands& regions) {
  if (!stand_in_) return;
  encoder_.label.finishes = true;
  if (!unpacked_) return Canvas::Copy(encoder_, *stand_in_, target_, regions);
  const PassCall pack{
      &kPackPass,
      {{{"frame", stand_in_.get()}, {"unpacked", unpacked_.get()}, {"original", original_}}},
      transfer_,
      &target_};
  encoder_.Submit(pack.Over(regions));
}

}  // namespace LiquidGlass::detail
