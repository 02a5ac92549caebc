#include "judge/pixel_readings.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "judge/output.h"
#include "reference/texture/srgb.h"

namespace glassproof {
namespace {

using Words = PixelReading::Words;

Drawing OnePixel(Encoding encoding, const Eigen::Array4f& drawn, int channels = 4) {
  return {{Texture::Texels(1, 1, drawn), {}}, Region::OfSize(1, 1), encoding, channels};
}

TEST(PixelReadings, EightBitsAreLevelsAndTenths) {
  const reference::Vec4<Interval> expected(Interval(100.3 / 255), Interval(0.5, 0.49, 0.51),
                                           Interval(NAN, -HUGE_VAL, HUGE_VAL), Interval(1));
  const Drawing drawing = OnePixel(Encoding::Unorm8, Eigen::Array4f(101, 128, 7, 9) / 255, 3);
  const PixelReading reading = ReadingOfLevels(expected, drawing, 0, 0);
  EXPECT_EQ(reading.flags, (Words{PixelReading::kOutside, 0, PixelReading::kUndefined, 0}));
  EXPECT_EQ(reading.actual, (Words{101, 128, 7, 0}));
  EXPECT_EQ(reading.expected, (Words{1003, 1275, 0, 0}));
  EXPECT_EQ(reading.low, (Words{100, 125, 0, 0}));
  EXPECT_EQ(reading.high, (Words{100, 130, 255, 0}));
}

TEST(PixelReadings, SrgbIsReadAsItsBytes) {
  for (int level = 0; level < 255; ++level) {
    const Interval linear(reference::LinearFromSrgb((level + 0.2) / 255));
    const auto& levels = reference::SrgbLevels();
    const Drawing drawing = OnePixel(Encoding::Srgb8, {levels[level], levels[level + 1], 0, 0}, 2);
    const PixelReading reading =
        ReadingOfLevels(reference::Vec4<Interval>::Constant(linear), drawing, 0, 0);
    const auto byte = static_cast<std::uint32_t>(level);
    EXPECT_EQ(reading.expected[0], 10 * byte + 2);
    EXPECT_EQ(reading.actual, (Words{byte, byte + 1, 0, 0}));
    EXPECT_EQ(reading.flags, (Words{0, PixelReading::kOutside, 0, 0}));
  }
}

TEST(PixelReadings, EveryLinearNumberHasItsNearestSrgbLevel) {
  for (int step = -100; step < 100'100; ++step) {
    const double linear = step / 1e5;
    ASSERT_EQ(reference::NearestSrgbLevel(linear),
              std::lround(255 * reference::SrgbFromLinear(std::clamp(linear, 0.0, 1.0))));
  }
  EXPECT_EQ(reference::NearestSrgbLevel(NAN), 0);
  EXPECT_EQ(reference::NearestSrgbLevel(HUGE_VAL), 255);
}

TEST(PixelReadings, OnlyFloatsThatAreInsideAreShortened) {
  const reference::Vec4<Interval> expected(Interval(2, 1, 3), Interval(2, 1, 3), Interval(2, 1, 3),
                                           Interval(0, -HUGE_VAL, HUGE_VAL));
  const Drawing drawing = OnePixel(Encoding::Float, {2.5f, 3.000001f, NAN, NAN});
  const PixelReading reading = ReadingOfFloats(expected, drawing, 0, 0, 1, true);
  constexpr std::uint32_t kInside = PixelReading::kFloats | PixelReading::kShortened,
                          kOutside = PixelReading::kFloats | PixelReading::kOutside;
  EXPECT_EQ(reading.flags, (Words{kInside, kOutside, kOutside, kInside}));
  EXPECT_EQ(reference::AsFloat(reading.actual[1]), 3.000001f);
  EXPECT_EQ(reference::AsFloat(reading.high[3]), HUGE_VALF);
}

// Rows of a target that is meant to be all `meant`, and what a device drew there in `format`.
std::pair<dxbc::Resource, dxbc::Resource> Band(int top, int rows, const char* format, float meant,
                                               float drawn) {
  dxbc::Resource allowed{
      .format = reference::FormatNamed("rgba8"), .size = {300, rows, 1}, .top = top};
  dxbc::Resource actual = allowed;
  allowed.values.assign(4 * allowed.Elements(), dxbc::Value::Exactly(meant));
  allowed.written.assign(allowed.Elements(), dxbc::Written::Surely);
  actual.format = reference::FormatNamed(format);
  actual.Allocate();
  for (std::size_t texel = 0; texel < actual.Elements(); ++texel)
    actual.SetTexel(texel, Eigen::Array4d::Constant(drawn));
  return {allowed, actual};
}

TEST(PixelReadings, AnOutputHasEachPixelOnceAndAFaultFromTheDrawingThatShowsIt) {
  OutputJudge judge(Band(0, 200, "rgba8", 0, 0).second);
  for (const int top : {0, 100}) {
    const auto [allowed, stored] = Band(top, 100, "rgba8", 0.25f, 0.25f);
    judge.Look(allowed, stored);
    judge.LookUnrounded(allowed, Band(top, 100, "rgba32f", 0, top == 0 ? 0.25f : 0.2501f).second);
  }
  const CheckedOutput output = std::move(judge).Conclude();
  EXPECT_EQ(output.result.target, "float32");
  Image<int> times(300, 200, 0);
  for (const PackedReadings::Tile& tile : output.readings.tiles) {
    tile.region.ForEach([&](int x, int y) { ++times(x, y); });
    EXPECT_EQ(tile.unrounded, tile.region.top >= 100);
    EXPECT_FALSE(tile.packed.empty());
  }
  EXPECT_TRUE(times == Image<int>(300, 200, 1));
}

}  // namespace
}  // namespace glassproof
