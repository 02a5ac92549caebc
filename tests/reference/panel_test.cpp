#include "reference/glass/panel.h"
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numbers>
#include <string_view>
#include <vector>

#include "tests/reference/helpers.h"

namespace reference {
namespace {

PanelElement RandomPanel(Dice& dice) {
  PanelElement panel{{0, 0, dice.Uniform(4, 60), dice.Uniform(4, 60)}};
  panel.config.radius = {dice.Uniform(0, 40), dice.Uniform(0, 40), dice.Uniform(0, 9), 0};
  panel.config.refraction_height = dice.Uniform(1, 70);
  panel.config.depth = dice.OneIn(2);
  return panel;
}

Scene OverNoise(const PanelElement& panel) {
  return {.width = 41, .height = 33, .background_image = Noise(41, 33), .elements = {panel}};
}

TEST(Box, DistanceMatchesBruteForce) {
  Dice dice(1);
  for (int trial = 0; trial < 20; ++trial) {
    const PanelElement panel = RandomPanel(dice);
    const Box<double> box(panel.rect, panel.config.radius);

    // The outline, as points: each quadrant has an arc and two half sides.
    std::vector<Vec> outline;
    for (const Vec& sign : {Vec(1, 1), Vec(-1, 1), Vec(1, -1), Vec(-1, -1)}) {
      const double r = box.Radius(sign);
      const Vec pivot = box.half - r;
      for (int i = 0; i <= 300; ++i) {
        const double t = i / 300.0, angle = t * std::numbers::pi / 2;
        outline.emplace_back(sign * (pivot + r * Vec(std::cos(angle), std::sin(angle))));
        outline.emplace_back(sign * Vec(t * pivot.x(), box.half.y()));
        outline.emplace_back(sign * Vec(box.half.x(), t * pivot.y()));
      }
    }
    for (int i = 0; i < 10; ++i) {
      const Vec c{dice.Uniform(-40, 40), dice.Uniform(-40, 40)};
      double nearest = 1e9;
      for (const Vec& point : outline) nearest = std::min(nearest, Length<double>(point - c));
      EXPECT_NEAR(std::abs(box.Distance(c)), nearest, 0.08);
    }
    EXPECT_LT(box.Distance({0, 0}), 0);
  }
}

TEST(Box, GradientMatchesFiniteDifferences) {
  Dice dice(2);
  const Box<double> box({0, 0, 50, 30}, 9.0f);
  for (int trial = 0; trial < 500; ++trial) {
    const Vec c{dice.Uniform(-30, 30), dice.Uniform(-20, 20)}, dx(1e-7, 0), dy(0, 1e-7);
    const Vec slope = Vec(box.Distance(c + dx) - box.Distance(c - dx),
                          box.Distance(c + dy) - box.Distance(c - dy)) /
                      2e-7;
    EXPECT_LT(Length<double>(box.Gradient(c, 9) - slope), 1e-5);
  }
  EXPECT_TRUE((box.Gradient({0, 0}, 9) == Vec(0, 1)).all()) << "the sign of 0 is +1";
}

TEST(Panel, OffsetHasNoSeam) {
  Dice dice(3);
  for (int trial = 0; trial < 40; ++trial) {
    const PanelElement element = RandomPanel(dice);
    const Panel<double> panel(element, 0);
    const auto offset = [&](const Vec& p) -> Vec {
      return panel.Body({}, p, DebugView::Lens)[0] *
             panel.Body({}, p, DebugView::Direction).head<2>();
    };
    // Seams would lie on the axes and on the corners' diagonals.
    const Vec size(element.rect.width, element.rect.height), across(1e-6, -1e-6);
    for (int i = 1; i < 20; ++i) {
      const double t = i / 40.0, along = t * size.minCoeff();
      for (const Vec& p : {Vec(size * Vec(0.5, t)), Vec(size * Vec(t, 0.5)), Vec(along, along),
                           Vec(size - along)}) {
        EXPECT_LT(Length<double>(offset(p + across) - offset(p - across)), 0.01);
      }
    }
  }
}

TEST(Panel, SaturationsIntervalHoldsEveryColourOfItsInputAndLittleMore) {
  Dice dice(8);
  for (const float gain : {0.0f, 0.4f, 1.0f, 1.5f, 100.0f}) {
    const PanelElement element{{0, 0, 9, 9}, {.saturation = gain, .refraction_amount = 0}};
    const Eigen::Array4f low{0.5f, 0.501f, 0.499f, 1}, doubt{0.001f, 0.002f, 0.003f, 0};
    const Texture uncertain{Texture::Texels(9, 9, low), Texture::Texels(9, 9, low + doubt)};
    const Vec4<Interval> bounds =
        Panel<Interval>(element, 0).Body({&uncertain}, {4.5, 4.5}, DebugView::Saturation);
    Eigen::Array4d least = Eigen::Array4d::Ones(), most = Eigen::Array4d::Zero();
    for (int i = 0; i < 100; ++i) {
      const Eigen::Array4f corner{dice.Pick({0.f, 1.f}), dice.Pick({0.f, 1.f}),
                                  dice.Pick({0.f, 1.f}), 0};
      const Texture known{Texture::Texels(9, 9, low + corner * doubt), {}};
      const Vec4<double> color =
          Panel<double>(element, 0).Body({&known}, {4.5, 4.5}, DebugView::Saturation);
      least = least.min(color);
      most = most.max(color);
    }
    for (int c = 0; c < 3; ++c) {
      EXPECT_TRUE(bounds[c].lo <= least[c] && most[c] <= bounds[c].hi) << gain;
      EXPECT_NEAR(bounds[c].hi - bounds[c].lo, most[c] - least[c], 1e-5 * (1 + gain)) << gain;
    }
  }
}

TEST(Panel, FlatStaysFlat) {
  const GlassConfig neutral{.saturation = 1, .darkening = 1, .shadow = {.opacity = 0}};
  Scene scene{.width = 41, .height = 33, .background = {0.2f, 0.5f, 0.9f}};
  const Texture bare = RenderExact(scene);
  scene.elements = {PanelElement{{4.3f, 5, 30, 21}, neutral}};
  EXPECT_LT(Apart(RenderExact(scene), bare), 1e-3);
}

TEST(Panel, HalfTurnOfTheSceneTurnsTheFrame) {
  Scene scene =
      OverNoise({{4.25f, 5, 30, 21}, {.blur = 2, .radius = {2, 5, 8, 11}, .highlight = 1}});
  const Texture frame = RenderExact(scene);

  auto turned = std::make_shared<Image8>(*scene.background_image);
  std::ranges::reverse(turned->Pixels());
  scene.background_image = turned;
  scene.light_angle -= 180;
  scene.elements = {
      PanelElement{{6.75f, 7, 30, 21},
                   {.blur = 2, .radius = {8, 11, 2, 5}, .shadow = {{0, -6}}, .highlight = 1}}};
  Texture other = RenderExact(scene);
  std::ranges::reverse(other.low.Pixels());
  // The middle row and column have two equally good normals, so they are left out.
  for (int x = 0; x < 41; ++x) other.low(x, 15) = frame.low(x, 15);
  EXPECT_LT(Apart(frame, other), 1e-3);
}

TEST(Panel, IsMirrorSymmetricWithoutDispersion) {
  Scene scene = OverNoise({{5.5f, 4, 30, 24}, {.blur = 1, .radius = 7.0f, .dispersion = 0}});
  auto mirrored = std::make_shared<Image8>(*scene.background_image);
  for (int y = 0; y < 33; ++y) {
    for (int x = 0; x < 20; ++x) (*mirrored)(40 - x, y) = (*mirrored)(x, y);
  }
  scene.background_image = mirrored;
  const Texture frame = RenderExact(scene);
  EXPECT_LT(Apart(frame, Drawn<double>(frame.Bounds(),
                                       [&](int x, int y) { return frame.Low(40 - x, y); })),
            1e-3);
}

TEST(Panel, DoesNotJumpAsAParameterOrThePositionMovesALittle) {
  const PanelElement base{
      {4.3f, 5.2f, 30, 20},
      {.blur = 3, .radius = 10.0f, .refraction_amount = 9, .refraction_height = 10}};
  const Texture frame = RenderExact(OverNoise(base));
  for (int which = 0; which < 8; ++which) {
    PanelElement moved = base;
    GlassConfig& c = moved.config;
    float* const values[] = {&moved.rect.x,      &moved.rect.height,   &c.blur,
                             &c.radius.top_left, &c.refraction_amount, &c.refraction_height,
                             &c.dispersion,      &c.shadow.softness};
    *values[which] -= 1e-4f;
    const double change = Apart(RenderExact(OverNoise(moved)), frame);
    EXPECT_GT(change, 0) << which;
    EXPECT_LT(change, 0.2) << which;
  }
}

TEST(Panel, LeavesTheBackdropsBytesWhereItDoesNotReach) {
  const Scene invisible = OverNoise({{4, 5, 30, 21}, {.opacity = 0}});
  EXPECT_TRUE(Render(invisible) == *invisible.background_image);
  EXPECT_TRUE(Render(OverNoise({{4, 5, 0, 21}})) == *invisible.background_image);

  const Image8 frame = Render(OverNoise({{2, 2, 12, 10}, {.shadow = {{0, 6}, 2, 1}}}));
  EXPECT_EQ(frame(18, 8), (*invisible.background_image)(18, 8));
  EXPECT_EQ(frame(8, 15), (Rgba8{0, 0, 0, 255})) << "the shadow falls downward";
}

TEST(Panel, StackedGlassShowsEarlierGlass) {
  const PanelElement red{{0, 0, 40, 40}, {.radius = 0.0f, .tint = {1, 0, 0, 1}}};
  PanelElement clear{{15, 15, 10, 10},
                     {.blur = 0, .saturation = 1, .refraction_amount = 0, .darkening = 1}};
  EXPECT_EQ(Render({.width = 40, .height = 40, .elements = {red, clear}})(20, 20),
            (Rgba8{255, 255, 255, 255}));
  clear.config.stacked = true;
  EXPECT_EQ(Render({.width = 40, .height = 40, .elements = {red, clear}})(20, 20),
            (Rgba8{255, 0, 0, 255}));
}

TEST(Render, DrawingOnlyNearTheGlassChangesNoPixel) {
  Dice dice(7);
  for (int i = 0; i < 30; ++i) {
    Scene scene{.width = 150, .height = 110, .background_image = Noise(150, 110)};
    for (int count = dice.Between(1, 2); count > 0; --count) {
      PanelElement panel = RandomPanel(dice);
      panel.rect.x = dice.Uniform(-70, 170);
      panel.rect.y = dice.Uniform(-70, 130);
      panel.config.refraction_amount = dice.Uniform(-9, 9);
      panel.config.blur = dice.Uniform(0, 9);
      panel.config.blur_kernel = dice.OneIn(2) ? BlurKernel::Full : BlurKernel::Fixed;
      panel.config.stacked = dice.OneIn(2);
      scene.elements.emplace_back(panel);
    }
    // An observer has every pass drawn over the whole frame.
    EXPECT_TRUE(Render(scene) == Render(scene, [](int, std::string_view, const Texture&) {})) << i;
  }
}

TEST(Background, CoversCentresAndLiesOverTheColour) {
  auto image = std::make_shared<Image8>(6, 2, Rgba8{255, 0, 0, 255});
  for (int y = 0; y < 2; ++y) {
    (*image)(2, y) = {0, 255, 0, 255};
    (*image)(3, y) = {255, 255, 255, 0};
  }
  const Image8 frame =
      Render({.width = 2, .height = 2, .background = {0, 0, 1}, .background_image = image});
  EXPECT_EQ(frame(0, 0), (Rgba8{0, 255, 0, 255}));
  EXPECT_EQ(frame(1, 1), (Rgba8{0, 0, 255, 255}));
}

}  // namespace
}  // namespace reference
