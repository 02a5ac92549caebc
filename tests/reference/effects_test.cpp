// The kernels that grow, ramp and stay inside; magnification; presence; and the lens in a corner.
#include <cmath>
#include <memory>

#include "reference/glass/panel.h"
#include "reference/types/presets.h"
#include "tests/reference/helpers.h"

namespace reference {
namespace {

// It only blurs.
GlassConfig Bare(float blur) {
  return {.blur = blur,
          .radius = 0.0f,
          .saturation = 1,
          .refraction_amount = 0,
          .darkening = 1,
          .shadow = {.opacity = 0},
          .edge = EdgeStyle::Crisp};
}

Texture Drawing(const std::shared_ptr<Image8>& backdrop, const Rect& rect,
                const GlassConfig& config) {
  return RenderExact({.width = backdrop->Width(),
                      .height = backdrop->Height(),
                      .background_image = backdrop,
                      .elements = {PanelElement{rect, config}}});
}

// White, but for a black region.
std::shared_ptr<Image8> Blot(int width, int height, const Region& black) {
  auto image = std::make_shared<Image8>(width, height, Rgba8{255, 255, 255, 255});
  black.ForEach([&](int x, int y) { (*image)(x, y) = {0, 0, 0, 255}; });
  return image;
}

// Of the blur of an edge between columns, in one row.
double SigmaInRow(const Texture& frame, int y, int edge) {
  double variance = 0;
  for (int x = 1; x < frame.Bounds().right; ++x)
    variance += (frame.Low(x, y)[0] - frame.Low(x - 1, y)[0]) * Square<double>(x - edge);
  return std::sqrt(Max(variance, 0));
}

TEST(AutoKernel, IsTheFixedOneUpToTheDefaultAndThenGrowsInProportionWithoutAJump) {
  const auto step = Blot(200, 2, {0, 0, 100, 2});
  const auto drawn = [&](float blur, BlurKernel kernel = BlurKernel::Auto) {
    GlassConfig config = Bare(blur);
    config.blur_kernel = kernel;
    return Drawing(step, {0, 0, 200, 2}, config);
  };
  for (const float blur : {3.0f, 12.0f})
    EXPECT_EQ(Apart(drawn(blur), drawn(blur, BlurKernel::Fixed)), 0);
  for (const float times : {2.0f, 3.0f, 6.0f})
    EXPECT_NEAR(SigmaInRow(drawn(12 * times), 0, 100), times * SigmaInRow(drawn(12), 0, 100), 0.1);
  for (int step_of_blur = 0; step_of_blur < 100; ++step_of_blur) {
    const float blur = 11.9f + 0.02f * static_cast<float>(step_of_blur);
    ASSERT_LT(Apart(drawn(blur), drawn(blur + 0.02f)), 0.2) << blur;
  }
  EXPECT_LT(SigmaInRow(drawn(36, BlurKernel::Fixed), 0, 100), 9);
}

TEST(BlurRamp, HasInEachRowTheKernelOfItsOwnSizeAndNoneOfTheSharpPicture) {
  const auto step = Blot(120, 100, {0, 0, 60, 100});
  GlassConfig config = Bare(12);
  const Texture whole = Drawing(step, {0, 0, 120, 100}, config);
  config.blur_ramp = {{0, 10}, {0, 90}};
  const Texture ramped = Drawing(step, {0, 0, 120, 100}, config);
  const double sigma = SigmaInRow(whole, 0, 60);
  for (int y = 0; y < 100; ++y) {
    const double size = Saturate((90 - (y + 0.5)) / 80);
    ASSERT_NEAR(SigmaInRow(ramped, y, 60), size * sigma, 0.3) << y;
    // A mix of sharp and blurred would keep a step at the edge.
    const double jump = ramped.Low(60, y)[0] - ramped.Low(59, y)[0];
    ASSERT_LT(jump, 0.4 / Max(size * sigma, 0.39)) << y;
    // The size changes evenly, so there is no band.
    for (int x = 0; x < 120 && y > 0 && size > 0.2; ++x)
      ASSERT_NEAR(ramped.Low(x, y)[0], ramped.Low(x, y - 1)[0], 0.025) << x << ", " << y;
  }
  EXPECT_NEAR(ramped.Low(66, 5)[0], whole.Low(66, 5)[0], 1e-6);
}

TEST(BlurRamp, IsTheSameAlongEitherAxis) {
  const auto noise = Noise(30, 30);
  const auto turned = std::make_shared<Image8>(
      Image8::Of(noise->Bounds(), [&](int x, int y) { return (*noise)(y, x); }));
  GlassConfig down = Bare(4), across = down;
  down.blur_ramp = {{3, 2}, {3, 28}};
  across.blur_ramp = {{2, 3}, {28, 3}};
  const Texture a = Drawing(noise, {0, 0, 30, 30}, down),
                b = Drawing(turned, {0, 0, 30, 30}, across);
  noise->Bounds().ForEach([&](int x, int y) { ASSERT_NEAR(a.Low(x, y)[0], b.Low(y, x)[0], 1e-6); });
}

TEST(BlurInside, KeepsOutAllThatLiesBesideThePanel) {
  const Rect rect{40, 10, 60, 60};
  for (const BlurKernel kernel : {BlurKernel::Auto, BlurKernel::Mirrored}) {
    for (const bool inside : {true, false}) {
      const GlassConfig config{
          .shadow = {.opacity = 0}, .blur_kernel = kernel, .blur_inside = inside};
      const Texture clean = Drawing(Blot(120, 80, {}), rect, config),
                    blotted = Drawing(Blot(120, 80, {0, 0, 40, 80}), rect, config);
      double worst = 0;
      Region{42, 30, 98, 50}.ForEach(
          [&](int x, int y) { worst = Max(worst, clean.Low(x, y)[0] - blotted.Low(x, y)[0]); });
      EXPECT_TRUE(inside ? worst < 1e-6 : worst > 0.3) << worst;
    }
  }
}

TEST(Magnification, EnlargesAboutTheCentre) {
  for (const float factor : {0.5f, 2.0f, 3.0f}) {
    GlassConfig config = Bare(0);
    config.magnification = factor;
    const Texture frame = Drawing(Blot(100, 10, {52, 0, 60, 10}), {10, 0, 80, 10}, config);
    double ink = 0, moment = 0;
    for (int x = 10; x < 90; ++x) {
      ink += 1 - frame.Low(x, 5)[0];
      moment += (1 - frame.Low(x, 5)[0]) * (x + 0.5);
    }
    EXPECT_NEAR(ink, 8 * factor, 0.01);
    EXPECT_NEAR(moment / ink, 50 + 6 * factor, 0.01);
  }
}

TEST(Presence, GrowsOutOfNothingAndFrostsWhatOpacityWouldLeaveSharp) {
  const auto step = Blot(60, 40, {0, 0, 30, 40});
  for (const bool opaque : {false, true}) {
    const auto drawn = [&](float presence) {
      GlassConfig config = PresetConfig(LiquidGlass::GlassPreset::Regular, 48, 30);
      config.legible_for = {0, 0, 0};
      config.opaque = opaque;
      config.presence = presence;
      return Drawing(step, {6, 5, 48, 30}, config);
    };
    EXPECT_EQ(Apart(drawn(0), ToTexture(*step)), 0);
    for (int i = 0; i < 200; ++i)
      ASSERT_LT(Apart(drawn(static_cast<float>(i) / 200), drawn(static_cast<float>(i + 1) / 200)),
                8)
          << i;
  }
  GlassConfig half = Bare(8);
  half.presence = 0.5f;
  EXPECT_EQ(Apart(Drawing(step, {6, 5, 48, 30}, half), Drawing(step, {6, 5, 48, 30}, Bare(4))), 0);
}

TEST(Lens, HasNoKinkAlongTheDiagonalOfATightCorner) {
  for (const CornerStyle corners : {CornerStyle::Round, CornerStyle::Continuous}) {
    const Panel<double> panel(PanelElement{{0, 0, 200, 160}, {.radius = 2.0f, .corners = corners}},
                              0);
    const auto lens = [&](const Vec& p) { return panel.Body({}, p, DebugView::Lens)[0]; };
    for (int along = 5; along < 30; ++along) {
      const Vec p(along, along), across(1e-3, -1e-3);
      // At a crease the slope across the diagonal would jump from one sign to the other.
      EXPECT_NEAR((lens(p + across) - lens(p)) / 1e-3, 0, 0.01) << along;
    }
    EXPECT_EQ(lens({30.1, 30.1}), 0);
    EXPECT_NEAR(lens({1e-6, 10}), 50, 0.1);
  }
}

}  // namespace
}  // namespace reference
