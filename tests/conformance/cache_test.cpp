#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include "tests/conformance/shared_gpu.h"
#include "tests/reference/helpers.h"

namespace glassproof {
namespace {

using detail::HostBackdrop;
using detail::Layer;
using detail::Panel;

class Caches : public GpuTest, public testing::WithParamInterface<Path> {
 protected:
  void SetUp() override { Start("layer-stack"); }
  void TearDown() override { gpu().Pipeline().SetCacheBudget(256 << 20); }

  void Start(const std::string& fixture) {
    const Scene scene = Fixture(fixture);
    target_ = gpu().CreateTarget(scene);
    frame_ = gpu().FrameOf(scene, GetParam(), target_);
    gpu().Pipeline().ForgetResults();
    Draw();
  }

  // Whatever a pass does not write in its target is poison.
  Image8 Draw() {
    gpu().Poison(target_);
    runs_.clear();
    gpu().Draw(frame_, [this](const PassCall& call, const PassLabel&) {
      ++runs_[call.spec->name];
      if (call.spec->output != DXGI_FORMAT_UNKNOWN) gpu().Poison(*call.output);
      gpu().Executor().Run(call);
    });
    return gpu().Read(target_)->ToImage8();
  }

  // By a second pipeline, so that the first keeps its caches.
  Image8 DrawFresh() {
    fresh_.ForgetResults();
    gpu().Poison(target_);
    fresh_.Draw(frame_);
    return gpu().Read(target_)->ToImage8();
  }

  static detail::SurfacePool& Pool() { return gpu().Pipeline().Encoder().pool; }
  static detail::Cache& Results() { return gpu().Pipeline().Results(); }
  int Runs(std::string_view pass) { return runs_[pass]; }
  int Blurs() { return Runs("blur") + Runs("blur_h"); }
  Layer& FirstLayer() { return std::get<Layer>(frame_.elements[1]); }
  Panel& FirstPanel() { return std::get<Panel>(frame_.elements[0]); }

