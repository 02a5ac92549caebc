#include "gpu/passes/canvas.h"
#include <array>

#include "gpu/passes/blur.h"

namespace LiquidGlass::detail {
namespace {

constexpr PassSpec kDeviceCopyPass{"copy", "", {"source"}};
constexpr PassSpec kShaderCopyPass{"copy", "copy.hlsl", {"source"}, {}, kShadeAndCopy};

// Strips that cover `whole` outside `hole`. A small hole does not pay for three more copies.
std::array<Region, 4> AllBut(const Region& whole, const Region& hole) {
  const Region inner = whole & hole;
  if (4 * inner.Area() <= whole.Area()) return {whole};
  return {{{whole.left, whole.top, whole.right, inner.top},
           {whole.left, inner.top, inner.left, inner.bottom},
           {inner.right, inner.top, whole.right, inner.bottom},
           {whole.left, inner.bottom, whole.right, whole.bottom}}};
}

}  // namespace

Canvas::Canvas(PassEncoder& encoder, Cache& cache, const Surface& backdrop, const Surface& target,
               bool steady, bool in_place)
    : encoder_(encoder),
      cache_(cache),
      backdrop_(backdrop),
      current_(&backdrop),
      steady_(steady),
      target_{&target, in_place ? Region{} : encoder.area} {}

SharedSurface Canvas::Blurred(const BlurKey& blur, bool stacked, Islands regions) {
  const Surface& source = stacked ? *current_ : backdrop_;
  if (encoder_.path == Path::Direct) return Blur(encoder_, source, blur, Bounds());
  if (blur.sigma == 0) return {SharedSurface{}, &source};  // lent, not owned
  // Where only a shadow is in the frame, the blur is bound but never read.
  if (regions.Regions().empty()) regions = Region::OfSize(1, 1);
  if (&source != &backdrop_) return Blur(encoder_, source, blur, regions);

  if (const Cache::Value known = cache_.Find(blur); known.surface) {
    if (known.valid.Contains(regions)) return known.surface;
    // Glass is moving over a backdrop that stays: blur all of it once.
    if (steady_) regions = Bounds();
  }
  cache_.Forget(blur);
  SharedSurface blurred = Blur(encoder_, source, blur, regions);
  cache_.Store(blur, {.surface = blurred, .valid = regions});
  return blurred;
}

void Canvas::Composite(PassCall call, bool last) {
  Buffer& buffer = last ? target_ : SpareBuffer();
  call.region = call.footprint;
  if (encoder_.Computes(*buffer.surface)) {
    call.region = call.footprint | buffer.stale;
  } else {
    for (const Region& part : AllBut(buffer.stale, call.footprint)) {
      if (!part.Empty()) Copy(encoder_, *current_, *buffer.surface, part);
    }
  }
  call.inputs.back() = {"below", current_};
  call.output = buffer.surface;
  encoder_.Submit(call);

  for (Buffer* other : {&target_, &spares_.front(), &spares_.back()}) {
    other->stale = other->stale | call.footprint;
  }
  changed_ = changed_ | call.footprint;
  buffer.stale = {};
  current_ = buffer.surface;
}

void Canvas::Finish() {
  if (!target_.stale.Empty()) Copy(encoder_, *current_, *target_.surface, target_.stale);
}

void Canvas::Copy(PassEncoder& encoder, const Surface& from, const Surface& to,
                  const Region& region) {
  const bool hidden = from.format != WithoutSrgb(from.format);  // a shader would see linear light
  const bool by_shader =
      from.srv && !hidden && (encoder.Computes(to) || from.format != WithoutSrgb(to.format));
  encoder.Submit({.spec = by_shader ? &kShaderCopyPass : &kDeviceCopyPass,
                  .inputs = {{{"source", &from}}},
                  .output = &to,
                  .region = region});
}

Canvas::Buffer& Canvas::SpareBuffer() {
  Buffer& buffer = spares_[spares_[0].surface == current_ ? 1 : 0];
  if (!buffer.surface) {
    buffer.lease = encoder_.pool.Acquire(backdrop_.width, backdrop_.height, encoder_.frame_format);
    buffer.surface = buffer.lease.get();
    buffer.stale = encoder_.area;
  }
  return buffer;
}

}  // namespace LiquidGlass::detail
