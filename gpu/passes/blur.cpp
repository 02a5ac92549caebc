#include "gpu/passes/blur.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>
#include <string_view>

#include "gpu/passes/geometry.h"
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

constexpr ThreadMapping kTiled{.count = TiledThreads, .scatters = true};

// The two passes of a separable kernel.
struct PassPair {
  PassSpec across, down;
};

constexpr PassPair PairOf(std::string_view across, std::string_view down, std::string_view shader,
                          DXGI_FORMAT output, ThreadMapping threads = {}) {
  return {{across, shader, {"source"}, output, threads},
          {down, shader, {"source"}, output, threads}};
}

constexpr ThreadMapping kColumns{.group_size = {8, 96}};  // of the shaders that take both axes

constexpr PassPair kPlainPasses = PairOf("blur_h", "blur_v", "blur.hlsl", kRgba8);
constexpr PassPair kTiledPasses = PairOf("blur_h", "blur_v", "blur_tiled.hlsl", kRgba8, kTiled);
constexpr PassPair kLongPasses = PairOf("blur_h", "blur_v", "convolve.hlsl", kRgba8);
constexpr PassPair kReducePasses = PairOf("reduce_h", "reduce_v", "convolve.hlsl", kRgba16);
constexpr PassPair kCoarsePasses = PairOf("coarse_h", "coarse_v", "convolve.hlsl", kRgba16);
constexpr PassPair kRampPasses = PairOf("ramp_h", "ramp_v", "ramp.hlsl", kRgba8);
constexpr PassSpec kFusedPass{"blur", "blur_fused.hlsl", {"source"}, kRgba8, kColumns};
constexpr PassSpec kFusedLongPass{"blur", "convolve_shared.hlsl", {"source"}, kRgba8, kColumns};
constexpr PassSpec kFusedCoarsePass{
    "coarse", "convolve_shared.hlsl", {"source"}, kRgba16, kColumns};
constexpr PassSpec kHalvePass{
    "reduce", "reduce.hlsl", {"source"}, kRgba16, {.group_size = {31, 8}}};
constexpr PassSpec kExpandPass{
    "expand", "expand.hlsl", {"source"}, kRgba8, {.group_size = {16, 31}}};
constexpr PassSpec kInsidePass{"inside", "inside.hlsl", {"source"}, kRgba8};

// How far the kernel reaches from the middle of its middle tap.
double HalfWidthOf(const BlurKey& blur) {
  if (blur.radius == BlurKey::kGrown) return 15.5 * blur.sigma / GlassConfig{}.blur;
  return (blur.radius == BlurKey::kFull ? std::ceil(4.0 * blur.sigma) : blur.radius) + 0.5;
}

int RadiusOf(double half_width) { return static_cast<int>(std::ceil(half_width - 0.5)); }

// The largest power of two that leaves the kernel 16 cells to each side, if that is 2 or more.
int CoarseFactor(const BlurKey& blur) {
  if (blur.radius > 0) return 1;
  const double reach = blur.radius == BlurKey::kFull ? 4.0 * blur.sigma : HalfWidthOf(blur);
  return reach < 32 ? 1 : 1 << (std::ilogb(reach) - 4);
}

// Fills the taps from 0 on of a kernel that sums to 1 over both sides. Its last counts as far as
// it lies within the half width.
void FillGaussianSide(std::span<float> taps, double sigma, double half_width) {
  // Each tap is the last times a ratio, which itself falls by a constant factor.
  const double first_ratio = sigma > 0 ? std::exp(-0.5 / (sigma * sigma)) : 0;
  const auto for_each_tap = [&](const auto& visit) {
    double weight = 1, ratio = first_ratio, room = half_width + 0.5;
    for (float& tap : taps.first(RadiusOf(half_width) + 1)) {
      visit(tap, weight * (std::min)(room--, 1.0));
      weight *= ratio;
      ratio *= first_ratio * first_ratio;
    }
  };
  double total = -1;
  for_each_tap([&](float&, double weight) { total += 2 * weight; });
  for_each_tap([&](float& tap, double weight) { tap = static_cast<float>(weight / total); });
}

