#include "bench/blurs.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "gpu/passes/blur.h"
#include "gpu/passes/geometry.h"
#include "reference/glass/blur.h"

namespace glassproof {
namespace {

struct alignas(16) KawaseConstants {
  Point pixel_size, offset;
};

detail::Int2 OneThreadAPixel(const PassCall& call) {
  return {call.region.Width(), call.region.Height()};
}

constexpr detail::PassSpec kKawasePass{
    "kawase", "dual_kawase.hlsl", {"source"}, detail::kRgba8, {OneThreadAPixel}};

// Along one axis, of a bilinear tap `at` texels from a point that is `phase` past a texel's centre.
double VarianceOfTap(double at, double phase) {
  const double share = at + phase - std::floor(at + phase);
  return at * at + share * (1 - share);
}

// In pixels. Each level's is four times that of the last.
double KawaseVariance(int levels, double offset) {
  const auto pair = [](double at, double phase) {
    return VarianceOfTap(at, phase) + VarianceOfTap(-at, phase);
  };
  const double down = (2 * pair(0, 0.5) + 2 * pair(offset, 0.5)) / 8;
  const double up = (pair(0, 0.25) + 4 * pair(offset / 2, 0.25) + pair(offset, 0.25)) / 12;
  return (down + 4 * up) * (std::pow(4, levels) - 1) / 3;
}

Texture ExactBlur(const Image8& picture) {
  using reference::Axis;
  const reference::Kernel kernel =
      reference::Gaussian(kComparedSigma, reference::FullRadius(kComparedSigma));
  Texture image = reference::ToTexture(picture);
  for (const Axis axis : {Axis::Horizontal, Axis::Vertical})
    image = reference::Drawn(picture.Bounds(), reference::Blur<double>(image, kernel, axis));
  return image;
}

}  // namespace

double KawaseOffset(int levels, double sigma) {
  double low = 0, high = sigma;
  while (high - low > 1e-6) {
    const double middle = (low + high) / 2;
    (KawaseVariance(levels, middle) < sigma * sigma ? low : high) = middle;
  }
  return low;
}

BlurTrial::BlurTrial(Gpu& gpu, const Image8& picture)
    : gpu_(gpu),
      kawase_(gpu.Device()),
      source_(Surface::Upload(gpu.Device(), "backdrop", picture)),
      exact_(ExactBlur(picture)) {
  ShaderSources sources{
#include "bench_shaders.inc"
  };
  sources.merge(ShaderSources(detail::EmbeddedShaders()));
  gpu.Configure(kawase_.executor.Shaders());
  kawase_.executor.Shaders().SetSources(std::move(sources));
}

detail::SharedSurface BlurTrial::Run(const BlurMethod& method, Path path) {
  const int levels = method.kawase_levels;
  if (levels == 0) {
    gpu_.Pipeline().ForgetResults();  // they may be of another path
    detail::PassEncoder& encoder = gpu_.Pipeline().Encoder();
    encoder.path = path;
    encoder.frame_format = detail::kRgba8;
    encoder.executor.BeginFrame();
    return detail::Blur(encoder, source_, {kComparedSigma, detail::BlurKey::kFull},
                        source_.Bounds());
  }

  kawase_.path = path;
  kawase_.executor.BeginFrame();
  const auto size_at = [&](int level) {
    return Region::OfSize(std::max(source_.width >> level, 1),
                          std::max(source_.height >> level, 1));
  };
  const double offset = KawaseOffset(levels, kComparedSigma);
  detail::SharedSurface image{detail::SharedSurface{}, &source_};  // lent, not owned
  const auto step = [&](int level, bool up) {
    const Region size = size_at(level);
    // Sizes are rounded down, so the offset is taken from the frame's.
    const double pixels = std::ldexp(offset / 2, up ? level + 1 : level);
    const KawaseConstants constants{
        detail::Rounded(1.0 / size.Width(), 1.0 / size.Height()),
        detail::Rounded(pixels / source_.width, pixels / source_.height)};
    image = kawase_.Render(size, {.spec = &kKawasePass,
                                  .inputs = {{{"source", image.get()}}},
                                  .constants = constants,
                                  .radius = up ? 1 : 0});
  };
  for (int level = 1; level <= levels; ++level) step(level, false);
  for (int level = levels - 1; level >= 0; --level) step(level, true);
  return image;
}

BlurError BlurTrial::ErrorOf(const BlurMethod& method, Path path) {
  const Texture drawn = gpu_.Read(*Run(method, path))->Decode();
  const int radius = reference::FullRadius(kComparedSigma);
  const Region inner = drawn.Bounds().Grown(-std::min(radius, source_.width / 3),
                                            -std::min(radius, source_.height / 3));
  BlurError error;
  inner.ForEach([&](int x, int y) {
    const Eigen::Array3d apart = 255 * (drawn.Low(x, y) - exact_.Low(x, y)).head<3>().abs();
    error.worst = std::max(error.worst, apart.maxCoeff());
    error.rms += apart.square().mean();
  });
  error.rms = std::sqrt(error.rms / static_cast<double>(inner.Area()));
  return error;
}

}  // namespace glassproof
