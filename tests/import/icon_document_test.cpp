#include "import/icon_document.h"
#include <array>
#include <string>
#include <tuple>
#include <vector>

#include "import/color.h"
#include "tests/io/scratch.h"

namespace glassproof {
namespace {

IconDocument Parse(const std::string& text, bool dark = false) {
  Warnings warnings;
  IconDocument document = ParseIconDocument(text, "icon.json", dark, warnings);
  EXPECT_EQ(warnings.Messages(), std::vector<std::string>{});
  return document;
}

TEST(IconColor, ConvertsDisplayP3) {
  // sRGB's red, in Display P3.
  const Color red = ParseIconColor("display-p3:0.91749,0.20029,0.13856,0.5").value();
  EXPECT_NEAR(red.r, 1, 0.002);
  EXPECT_NEAR(red.g, 0, 0.002);
  EXPECT_NEAR(red.b, 0, 0.002);
  EXPECT_EQ(red.a, 0.5f);
  EXPECT_NEAR(ParseCssColorFunction("display-p3 40% .4 0.4").value().b, 0.4, 1e-5);
}

TEST(IconColor, TakesGreyAndExtendedAndNothingElse) {
  EXPECT_EQ(ParseIconColor("extended-gray:0.25,0.5"), (Color{0.25, 0.25, 0.25, 0.5}));
  EXPECT_EQ(Clipped(ParseIconColor("extended-srgb:1.2,-0.1,0.5,1").value()), (Color{1, 0, 0.5, 1}));
  for (const char* text : {"", "srgb:1,1", "srgb:nan,0,0,1", "cmyk:0,0,0,1", "gray:1x"}) {
    EXPECT_FALSE(ParseIconColor(text)) << text;
  }
}

TEST(IconDocument, ListsVisibleLayersBackToFrontWithTheirGroupsSettings) {
  const IconDocument document = Parse(R"({"groups": [
    {"opacity": 0.5, "position": {"scale": 2, "translation-in-points": [10, 0]},
     "shadow": {"kind": "layer-color", "opacity": 0.25}, "blur-material": null,
     "translucency": {"enabled": false, "value": 0.5},
     "layers": [{"image-name": "front", "opacity": 0.5,
                 "position": {"scale": 3, "translation-in-points": [1, 2]}},
                {"image-name": "hidden", "hidden": true}, {"image-name": "middle"}]},
    {"hidden": true, "layers": [{"image-name": "hidden"}]},
    {"layers": [{"image-name": "back", "glass": false}]}]})");
  ASSERT_EQ(document.layers.size(), 3u);
  EXPECT_EQ(document.layers[0].image_name, "back");
  EXPECT_FALSE(document.layers[0].glass);
  const IconLayer& front = document.layers[2];
  EXPECT_EQ(front.image_name, "front");
  EXPECT_EQ(std::tuple(front.scale, front.x, front.y), std::tuple(6.0, 12.0, 4.0));
  EXPECT_EQ(front.opacity, 0.25f);
  EXPECT_EQ(front.shadow, ShadowKind::LayerColor);
  EXPECT_EQ(front.translucency, 0);
}

TEST(IconDocument, TheMostSpecificSpecializationWins) {
  const std::string text = R"({"groups": [{"layers": [{
    "image-name-specializations": [{"appearance": "dark", "value": "dark"}, {"value": "plain"},
      {"appearance": "dark", "idiom": "square", "value": "dark square"},
      {"appearance": "tinted", "value": "tinted"}],
    "opacity-specializations": [{"appearance": "dark", "value": 0.5}]}]}]})";
  EXPECT_EQ(Parse(text).layers.at(0).image_name, "plain");
  EXPECT_EQ(Parse(text).layers.at(0).opacity, 1);
  EXPECT_EQ(Parse(text, true).layers.at(0).image_name, "dark square");
  EXPECT_EQ(Parse(text, true).layers.at(0).opacity, 0.5f);
}

TEST(IconDocument, ALayersBlendModeWinsOverItsGroups) {
  const IconDocument document = Parse(R"({"groups": [{"blend-mode": "plus-darker", "layers": [
    {"image-name": "a", "blend-mode": "soft-light"}, {"image-name": "b", "blend-mode": "normal"}]}]})");
  EXPECT_EQ(document.layers.at(1).blend, BlendMode::SoftLight);
  EXPECT_EQ(document.layers.at(0).blend, BlendMode::PlusDarker);
}