// See Folded in shaders/launch.hlsli.
Features FeaturesOf(const BlurKey& blur) {
  return blur.mirrored ? Features::Extended : Features::Plain;
}

// A kernel of any length.
struct LongKernel {
  static LongKernel Gaussian(double sigma, double half_width) {
    const int radius = RadiusOf(half_width);
    LongKernel kernel{radius, -radius};
    FillGaussianSide(std::span(kernel.weights).subspan(radius), sigma, half_width);
    for (int i = 1; i <= radius; ++i) kernel.weights[radius - i] = kernel.weights[radius + i];
    return kernel;
  }

  // The way onto a grid `factor` times coarser, which begins `margin` cells before the frame.
  static LongKernel Tent(int factor, int margin) {
    LongKernel kernel{factor - 1, 1 - (margin + 1) * factor, factor};
    for (int i = 1; i <= factor; ++i) {
      const float weight = static_cast<float>(i) / static_cast<float>(factor * factor);
      kernel.weights[i - 1] = kernel.weights[2 * factor - 1 - i] = weight;
    }
    return kernel;
  }

  PassCall Call(const PassSpec& pass, const Surface& source, Int2 axis) const {
    PassCall call{.spec = &pass,
                  .inputs = {{{"source", &source}}},
                  .taps = 2 * radius + 1,
                  .features = features};
    if (pass.shader == kFusedLongPass.shader) {
      SharedConvolveConstants constants{.radius = radius};
      std::copy_n(weights.begin(), call.taps, constants.weights.begin() + 8);
      call.constants = constants;
    } else {
      const int tap_groups = radius / 2 + 1;
      const Int2 strides{axis.x ? stride : 1, axis.y ? stride : 1};
      call.constants = ConvolveConstants{axis, strides, first_tap, tap_groups};
      call.table = std::as_bytes(std::span(weights).first(std::size_t{4} * tap_groups));
    }
    return call;
  }

  int radius, first_tap, stride = 1;
  Features features = Features::Plain;
  std::array<float, 8 * static_cast<std::size_t>(kMaxFullSigma) + 4> weights{};
};

// Runs `call_of(pass, source, axis)` across the rows that the pass down will read, and then down.
SharedSurface Separably(PassEncoder& encoder, const PassPair& passes, const Surface& source,
                        int radius, const Islands& regions, const auto& call_of) {
  const Region size = source.Bounds();
  const Islands rows =
      regions.Mapped([&](const Region& region) { return region.Grown(0, radius) & size; });
  const SharedSurface across =
      encoder.Render(size, call_of(passes.across, source, kAcross).Over(rows));
  return encoder.Render(size, call_of(passes.down, *across, kDown).Over(regions));
}

bool Fuses(const PassEncoder& encoder) {
  return encoder.path == Path::Compute && !encoder.shows_work;
}

SharedSurface Convolve(PassEncoder& encoder, const PassPair& passes, const PassSpec& fused,
                       const Surface& source, const LongKernel& kernel, const Islands& regions) {
  if (Fuses(encoder))
    return encoder.Render(source.Bounds(), kernel.Call(fused, source, {}).Over(regions));
  return Separably(encoder, passes, source, kernel.radius, regions,
                   [&](const auto&... arguments) { return kernel.Call(arguments...); });
}

// Cell i lies on pixel (i - margin) * factor. That is fixed to the frame, so nothing shimmers when
// a panel moves.
struct CoarseGrid {
  Region Over(const Surface& pixels) const {
    const auto cells = [this](int side) { return (side + factor - 2) / factor + 1 + 2 * margin; };
    return Region::OfSize(cells(pixels.width), cells(pixels.height));
  }

