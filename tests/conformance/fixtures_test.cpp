#include <algorithm>
#include <cstddef>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "glass/d3d11/gpu.h"
#include "glass/scene_file.h"
#include "glass/test_scenes.h"
#include "io/image_file.h"
#include "judge/findings.h"
#include "tests/conformance/shared_gpu.h"
#include "tests/reference/circle_field.h"

namespace glassproof {
namespace {

class Fixtures : public GpuTest, public testing::WithParamInterface<std::string> {};

TEST_P(Fixtures, PassOnEveryPathWithNoPixelUnconstrained) {
  const SceneResult result = ExpectVerified(Fixture(GetParam()));
  EXPECT_EQ(result.Unconstrained(), 0u);
  EXPECT_GE(result.Proved(), kBarelyProved);
  for (const PassResult& pass : result.passes) {
    // The verdict admits what the rounds of the flood lead to. This holds the rounds themselves.
    EXPECT_TRUE(pass.target != "exact" || pass.worst_error < 0.25) << pass.worst_error;
  }
}

std::vector<std::string> FixtureNames() {
  std::vector<std::string> names;
  for (const SceneFile& scene : FindScenes({})) names.push_back(scene.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, Fixtures, testing::ValuesIn(FixtureNames()),
                         [](const auto& test) {
                           std::string name = test.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_F(GpuTest, RandomScenesPass) {
  for (int seed = 5001; seed <= 5010; ++seed) {
    SCOPED_TRACE(seed);
    ExpectVerified(RandomScene(seed));
  }
}

TEST_F(GpuTest, TheSmokeFixturesCheckEveryPassOfTheTable) {
  SceneVerifier verifier(gpu());
  for (const SceneFile& scene : FindScenes({}, "smoke-*")) verifier.Verify(ReadScene(scene.file));
  const std::vector<PassSummary> summary = verifier.Summary();
  for (const std::string_view pass : PassNames()) {
    EXPECT_GT(std::ranges::count(summary, pass, &PassSummary::pass), 0) << pass;
  }
}

TEST_F(GpuTest, FramesAreVerifiedAsApplicationsDrawThem) {
  std::set<std::string> frames;
  for (const PassResult& result : ExpectVerified(Fixture("smoke-layer")).passes) {
    if (result.pass == "frame")
      frames.insert(result.path + ' ' + result.target + ": " + result.setup);
  }
  for (const std::string frame :
       {"compute rgba8: cold", "compute rgba8: warm", "compute rgba8: host backdrop",
        "compute rgba8: in place", "pixel rgba8: warm", "pixel rgba8: in place, no UAV",
        "pixel bgra8: in place, BGRA8", "pixel bgra8: host backdrop, BGRA8",
        "direct bgra8: in place, BGRA8", "compute rgba8: in place, no UAV, through a stand-in",
        "compute bgra8: in place, BGRA8, through a stand-in"}) {
    EXPECT_TRUE(frames.contains(frame)) << frame;
    EXPECT_TRUE(frames.contains(frame + ", uninspected")) << frame;
  }
}

TEST_F(GpuTest, EachFormatOfATargetIsVerifiedOnEveryPath) {
  std::set<std::string> frames;
  for (const char* fixture : {"target-srgb", "smoke-rgb10a2", "smoke-scrgb"}) {
    for (const PassResult& result : ExpectVerified(Fixture(fixture)).passes) {
      if (result.pass == "frame") frames.insert(result.path + ' ' + result.target);
    }
  }
  for (const Path path : kPaths) {
    for (const char* format : {" rgba8-srgb", " bgra8-srgb", " rgb10a2", " float16"}) {
      EXPECT_TRUE(frames.contains(NameOf(path) + format)) << NameOf(path) << format;
    }
  }
}

TEST_F(GpuTest, TheBlurOfAGroupFollowsTheAreaThatItCovers) {
  const Scene scene = Fixture("group-far-apart");
  std::size_t blurred = 0;
  gpu().ListPasses(scene, Path::Compute, [&](const PassCall& call, const PassLabel&) {
    if (call.spec->name == "blur") blurred += call.Written().Area();
  });
  EXPECT_GT(blurred, 0u);
  EXPECT_LT(blurred, scene.Bounds().Area() / 20);
}

TEST_F(GpuTest, InPlaceNoPassReachesFarFromTheGlass) {
  for (const char* fixture : {"smoke-layer", "smoke-scrgb"}) {
    Scene scene = Fixture(fixture);
    scene.width = scene.height = 600;
    const Surface target = gpu().CreateTarget(scene);
    detail::Frame frame = gpu().FrameOf(scene, Path::Compute, target);
    frame.backdrop = detail::HostBackdrop{};
    Region written;
    gpu().Draw(frame,
               [&](const PassCall& call, const PassLabel&) { written = written | call.region; });
    gpu().Pipeline().ForgetResults();
    EXPECT_TRUE(!written.Empty() && Region::OfSize(200, 200).Contains(written)) << fixture;
  }
}

TEST_F(GpuTest, PanelsInOppositeCornersCostTwiceThePixelsOfOneAndNoMorePasses) {
  for (const bool uav : {true, false}) {
    const auto cost = [&](std::vector<SceneElement> panels) {
      const Scene scene{.width = 1920, .height = 1080, .elements = std::move(panels)};
      Surface target = gpu().CreateTarget(scene);
      if (!uav) target.uav.Reset();
      detail::Frame frame = gpu().FrameOf(scene, Path::Compute, target);
      frame.backdrop = detail::HostBackdrop{target.srv.Get()};
      std::pair<int, std::size_t> passes_and_pixels;
      gpu().Draw(frame, [&](const PassCall& call, const PassLabel&) {
        ++passes_and_pixels.first;
        passes_and_pixels.second += call.Written().Area();
      });
      gpu().Pipeline().ForgetResults();
      return passes_and_pixels;
    };
    const PanelElement first{{200, 200, 44, 44}}, second{{1676, 836, 44, 44}};
    const auto one = cost({first}), both = cost({first, second});
    EXPECT_EQ(both.first, one.first);
    EXPECT_EQ(both.second, 2 * one.second);
    EXPECT_LT(one.second, 1920u * 1080 / 20);
  }
}

TEST_F(GpuTest, TheFloodGoesOnlyAsDeepAsTheBevel) {
  const auto rounds = [&](Path path, float height) {
    Scene scene = Fixture("layer-disc");
    auto& layer = std::get<LayerElement>(scene.elements[0]);
    layer.rect = {0, 0, 1024, 1024};
    layer.config.refraction_height = height;
    int count = 0;
    gpu().ListPasses(scene, path, [&](const PassCall& call, const PassLabel&) {
      count += call.spec->name == "flood";
    });
    return count;
  };
  EXPECT_EQ(rounds(Path::Direct, 28), 12);
  EXPECT_EQ(rounds(Path::Compute, 28), 7);
  EXPECT_EQ(rounds(Path::Compute, 200), 9);
}

TEST_F(GpuTest, TheFloodIsHeldToFarLessThanAPixel) {
  SceneVerifier verifier(gpu());
  verifier.Verify(Fixture("layer-ring"), {.paths = {Path::Compute}, .cold_only = true});
  const std::vector<PassSummary> summary = verifier.Summary();
  const auto exact = std::ranges::find(summary, "exact", &PassSummary::target);
  ASSERT_NE(exact, summary.end());
  EXPECT_LT(exact->median_width, 1e-4);
  EXPECT_LT(exact->p99_width, 0.085);
}

// In two pixels of this shape the rounds lose the nearest seed, on any device.
TEST_F(GpuTest, AMissOfTheFloodsOwnIsNotBlamedOnTheDevice) {
  const auto shape =
      std::make_shared<const Image8>(ReadImage(BuiltInFixtures() / "images/flood-miss.png"));
  const Scene scene{
      .width = 8, .height = 8, .elements = {LayerElement{{0, 0, 468.5f, 498.5f}, {}, shape}}};
  const SceneResult result =
      SceneVerifier(gpu()).Verify(scene, {.paths = {Path::Direct}, .cold_only = true});
  EXPECT_FALSE(result.FirstFailure()) << Describe(*result.FirstFailure());
  const auto exact = std::ranges::find(result.passes, "exact", &PassResult::target);
  ASSERT_NE(exact, result.passes.end());
  EXPECT_NEAR(exact->worst_error, 1.2, 0.01);
}

TEST_F(GpuTest, IntervalsOfEightBitPassesAreNarrow) {
  SceneVerifier verifier(gpu());
  verifier.Verify(Fixture("size-235"), {.cold_only = true});
  for (const PassSummary& row : verifier.Summary()) {
    if (row.target != "rgba8" || row.pass == "frame") continue;
    EXPECT_LE(row.median_width, 1.5) << row.pass << ' ' << row.path;
  }
}

TEST_F(GpuTest, FieldsOfACircleAreTrueToItsGeometry) {
  for (const Path path : {Path::Pixel, Path::Compute}) {
    reference::ExpectTrueCircleFields([&](const Scene& scene, const reference::Observer& observer) {
      Observe(gpu(), scene, path, observer);
    });
  }
}

// Where the blur moves to a coarser grid, and as a panel slides, no pixel may flicker.
TEST_F(GpuTest, FullKernelDoesNotShimmer) {
  Scene scene{.width = 120,
              .height = 90,
              .background_image = Fixture("background-blocks").background_image};
  for (const Path path : {Path::Pixel, Path::Compute}) {
    const auto middle = [&](float sigma, float x) {
      scene.elements = {PanelElement{{x, 5, 100, 80},
                                     {.blur = sigma,
                                      .saturation = 1,
                                      .refraction_amount = 0,
                                      .darkening = 1,
                                      .blur_kernel = BlurKernel::Full}}};
      const Texture frame = reference::ToTexture(gpu().Render(scene, path));
      return reference::Drawn<double>({30, 20, 90, 70},
                                      [&](int i, int j) { return frame.Low(i, j); });
    };
    for (const float sigma : {8.0f, 16.0f, 32.0f, 64.0f, 128.0f}) {
      EXPECT_LT(reference::Apart(middle(sigma - 0.001f, 5), middle(sigma, 5)), 1.01) << sigma;
      EXPECT_EQ(reference::Apart(middle(sigma, 5), middle(sigma, 8.3f)), 0) << sigma;
    }
  }
}

}  // namespace
}  // namespace glassproof
