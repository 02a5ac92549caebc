#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <vector>
#include "reference/glass/field.h"
#include "tests/reference/circle_field.h"

namespace reference {
namespace {

Scene DiscOverGrey(const LayerConfig& config, float light_angle = 315) {
  return {.width = 48,
          .height = 48,
          .background = {0.4f, 0.4f, 0.4f},
          .light_angle = light_angle,
          .elements = {LayerElement{{4, 4, 40, 40}, config, Disc(40, {20, 20}, 15)}}};
}

TEST(Field, OfACircleIsTrueToItsGeometry) {
  ExpectTrueCircleFields(
      [](const Scene& scene, const Observer& observer) { Render(scene, observer); });
}

TEST(Field, NearestSeedsMatchBruteForce) {
  Dice dice(4);
  Texture seeds{Texture::Texels(37, 23, Eigen::Array4f::Constant(kNoSeed)), {}};
  std::vector<Vec> points;
  for (int i = 0; i < 25; ++i) {
    seeds.low(i, i % 23) = {dice.Uniform(0, 37), dice.Uniform(0, 23), 0, 1};
    points.emplace_back(seeds.Low(i, i % 23).head<2>());
  }
  const Texture nearest = NearestSeeds(seeds, {-9, -9, 50, 40});
  for (int y = -9; y < 40; ++y) {
    for (int x = -9; x < 50; ++x) {
      const Vec p = PixelCentre<double>(x, y);
      double least = 1e9;
      for (const Vec& point : points) least = std::min(least, Length<double>(point - p));
      ASSERT_NEAR(Length<double>(nearest.Low(x, y).head<2>() - p), least, 1e-12);
    }
  }
}

TEST(Field, FloodJumpsAreAsDocumented) {
  EXPECT_EQ(FloodJumps(Region::OfSize(9, 32)), (std::vector{1, 16, 8, 4, 2, 1}));
  EXPECT_EQ(FloodJumps(Region::OfSize(136, 9)), (std::vector{1, 8, 64, 32, 16, 8, 4, 2, 1}));
  EXPECT_EQ(FloodJumps(Region::OfSize(137, 9)), (std::vector{1, 128, 64, 32, 16, 8, 4, 2, 1}));
}

// Floods in float32, breaking each tie at random.
Texture FloodAnyWay(Texture seeds, Dice& dice) {
  const Region grid = seeds.Bounds();
  for (const int jump : FloodJumps(grid)) {
    Texture next = seeds;
    for (int y = 0; y < grid.bottom; ++y) {
      for (int x = 0; x < grid.right; ++x) {
        float least = HUGE_VALF;
        for (int i = dice.Between(0, 8), end = i + 9; i < end; ++i) {
          const auto& seed = seeds.low.Clamped(x + (i % 3 - 1) * jump, y + (i / 3 % 3 - 1) * jump);
          const float squared =
              (seed.head<2>() - PixelCentre<double>(x, y).cast<float>()).square().sum();
          if (squared < least) least = squared, next.low(x, y) = seed;
        }
      }
    }
    seeds = next;
  }
  return seeds;
}

TEST(Field, FloodedDistanceAdmitsEveryTieBreakAndIsMostlyExact) {
  Dice dice(9);
  const Placement placement({0, 0, 60, 60});
  const Texture mask = ToTexture(
      ToImage8(Drawn(placement.Grid(), Mask<double>(*Disc(60, {30, 30}, 24), placement))));
  const Texture seeds = Drawn(mask.Bounds(), Seed<double>(mask));
  const Shader<Interval> allowed = FloodedDistance(seeds, mask, placement);
  int inexact = 0, wide = 0;
  for (int trial = 0; trial < 3; ++trial) {
    const Texture flooded = FloodAnyWay(seeds, dice);
    const Shader<double> distance = Distance<double>(flooded, mask);
    for (int i = 0; i < 64 * 64; ++i) {
      const Interval bounds = allowed(i % 64, i / 64)[0];
      const double actual = distance(i % 64, i / 64)[0];
      ASSERT_TRUE(actual >= bounds.lo && actual <= bounds.hi) << i;
      ASSERT_LT(bounds.hi - bounds.lo, 0.25);
      inexact += std::abs(actual - bounds.value) > 1e-4;
      wide += bounds.hi - bounds.lo > 1e-4;
    }
  }
  EXPECT_GT(inexact, 0) << "the flood must err somewhere for this test to show anything";
  EXPECT_LT(wide, 3 * 64 * 64 / 5);
}

TEST(Field, MaskKeepsItsAreaWhenShrunkOrMoved) {
  const auto disc = Disc(60, {30, 30}, 25);
  for (const Rect& rect : {Rect{0.3f, 7.7f, 13, 17}, Rect{-5.5f, 0, 60, 60}, Rect{0, 0, 95, 80}}) {
    const Placement placement(rect);
    const Texture mask = Drawn(placement.Grid(), Mask<double>(*disc, placement));
    double area = 0;
    for (const Eigen::Array4f& texel : mask.low.Pixels()) area += texel[3];
    EXPECT_NEAR(area / (rect.width * rect.height), std::numbers::pi * 25 * 25 / 3600, 1e-3);
  }
}

TEST(Layer, HighlightFacesTheLightAndIsWeakerOpposite) {
  const Image8 frame = Render(DiscOverGrey({.shadow = {ShadowKind::None}}, 90));
  const int toward = frame(37, 24)[0], opposite = frame(10, 24)[0], aside = frame(24, 10)[0];
  EXPECT_GT(toward, opposite);
  EXPECT_GT(opposite, aside);
}

TEST(Layer, IsClearerInTheMiddleThanAtTheRim) {
  const Image8 frame = Render(DiscOverGrey({.highlight = 0}));
  EXPECT_LT(frame(24, 24)[2], frame(24, 11)[2]);
  EXPECT_EQ(Render(DiscOverGrey({.translucency = 0, .highlight = 0}))(24, 24),
            (Rgba8{60, 140, 250, 255}));
}

TEST(Layer, ShadowIsNeutralColouredOrAbsent) {
  const auto below = [](ShadowKind kind) {
    return Render(DiscOverGrey({.shadow = {kind, {0, 6}, 2, 1}}))(24, 41);
  };
  EXPECT_EQ(below(ShadowKind::None), (Rgba8{102, 102, 102, 255}));
  EXPECT_LT(below(ShadowKind::Neutral)[2], 70);
  EXPECT_EQ(below(ShadowKind::Neutral)[0], below(ShadowKind::Neutral)[2]);
  EXPECT_GT(below(ShadowKind::LayerColor)[2], below(ShadowKind::LayerColor)[0] + 50);
}

// The disc's edge is at 9 and 39 on each axis, and its colour is (60, 140, 250).
constexpr LayerConfig kFlatDisc{.blur = 0,
                                .refraction_height = 0,
                                .translucency = 0,
                                .highlight = 0,
                                .shadow = {ShadowKind::None}};

TEST(Layer, ABandLetsTheBackdropInAtTheRimAlone) {
  LayerConfig config = kFlatDisc;
  config.band = {9, 1};
  const Image8 frame = Render(DiscOverGrey(config));
  EXPECT_NEAR(frame(24, 9)[2], 102, 3);
  EXPECT_NEAR(frame(24, 13)[2], (102 + 250) / 2.0, 3);
  EXPECT_EQ(frame(24, 19)[2], 250);
}

TEST(Layer, AGlintBeginsSharplyAtItsInsetAndAddsMostFacingTheLight) {
  LayerConfig config = kFlatDisc;
  config.glint = {0.5f, 3, 8};
  const Image8 frame = Render(DiscOverGrey(config, 0));
  const auto added = [&](int x, int y) { return (frame(x, y)[0] - 60) / (0.5 * 255); };
  EXPECT_NEAR(added(24, 11), 0.09, 0.03) << "the glow alone";
  EXPECT_NEAR(added(24, 12), 1.07, 0.05);
  EXPECT_NEAR(added(12, 24), 0.48, 0.05);
  EXPECT_NEAR(added(24, 35), 0.28, 0.05);
  EXPECT_LT(added(24, 21), 0.05);
  EXPECT_EQ(frame(24, 12)[2], 255);
}

TEST(Layer, AShadowThatSubtractsDarkensWhatTheGlassShowsAndStopsAtBlack) {
  const auto at = [](ShadowKind kind, float opacity, int y) {
    LayerConfig config = kFlatDisc;
    config.translucency = 1;
    config.shadow = {
        .kind = kind, .offset = {0, 9}, .softness = 1, .opacity = opacity, .subtract = true};
    return Render(DiscOverGrey(config))(24, y);
  };
  for (const int y : {30, 42}) {  // behind the glass, and beside it
    EXPECT_NEAR(at(ShadowKind::Neutral, 0.25f, y)[0], 102 - 0.15 * 255, 1);
    EXPECT_EQ(at(ShadowKind::Neutral, 1, y), (Rgba8{0, 0, 0, 255}));
    const Rgba8 coloured = at(ShadowKind::LayerColor, 0.5f, y);
    EXPECT_NEAR(coloured[0], 102 - 0.45 * (255 - 60), 1);
    EXPECT_NEAR(coloured[2], 102 - 0.45 * (255 - 250), 1);
  }
}

}  // namespace
}  // namespace reference
