// Continuous corners, and panels that flow together.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "reference/glass/panel.h"
#include "tests/reference/helpers.h"

namespace reference {
namespace {

using Members = std::vector<PanelElement>;

PanelElement Member(const Rect& rect, float radius, float merge) {
  return {rect,
          {.blur = 1,
           .radius = radius,
           .refraction_amount = -9,
           .refraction_height = 10,
           .shadow = {{0, 2}, 8, 0.5f},
           .highlight = 0.7f,
           .group = 1,
           .merge = merge}};
}

Outline<double> OutlineOf(const Members& members) { return Outline<double>(members); }

Texture Drawing(const Members& members) {
  return RenderExact({.width = 120,
                      .height = 70,
                      .background_image = Noise(120, 70),
                      .elements = {members.begin(), members.end()}});
}

TEST(ContinuousCorners, GiveTheTrueDistanceAllTheWayRound) {
  for (const float radius : {12.0f, 25.0f, 36.0f, 47.0f}) {
    const Box<double> box({-60, -50, 120, 100}, radius, CornerStyle::Continuous);
    const double r = box.radii[0], n = box.exponents[0];
    std::vector<Vec> outline;
    for (int i = 0; i <= 600; ++i) {
      const double angle = i * std::numbers::pi / 1200;
      const Vec ray = Vec(std::cos(angle), std::sin(angle)).abs();
      outline.emplace_back(box.half - r + r * ray / std::pow(ray.pow(n).sum(), 1 / n));
    }
    Region{0, 0, 62, 52}.ForEach([&](int x, int y) {
      const Vec c(x, y);
      const double found = box.Distance(c);
      if (x % 2 != y % 2 || (c <= box.half - r).any() || found < -radius || found > 2) return;
      double nearest = 1e9;
      for (const Vec& point : outline) nearest = std::min(nearest, Length<double>(point - c));
      EXPECT_NEAR(std::abs(found), nearest, 0.1 + 0.04 * nearest)
          << radius << " at " << x << ", " << y;
    });
  }
}

TEST(ContinuousCorners, MeetTheCircleOnTheDiagonalAndBecomeItInAPill) {
  for (float radius = 1; radius <= 20; ++radius) {
    const Box<double> box({-50, -20, 100, 40}, radius, CornerStyle::Continuous);
    EXPECT_NEAR(box.Distance(box.half - radius * (1 - std::sqrt(0.5))), 0, 1e-9);
    EXPECT_NEAR(box.exponents[0],
                radius <= 10   ? 4
                : radius == 20 ? 2
                               : 3,
                radius <= 10 || radius == 20 ? 0.01 : 0.99);
  }
}

TEST(Group, WhoseGapExceedsMergeDrawsAsItsMembersWouldApart) {
  Members members{Member({8, 10, 40, 44}, 12, 10), Member({58.5f, 20, 50, 30}, 6, 10)};
  const Texture together = Drawing(members);
  for (PanelElement& member : members) member.config.group = 0;
  EXPECT_LT(Apart(together, Drawing(members)), 1e-3);
}

TEST(Group, DoesNotDependOnTheOrderOfItsMembers) {
  Members members{Member({8, 8, 34, 34}, 17, 14), Member({46, 14, 40, 26}, 5, 0),
                  Member({26, 40, 28, 24}, 9, 3)};
  const Texture first = Drawing(members);
  for (int turn = 0; turn < 4; ++turn) {
    std::swap(members[turn % 2], members[2]);
    EXPECT_LT(Apart(first, Drawing(members)), 1e-3) << turn;
  }
}

TEST(Group, JoinsOnceItsGapIsWellBelowMerge) {
  for (const float gap : {0.0f, 5.0f, 14.0f, 15.0f, 19.0f}) {
    const Outline outline =
        OutlineOf({Member({0, 0, 40, 40}, 20, 20), Member({40 + gap, 0, 40, 40}, 20, 20)});
    EXPECT_EQ(outline.Distance({40 + gap / 2, 20}) < 0, gap < 14.5f) << gap;
  }
}

TEST(Group, WithAlignedEdgesDoesNotBulge) {
  Dice dice(1);
  for (int trial = 0; trial < 60; ++trial) {
    const float radius = dice.Pick({0.0f, 8.0f, 20.0f}), merge = dice.Uniform(0, 60);
    const float x = 50 + dice.Pick({0.0f, -10.0f, -50.0f, 4.0f});
    const Outline outline =
        OutlineOf({Member({0, 0, 50, 40}, radius, merge), Member({x, 0, 50, 40}, radius, merge)});
    for (double along = 0; along < 100; ++along)
      EXPECT_GE(outline.Distance({along, -0.5}), 0.5 - 1e-9);
  }
}

TEST(Group, OfTwoHalvesHasTheDepthOfTheWhole) {
  for (const float merge : {0.0f, 20.0f}) {
    const Outline halves =
        OutlineOf({Member({0, 0, 50, 60}, 0, merge), Member({50, 0, 50, 60}, 0, merge)});
    Region{30, 0, 70, 26}.ForEach([&](int x, int y) {
      const Edge<double> edge = halves.EdgeAt(PixelCentre<double>(x, y));
      EXPECT_NEAR(edge.distance, -y - 0.5, 1e-6);
      if (std::abs(x - 50) + y < 9) {
        EXPECT_LT(Length<double>(edge.direction - Vec(0, -1)), 1e-3);
      }
    });
  }
}

// A jump shows as a change that does not shrink with the step.
TEST(Group, ChangesSmoothlyAsItsMembersApproach) {
  const auto at = [](float gap) {
    return OutlineOf({Member({0, 0, 40, 40}, 20, 16), Member({40 + gap, 0, 36, 40}, 12, 16)});
  };
  for (const float gap : {16.0f, 11.2f, 0.0f, -36.0f}) {
    const Outline before = at(gap + 0.001f), after = at(gap - 0.001f);
    Region{20, -6, 76, 46}.ForEach([&](int x, int y) {
      const Vec p(x + 0.3, y + 0.3);
      ASSERT_NEAR(before.Distance(p), after.Distance(p), 0.02) << gap;
      ASSERT_NEAR(before.Shadow(p), after.Shadow(p), 0.002) << gap;
    });
  }
}

TEST(Group, HasNoSeamInItsLens) {
  const Members members{Member({0, 0, 44, 44}, 22, 20), Member({50, 6, 60, 40}, 10, 20)};
  const Panel<double> panel(members, 0);
  const auto offset = [&](const Vec& p) -> Vec {
    return panel.Body({}, p, DebugView::Lens)[0] *
           panel.Body({}, p, DebugView::Direction).head<2>();
  };
  for (double y = 0; y < 46; y += 2) {
    for (double x = 30; x < 70; x += 0.02) {
      if (panel.Body({}, {x, y}, DebugView::Sdf)[0] > -1) continue;
      ASSERT_LT(Length<double>(offset({x, y}) - offset({x + 0.02, y})), 0.1) << x << ", " << y;
    }
  }
}

}  // namespace
}  // namespace reference
