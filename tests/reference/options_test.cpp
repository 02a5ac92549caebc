// The options that mend a fault of the default look, each beside the default that it leaves alone.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>

#include "reference/types/presets.h"
#include "tests/reference/helpers.h"

namespace reference {
namespace {

constexpr GlassConfig kBare{.blur = 0,
                            .radius = 0.0f,
                            .saturation = 1,
                            .refraction_amount = 0,
                            .darkening = 1,
                            .shadow = {.opacity = 0}};
constexpr LayerConfig kPaint{.blur = 0,
                             .refraction_amount = 0,
                             .refraction_height = 0,
                             .translucency = 0,
                             .highlight = 0,
                             .shadow = {ShadowKind::None}};

std::shared_ptr<Image8> Solid(Rgba8 color) { return std::make_shared<Image8>(1, 1, color); }

Color Grey(float level) { return {level / 255, level / 255, level / 255}; }

TEST(Edges, CrispPanelsAbutWithoutASeam) {
  const auto seam = [](EdgeStyle edge) {
    GlassConfig white = kBare;
    white.tint = {1, 1, 1, 1};
    white.edge = edge;
    const Image8 frame = Render(
        {.width = 24,
         .height = 9,
         .background = Grey(0),
         .elements = {PanelElement{{4, 0, 8, 9}, white}, PanelElement{{12, 0, 8, 9}, white}}});
    return std::tuple<int, int, int, int>(frame(3, 4)[0], frame(4, 4)[0], frame(11, 4)[0],
                                          frame(12, 4)[0]);
  };
  EXPECT_EQ(seam(EdgeStyle::Crisp), std::tuple(0, 255, 255, 255));
  EXPECT_EQ(seam(EdgeStyle::Soft), std::tuple(40, 215, 221, 221));
  EXPECT_EQ(PresetConfig(GlassPreset::Regular, 99, 99).edge, EdgeStyle::Crisp);
}

TEST(Edges, AMirroredBlurWeighsEveryRowAlike) {
  // All the light that a white line in that row gives the frame.
  const auto light = [](BlurKernel kernel, float sigma, int row) {
    auto line = std::make_shared<Image8>(1, 80, Rgba8{0, 0, 0, 255});
    (*line)(0, row) = {255, 255, 255, 255};
    GlassConfig config = kBare;
    config.blur = sigma;
    config.blur_kernel = kernel;
    const Texture frame = RenderExact({.width = 1,
                                       .height = 80,
                                       .background_image = line,
                                       .elements = {PanelElement{{-50, -50, 200, 200}, config}}});
    double sum = 0;
    for (int y = 0; y < 80; ++y) sum += frame.Low(0, y)[0];
    return sum;
  };
  for (const float sigma : {6.0f, 200.0f}) {
    for (const int row : {0, 1, 40, 79})
      EXPECT_NEAR(light(BlurKernel::Mirrored, sigma, row), 1, 1e-5);
  }
  EXPECT_NEAR(light(BlurKernel::Full, 6, 0), 2.92, 0.01);
  EXPECT_EQ(PresetConfig(GlassPreset::Clear, 99, 99).blur_kernel, BlurKernel::Mirrored);
}

TEST(Background, AFineCheckerShrinksToAnEvenGrey) {
  for (const int side : {25, 30, 73, 100, 700}) {
    const auto checker =
        std::make_shared<Image8>(Image8::Of(Region::OfSize(side, side), [](int x, int y) {
          const std::uint8_t level = (x + y) % 2 ? 255 : 0;
          return Rgba8{level, level, level, 255};
        }));
    const Image8 frame = Render({.width = 10, .height = 10, .background_image = checker});
    frame.Bounds().ForEach([&](int x, int y) {
      const bool border = x % 9 == 0 && y % 9 == 0;  // where clamping repeats one texel both ways
      EXPECT_NEAR(frame(x, y)[0], 127.5, border ? 6 : 0.51) << side;
    });
  }
}

TEST(LayerOptions, TheFullKernelFollowsItsSigma) {
  EXPECT_NEAR(SigmaOf(BlurOf(LayerConfig{.blur = 24, .blur_kernel = BlurKernel::Fixed}).Weights()),
              9.2, 0.05);
  EXPECT_NEAR(SigmaOf(BlurOf(LayerConfig{.blur = 24}).Weights()), 24, 0.05);
  EXPECT_NEAR(SigmaOf(BlurOf(LayerConfig{.blur = 24, .blur_kernel = BlurKernel::Full}).Weights()),
              24, 0.05);
}

TEST(LayerOptions, ARimOfAGivenWidthFollowsTheScale) {
  const auto width = [](int scale) {
    LayerConfig config = kPaint;
    config.highlight = 1;
    config.highlight_width = 4.0f * static_cast<float>(scale);
    const auto side = static_cast<float>(40 * scale);
    const Texture frame = RenderExact(
        {.width = 40 * scale,
         .height = 40 * scale,
         .light_angle = 0,
         .elements = {LayerElement{{0, 0, side, side}, config, Solid({0, 0, 0, 255})}}});
    double sum = 0;
    for (int x = 0; x < 20 * scale; ++x) sum += frame.Low(x, 20 * scale)[0];
    return sum / 0.25 / scale;  // the line's strength, side on to the light
  };
  for (const int scale : {1, 2, 4}) EXPECT_NEAR(width(scale), 2, 0.01) << scale;
}

TEST(LayerOptions, AFadeHasNoRimButAHardEdgeKeepsIts) {
  const auto fade = std::make_shared<Image8>(Image8::Of(Region::OfSize(100, 60), [](int x, int) {
    return Rgba8{0, 0, 0, static_cast<std::uint8_t>(255 - 2 * x)};
  }));
  const auto brightest = [&](LayerOutline outline, int from, int to) {
    LayerConfig config = kPaint;
    config.highlight = 1;
    config.outline = outline;
    const Image8 frame = Render({.width = 100,
                                 .height = 60,
                                 .background = Grey(0),
                                 .elements = {LayerElement{{0, 0, 100, 60}, config, fade}}});
    int most = 0;
    for (int x = from; x < to; ++x) most = std::max<int>(most, frame(x, 30)[0]);
    return most;
  };
  EXPECT_GT(brightest(LayerOutline::HalfAlpha, 10, 100), 50);
  EXPECT_EQ(brightest(LayerOutline::HardEdges, 10, 100), 0);
  EXPECT_EQ(brightest(LayerOutline::HardEdges, 0, 10), brightest(LayerOutline::HalfAlpha, 0, 10));
}

TEST(LayerOptions, BlendModesGiveTheValuesOfTheirSpecification) {
  const auto blended = [](BlendMode mode, std::uint8_t source, float backdrop) {
    LayerConfig config = kPaint;
    config.blend = mode;
    return Render({.width = 3,
                   .height = 3,
                   .background = Grey(backdrop),
                   .elements = {LayerElement{
                       {0, 0, 3, 3}, config, Solid({source, source, source, 255})}}})(1, 1);
  };
  using enum BlendMode;
  // 0.8 over 0.2, and 0.4 over 0.6.
  for (const auto& [mode, first, second] : {std::tuple{Normal, 0.8, 0.4},
                                            {Multiply, 0.16, 0.24},
                                            {Screen, 0.84, 0.76},
                                            {Overlay, 0.32, 0.52},
                                            {Darken, 0.2, 0.4},
                                            {Lighten, 0.8, 0.6},
                                            {HardLight, 0.68, 0.48},
                                            {SoftLight, 0.3488, 0.552},
                                            {PlusLighter, 1.0, 1.0},
                                            {PlusDarker, 0.0, 0.0}}) {
    EXPECT_EQ(blended(mode, 204, 51)[0], std::lround(255 * first)) << static_cast<int>(mode);
    EXPECT_EQ(blended(mode, 102, 153)[0], std::lround(255 * second)) << static_cast<int>(mode);
  }
  EXPECT_EQ(blended(PlusLighter, 20, 30)[0], 50);
  EXPECT_EQ(blended(PlusDarker, 200, 100)[0], 45);
  EXPECT_EQ(blended(DestinationOut, 200, 100), Rgba8{});
}

TEST(LayerOptions, AShadowThatMultipliesNeverBrightens) {
  const auto under = [](bool multiply) {
    LayerConfig config = kPaint;
    config.shadow = {ShadowKind::LayerColor, {0, 9}, 0, 1, multiply};
    return Render({.width = 9,
                   .height = 18,
                   .background = Grey(50),
                   .elements = {LayerElement{{0, 0, 9, 9}, config, Solid({255, 0, 0, 255})}}})(4,
                                                                                               13);
  };
  EXPECT_EQ(under(true), (Rgba8{32, 5, 5, 255}));
  EXPECT_EQ(under(false), (Rgba8{143, 5, 5, 255}));
}

// With an observer, every pass is drawn whole.
TEST(LayerOptions, WhatIsOutOfSightIsLeftOutWithoutATrace) {
  Dice dice(14);
  for (int trial = 0; trial < 12; ++trial) {
    const LayerConfig config{
        .refraction_height = dice.Uniform(0, 30),
        .shadow = {ShadowKind::LayerColor,
                   {dice.Uniform(-60, 60), dice.Uniform(-60, 60)},
                   dice.Uniform(0, 4)},
        .outline = dice.Pick({LayerOutline::HalfAlpha, LayerOutline::HardEdges})};
    const Scene scene{
        .width = 14,
        .height = 12,
        .background_image = Noise(14, 12),
        .elements = {LayerElement{{dice.Uniform(-130, 10), dice.Uniform(-90, -30), 130, 120},
                                  config,
                                  Disc(40, {20, 20}, 19)}}};
    EXPECT_LT(
        Apart(RenderExact(scene), RenderExact(scene, [](int, std::string_view, const Texture&) {})),
        1e-3)
        << trial;
  }
}

}  // namespace
}  // namespace reference