  int factor, margin;
};

SharedSurface Reduce(PassEncoder& encoder, const Surface& source, const BlurKey& blur,
                     const CoarseGrid& grid, const Islands& cells) {
  const Region size = grid.Over(source);
  if (grid.factor == 2 && encoder.path == Path::Compute) {
    const PassCall call{.spec = &kHalvePass,
                        .inputs = {{{"source", &source}}},
                        .constants = ReduceConstants{grid.margin},
                        .features = FeaturesOf(blur)};
    return encoder.Render(size, call.Over(cells));
  }
  LongKernel tent = LongKernel::Tent(grid.factor, grid.margin);
  tent.features = FeaturesOf(blur);
  const Region columns = Region::OfSize(size.right, source.height);
  const Islands rows = cells.Mapped([&](const Region& region) {
    const Region under{region.left, (region.top - grid.margin - 1) * grid.factor, region.right,
                       (region.bottom - grid.margin) * grid.factor};
    return under.Grown(0, blur.mirrored ? grid.factor : 0) &
           columns;  // the mirror is between cells
  });
  const SharedSurface across =
      encoder.Render(columns, tent.Call(kReducePasses.across, source, kAcross).Over(rows));
  return encoder.Render(size, tent.Call(kReducePasses.down, *across, kDown).Over(cells));
}

// A wide Gaussian, on a coarser grid.
SharedSurface CoarseBlur(PassEncoder& encoder, const Surface& source, const BlurKey& blur,
                         const Islands& regions) {
  const double sigma = blur.sigma;
  const int factor = CoarseFactor(blur);
  // The tent on the way in and the interpolation on the way out each blur a little.
  const double rest = std::sqrt(sigma * sigma - (factor * factor - 1) / 3.0) / factor;
  const LongKernel gaussian =
      LongKernel::Gaussian(rest, blur.radius == BlurKey::kFull ? std::ceil(4 * rest) + 0.5
                                                               : HalfWidthOf(blur) * rest / sigma);
  // Beyond a clamped edge all cells are alike, but a mirror image needs as many as the kernel
  // reads.
  const CoarseGrid grid{factor, blur.mirrored ? gaussian.radius + 1 : 1};
  const Region size = grid.Over(source);

  const Islands used = regions.Mapped([&](const Region& region) {
    return size & Region{region.left / factor, region.top / factor, (region.right - 1) / factor + 2,
                         (region.bottom - 1) / factor + 2}
                      .Moved(grid.margin, grid.margin);
  });
  const Islands cells = used.Mapped(
      [&](const Region& region) { return region.Grown(gaussian.radius, gaussian.radius) & size; });

  SharedSurface coarse = Reduce(encoder, source, blur, grid, cells);
  coarse = Convolve(encoder, kCoarsePasses, kFusedCoarsePass, *coarse, gaussian, used);
  const PassCall expand{
      &kExpandPass,
      {{{"source", coarse.get()}}},
      ExpandConstants{1 / static_cast<float>(factor), static_cast<float>(grid.margin)}};
  return encoder.Render(source.Bounds(), expand.Over(regions));
}

// For a kernel of at most 33 taps.
SharedSurface ShortBlur(PassEncoder& encoder, const Surface& source, const BlurKey& blur,
                        const Islands& regions) {
  const auto weights = ShortGaussian(blur.sigma, blur.radius, {}).weights;
  if (encoder.path == Path::Compute) {
    const PassCall call{.spec = &kFusedPass,
                        .inputs = {{{"source", &source}}},
                        .constants = FusedBlurConstants{weights},
                        .radius = blur.radius};
    return encoder.Render(source.Bounds(), call.Over(regions));
  }
  const bool direct = encoder.path == Path::Direct;
  return Separably(encoder, direct ? kPlainPasses : kTiledPasses, source, 16, regions,
                   [&](const PassSpec& pass, const Surface& from, Int2 axis) {
                     return PassCall{.spec = &pass,
                                     .inputs = {{{"source", &from}}},
                                     .constants = BlurConstants{weights, axis},
                                     .radius = direct ? blur.radius : 0,
                                     .taps = direct ? 2 * blur.radius + 1 : kUsualTaps};
                   });
}

