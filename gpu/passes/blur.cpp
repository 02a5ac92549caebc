#include "gpu/passes/blur.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "reference/types/limits.h"

namespace LiquidGlass::detail {
namespace {

constexpr Int2 kAcross{1, 0}, kDown{0, 1};

// A thread of blur_tiled.hlsl takes 8 pixels along the axis.
Int2 TiledThreads(const PassCall& call) {
  const int width = call.region.Width(), height = call.region.Height();
  const bool across = call.constants.As<BlurConstants>().axis.x == 1;
  return across ? Int2{height, (width + 7) / 8} : Int2{width, (height + 7) / 8};
}

constexpr ThreadMapping kTiled{TiledThreads, {32, 4}, true};

constexpr PassSpec kPlainHPass{"blur_h", "blur.hlsl", {"source"}, kRgba8};
constexpr PassSpec kPlainVPass{"blur_v", "blur.hlsl", {"source"}, kRgba8};
constexpr PassSpec kTiledHPass{"blur_h", "blur_tiled.hlsl", {"source"}, kRgba8, kTiled};
constexpr PassSpec kTiledVPass{"blur_v", "blur_tiled.hlsl", {"source"}, kRgba8, kTiled};
constexpr PassSpec kFullHPass{"blur_h", "convolve.hlsl", {"source"}, kRgba8};
constexpr PassSpec kFullVPass{"blur_v", "convolve.hlsl", {"source"}, kRgba8};
constexpr PassSpec kReduceHPass{"reduce_h", "convolve.hlsl", {"source"}, kRgba16};
constexpr PassSpec kReduceVPass{"reduce_v", "convolve.hlsl", {"source"}, kRgba16};
constexpr PassSpec kCoarseHPass{"coarse_h", "convolve.hlsl", {"source"}, kRgba16};
constexpr PassSpec kCoarseVPass{"coarse_v", "convolve.hlsl", {"source"}, kRgba16};
constexpr PassSpec kExpandPass{"expand", "expand.hlsl", {"source"}, kRgba8};

// Fills taps 0 to side.size() - 1 of a kernel that sums to 1 over both sides.
void FillGaussianSide(std::span<float> side, double sigma) {
  // Each tap is the last times a ratio, which itself falls by a constant factor.
  const double first_ratio = sigma > 0 ? std::exp(-0.5 / (sigma * sigma)) : 0;
  const auto for_each_tap = [&](const auto& visit) {
    double weight = 1, ratio = first_ratio;
    for (float& tap : side) {
      visit(tap, weight);
      weight *= ratio;
      ratio *= first_ratio * first_ratio;
    }
  };
  double total = -1;
  for_each_tap([&](float&, double weight) { total += 2 * weight; });
  for_each_tap([&](float& tap, double weight) { tap = static_cast<float>(weight / total); });
}

// A kernel of any length, for convolve.hlsl.
struct LongKernel {
  static LongKernel Gaussian(double sigma) {
    const int radius = static_cast<int>(std::ceil(4 * sigma));
    LongKernel kernel{radius, -radius};
    FillGaussianSide(std::span(kernel.weights).subspan(radius, radius + 1), sigma);
    for (int i = 1; i <= radius; ++i) kernel.weights[radius - i] = kernel.weights[radius + i];
    return kernel;
  }

  // The way onto a grid `factor` times coarser.
  static LongKernel Tent(int factor) {
    LongKernel kernel{factor - 1, 1 - 2 * factor, factor};
    for (int i = 1; i <= factor; ++i) {
      const float weight = static_cast<float>(i) / static_cast<float>(factor * factor);
      kernel.weights[i - 1] = kernel.weights[2 * factor - 1 - i] = weight;
    }
    return kernel;
  }

  PassCall Call(const PassSpec& pass, const Surface& source, Int2 axis, Region region) const {
    const int tap_groups = radius / 2 + 1;
    const Int2 strides{axis.x ? stride : 1, axis.y ? stride : 1};
    return {.spec = &pass,
            .inputs = {{{"source", &source}}},
            .constants = ConvolveConstants{axis, strides, first_tap, tap_groups},
            .region = region,
            .table = std::as_bytes(std::span(weights).first(std::size_t{4} * tap_groups)),
            .taps = 4 * tap_groups};
  }

  int radius, first_tap, stride = 1;
  std::array<float, 8 * static_cast<std::size_t>(kMaxFullSigma) + 4> weights{};
};

// Submits the last pass of a blur. Those of all its regions write one texture.
struct Finisher {
  void operator()(PassCall call) {
    if (!output) {
      output = encoder.Render(size, call);
      return;
    }
    call.output = output.get();
    call.continues = true;
    encoder.Submit(call);
  }

