// The library with a window, a device and a swap chain of its own.
#include <algorithm>
#include <memory>
#include <type_traits>
#include <utility>

#include "tests/embedding/support.h"

namespace glassproof::embedding {
namespace {

static_assert(!std::is_convertible_v<Renderer, bool> && !std::is_copy_constructible_v<Renderer>);

Scene PanelOverWhite(int width, int height, Rect rect = kPanel) {
  return {width, height, {1, 1, 1, 1}, nullptr, 315, {PanelElement{rect, {}}}};
}

TEST(Window, TheOpeningExampleMatchesTheReference) {
  const TestWindow window;
  Renderer glass;
  glass.Init(window.Handle(), kWidth, kHeight)
      .Blur(12)
      .Radius(40)
      .Saturation(1.5f)
      .RefractionAmount(50)
      .RefractionHeight(30)
      .Dispersion(1.0f);
  ASSERT_TRUE(glass) << glass.Error();
  EXPECT_TRUE(Conforms(PanelOverWhite(kWidth, kHeight), DrawPanel(glass)));

  SetBackground(glass, Pattern());
  for (const Path path : {Path::Auto, Path::Direct, Path::Pixel}) {
    EXPECT_TRUE(Conforms(PanelOver(Pattern()), DrawPanel(glass.UsePath(path)), path));
  }
  EXPECT_FALSE(Conforms(PanelOver(Pattern()), DrawPanel(glass.Saturation(1.3f)), Path::Pixel));
  EXPECT_STREQ(glass.Error(), "");
}

TEST(Window, FollowsResizes) {
  TestWindow window;
  Renderer glass;
  ASSERT_TRUE(glass.Init(window.Handle(), kWidth, kHeight)) << glass.Error();
  SetBackground(glass, Pattern());
  Scene scene = PanelOver(Pattern());
  for (const SIZE size : {SIZE{151, 67}, SIZE{1, 1}, SIZE{64, 130}}) {
    // A user's own drawing may leave the back buffer bound.
    glass.BeginFrame();
    ID3D11RenderTargetView* target = glass.Flush();
    glass.GetContext()->OMSetRenderTargets(1, &target, nullptr);
    ASSERT_TRUE(glass.EndFrame()) << glass.Error();

    window.Resize(size.cx, size.cy);
    ASSERT_TRUE(glass.Resize(size.cx, size.cy));
    EXPECT_EQ(glass.Width(), scene.width = size.cx);
    EXPECT_EQ(glass.Height(), scene.height = size.cy);
    EXPECT_TRUE(Conforms(scene, DrawPanel(glass))) << size.cx << "x" << size.cy;
  }

  EXPECT_FALSE(glass.Resize(-5, 10));
  EXPECT_TRUE(Blames(glass, "-5x10"));
  EXPECT_FALSE(glass.Resize(10, 20000));
  glass.BeginFrame();
  ASSERT_TRUE(glass.Resize(40, 40));  // for the next frame, not this one
  RenderPanel(glass);
  EXPECT_TRUE(Conforms(scene, Finish(glass)));
  EXPECT_EQ(DrawPanel(glass).Bounds(), Region::OfSize(40, 40));
}

TEST(Window, SurvivesBeingMinimised) {
  TestWindow window;
  Renderer glass;
  const auto frame_is_skipped = [&] {
    const bool began = glass.BeginFrame();
    RenderPanel(glass);
    const bool drawn = glass.Flush() != nullptr;
    return glass.EndFrame() && began && !drawn;
  };
  ASSERT_TRUE(glass.Init(window.Handle(), 0, 0)) << glass.Error();
  EXPECT_TRUE(frame_is_skipped());
  glass.Resize(kWidth, kHeight);
  const Image8 before = DrawPanel(glass);
  EXPECT_TRUE(Conforms(PanelOverWhite(kWidth, kHeight), before));

  window.Show(SW_MINIMIZE);
  EXPECT_TRUE(frame_is_skipped());
  EXPECT_TRUE(glass.Resize(0, 0));
  EXPECT_TRUE(frame_is_skipped());
  window.Show(SW_RESTORE);
  glass.Resize(kWidth, kHeight);
  EXPECT_TRUE(DrawPanel(glass) == before);
  EXPECT_STREQ(glass.Error(), "");
}

TEST(Window, AFailedInitSaysWhyAndLeavesItSafeToCall) {
  Renderer glass;
  EXPECT_FALSE(glass);
  EXPECT_FALSE(glass.BeginFrame());
  EXPECT_TRUE(Blames(glass, "Init"));

  EXPECT_FALSE(glass.Init(nullptr, kWidth, kHeight).Blur(3));
  glass.BeginFrame();
  RenderPanel(glass);
  EXPECT_FALSE(glass.EndFrame());
  EXPECT_TRUE(Blames(glass, "window handle"));
  EXPECT_EQ(glass.GetDevice(), nullptr);

  const TestWindow window;
  EXPECT_FALSE(glass.Init(window.Handle(), -1, kHeight));
  EXPECT_TRUE(Blames(glass, "-1x80"));
  EXPECT_TRUE(glass.Init(window.Handle(), kWidth, kHeight));
  EXPECT_STREQ(glass.Error(), "");
  EXPECT_EQ(glass.Config().blur, 3);
}

TEST(Window, CallsOutOfOrderAreNamed) {
  auto window = std::make_unique<TestWindow>();
  Renderer glass;
  ASSERT_TRUE(glass.Init(window->Handle(), kWidth, kHeight)) << glass.Error();
  RenderPanel(glass);
  EXPECT_TRUE(Blames(glass, "before BeginFrame"));
  EXPECT_FALSE(glass.EndFrame());
  EXPECT_FALSE(glass.BeginFrame(HostFrame{}));
  EXPECT_TRUE(Blames(glass, "no HostFrame"));

  ASSERT_TRUE(glass.BeginFrame());
  ASSERT_NE(glass.Flush(), nullptr);
  RenderPanel(glass);
  EXPECT_TRUE(Conforms(PanelOverWhite(kWidth, kHeight), Finish(glass)));

  glass.BeginFrame();
  RenderPanel(glass, {0, 0, 30, 30});  // dropped by the next BeginFrame
  EXPECT_TRUE(Conforms(PanelOverWhite(kWidth, kHeight), DrawPanel(glass)));

  window.reset();
  EXPECT_FALSE(glass.BeginFrame());
  EXPECT_TRUE(Blames(glass, "destroyed"));
}

TEST(Window, RenderersAreIndependentAndMovable) {
  const TestWindow first_window, second_window;
  Renderer first, second;
  ASSERT_TRUE(first.Init(first_window.Handle(), kWidth, kHeight)) << first.Error();
  ASSERT_TRUE(second.Init(second_window.Handle(), kWidth, kHeight)) << second.Error();
  SetBackground(first, Pattern());
  first.BeginFrame();
  RenderPanel(first);
  EXPECT_TRUE(Conforms(PanelOverWhite(kWidth, kHeight), DrawPanel(second)));

  Renderer moved = std::move(first);
  EXPECT_TRUE(Conforms(PanelOver(Pattern()), Finish(moved)));
  EXPECT_FALSE(first.BeginFrame());  // NOLINT(bugprone-use-after-move): it is as new
}

// Every live Direct3D object holds a reference to its device, so the device's count is a census.
TEST(Window, AThousandFramesWithResizesLeakNothing) {
  TestWindow window;
  ComPtr<ID3D11Device> device;
  {
    Renderer glass;
    ASSERT_TRUE(glass.Init(window.Handle(), kWidth, kHeight).VSync(false)) << glass.Error();
    glass.CacheBudget(256 << 10);
    device = glass.GetDevice();
    const ULONG empty = References(device.Get());
    const HostTexture canary(device.Get(), Pattern(4, 4));
    ASSERT_GT(References(device.Get()), empty) << "this runtime's count shows no objects";

    // Everything repeats after 100 frames. By the third round the caches are as full as they get.
    ULONG most_early = 0, most_late = 0;
    for (int frame = 0; frame < 1000; ++frame) {
      if (frame % 10 == 0) {
        const int width = 40 + frame % 100 / 2, height = 70 - frame % 100 / 4;
        window.Resize(width, height);
        ASSERT_TRUE(glass.Resize(width, height));
        SetBackground(glass, Pattern(32, 32, frame));
      }
      glass.BeginFrame();
      RenderPanel(glass.Blur(static_cast<float>(1 + frame % 4)), {4, 4, 24, 20});
      if (frame % 10 == 5) glass.RenderLayer(ShapeOf(glass, Ring(16)), {10, 10, 16, 16});
      ASSERT_TRUE(glass.EndFrame()) << glass.Error();
      ULONG& most = frame < 300 ? most_early : most_late;
      most = std::max(most, References(device.Get()));
    }
    EXPECT_LE(most_late, most_early);
  }
  EXPECT_EQ(device.Reset(), 0u);
}

}  // namespace
}  // namespace glassproof::embedding