// The axis along which the size changes most comes first. If it changes along that one alone, each
// pixel then gets just the blur of its own size.
SharedSurface RampedBlur(PassEncoder& encoder, const Surface& source, const BlurKey& blur,
                         const Islands& regions) {
  const auto& [from, to] = blur.ramp;
  const double x = double{from.x} - to.x, y = double{from.y} - to.y, squared = x * x + y * y;
  const double half_width = (std::min)(HalfWidthOf(blur), 3.0 * blur.sigma + 0.5);
  const double falloff = std::pow(half_width / blur.sigma, 2) * std::numbers::log2e / 2;
  const int radius = RadiusOf(half_width) + 1;
  const auto pass = [&](bool across, const Surface& input, const Islands& pixels) {
    const PassCall call{
        .spec = across ? &kRampPasses.across : &kRampPasses.down,
        .inputs = {{{"source", &input}}},
        .constants = RampConstants{to, Rounded(x / squared, y / squared), across ? kAcross : kDown,
                                   static_cast<float>(half_width),
                                   static_cast<float>((std::min)(falloff, 1e4))},
        .taps = 2 * radius + 1,
        .features = FeaturesOf(blur)};
    return encoder.Render(source.Bounds(), call.Over(pixels));
  };
  const bool across = std::abs(x) > std::abs(y);
  const SharedSurface first = pass(across, source, regions.Mapped([&](const Region& region) {
    return region.Grown(across ? 0 : radius, across ? radius : 0) & source.Bounds();
  }));
  return pass(!across, *first, regions);
}

}  // namespace

BlurConstants ShortGaussian(double sigma, int radius, Int2 axis) {
  BlurConstants constants{.axis = axis};
  FillGaussianSide(constants.weights, sigma, radius + 0.5);
  return constants;
}

Region BlurSource(const BlurKey& blur, const Region& region) {
  // A coarse grid adds four cells to the kernel's reach, and a cell is at most a sixteenth of that.
  const int radius = blur.radius > 0 ? blur.radius : static_cast<int>(1.25 * HalfWidthOf(blur));
  return region.Empty() ? region : region.Grown(radius, radius);
}

SharedSurface Blur(PassEncoder& encoder, const Surface& source, const BlurKey& blur,
                   const Islands& regions) {
  if (!blur.inside.Empty()) {
    BlurKey rest = blur;
    rest.inside = {};
    const PassCall call{&kInsidePass, {{{"source", &source}}}, InsideConstants{blur.inside}};
    const SharedSurface inside =
        encoder.Render(source.Bounds(), call.Over(regions.Mapped([&](const Region& region) {
          return BlurSource(blur, region) & source.Bounds();
        })));
    return rest.IsNone() ? inside : Blur(encoder, *inside, rest, regions);
  }
  if (blur.ramp != BlurRamp{}) return RampedBlur(encoder, source, blur, regions);
  if (encoder.path != Path::Direct && CoarseFactor(blur) > 1)
    return CoarseBlur(encoder, source, blur, regions);
  const bool has_short_shader =
      encoder.path != Path::Compute || (Fuses(encoder) && encoder.frame_format == kRgba8);
  if (blur.radius > 0 && has_short_shader) return ShortBlur(encoder, source, blur, regions);
  LongKernel gaussian = LongKernel::Gaussian(blur.sigma, HalfWidthOf(blur));
  gaussian.features = FeaturesOf(blur);
  return Convolve(encoder, kLongPasses, kFusedLongPass, source, gaussian, regions);
}

}  // namespace LiquidGlass::detail