  PassEncoder& encoder;
  Region size;
  SharedSurface output;
};

// A wide Gaussian on a grid `factor` times coarser, whose cell i lies on pixel (i - 1) * factor.
// The grid is fixed to the frame, so nothing shimmers when a panel moves.
void CoarseBlur(PassEncoder& encoder, const Surface& source, double sigma, int factor,
                const Region& region, Finisher& finish) {
  const auto cells_for = [factor](int pixels) { return (pixels + factor - 2) / factor + 3; };
  const Region grid = Region::OfSize(cells_for(source.width), cells_for(source.height));
  // The tent on the way in and the interpolation on the way out each blur a little.
  const double rest = std::sqrt(sigma * sigma - (factor * factor - 1) / 3.0) / factor;
  const LongKernel gaussian = LongKernel::Gaussian(rest);
  const int radius = gaussian.radius;

  const Region used =
      grid & Region{region.left / factor + 1, region.top / factor + 1,
                    (region.right - 1) / factor + 3, (region.bottom - 1) / factor + 3};
  const Region cells = used.Grown(radius, radius) & grid;
  const Region rows{cells.left, (std::max)((cells.top - 2) * factor, 0), cells.right,
                    (std::min)((cells.bottom - 1) * factor, source.height)};

  const LongKernel tent = LongKernel::Tent(factor);
  const SharedSurface narrow = encoder.Render(Region::OfSize(grid.right, source.height),
                                              tent.Call(kReduceHPass, source, kAcross, rows));
  SharedSurface coarse = encoder.Render(grid, tent.Call(kReduceVPass, *narrow, kDown, cells));
  coarse = encoder.Render(
      grid, gaussian.Call(kCoarseHPass, *coarse, kAcross, used.Grown(0, radius) & grid));
  coarse = encoder.Render(grid, gaussian.Call(kCoarseVPass, *coarse, kDown, used));
  finish({.spec = &kExpandPass,
          .inputs = {{{"source", coarse.get()}}},
          .constants = ExpandConstants{1 / static_cast<float>(factor)},
          .region = region});
}

void FullBlur(PassEncoder& encoder, const Surface& source, double sigma, const Region& region,
              Finisher& finish) {
  const LongKernel kernel = LongKernel::Gaussian(sigma);
  const Region rows = region.Grown(0, kernel.radius) & source.Bounds();
  const SharedSurface across =
      encoder.Render(source.Bounds(), kernel.Call(kFullHPass, source, kAcross, rows));
  finish(kernel.Call(kFullVPass, *across, kDown, region));
}

void ShortBlur(PassEncoder& encoder, const Surface& source, const BlurKey& blur,
               const Region& region, Finisher& finish) {
  const bool direct = encoder.path == Path::Direct;
  const auto call = [&](const PassSpec& pass, const Surface& from, Int2 axis, const Region& area) {
    return PassCall{.spec = &pass,
                    .inputs = {{{"source", &from}}},
                    .constants = ShortGaussian(blur.sigma, blur.radius, axis),
                    .region = area,
                    .radius = direct ? blur.radius : 0,
                    .taps = direct ? 2 * blur.radius + 1 : kUsualTaps};
  };
  const Region rows = region.Grown(0, 16) & source.Bounds();
  const SharedSurface across = encoder.Render(
      source.Bounds(), call(direct ? kPlainHPass : kTiledHPass, source, kAcross, rows));
  finish(call(direct ? kPlainVPass : kTiledVPass, *across, kDown, region));
}

}  // namespace

BlurConstants ShortGaussian(double sigma, int radius, Int2 axis) {
  BlurConstants constants{.axis = axis};
  FillGaussianSide(std::span(constants.weights).first(radius + 1), sigma);
  return constants;
}

Region BlurSource(const BlurKey& blur, const Region& region) {
  // A coarse grid adds four cells to the kernel's 4 sigma, and a cell is at most sigma / 4 wide.
  const int radius =
      blur.radius == BlurKey::kFull ? static_cast<int>(5 * blur.sigma) + 1 : blur.radius;
  return region.Empty() ? region : region.Grown(radius, radius);
}

SharedSurface Blur(PassEncoder& encoder, const Surface& source, const BlurKey& blur,
                   const Islands& regions) {
  Finisher finish{encoder, source.Bounds()};
  for (const Region& region : regions.Regions()) {
    if (blur.radius != BlurKey::kFull) {
      ShortBlur(encoder, source, blur, region, finish);
    } else if (encoder.path != Path::Direct && blur.sigma >= 8) {
      CoarseBlur(encoder, source, blur.sigma, 1 << (std::ilogb(blur.sigma) - 2), region, finish);
    } else {
      FullBlur(encoder, source, blur.sigma, region, finish);
    }
  }
  return finish.output;
}

}  // namespace LiquidGlass::detail
