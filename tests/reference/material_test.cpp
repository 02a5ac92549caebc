// Presets, legibility, opaque glass, clips, and what a host's target does to a frame.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "reference/glass/formats.h"
#include "reference/types/parameters.h"
#include "tests/reference/helpers.h"

namespace reference {
namespace {

// WCAG 2's own formula, apart from the reference's.
double WcagLuminance(const Eigen::Array4d& color) {
  const Eigen::Array4d light =
      (color <= 0.04045).select(color / 12.92, ((color + 0.055) / 1.055).pow(2.4));
  return (light * Eigen::Array4d(0.2126, 0.7152, 0.0722, 0)).sum();
}
double Contrast(const Eigen::Array4d& a, const Eigen::Array4d& b) {
  const double ratio = (WcagLuminance(a) + 0.05) / (WcagLuminance(b) + 0.05);
  return std::max(ratio, 1 / ratio);
}

Scene Over(const Color& background, const GlassConfig& config) {
  return {.width = 30,
          .height = 24,
          .background = background,
          .elements = {PanelElement{{2, 2, 26, 20}, config}}};
}

std::vector<float> AllNumbers(GlassConfig config) {
  std::vector<float> numbers;
  detail::ForEachParameter(config, [&](const auto&, auto& value, const auto&) {
    if constexpr (requires { detail::NumbersOf(value); }) {
      for (const float* number : detail::NumbersOf(value)) numbers.push_back(*number);
    }
  });
  return numbers;
}

TEST(Presets, NeverJumpAsAPanelGrows) {
  for (const GlassPreset preset : {GlassPreset::Regular, GlassPreset::Clear, GlassPreset::Lens}) {
    for (float side = 1; side < 2000; side *= 1.01f) {
      const auto before = AllNumbers(PresetConfig(preset, side, 5000));
      const auto after = AllNumbers(PresetConfig(preset, 5000, side * 1.01f));
      for (std::size_t i = 0; i < before.size(); ++i) {
        ASSERT_NEAR(after[i], before[i], 0.011 * std::abs(before[i])) << side;
      }
    }
  }
  EXPECT_GT(PresetConfig(GlassPreset::Regular, 900, 900).blur,
            3 * PresetConfig(GlassPreset::Regular, 44, 44).blur);
}

TEST(Presets, GiveABarEnoughFrostForItsLabelsInEitherAppearance) {
  const GlassConfig light = PresetConfig(GlassPreset::Regular, 340, 60);
  EXPECT_NEAR(light.blur, 5, 0.1);
  EXPECT_NEAR(light.tint.a, 0.5, 0.01);
  // Over the worst backdrop, large text of the appearance's own colour keeps a contrast of 3.
  const GlassConfig dark = PresetConfig(GlassPreset::Regular, 340, 60, GlassAppearance::Dark);
  EXPECT_GT(Contrast(RenderExact(Over({0, 0, 0}, light)).Low(15, 12), {0, 0, 0, 1}), 3);
  EXPECT_GT(Contrast(RenderExact(Over({1, 1, 1}, dark)).Low(15, 12), {1, 1, 1, 1}), 3);
}

// The bounds are those of any conforming GPU, so this holds for all of them.
TEST(Legibility, KeepsTheContrastOfLightOrDarkTextOverAnyBackdrop) {
  Dice dice(1);
  for (int trial = 0; trial < 40; ++trial) {
    // The hardest are #565656 and #949494.
    const float grey = static_cast<float>(trial % 2 ? 147 + trial : 86 - trial) / 255;
    const auto channel = [&] { return trial % 2 ? dice.Uniform(0.7f, 1) : dice.Uniform(0, 0.25f); };
    const Color text =
        trial < 12 ? Color{grey, grey, grey} : Color{channel(), channel(), channel()};
    Scene scene = Over({}, {.blur = 0,
                            .radius = 0.0f,
                            .refraction_amount = 0,
                            .highlight = 1,
                            .spotlight = {{9, 9}, 9, 1},
                            .highlight_width = 2,
                            .legible_for = text});
    scene.background_image = Noise(30, 24, trial);
    const Texture bounds = AcceptableFrames(scene, {});
    Region{4, 4, 26, 20}.ForEach([&](int x, int y) {
      ASSERT_GE(Contrast(bounds.Low(x, y), ToVec<double>(text)), 4.5) << trial;
      ASSERT_GE(Contrast(bounds.High(x, y), ToVec<double>(text)), 4.5) << trial;
    });
  }
}

TEST(Legibility, MovesAColourSmoothlyAndNoFurtherThanNeeded) {
  for (const Color& text : {Color{1, 1, 1}, Color{0, 0, 0}}) {
    double last = -1;
    for (double grey = 0; grey <= 1; grey += 0.002) {
      const Vec4<double> given(grey, grey, grey, 1), moved = Legibility(text)(given);
      const double had = Contrast(given, ToVec<double>(text));
      EXPECT_LT(Contrast(moved, ToVec<double>(text)), std::max(had + 0.3, 4.8)) << grey;
      EXPECT_TRUE(had < 5.8 || std::abs(moved[0] - grey) < 1e-6) << grey;
      EXPECT_TRUE(last < 0 || (moved[0] > last - 1e-9 && moved[0] < last + 0.0021)) << grey;
      last = moved[0];
    }
  }
}

// The middle of clear glass for this text, in levels.
double GlassFor(const Color& text, float backdrop, const Color& tint = {0, 0, 0, 0}) {
  const GlassConfig config{
      .blur = 0, .refraction_amount = 0, .darkening = 1, .tint = tint, .legible_for = text};
  return 255 * RenderExact(Over({backdrop, backdrop, backdrop}, config)).Low(15, 12)[1];
}

TEST(Legibility, FadesWithAlphaAndNeverJumpsFromOneTextToAnother) {
  EXPECT_NEAR(GlassFor({1, 1, 1, 0.5f}, 1), (GlassFor({1, 1, 1}, 1) + 255) / 2, 0.01);
  const Color stops[] = {{0, 0, 0},       {1, 1, 1}, {0, 0.48f, 1},
                         {0, 0.4f, 0.8f}, {0, 0, 0}, {1, 1, 0}};
  for (const float backdrop : {0.0f, 1.0f}) {
    for (const Color& tint : {Color{0, 0, 0, 0}, Color{1, 1, 1, 0.5f}}) {
      double last = GlassFor(stops[0], backdrop, tint);
      for (int step = 1; step < 5 * 256; ++step) {
        const Vec4<double> at = Lerp(ToVec<double>(stops[step / 256]),
                                     ToVec<double>(stops[step / 256 + 1]), step % 256 / 256.0);
        const Eigen::Array4f text = at.cast<float>();
        const double level = GlassFor({text[0], text[1], text[2]}, backdrop, tint);
        ASSERT_NEAR(level, std::exchange(last, level), 15) << step;
      }
    }
  }
}

TEST(Legibility, AnAccentKeepsTheGlassOnTheSideOfItsTint) {
  for (const Color& accent : {Color{0, 0.48f, 1}, Color{0, 0.4f, 0.8f}, Color{1, 0.23f, 0.19f},
                              Color{0.2f, 0.78f, 0.35f}}) {
    EXPECT_GT(GlassFor(accent, 1), 250);
    EXPECT_LT(GlassFor(accent, 0), 5);
    EXPECT_GT(GlassFor(accent, 0, {1, 1, 1, 0.5f}), 190);
    EXPECT_LT(GlassFor(accent, 1, {0, 0, 0, 0.5f}), 100);
  }
  const double level = GlassFor({0, 0.48f, 1}, 0, {1, 1, 1, 0.5f}) / 255;
  EXPECT_GE(Contrast({level, level, level, 1}, {0, 0.48, 1, 1}), 3);
}

TEST(Light, ShowsOnGlassOfAnyGrey) {
  for (int level = 0; level <= 255; level += 5) {
    const float grey = static_cast<float>(level) / 255;
    const GlassConfig plain{.radius = 6.0f,
                            .refraction_height = 4,
                            .darkening = 1,
                            .shadow = {.opacity = 0},
                            .edge = EdgeStyle::Crisp};
    GlassConfig rimmed = plain, lit = plain;
    rimmed.highlight = 0.8f;
    lit.spotlight = {{15, 12}, 10, 0.35f};
    const auto drawn = [&](const GlassConfig& config) {
      return RenderExact(Over({grey, grey, grey}, config));
    };
    EXPECT_GT(Apart(drawn(rimmed), drawn(plain)), 10) << level;
    EXPECT_GT(Apart(drawn(lit), drawn(plain)), 5) << level;
  }
}

TEST(Opaque, ShowsNothingOfTheBackdrop) {
  for (const bool opaque : {true, false}) {
    const GlassConfig config{.radius = 4.0f, .opaque = opaque};
    EXPECT_EQ(Render(Over({1, 0, 0}, config))(14, 4) == Render(Over({0, 0, 1}, config))(14, 4),
              opaque);
  }
}

TEST(Opaque, KeepsItsAppearanceUnderAFaintTintAndNeverJumps) {
  const auto level = [](GlassAppearance appearance, const Color& tint) {
    const GlassConfig config{
        .darkening = 1, .tint = tint, .opaque = true, .appearance = appearance};
    return 255 * RenderExact(Over({1, 0, 0}, config)).Low(15, 12)[1];
  };
  EXPECT_GT(level(GlassAppearance::Light, {0, 0, 0, 0.05f}), 210);
  EXPECT_LT(level(GlassAppearance::Dark, {0, 0.48f, 1, 0.3f}), 70);
  EXPECT_LT(level(GlassAppearance::Light, {0, 0, 0, 0.5f}), 20);
  for (int step = 0; step < 256; ++step) {
    const float from = static_cast<float>(step) / 256, to = from + 1 / 256.0f;
    const auto light = [&](float grey, float alpha) {
      return level(GlassAppearance::Light, {grey, grey, grey, alpha});
    };
    EXPECT_NEAR(light(0, from), light(0, to), 4) << from;
    EXPECT_NEAR(light(from, 0.5f), light(to, 0.5f), 6) << from;
  }
}

TEST(Clip, KeepsThePixelsWhoseCentresLieInIt) {
  Scene scene = Over({1, 1, 1}, {});
  scene.background_image = Noise(30, 24);
  const Image8 whole = Render(scene);
  std::get<PanelElement>(scene.elements[0]).config.clip = Rect{4.5f, 5.6f, 10, 10};
  const Image8 clipped = Render(scene);
  scene.Bounds().ForEach([&](int x, int y) {
    ASSERT_EQ(clipped(x, y),
              (Region{4, 6, 14, 16}.Contains(x, y) ? whole : *scene.background_image)(x, y));
  });
}

TEST(Targets, AllLookTheSameForOrdinaryContent) {
  Scene scene =
      Over({1, 1, 1}, {.blur = 1, .radius = 6.0f, .refraction_amount = 5, .highlight = 1});
  scene.background_image = Noise(30, 24);
  const Texture plain = RenderExact(scene);
  for (const HostTarget& target :
       {HostTarget{TargetFormat::Srgb}, HostTarget{TargetFormat::Rgb10A2},
        HostTarget{TargetFormat::ScRgb, 2.5f}}) {
    scene.target = target;
    EXPECT_LT(Apart(RenderExact(scene), plain), 0.25);
  }
}

TEST(Targets, KeepWhatIsBrighterThanWhite) {
  Scene scene = Over({1, 1, 1}, {.darkening = 1, .highlight = 1});
  scene.target = HostTarget{TargetFormat::ScRgb, 2, {0, 6}};
  EXPECT_NEAR(ToLinear<double>(RenderExact(scene).Low(15, 5)[0]), 6, 1e-3);  // in the rim's glow
  EXPECT_GT(ToLinear<double>(RenderExact(scene).Low(15, 3)[0]), 5);  // on its line, which is shaded
}

TEST(Targets, KeepTheirTransparencyAndStayPremultiplied) {
  Scene scene = Over({0.5f, 0.5f, 0.5f, 0.4f},
                     {.saturation = 3, .refraction_amount = 0, .tint = {1, 0, 0, 0.25f}});
  scene.target.emplace();
  EXPECT_NEAR(RenderExact(scene).Low(15, 12)[3], 0.25 + 0.75 * 0.4, 1e-6);
  scene.background = {1, 0, 0, 0.4f};
  const Texture frame = RenderExact(scene);
  for (const Eigen::Array4f& pixel : frame.low.Pixels())
    ASSERT_LE(pixel.maxCoeff(), pixel[3] + 1e-6f);
}

}  // namespace
}  // namespace reference