  Surface target_;
  detail::Frame frame_;
  std::map<std::string_view, int> runs_;
  detail::Pipeline fresh_{gpu().Device()};
};

TEST_P(Caches, EachEditRunsOnlyThePassesThatItMust) {
  const auto expect = [&](const char* edit, int fields, int shadows) {
    Draw();
    EXPECT_EQ(Runs("flood") > 0, fields > 0) << edit;
    EXPECT_EQ(Runs("normal"), fields) << edit;
    EXPECT_EQ(Runs("silhouette"), shadows) << edit;
    EXPECT_EQ(Runs("background"), 0) << edit;
  };
  Layer& layer = FirstLayer();
  frame_.light_angle += 40;
  expect("light", 0, 0);
  layer.config.tint.from = {1, 0, 0, 1};
  expect("tint", 0, 0);
  layer.rect.x += 3;
  expect("a move by whole pixels", 0, 0);
  layer.config.shadow.kind = ShadowKind::LayerColor;
  expect("the shadow's kind", 0, 1);
  layer.config.tint.from = {0, 1, 0, 1};
  expect("a borrowed tint", 0, 1);
  layer.rect.x += 0.5f;
  expect("a move by half a pixel", 1, 1);
}

TEST_P(Caches, GlassMovesOverASteadyBackdropWithoutBlurringOrAllocating) {
  Start("size-220");
  FirstPanel().rect = {5, 5, 20, 20};
  gpu().Pipeline().ForgetResults();
  Draw();
  FirstPanel().rect.x = 200;
  Draw();
  EXPECT_EQ(Blurs(), 1) << "it left the part that was blurred";
  const std::size_t created = Pool().Created();
  for (int i = 0; i < 8; ++i) {
    FirstPanel().rect.y += 30;
    Draw();
    EXPECT_EQ(Blurs(), 0);
  }
  EXPECT_EQ(Pool().Created(), created);
}

// As each window of Dear ImGui is.
TEST_P(Caches, PanelsThatTakeTurnsInFramesOfTheirOwnSoonAllocateNothing) {
  Start("full-kernel-21");
  std::size_t created = 0;
  for (int round = 0; round < 4; ++round) {
    created = Pool().Created();
    for (const float sigma : {2.0f, 9.0f, 17.0f, 33.0f, 65.0f}) {
      FirstPanel().config.blur = sigma;
      gpu().Pipeline().ForgetResults();
      Draw();
    }
  }
  EXPECT_EQ(Pool().Created(), created);
}

TEST_P(Caches, PanelsOfOneSigmaShareOneBlurAndThreeTextures) {
  Start("panels-many");
  for (int i = 0; i < 34; ++i) {  // until the pool has let go of what other tests used
    gpu().Pipeline().ForgetResults();
    Draw();
  }
  EXPECT_EQ(Blurs(), 1);
  EXPECT_EQ(Runs("composite"), 1);
  EXPECT_LE(Pool().Bytes(), 3 * target_.Bytes());
}

TEST_P(Caches, NewContentInTheSameTextureIsSeen) {
  const detail::Picture backdrop = gpu().PictureOf(reference::Noise(64, 48));
  std::uint64_t seed = 1;
  for (const std::uint64_t version : {0, 0, 1, 2, 0, 2}) {
    const Image8 before = Draw();
    gpu().Context()->UpdateSubresource(backdrop.surface.texture.Get(), 0, nullptr,
                                       reference::Noise(64, 48, ++seed)->Pixels().data(), 64 * 4,
                                       0);
    frame_.backdrop = HostBackdrop{backdrop.surface.srv.Get(), version};
    const Image8 after = Draw();
    EXPECT_FALSE(after == before);
    EXPECT_TRUE(after == DrawFresh()) << version;
  }
}

TEST_P(Caches, AfterRandomEditsTheFrameEqualsAFreshOne) {
  Dice dice(6);
  detail::Frame& frame = frame_;
  auto& background = std::get<detail::Background>(frame.backdrop);
  const auto length = [&] { return dice.Pick({0.0f, 1.0f, 2.5f, 9.0f}); };
  const auto color = [&] {
    return Color{dice.Pick({0.0f, 1.0f}), 0.5f, dice.Pick({0.0f, 1.0f}), 0.7f};
  };
  const auto layer = [&]() -> Layer& {
    return std::get<Layer>(frame.elements[dice.Between(1, 4)]);
  };
  const auto panel = [&]() -> Panel& { return std::get<Panel>(frame.elements[dice.Pick({0, 5})]); };
  const std::function<void()> edits[] = {
      [&] { frame.light_angle += 33; },
      [&] { frame.path = dice.OneIn(2) ? GetParam() : Path::Direct; },
      [&] { background.color = color(); },
      [&] { background.image = gpu().PictureOf(reference::Noise(9, 9, dice.Between(1, 99))); },
      [&] { background.image = {}; },
      [&] {
        panel().rect = {dice.Uniform(-9, 50), dice.Uniform(-9, 40), 14, 11};
      },
      [&] { panel().config.blur = length(); },
      [&] {
        panel().config.blur_kernel =
            dice.Pick({BlurKernel::Auto, BlurKernel::Fixed, BlurKernel::Full});
      },
      [&] { panel().config.refraction_amount = 3 * length(); },
      [&] { panel().config.stacked = dice.OneIn(2); },
      [&] {
        layer().rect.x = dice.Pick({2.0f, 7.0f, 7.25f, 500.0f});
      },
      [&] {
        layer().rect.height = dice.Pick({30.0f, 30.5f, 40.0f});
      },
      [&] {
        layer().shape = gpu().PictureOf(reference::Disc(20, {10, 10}, dice.Uniform(3, 9)));
      },
      [&] { layer().config.blur = length(); },
      [&] {
        layer().config.tint = {color(), color(), 30 * length()};
      },
      [&] {
        layer().config.shadow.kind =
            dice.Pick({ShadowKind::Neutral, ShadowKind::LayerColor, ShadowKind::None});
      },
      [&] { layer().config.shadow.softness = length(); },
      [&] {
        layer().config.shadow.offset = {length(), length()};
      },
      [&] { layer().config.shadow.opacity = length() / 9; },
      [&] { std::swap(layer(), layer()); },
      [&] {
        gpu().Pipeline().SetCacheBudget(dice.Pick({0, 60'000, 256 << 20, 256 << 20}));
      },
  };
  for (int i = 0; i < 200; ++i) {
    const int edit = dice.Between(0, static_cast<int>(std::size(edits)) - 1);
    edits[edit]();
    const Image8 cached = Draw();
    ASSERT_TRUE(cached == DrawFresh()) << "edit " << i << ", of kind " << edit;
  }
}

TEST_P(Caches, StayWithinTheBudget) {
  ASSERT_GT(Results().Bytes(), 50'000u);
  gpu().Pipeline().SetCacheBudget(50'000);
  Draw();
  EXPECT_GT(Results().Bytes(), 0u);
  EXPECT_LE(Results().Bytes(), 50'000u);
}

TEST_P(Caches, AFrameJustOverTheBudgetKeepsMostOfItsResults) {
  const auto remade = [this] { return Runs("normal") + Runs("silhouette"); };
  ASSERT_GE(remade(), 4);
  gpu().Pipeline().SetCacheBudget(Results().Bytes() - 1);
  for (int i = 0; i < 4; ++i) {
    Draw();
    EXPECT_LE(remade(), 1) << "frame " << i;
  }
}

TEST_P(Caches, ResultsOutOfUseMakeRoomForNewOnes) {
  gpu().Pipeline().SetCacheBudget(Results().Bytes() + 4096);
  std::get<Layer>(frame_.elements[2]).rect.x += 0.25f;  // no other layer has its shape
  for (int i = 0; i < 3; ++i) Draw();
  EXPECT_EQ(Runs("normal") + Runs("silhouette"), 0);
}

INSTANTIATE_TEST_SUITE_P(Tuned, Caches, testing::Values(Path::Pixel, Path::Compute),
                         [](const auto& test) { return NameOf(test.param); });

}  // namespace
}  // namespace glassproof
