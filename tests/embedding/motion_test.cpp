#include <limits>

#include "LiquidGlassMotion.h"
#include "tests/embedding/support.h"

namespace glassproof::embedding {
namespace {

Spring After(float seconds, int frames, const SpringStyle& style) {
  Spring spring(0, style);
  for (int i = 0; i < frames; ++i)
    spring.Advance(100, {seconds / static_cast<float>(frames), false});
  return spring;
}

TEST(Motion, ASpringIsTheSameAtAnyFrameRateAndComesToRest) {
  for (const float damping : {0.2f, 0.8f, 0.99999f, 1.0f}) {
    const SpringStyle style{0.4f, damping};
    for (const int frames : {3, 15, 500}) {
      EXPECT_NEAR(After(0.25f, frames, style).Value(), After(0.25f, 1, style).Value(), 1e-3);
      EXPECT_NEAR(After(0.25f, frames, style).Velocity(), After(0.25f, 1, style).Velocity(), 1e-2);
    }
    const float slope =
        (After(0.101f, 1, style).Value() - After(0.099f, 1, style).Value()) / 0.002f;
    EXPECT_NEAR(After(0.1f, 1, style).Velocity(), slope, 0.5);
    EXPECT_TRUE(After(9, 500, style).AtRest());
  }
  EXPECT_NEAR(After(0.2f, 1, {0.4f, 0.01f}).Value(), 197, 0.2);  // half a swing
  EXPECT_LT(After(0.5f, 1, {0.4f, 1}).Value(), 100);
}

TEST(Motion, WildTimesAndTargetsLeaveASpringWhole) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  Spring spring(5);
  for (const float seconds : {-1.0f, 0.0f, kNan}) spring.Advance(9, {seconds, false});
  EXPECT_EQ(spring.Value(), 5);
  spring.Advance(kNan, {1e30f, false});
  EXPECT_EQ(spring.Value(), 9);
}

TEST(Motion, ARectangleStretchesAlongItsWayAndKeepsItsArea) {
  RectSpring spring;
  spring.Advance({0, 0, 80, 40}, {0.016f, false});
  EXPECT_TRUE((spring.Stretched() == Rect{0, 0, 80, 40}));
  spring.Advance({300, 0, 80, 40}, {0.05f, false});
  const Rect fast = spring.Stretched();
  EXPECT_TRUE(fast.width > 90 && fast.width <= 104) << fast.width;
  EXPECT_NEAR(fast.width * fast.height, 3200, 0.1);
  EXPECT_LT(Stretched({0, 0, 80, 40}, {0, -900}).width, 80);
  EXPECT_TRUE((Morph({0, 0, 10, 10}, {10, 20, 30, 50}, 0.5f) == Rect{5, 10, 20, 30}));
}

TEST(Motion, WhenReducedAllIsAtOnceInPlaceAndAPressOnlyLightsUp) {
  const Rect button{0, 0, 40, 40}, tab{300, 0, 80, 40};
  for (const bool reduced : {true, false}) {
    RectSpring spring;
    Press press;
    for (const Rect& target : {button, tab}) spring.Advance(target, {0.05f, reduced});
    press.Advance(true, {7, 9}, {0.05f, reduced});
    EXPECT_EQ(spring.Stretched() == tab, reduced);
    EXPECT_EQ(press.Swollen(button) == button, reduced);
    EXPECT_TRUE(press.Light().intensity > 0 && (press.Light().position == Point{7, 9}));
  }
}

TEST(Motion, FollowsTheSystemsSetting) {
  const bool own = !PrefersReducedMotion();
  for (const bool animates : {!own, own}) {
    EXPECT_TRUE(SystemParametersInfoW(SPI_SETCLIENTAREAANIMATION, 0, IntToPtr(animates), 0));
    EXPECT_EQ(Tick{}.reduced_motion, !animates);
  }
}

}  // namespace
}  // namespace glassproof::embedding
