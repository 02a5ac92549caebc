#include "gpu/passes/field.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/passes/blur.h"
#include "gpu/passes/geometry.h"

namespace LiquidGlass::detail {
namespace {

// A thread of flood.hlsl takes 2 x 2 pixels that are one jump apart.
Int2 FloodThreads(const PassCall& call) {
  const int jump = call.constants.As<FloodConstants>().jump;
  const auto threads = [jump](int pixels) {
    return pixels / (2 * jump) * jump + (std::min)(pixels % (2 * jump), jump);
  };
  return {threads(call.region.Width()), threads(call.region.Height())};
}

constexpr DXGI_FORMAT kFloat = DXGI_FORMAT_R32_FLOAT, kFloat2 = DXGI_FORMAT_R32G32_FLOAT;

constexpr PassSpec kMaskPass{.name = "mask",
                             .shader = "mask.hlsl",
                             .inputs = {"picture"},
                             .output = kRgba8,
                             .fixed_format = true};
constexpr PassSpec kSeedPass{"seed", "seed.hlsl", {"mask"}, kFloat2};
constexpr PassSpec kFloodPass{
    "flood", "flood.hlsl", {"seeds"}, kFloat2, {.count = FloodThreads, .indivisible = true}};
constexpr PassSpec kDistancePass{"distance", "distance.hlsl", {"seeds", "mask"}, kFloat};
constexpr PassSpec kSmoothHPass{"smooth_h", "smooth.hlsl", {"source"}, kFloat};
constexpr PassSpec kSmoothVPass{"smooth_v", "smooth.hlsl", {"source"}, kFloat};
constexpr PassSpec kNormalPass{"normal", "normal.hlsl", {"smoothed", "distance"}, kHalf4};

}  // namespace

Grid::Grid(const Layer& layer, bool cropped) {
  constexpr int kClearBorder = 2;
  const auto& [rect, config, shape] = layer;
  const auto place = [](double position, float size, int& begin, int& end) {
    const double snapped = std::floor(position * 256 + 0.5) / 256;
    begin = static_cast<int>(std::floor(snapped)) - kClearBorder;
    end = begin + static_cast<int>(std::ceil(snapped - begin + size)) + kClearBorder;
    return static_cast<float>(snapped - begin);
  };
  rect_on_grid = {place(rect.x, rect.width, in_frame.left, in_frame.right),
                  place(rect.y, rect.height, in_frame.top, in_frame.bottom), rect.width,
                  rect.height};
  if (!cropped) return;

  // Filtering spreads the paint by a texel or by a pixel. A crop starts at a multiple of the widest
  // cell of a coarse blur, which keeps the shadow as it is.
  constexpr int kSpread = 1 + kClearBorder, kWidestCell = 32;
  const auto crop = [](float& corner, double size, int texels, int first, int last, int& begin,
                       int& end) {
    const auto at = [&](int texel) { return corner + texel * size / texels; };
    const int cut = (std::max)(static_cast<int>(at(first - 1)) - kSpread, 0) & -kWidestCell;
    end = (std::min)(end, begin + static_cast<int>(std::ceil(at(last + 1))) + kSpread);
    begin += cut;
    corner -= static_cast<float>(cut);
  };
  crop(rect_on_grid.x, rect.width, shape.surface.width, shape.painted.left, shape.painted.right,
       in_frame.left, in_frame.right);
  crop(rect_on_grid.y, rect.height, shape.surface.height, shape.painted.top, shape.painted.bottom,
       in_frame.top, in_frame.bottom);

  // The normal at the deepest of the rim light, the band and the glint is smoothed over 12 pixels.
  const double height = config.refraction_height;
  const double line =
      config.highlight_width < kHairline ? 1.5 + 0.12 * height : config.highlight_width;
  const auto [strength, inset, width] = config.glint;
  const double glint =
      strength > 0 && width >= kHairline ? (std::max)(double{inset} + width, 2.5 * width) : 0;
  const double deepest = (std::max)({height + line, double{config.band.width}, glint});
  const double seen = std::clamp(deepest + 12, 64.0, 32768.0);
  const auto depth = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(seen))));
  if (depth < (std::max)(in_frame.Width(), in_frame.Height())) reach = depth;
}

Cache::Value MakeField(PassEncoder& encoder, const Layer& layer, const Grid& grid) {
  const Picture& shape = layer.shape;
  const auto run = [&](const PassCall& call) { return encoder.Render(grid.in_frame, call); };

  const Rect& rect = grid.rect_on_grid;
  const MaskConstants placement{{rect.x, rect.y},
                                {rect.width, rect.height},
                                Rounded(shape.surface.width / double{rect.width},
                                        shape.surface.height / double{rect.height})};
  const auto box = [](float texels) {
    return static_cast<int>(std::clamp(texels, 1.0f, 64.0f)) + 1;
  };
  const SharedSurface mask =
      run({.spec = &kMaskPass,
           .inputs = {{{"picture", &shape.surface}}},
           .constants = placement,
           .taps = box(placement.texels_per_pixel.x) * box(placement.texels_per_pixel.y)});

  const SeedConstants edges{layer.config.outline == LayerOutline::HardEdges ? 16.0f : 1.0f};
  SharedSurface seeds = run({&kSeedPass, {{{"mask", mask.get()}}}, edges});
  const auto flood = [&](unsigned jump) {
    seeds = run({&kFloodPass, {{{"seeds", seeds.get()}}}, FloodConstants{static_cast<int>(jump)}});
    ++encoder.label.round;
  };
  // A first round of one pixel mends most of what the halving jumps would get wrong.
  flood(1);
  const auto longest =
      static_cast<unsigned>((std::min)((std::max)(mask->width, mask->height), grid.reach));
  unsigned jump = std::bit_floor(longest - 1);
  // Icons are often a power of two, which the border then just exceeds. A short jump gives the
  // missing reach, at a quarter of what the longest would cost a compute shader.
  if (jump >= 128 && longest - jump <= 8) {
    flood(8);
    jump /= 2;
  }
  for (; jump > 0; jump /= 2) flood(jump);

  const SharedSurface distance = run({&kDistancePass,
                                      {{{"seeds", seeds.get()}, {"mask", mask.get()}}},
                                      DistanceConstants{static_cast<float>(grid.reach)}});
  const auto smooth = [&](const PassSpec& pass, const SharedSurface& source, Int2 axis) {
    return run({&pass, {{{"source", source.get()}}}, ShortGaussian(2.5, 7, axis)});
  };
  const SharedSurface smoothed =
      smooth(kSmoothVPass, smooth(kSmoothHPass, distance, {1, 0}), {0, 1});
  return {run({&kNormalPass, {{{"smoothed", smoothed.get()}, {"distance", distance.get()}}}}),
          mask};
}

}  // namespace LiquidGlass::detail
