// Presets, legibility, opaque glass, clips, and what a host's target does to a frame.
#include <algorithm>
#include <cmath>
#include <cstddef>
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
  for (const GlassPreset preset : {GlassPreset::Regular, GlassPreset::Clear}) {
    for (float side = 1; side < 2000; side *= 1.01f) {
      const auto before = AllNumbers(PresetConfig(preset, side, 5000));
      const auto after = AllNumbers(PresetConfig(preset, 5000, side * 1.01f));
      for (std::size_t i = 0; i < before.size(); ++i) {
        ASSERT_NEAR(after[i], before[i], 0.011 * std::abs(before[i])) << side;
      }
    }
  }
  EXPECT_GT(PresetConfig(GlassPreset::Regular, 900, 900).blur,
            5 * PresetConfig(GlassPreset::Regular, 44, 44).blur);
}

// The bounds are those of any conforming GPU, so this holds for all of them.
TEST(Legibility, KeepsTheContrastOfAnyTextOverAnyBackdrop) {
  Dice dice(1);
  for (int trial = 0; trial < 40; ++trial) {
    const float grey = static_cast<float>(111 + trial) / 255;  // the hardest text is #757575
    const Color text = trial < 12
                           ? Color{grey, grey, grey}
                           : Color{dice.Uniform(0, 1), dice.Uniform(0, 1), dice.Uniform(0, 1)};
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

TEST(Opaque, ShowsNothingOfTheBackdrop) {
  for (const bool opaque : {true, false}) {
    const GlassConfig config{.radius = 4.0f, .opaque = opaque};
    EXPECT_EQ(Render(Over({1, 0, 0}, config))(14, 4) == Render(Over({0, 0, 1}, config))(14, 4),
              opaque);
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
  EXPECT_NEAR(ToLinear<double>(RenderExact(scene).Low(15, 3)[0]), 6, 1e-3);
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
