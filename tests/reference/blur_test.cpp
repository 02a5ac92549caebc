#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "reference/glass/coarse_blur.h"
#include "tests/reference/helpers.h"

namespace reference {
namespace {

Texture BlurBoth(const Texture& source, const Kernel& kernel) {
  const Texture across = Drawn(source.Bounds(), Blur<double>(source, kernel, Axis::Horizontal));
  return Drawn(source.Bounds(), Blur<double>(across, kernel, Axis::Vertical));
}

TEST(Gaussian, SumsToOneAndIsSymmetric) {
  for (const double sigma : {0.0, 1e-30, 0.1, 1.0, 12.0, 1e9}) {
    const Kernel kernel = Gaussian(sigma, kPanelRadius);
    ASSERT_EQ(kernel.size(), 31u);
    EXPECT_NEAR(std::accumulate(kernel.begin(), kernel.end(), 0.0), 1, 1e-14) << sigma;
    EXPECT_TRUE(std::equal(kernel.begin(), kernel.end(), kernel.rbegin())) << sigma;
  }
  EXPECT_EQ(Gaussian(0, kPanelRadius)[kPanelRadius], 1);
}

TEST(Gaussian, FullKernelHasTheVarianceAskedFor) {
  for (const double sigma : {1.0, 7.3, 200.0}) {
    const Kernel kernel = Gaussian(sigma, FullRadius(sigma));
    double variance = 0;
    for (int i = -Radius(kernel); i <= Radius(kernel); ++i)
      variance += kernel[Radius(kernel) + i] * i * i;
    EXPECT_NEAR(std::sqrt(variance) / sigma, 1, 1e-3) << sigma;
  }
}

TEST(Blur, EqualsTheTwoDimensionalSumWithClampedEdges) {
  const Texture source = ToTexture(*Noise(13, 7));
  const Kernel kernel = Gaussian(3, kPanelRadius);
  const Texture expected = Drawn<double>(source.Bounds(), [&](int x, int y) {
    Vec4<double> sum = Vec4<double>::Zero();
    for (int j = -15; j <= 15; ++j) {
      for (int i = -15; i <= 15; ++i)
        sum += kernel[15 + i] * kernel[15 + j] * source.Low(x + i, y + j);
    }
    return sum;
  });
  EXPECT_LT(Apart(BlurBoth(source, kernel), expected), 1e-3);
}

TEST(Blur, FullKernelDoesNotJumpWhenItGainsATap) {
  const Texture source = ToTexture(*Noise(24, 24));
  for (const double sigma : {0.25, 1.0, 2.5, 8.0}) {
    const double more = sigma + 1e-6;
    ASSERT_GT(FullRadius(more), FullRadius(sigma));
    EXPECT_LT(Apart(BlurBoth(source, Gaussian(sigma, FullRadius(sigma))),
                    BlurBoth(source, Gaussian(more, FullRadius(more)))),
              0.01)
        << sigma;
  }
}

TEST(CoarseBlur, StaysWithinItsDerivedError) {
  Image8 stripes(120, 1, Rgba8{0, 0, 0, 255});
  for (int x = 0; x < 120; ++x)
    stripes(x, 0) = Rgba8{x > 60 ? std::uint8_t{255} : std::uint8_t{0},
                          x % 29 < 14 ? std::uint8_t{255} : std::uint8_t{0},
                          x == 0 ? std::uint8_t{255} : std::uint8_t{0}, 255};
  const Texture source = ToTexture(stripes);
  const auto values = [](const Region& region, const Shader<Interval>& shader) {
    return Drawn<double>(region, [&](int x, int y) -> Vec4<double> {
      return shader(x, y).unaryExpr([](const Interval& c) { return c.value; });
    });
  };
  for (const double sigma : {8.0, 15.9, 16.0, 25.0, 40.0, 128.0}) {
    for (const BlurSpec& blur :
         {BlurSpec{sigma}, BlurSpec{sigma, BlurSpec::Extent::Full, Border::Mirror},
          BlurSpec{Max(sigma, 25), BlurSpec::Extent::Grown}}) {
      const CoarseGrid grid(blur);
      const Region cells = Region::OfSize(119 / grid.factor + 2 + 2 * grid.margin, 1);
      const Texture reduced = values(cells, Reduce(source, grid, Axis::Horizontal));
      const Texture blurred =
          Drawn(cells, Blur<double>(reduced, CoarseKernel(blur), Axis::Horizontal));
      const double error =
          Apart(values(source.Bounds(), Expand(blurred, grid)),
                Drawn(source.Bounds(),
                      Blur<double>(source, blur.Weights(), Axis::Horizontal, blur.border)));
      EXPECT_GT(error, 0) << sigma;
      EXPECT_LT(error, 255 * CoarseBlurError(blur) / 2) << sigma;  // one axis of the two
    }
  }
}

// The figure that docs/paths.md states.
TEST(CoarseBlur, DerivedErrorIsAsDocumented) {
  double full = 0, grown = 0;
  for (int sigma = 8; sigma <= 200; sigma += sigma < 32 ? 1 : 8)
    full = std::max(full, 255 * CoarseBlurError({1.0 * sigma}));
  for (int tenths = 248; tenths <= 2000; ++tenths)
    grown = std::max(grown, 255 * CoarseBlurError({tenths / 10.0, BlurSpec::Extent::Grown}));
  EXPECT_NEAR(full, 1.30, 0.01);
  EXPECT_NEAR(grown, 5.58, 0.01);
}

}  // namespace
}  // namespace reference
