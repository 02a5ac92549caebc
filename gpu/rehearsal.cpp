#include "gpu/rehearsal.h"

#include <array>
#include <limits>
#include <vector>

#include "gpu/passes/handover.h"

namespace LiquidGlass::detail {
namespace {

// Lone panels and batches, plain and extended; each way of the full kernel and of a ramp; a group
// with a text probe, and one that is mixed; and a plain and an extended layer, with their shadows.
std::vector<Element> EveryKindOfElement(const Picture& shape) {
  constexpr Rect kRect{0, 0, 16, 16};
  const Panel continuous{
      kRect, {.blur = 2, .blur_kernel = BlurKernel::Full, .corners = CornerStyle::Continuous}};
  const auto mirrored = [&](float sigma) {
    return Panel{kRect, {.blur = sigma, .blur_kernel = BlurKernel::Mirrored}};
  };
  return {Panel{kRect},
          Panel{kRect},
          continuous,
          continuous,
          Panel{kRect, {.blur = 8, .blur_kernel = BlurKernel::Full}},
          Panel{kRect, {.blur = 16, .blur_kernel = BlurKernel::Full}},
          mirrored(2),
          mirrored(8),
          mirrored(16),
          continuous,
          Panel{kRect, {.blur = 2, .blur_kernel = BlurKernel::Mirrored, .blur_ramp = {{}, {0, 9}}}},
          Panel{kRect, {.blur = 2, .group = 2, .blur_ramp = {{}, {0, 9}}, .blur_inside = true}},
          Panel{kRect, {.group = 1, .text_probe = std::numeric_limits<int>::lowest()}},
          Layer{kRect, {}, shape},
          Layer{kRect, {.saturation = 2}, shape}};
}

}  // namespace

void Rehearse(ID3D11Device* device, Pipeline& pipeline, Path path, const Region& size,
              DXGI_FORMAT format) {
  const Image8 dot(1, 1, Rgba8{0, 0, 0, 255});
  const Picture shape{Surface::Upload(device, "rehearsal picture", dot), 1, dot.Bounds()};
  const auto draw = [&](const Surface& target, const decltype(Frame::backdrop)& backdrop) {
    pipeline.ForgetResults();
    Frame frame{backdrop, target.rtv.Get(), target.uav.Get(), path};
    pipeline.Draw(frame);  // a frame without glass has a pass of its own
    // Without stores, the compute path draws the last element with a pixel shader.
    const bool each_as_last = pipeline.Resolve(path) == Path::Compute && !target.uav;
    const std::vector<Element> elements = EveryKindOfElement(shape);
    for (const Element& element : elements) {
      frame.elements.push_back(element);
      if (each_as_last || &element == &elements.back()) pipeline.Draw(frame);
    }
  };
  const auto scratch = [&](const Region& of, DXGI_FORMAT as) {
    return Surface::Create(device, "rehearsal target", of.Width(), of.Height(), as);
  };

  // The pool soon lets go of what a frame does not use, so the full size comes last.
  const Surface corner = scratch(Region::OfSize(64, 64), kRgba8);
  try {
    if (FrameFormatFor(format) != kRgba8) {
      Surface wide = scratch(size, format);
      draw(wide, HostBackdrop{});
      wide.uav.Reset();
      draw(wide, HostBackdrop{});
    } else {
      const Surface bgra = scratch(corner.Bounds(), kBgra8);
      draw(bgra, HostBackdrop{});
      draw(bgra, HostBackdrop{corner.srv.Get()});
      draw(corner, HostBackdrop{});
      draw(scratch(size, kRgba8), Background{});
    }
  } catch (...) {
    pipeline.ForgetResults();
    throw;
  }
  pipeline.ForgetResults();  // their keys name a picture that is not the user's

  ComPtr<ID3D11DeviceContext> context;
  device->GetImmediateContext(&context);
  context->ClearRenderTargetView(corner.rtv.Get(), std::array<float, 4>{}.data());
  DownloadPixels(context.Get(), corner.texture.Get());
}

}  // namespace LiquidGlass::detail
