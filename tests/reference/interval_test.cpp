#include <cmath>
#include <cstddef>
#include <cstdlib>
#include "glass/test_scenes.h"
#include "reference/glass/panel.h"
#include "tests/reference/helpers.h"

namespace glassproof {
namespace {

namespace ref = reference;
using ref::Interval, ref::Texture;

TEST(Interval, HoldsWhatFloatArithmeticGivesAndLittleMore) {
  Dice dice(5);
  for (int trial = 0; trial < 5000; ++trial) {
    const float a = dice.Uniform(-4000, 4000), b = dice.Uniform(-9, 9), c = dice.Uniform(1, 9);
    const Interval bounds = ref::Sqrt(ref::Abs(Interval(a) * b + c)) / c - b;
    const float actual = std::sqrt(std::abs(a * b + c)) / c - b;
    ASSERT_LE(bounds.lo, actual);
    ASSERT_GE(bounds.hi, actual);
    ASSERT_LT(bounds.hi - bounds.lo, 1e-3);
  }
}

TEST(Interval, TakesBothBranchesOnlyWhenInDoubt) {
  EXPECT_EQ(
      ref::IfNegative(ref::Difference(Interval(7.5), Interval(7.5)), Interval(-1), Interval(1)).lo,
      1);
  const Interval either = ref::IfNegative(Interval(0, -1e-9, 1e-9), Interval(-1), Interval(1));
  EXPECT_EQ(either.hi - either.lo, 2);
}

TEST(Interval, OfAUnitVectorHoldsEveryDirectionOfItsBoxEvenAtZero) {
  Dice dice(6);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto side = [&] {
      const double low = dice.OneIn(3) ? 0 : dice.Uniform(-2, 1);
      return Interval(low, low, low + dice.Pick({0.0, 0.001, 1.5}));
    };
    const ref::Vec2<Interval> box{side(), side()}, bounds = ref::Normalized(box);
    const auto within = [&](const Interval& i) {
      return static_cast<float>(std::lerp(i.lo, i.hi, dice.Uniform(0, 1)));
    };
    const Eigen::Vector2f unit = Eigen::Vector2f{within(box.x()), within(box.y())}.normalized();
    for (int i = 0; i < 2; ++i)
      ASSERT_TRUE(bounds[i].lo <= unit[i] && unit[i] <= bounds[i].hi) << trial;
  }
  const Interval x = ref::Normalized(ref::Vec2<Interval>::Constant({0, 0, 1e-6}).eval()).x();
  EXPECT_EQ(x.lo, 0);
  EXPECT_NEAR(x.hi, 1, 1e-5);
}

TEST(Sample, IsExactOnlyAmongEqualTexels) {
  Texture texture = ref::ToTexture(*ref::Noise(8, 8));
  const auto width = [&](double x, double y) {
    const Interval red = ref::Sample(texture, ref::Vec2<Interval>(x, y))[0];
    return (red.hi - red.lo) * 255;
  };
  EXPECT_GT(width(3.5, 4.5), 0.1);
  EXPECT_GT(width(3.8, 4.5), 1.2);
  EXPECT_GT(width(3.8, 4.8), 2.4);
  texture = ref::ToTexture(Image8(8, 8, Rgba8{90, 90, 90, 255}));
  EXPECT_LT(width(3.8, 4.8), 0.01);
}

// The figures of "One interval, from start to end" in docs/verification.md.
TEST(Interval, OfTheWorkedExampleIsAsDocumented) {
  Image8 backdrop(48, 40, Rgba8{100, 100, 100, 255});
  for (int i = 0; i < 8 * 40; ++i) backdrop(40 + i % 8, i / 8) = {200, 200, 200, 255};
  const GlassConfig config{.radius = 0.0f,
                           .saturation = 1,
                           .refraction_amount = 10,
                           .refraction_height = 8,
                           .dispersion = 0,
                           .depth = false,
                           .darkening = 1};
  const ref::Panel<Interval> panel(PanelElement{{0, 0, 40, 40}, config}, 0);
  const ref::Texture texture = ref::ToTexture(backdrop);
  const auto view = [&](DebugView last) { return panel.Body({&texture}, {37.5, 20.5}, last)[0]; };
  const auto expect = [](const Interval& actual, double unit, const Interval& documented,
                         double digit) {
    EXPECT_NEAR(actual.value * unit, documented.value, digit / 2);
    EXPECT_NEAR(actual.lo * unit, documented.lo, digit / 2);
    EXPECT_NEAR(actual.hi * unit, documented.hi, digit / 2);
  };
  expect(view(DebugView::Sdf), 1, {-2.5, -2.500005, -2.499995}, 1e-6);
  expect(view(DebugView::Lens), 1, {2.738156, 2.738143, 2.738169}, 1e-6);
  expect(view(DebugView::Refraction), 255, {173.82, 172.83, 174.66}, 1e-2);
  expect(view(DebugView::Glass), 255, {173.82, 172.83, 174.66}, 1e-2);
  expect(ref::StoredAsUnorm(view(DebugView::Glass), 255), 255, {173.816, 173, 175}, 1e-3);
}

TEST(AcceptableFrames, HoldTheReferenceItself) {
  for (int seed = 1; seed <= 25; ++seed) {
    const Scene scene = RandomScene(seed);
    const Texture bounds = ref::AcceptableFrames(scene, {}), exact = ref::RenderExact(scene);
    for (std::size_t i = 0; i < exact.low.Pixels().size(); ++i) {
      const Eigen::Array4f& pixel = exact.low.Pixels()[i];
      ASSERT_TRUE(
          (pixel >= bounds.low.Pixels()[i] - 1e-6f && pixel <= bounds.high.Pixels()[i] + 1e-6f)
              .all())
          << seed;
    }
  }
}

}  // namespace
}  // namespace glassproof
