// Groups whose members have materials of their own.
#include <utility>
#include <vector>

#include "glass/scene_file.h"
#include "reference/types/presets.h"
#include "tests/reference/helpers.h"

namespace reference {
namespace {

constexpr GlassConfig kFirst{.blur = 1,
                             .radius = 12.0f,
                             .refraction_amount = 9,
                             .refraction_height = 6,
                             .shadow = {{0, 2}, 4, 0.5f},
                             .highlight = 0.7f,
                             .group = 1,
                             .merge = 14};

Texture Drawing(const GlassConfig& first, const GlassConfig& second, float gap, bool noisy = true) {
  return RenderExact({.width = 130,
                      .height = 44,
                      .background = {0.5f, 0.5f, 0.5f},
                      .background_image = noisy ? Noise(130, 44) : nullptr,
                      .elements = {PanelElement{{6, 6, 40, 30}, first},
                                   PanelElement{{46 + gap, 6, 40, 30}, second}}});
}

GlassConfig Alone(GlassConfig config) {
  config.group = 0;
  return config;
}

std::vector<GlassConfig> OtherMaterials() {
  std::vector<GlassConfig> all(14, kFirst);
  all[0].tint = {1, 0, 0, 0.5f};
  all[1].spotlight = {{90, 20}, 15, 0.6f};
  all[2].opacity = 0.3f;
  all[3].blur = 9;
  all[4].magnification = 2;
  all[5].presence = 0.4f;
  all[6].shadow = {{3, -2}, 2, 1};
  all[7].refraction_amount = -12;
  all[8].refraction_height = 12;
  all[9].legible_for = {1, 1, 1};
  all[10].opaque = true;
  all[11].blur_inside = true;
  all[12].edge = EdgeStyle::Crisp;
  all[13].dispersion = -3;
  return all;
}

TEST(Members, ThatAreApartDrawAsEachWouldAlone) {
  for (int i = 0; const GlassConfig& second : OtherMaterials()) {
    const Texture grouped = Drawing(kFirst, second, 24);
    EXPECT_LT(Apart(grouped, Drawing(Alone(kFirst), Alone(second), 24)), 0.01) << i;
    EXPECT_GT(Apart(grouped, Drawing(kFirst, kFirst, 24)), 5) << i++;
  }
}

TEST(Members, BlendAcrossTheNeckAndKeepTheirOwnEnds) {
  GlassConfig red = kFirst, blue = kFirst;
  red.tint = {1, 0, 0, 1};
  blue.tint = {0, 0, 1, 1};
  red.highlight = blue.highlight = 0;
  const Texture frame = Drawing(red, blue, 2, false);
  EXPECT_NEAR(frame.Low(26, 21)[0], 1, 1e-6);
  EXPECT_NEAR(frame.Low(68, 21)[2], 1, 1e-6);
  EXPECT_NEAR(frame.Low(46, 21)[0] + frame.Low(47, 21)[0], 1, 1e-6);
  for (int x = 26; x < 68; ++x)
    ASSERT_NEAR(frame.Low(x, 21)[0], frame.Low(x + 1, 21)[0], 0.15) << x;
}

TEST(Members, OneThatIsArrivingBarelyThinsAnotherThatItCovers) {
  GlassConfig button = kFirst;
  button.tint = {1, 1, 1, 0.5f};
  GlassConfig sheet = button;
  sheet.presence = 0.2f;
  const auto middle = [&](std::vector<SceneElement> elements) {
    return 255 * RenderExact({.width = 60,
                              .height = 60,
                              .background = {0, 0, 0},
                              .elements = std::move(elements)})
                     .Low(30, 30)[0];
  };
  const PanelElement small{{15, 15, 30, 30}, button}, large{{5, 5, 50, 50}, sheet};
  EXPECT_NEAR(middle({small, large}), middle({small}), 5);
}

TEST(Members, NeverJumpAsOneBeginsToDifferOrVanishes) {
  GlassConfig second = kFirst;
  second.tint.a = 1e-5f;
  EXPECT_LT(Apart(Drawing(kFirst, second, 2), Drawing(kFirst, kFirst, 2)), 0.01);
  for (const float gap : {2.0f, -30.0f}) {
    const auto with = [&](float presence) {
      second.presence = presence;
      return Drawing(kFirst, second, gap);
    };
    EXPECT_LT(Apart(with(0), with(1e-4f)), 2) << gap;
  }
}

TEST(Members, OfASceneInheritTheFirstsMaterialButNotItsShape) {
  const Scene scene =
      glassproof::ParseScene(R"({"size": [9, 9], "scale": 2, "appearance": "dark", "elements": [
    {"type": "panel", "rect": [0, 0, 4, 4], "group": "g", "blur": 3, "tint": "#f008", "radius": 1, "spotlight": {"intensity": 0.6}},
    {"type": "panel", "rect": [5, 0, 4, 4], "group": "g", "tint": "#0000", "spotlight": {"radius": 3}},
    {"type": "panel", "rect": [5, 5, 4, 4], "group": "g", "preset": "regular"}]})",
                             "a.json");
  const auto config = [&](int i) { return std::get<PanelElement>(scene.elements[i]).config; };
  EXPECT_EQ(config(1).blur, 6);
  EXPECT_EQ(config(1).tint.a, 0);
  EXPECT_EQ(config(1).radius, Radii(80));
  EXPECT_EQ(config(1).spotlight, (Spotlight{{}, 6, 0.6f}));
  EXPECT_EQ(config(2).tint, PresetConfig(GlassPreset::Regular, 4, 4, GlassAppearance::Dark).tint);

  Scene two = scene;
  two.elements.pop_back();
  EXPECT_EQ(glassproof::ParseScene(glassproof::EncodeScene("a.json", two).at("a.json"), "a.json"),
            two);
}

}  // namespace
}  // namespace reference
