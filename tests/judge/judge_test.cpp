#include "judge/judge.h"

#include <gtest/gtest.h>
#include <cstddef>
#include <limits>

namespace glassproof {
namespace {

namespace ref = reference;

PassResult JudgeGrey(Encoding encoding, float one_pixel, double level = 100) {
  const Expectation grey = [level](int, int) -> ref::Vec4<Interval> {
    return ref::Vec4<Interval>::Constant(level / 255);
  };
  Drawing drawing{{Texture::Texels(300, 200, Eigen::Array4f::Constant(100.0f / 255)), {}},
                  Region::OfSize(300, 200),
                  encoding};
  drawing.texture.low(170, 90)[2] = one_pixel;
  return Judge({grey, Quantity::Color, drawing.region}, {&drawing, 1})[0].result;
}

TEST(Judge, OneLevelInOneChannelOfOnePixelFails) {
  EXPECT_FALSE(JudgeGrey(Encoding::Unorm8, 100.0f / 255).failure);
  const PassFailure failure = JudgeGrey(Encoding::Unorm8, 101.0f / 255).failure.value();
  EXPECT_EQ(failure.bad_pixels, 1u);
  EXPECT_EQ(failure.bounds, (Region{170, 90, 171, 91}));
  EXPECT_EQ(failure.worst_channel, 2);
  EXPECT_EQ(failure.worst.actual[2], 101);
  EXPECT_FLOAT_EQ(failure.worst.high[2], 100);
  EXPECT_NE(failure.diff(170, 90), failure.diff(0, 0));
  std::size_t readable = 0;
  for (const PackedReadings::Tile& tile : failure.readings.tiles) readable += tile.region.Area();
  EXPECT_EQ(readable, 300U * 200);
}

TEST(Judge, AllowsBothLevelsOnlyNearTheMiddleBetweenThem) {
  EXPECT_FALSE(JudgeGrey(Encoding::Unorm8, 101.0f / 255, 100.45).failure);
  EXPECT_TRUE(JudgeGrey(Encoding::Unorm8, 101.0f / 255, 100.35).failure);
}

TEST(Judge, FloatTargetsShowNanAndSmallErrors) {
  EXPECT_FALSE(JudgeGrey(Encoding::Float, 100.0f / 255).failure);
  EXPECT_TRUE(JudgeGrey(Encoding::Float, 100.001f / 255).failure);
  EXPECT_TRUE(JudgeGrey(Encoding::Float, std::numeric_limits<float>::quiet_NaN()).failure);
}

TEST(Widths, GiveQuantilesToWithinABin) {
  Widths widths;
  for (int i = 1; i <= 1000; ++i) widths.Add(i / 100.0);
  EXPECT_NEAR(widths.Quantile(0.5), 5, 0.16);
  EXPECT_NEAR(widths.Quantile(0.99), 9.9, 0.32);
  EXPECT_EQ(Widths().Quantile(0.5), 0);
}

TEST(Judge, ProvesThePixelsWithinEightLevelsOfTheRange) {
  // A ramp from 0 to `range`, whose last column has this half width.
  const auto proved = [](Quantity quantity, double range, double half_width) {
    const Expectation expected = [&](int x, int) -> ref::Vec4<Interval> {
      const double value = range * x / 3, reach = x == 3 ? half_width : 0;
      return {Interval(value, value - reach, value + reach), 0, 0, 0};
    };
    const Drawing drawing{
        {Texture::Texels(4, 5, Eigen::Array4f::Zero()), {}}, Region::OfSize(4, 5), Encoding::Float};
    return Judge({expected, quantity, drawing.region, false}, {&drawing, 1})[0].result.proved;
  };
  EXPECT_EQ(proved(Quantity::Color, 0.5, 7.9 / 255), 1);
  EXPECT_EQ(proved(Quantity::Color, 0.5, 8.1 / 255), 0.75);
  EXPECT_EQ(proved(Quantity::Distance, 255, 7.9), 1);
  EXPECT_EQ(proved(Quantity::Distance, 255, 8.1), 0.75);
  EXPECT_EQ(proved(Quantity::Vector, 255, 7.9), 1);  // a normal has its distance beside it
  EXPECT_EQ(proved(Quantity::Position, 65536, 1), 0.75);
}

TEST(Judge, CountsThePixelsThatCannotFail) {
  const auto count = [](Quantity quantity, Encoding encoding, const Interval& third_column,
                        int channels = 1) {
    const Expectation expected = [&](int x, int) -> ref::Vec4<Interval> {
      ref::Vec4<Interval> pixel(0, 0, 0, 0);
      if (x == 2) pixel.head(channels) = third_column;
      return pixel;
    };
    const Drawing drawing{
        {Texture::Texels(8, 5, Eigen::Array4f::Zero()), {}}, Region::OfSize(8, 5), encoding};
    const PassResult result = Judge({expected, quantity}, {&drawing, 1})[0].result;
    EXPECT_FALSE(result.failure);
    return result.unconstrained;
  };
  const Interval unbounded = Interval(1) / Interval(0, -1e-9, 1e-9);
  EXPECT_EQ(count(Quantity::Distance, Encoding::Float, unbounded), 5u);
  EXPECT_EQ(count(Quantity::Distance, Encoding::Float, unbounded * 1e-9), 5u);
  EXPECT_EQ(count(Quantity::Color, Encoding::Unorm8, unbounded), 5u);
  EXPECT_EQ(count(Quantity::Color, Encoding::Float, {0.5, 0, 1}, 3), 5u);
  EXPECT_EQ(count(Quantity::Color, Encoding::Float, {0.5, 0, 1}, 2), 0u);
  EXPECT_EQ(count(Quantity::Vector, Encoding::Float, {0, -1, 1}, 2), 5u);
  EXPECT_EQ(count(Quantity::Color, Encoding::Unorm8, {0.5, 0, 0.99}, 3), 0u);
  EXPECT_EQ(count(Quantity::Distance, Encoding::Float, {0.5, 0, 1}, 3), 0u);
}

}  // namespace
}  // namespace glassproof
