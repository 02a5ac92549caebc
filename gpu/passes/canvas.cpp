#include "gpu/passes/canvas.h"
#include <array>
#include <utility>

#include "gpu/passes/blur.h"

namespace LiquidGlass::detail {
namespace {

constexpr PassSpec kDeviceCopyPass{"copy", "", {"source"}};
constexpr PassSpec kShaderCopyPass{"copy", "copy.hlsl", {"source"}, {}, kShadeAndCopy};

bool IsSmallPart(const Region& part, const Islands& whole) {
  return 4 * (whole & part).Area() <= whole.Area();
}

// Strips that cover `whole` outside `hole`.
std::array<Region, 4> AllBut(const Region& whole, const Region& hole) {
  const Region inner = whole & hole;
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
      target_{&target, in_place ? Islands{} : encoder.area} {}

SharedSurface Canvas::Blurred(const BlurKey& blur, bool stacked, Islands regions) {
  const Surface& source = stacked ? *current_ : backdrop_;
  if (encoder_.path == Path::Direct) return Blur(source, blur, Bounds());
  if (blur.IsNone()) return {SharedSurface{}, &source};  // lent, not owned
  // Where only a shadow is in the frame, the blur is bound but never read.
  if (regions.Empty()) regions = Region::OfSize(1, 1);
  if (&source != &backdrop_) return Blur(source, blur, regions);

  if (const Cache::Value known = cache_.Find(blur); known.surface) {
    if (known.valid.Contains(regions)) return known.surface;
    // Glass is moving over a backdrop that stays: blur all of it once.
    if (steady_) regions = Bounds();
  }
  cache_.Forget(blur);
  SharedSurface blurred = Blur(source, blur, regions);
  cache_.Store(blur, {.surface = blurred, .valid = regions});
  return blurred;
}

SharedSurface Canvas::Blur(const Surface& source, const BlurKey& blur, const Islands& regions) {
  blurring_ = true;
  return detail::Blur(encoder_, source, blur, regions);
}

void Canvas::Composite(PassCall call, Islands footprint, bool last) {
  if (last && current_->texture.Get() == target_.surface->texture.Get()) {
    Buffer& copy = SpareBuffer();
    Refresh(copy);
    current_ = copy.surface;
  }
  Buffer& buffer = last ? target_ : SpareBuffer();
  footprint = footprint.Within(encoder_.area);
  call = call.Over(footprint);
  call.footprint = call.region;

  // The stale pixels around the footprint must be copied. A GPU runs a copy of its own beside the
  // blur, since neither waits for the other, but that writes the footprint twice.
  const Islands stale = buffer.stale.Within(encoder_.area);
  const Region both = call.footprint | stale.Bounds();
  const bool joined = call.islands.Empty() && encoder_.area.Contains(both);
  const bool small_part = IsSmallPart(call.footprint, stale);
  if (joined && encoder_.Computes(*buffer.surface) && !(small_part && blurring_)) {
    call.region = both;
  } else if (joined && !small_part) {
    for (const Region& strip : AllBut(stale.Bounds(), call.footprint))
      Copy(encoder_, *current_, *buffer.surface, strip);
  } else if (!footprint.Contains(stale)) {
    Refresh(buffer);
  }
  call.inputs.back() = {"below", current_};
  call.output = buffer.surface;
  encoder_.Submit(call);

  for (Buffer* other : {&target_, &spares_.front(), &spares_.back()}) other->stale.Add(footprint);
  changed_.Add(footprint);
  buffer.stale = {};
  current_ = buffer.surface;
  blurring_ = false;
}

void Canvas::Finish() { Refresh(target_); }

void Canvas::Refresh(Buffer& buffer) {
  Copy(encoder_, *current_, *buffer.surface, std::exchange(buffer.stale, {}).Within(encoder_.area));
}

void Canvas::Copy(PassEncoder& encoder, const Surface& from, const Surface& to,
                  const Islands& regions) {
  if (regions.Empty()) return;
  const bool hidden = from.format != WithoutSrgb(from.format);  // a shader would see linear light
  const bool by_shader =
      from.srv && !hidden && (encoder.Computes(to) || from.format != WithoutSrgb(to.format));
  PassCall call = PassCall{.spec = by_shader ? &kShaderCopyPass : &kDeviceCopyPass,
                           .inputs = {{{"source", &from}}},
                           .output = &to}
                      .Over(regions);
  if (!call.islands.Empty()) call.footprint = call.region;  // only shading groups know of islands
  encoder.Submit(call);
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
