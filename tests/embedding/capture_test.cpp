#include <cstddef>
#include <filesystem>
#include <random>
#include <string>

#include "docs/examples/player/player.h"
#include "glass/d3d11/scene_verifier.h"
#include "glass/scene_file.h"
#include "tests/embedding/support.h"

namespace glassproof::embedding {
namespace {

class Capturing : public HostTest {
 protected:
  void TearDown() override { fs::remove_all(folder); }

  const fs::path folder =
      fs::temp_directory_path() / PathFromUtf8("玻璃 " + std::to_string(std::random_device()()));
};

TEST_F(Capturing, SavesAFrameThatVerifiesAndDrawsTheSame) {
  const HostTexture target(device.Get(), Pattern(), DXGI_FORMAT_B8G8R8A8_UNORM);
  Renderer renderer;
  renderer.Init(device.Get(), context.Get())
      .UsePath(Path::Pixel)
      .Scale(1.25f)
      .LightAngle(40)
      .Blur(3.3f)
      .Highlight(0.5f);
  ASSERT_TRUE(renderer.BeginFrame({.target = target.rtv.Get()}));
  renderer.Radius(3, 9, 12, 0).Spotlight(30, 20, 15, 0.2f).RenderGlass(4.1f, 5, 50, 40);
  ASSERT_TRUE(renderer.Capture(folder / "frame"));
  renderer.RenderLayer(ShapeOf(renderer, Ring()), {20, 10, 48, 48});
  const Image8 drawn = Finish(renderer);

  const Scene scene = ReadScene(folder / "frame" / "scene.json");
  EXPECT_EQ(scene.elements.size(), 2u);
  Gpu gpu({});
  EXPECT_EQ(gpu.Render(scene, Path::Pixel), drawn);
  EXPECT_FALSE(SceneVerifier(gpu).Verify(scene, {.cold_only = true}).FirstFailure());
}

TEST_F(Capturing, SavesEachFlushWithWhatTheHostDrewBeforeIt) {
  const HostTexture backdrop(device.Get(), Pattern()),
      target(device.Get(), Pattern(kWidth, kHeight, 1));
  const Image8 labels = Pattern(kWidth, kHeight, 2);
  WriteFile(folder / "flush-3.json", "of an earlier capture");
  Renderer renderer;
  renderer.Init(device.Get(), context.Get());
  Image8 drawn;
  // The second frame has the first's blur of the backdrop, which no later part may take.
  for (const bool captures : {false, true}) {
    ASSERT_TRUE(!captures || renderer.Capture(folder));
    renderer.BeginFrame(
        {.backdrop = backdrop.srv.Get(), .target = target.rtv.Get(), .backdrop_version = 7});
    RenderPanel(renderer);
    ASSERT_TRUE(renderer.Flush() && renderer.Flush());
    EXPECT_TRUE(Conforms(PanelOver(Pattern()), target.Read()));
    target.Write(labels);
    RenderPanel(renderer);
    ASSERT_TRUE(renderer.Flush());
    const Image8 second = target.Read();
    EXPECT_TRUE(Conforms(PanelOver(labels), second));
    RenderPanel(renderer);
    drawn = Finish(renderer);
    EXPECT_TRUE(Conforms(PanelOver(second), drawn));
  }

  EXPECT_EQ(FindScenes({folder}).size(), 3u);
  EXPECT_EQ(*ReadScene(folder / "flush-1.json").background_image, Pattern());
  EXPECT_EQ(*ReadScene(folder / "flush-2.json").background_image, labels);
  EXPECT_TRUE(Conforms(ReadScene(folder / "scene.json"), drawn));
}

TEST_F(Capturing, ThePlayerGivesScenesThatVerify) {
  const HostTexture target(device.Get(), Pattern(400, 225));
  player::Player player;
  const Rect more = player::Layout().buttons[player::kMore];
  player.Update({1280, 720}, {{more.x + 9, more.y + 9}, true}, 0.1f);  // the popover is half open
  Renderer renderer;
  renderer.Init(device.Get(), context.Get()).Scale(400.0f / 1280).Capture(folder);
  renderer.BeginFrame({.target = target.rtv.Get()});
  player.DrawGlass(renderer);
  renderer.Flush();
  player.DrawLenses(renderer);
  ASSERT_TRUE(renderer.EndFrame()) << renderer.Error();

  Gpu gpu({});
  std::size_t elements = 0;
  for (const SceneFile& file : FindScenes({folder})) {
    const Scene scene = ReadScene(file.file);
    elements += scene.elements.size();
    EXPECT_FALSE(SceneVerifier(gpu).Verify(scene, {.cold_only = true}).FirstFailure()) << file.name;
  }
  EXPECT_EQ(elements, 9u);
}

TEST_F(Capturing, ThatFailsSaysSoAndLosesNoFrame) {
  const HostTexture target(device.Get(), Pattern());
  Renderer renderer;
  renderer.Init(device.Get(), context.Get());
  WriteFile(folder / "file", "x");
  EXPECT_FALSE(renderer.Capture(folder / "file"));
  EXPECT_TRUE(Blames(renderer, "cannot be created"));

  ASSERT_TRUE(renderer.Capture(folder));  // for the next frame
  fs::create_directory(folder / "scene.json");
  for (const bool captured : {true, false}) {
    target.Write(Pattern());
    renderer.BeginFrame({.target = target.rtv.Get()});
    RenderPanel(renderer);
    EXPECT_EQ(renderer.EndFrame(), !captured);
    EXPECT_TRUE(Conforms(PanelOver(Pattern()), target.Read()));
  }
  EXPECT_TRUE(Blames(renderer, "scene.json: cannot be written"));
}

}  // namespace
}  // namespace glassproof::embedding