TEST(IconDocument, TheDarkGroundIsTheSystemsUnlessOneIsGiven) {
  const auto ground = [](const std::string& fill) {
    return Parse("{" + fill + R"(, "groups": []})", true).background.from;
  };
  EXPECT_EQ(ground(R"("fill": {"solid": "srgb:1,0,0,1"})"), SystemFill(true).from);
  EXPECT_EQ(ground(R"("fill-specializations": [{"value": {"solid": "srgb:1,0,0,1"}}])"),
            SystemFill(true).from);
  EXPECT_EQ(
      ground(
          R"("fill-specializations": [{"appearance": "dark", "value": {"solid": "srgb:0,0,1,1"}}])"),
      (Color{0, 0, 1}));
}

// The levels are those of exports by Icon Composer, at 10%, 50% and 90% of their height.
TEST(IconDocument, AnAutomaticGradientLightensADarkColourAndDarkensABrightOne) {
  const auto expect = [](const char* color, const std::array<Rgba8, 3>& exported) {
    Image8 ground(1, 3, {0, 0, 0, 255});
    Paint(AutomaticGradient(ParseIconColor(color).value()), {0, 0.5f, 1, 2}, ground);
    for (int i = 0; i < 9; ++i)
      EXPECT_NEAR(ground(0, i / 3)[i % 3], exported.at(i / 3)[i % 3], 1) << color << ", " << i;
  };
  expect("extended-gray:0.25,1", {{{102, 102, 102}, {75, 75, 75}, {64, 64, 64}}});
  expect("extended-srgb:1,0.8,0,1", {{{255, 204, 0}, {250, 198, 0}, {238, 184, 0}}});
  expect("srgb:0,0.47843,1,1", {{{70, 157, 255}, {20, 132, 255}, {0, 122, 255}}});
}

TEST(IconDocument, OnlyALayersLinearGradientHasAnOrientation) {
  const std::string way =
                        R"("orientation": {"start": {"x": 0, "y": 1}, "stop": {"x": 1, "y": 0}}})",
                    linear = R"("fill": {"linear-gradient": ["gray:0,1", "gray:1,1"], )" + way;
  const IconDocument document = Parse("{" + linear + R"(, "groups": [{"layers": [
    {"image-name": "a", "fill": {"automatic-gradient": "gray:0,1", )" +
                                      way + R"(},
    {"image-name": "b", )" + linear + "}]}]}");
  EXPECT_EQ(document.background.start, (Point{0.5f, 0}));
  EXPECT_EQ(document.layers.at(0).fill.value().start, (Point{0, 1}));
  EXPECT_EQ(document.layers.at(1).fill.value().start, (Point{0.5f, 0}));
}

TEST(IconDocument, NamesWhatItDoesNotHonour) {
  Warnings warnings;
  ParseIconDocument(R"({"sparkle": 1, "groups": [{"lighting": "moody", "layers": [
    {"image-name": "a", "blend-mode": "hue", "fill": {"solid": "lab:1,2,3"}}]}]})",
                    "icon.json", false, warnings);
  ASSERT_EQ(warnings.Messages().size(), 4u);
  EXPECT_TRUE(Contains(warnings.Messages()[0], R"(icon.json:1:2: sparkle: "sparkle" is not)"));
  EXPECT_TRUE(Contains(warnings.Messages()[1], "moody"));
  EXPECT_TRUE(Contains(warnings.Messages()[2], R"(layers[0].blend-mode: blend-mode "hue")"));
  EXPECT_TRUE(Contains(warnings.Messages()[3], "lab:1,2,3"));
}

TEST(IconDocument, RefusesImpossibleValues) {
  EXPECT_TRUE(Contains(Refusal([] { Parse(R"({"groups": [{"opacity": 2}]})"); }),
                       "groups[0].opacity: expected a number from 0 to 1"));
  EXPECT_TRUE(Contains(Refusal([] { Parse("{}"); }), R"("groups" is missing)"));
}

}  // namespace
}  // namespace glassproof
