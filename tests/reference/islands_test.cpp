#include "reference/types/islands.h"

#include <gtest/gtest.h>
#include <cstddef>
#include <vector>

#include "glass/test_scenes.h"
#include "reference/glass/field.h"
#include "reference/glass/render.h"
#include "tests/reference/helpers.h"

namespace reference {
namespace {

TEST(Islands, StayApartUnlessJoiningWastesLittle) {
  Islands islands(Region{0, 0, 10, 10});
  islands.Add(Region{100, 100, 110, 110});
  EXPECT_EQ(islands.Area(), 200u);
  islands.Add(Region{11, 0, 21, 10});
  EXPECT_EQ(islands.Regions().size(), 2u);
  EXPECT_EQ(islands.Area(), 310u);
}

TEST(Islands, HoldAllThatWasAddedAndNeverOverlap) {
  glassproof::Dice dice(13);
  for (int trial = 0; trial < 300; ++trial) {
    Islands islands;
    std::vector<Region> added;
    for (int i = dice.Between(1, 20); i > 0; --i) {
      const Region size = Region::OfSize(dice.Between(0, 40), dice.Between(1, 40));
      islands.Add(added.emplace_back(size.Moved(dice.Between(-50, 400), dice.Between(-50, 400))));
    }
    for (const Region& region : added) EXPECT_TRUE(islands.Contains(region)) << trial;
    const auto regions = islands.Regions();
    for (std::size_t i = 0; i < regions.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) EXPECT_TRUE((regions[i] & regions[j]).Empty()) << trial;
    }
  }
}

TEST(Islands, WithinAnAreaLeaveNoneOfIt) {
  Islands area(Region{0, 0, 10, 10});
  area.Add(Region{100, 0, 110, 10});
  const Islands inside = Islands(Region{5, 0, 105, 4}).Within(area);
  EXPECT_TRUE(area.Contains(inside));
  EXPECT_EQ(inside.Area(), 40u);
}

TEST(Islands, APartOfAFrameIsDrawnAsInTheWhole) {
  const Scene scene{.width = 300,
                    .height = 200,
                    .background_image = Noise(300, 200),
                    .elements = {PanelElement{{120, 80, 30, 20}, {.refraction_amount = 9}},
                                 LayerElement{{140, 90, 20, 20}, {}, Disc(20, {10, 10}, 8)}}};
  const Region part = TouchedRegion(scene);
  EXPECT_LT(part.Area(), scene.Bounds().Area() / 3);
  const Texture whole = RenderExact(scene), some = ExactFrame(scene, {.part = part});
  const Texture background = ToTexture(*scene.background_image);
  scene.Bounds().ForEach([&](int x, int y) {
    const Texture& expected = part.Contains(x, y) ? some : background;
    ASSERT_LT((whole.Low(x, y) - expected.Low(x, y)).abs().maxCoeff(), 1e-6) << x << ' ' << y;
  });
}

}  // namespace
}  // namespace reference
