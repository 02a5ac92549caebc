// The parts of sweep, mutate and verify that choose what to check.
#include <gtest/gtest.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "glass/scene_file.h"
#include "glass/sharpness/mutants.h"
#include "glass/test_scenes.h"
#include "io/text.h"

namespace glassproof {
namespace {

TEST(Shrink, KeepsOnlyWhatTheFailureNeeds) {
  Scene scene = RandomScene(3);
  scene.width = 40;
  scene.elements.emplace_back(PanelElement{{1.3f, 2, 9, 9}, {.blur = 3, .saturation = 77}});
  const Scene least = Shrink(scene, [](const Scene& candidate) {
    return candidate.width >= 7 &&
           std::ranges::any_of(candidate.elements, [](const SceneElement& element) {
             const auto* panel = std::get_if<PanelElement>(&element);
             return panel && panel->config.saturation == 77;
           });
  });
  EXPECT_EQ(least.width, 7);
  EXPECT_EQ(least.height, 1);
  EXPECT_FALSE(least.background_image);
  ASSERT_EQ(least.elements.size(), 1u);
  EXPECT_EQ(std::get<PanelElement>(least.elements[0]).config, GlassConfig{.saturation = 77});
  EXPECT_EQ(std::get<PanelElement>(least.elements[0]).rect.x, 1);
}

TEST(RandomScene, IsSometimesOfAnApplicationsSize) {
  int widest = 0;
  for (std::uint64_t seed = 1; seed <= 600; ++seed) {
    const Scene scene = RandomScene(seed);
    EXPECT_EQ(scene.width > 48, seed % kSeedsForEachLargeScene == 0) << seed;
    widest = std::max(widest, scene.width);
  }
  EXPECT_GE(widest, 1280);
  EXPECT_LE(widest, 1920);
}

TEST(Mutants, ChangeCodeAndNothingElse) {
  const std::string text =
      "// 2 + 2\nTexture2D t : register(t1);\nfloat2 F(float2 p) {\n"
      "  return max(Centre(p.xy), 0.5) * 3;  // 4\n}\n";
  std::vector<std::string> lines;
  for (const Mutant& mutant : MutantsOf("f.hlsl", text)) {
    EXPECT_EQ(mutant.line, 4);
    const std::string changed = mutant.ApplyTo(text);
    const std::size_t from = changed.find("return ") + 7;
    lines.push_back(changed.substr(from, changed.find(';', from) - from));
  }
  EXPECT_EQ(lines, (std::vector<std::string>{
                       "min(Centre(p.xy), 0.5) * 3", "(Centre(p.xy)) * 3",
                       "max((Centre(p.xy) + 0.5), 0.5) * 3", "max(Centre(p.yx), 0.5) * 3",
                       "max(Centre(p.xy), (1.04 * 0.5)) * 3", "max(Centre(p.xy), 0.5) / 3",
                       "max(Centre(p.xy), 0.5) * 4"}));
}

TEST(Glob, MatchesWholeNames) {
  EXPECT_TRUE(MatchesGlob("size-*", "size-235"));
  EXPECT_TRUE(MatchesGlob("*a*b?", "xaab\xC3\xA9"));
  EXPECT_FALSE(MatchesGlob("size", "size-235"));
  EXPECT_FALSE(MatchesGlob("*x", "xy"));
}

TEST(FindScenes, RefusesToFindNothing) {
  EXPECT_GE(FindScenes({}).size(), 40u);
  EXPECT_THROW(FindScenes({}, "no-such-name"), InputError);
  EXPECT_THROW(FindScenes({"no-such-folder"}), InputError);
}

}  // namespace
}  // namespace glassproof
