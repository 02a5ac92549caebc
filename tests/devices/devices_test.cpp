// Devices that never ran here, simulated on the CPU. Each draws the fixtures by the reference's
// formulas in its own arithmetic, and is judged as a GPU is: pass by pass, and by its frame.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "glass/scene_file.h"
#include "judge/judge.h"
#include "reference/glass/formats.h"
#include "reference/glass/render.h"
#include "reference/numeric/parallel.h"
#include "tests/devices/units.h"

// The formulas, for one more number type.
#include "reference/glass/background.cpp"
#include "reference/glass/field.cpp"
#include "reference/glass/layer.cpp"
#include "reference/glass/outline.cpp"
#include "reference/glass/panel.cpp"

namespace simulated {

void PrintTo(const Device& one, std::ostream* out) { *out << one.name; }

namespace {

using namespace reference;  // NOLINT(google-build-using-namespace)
using glassproof::Encoding;

// A shader, from an expression in the number type `Real`; and one from an expression in x and y.
#define SHADER(...) [&]<class Real>(Real) -> Shader<Real> { return __VA_ARGS__; }
#define FORMULA(shape, ...) \
  SHADER([&, it = (shape)](int x, int y) -> Vec4<Real> { return __VA_ARGS__; })

class Trial {
 public:
  explicit Trial(const Scene& scene) : scene_(scene), bounds_(scene.Bounds()) {
    const Texture held = scene.target ? HostBackdrop(scene) : Texture{};
    frame_ = background_ =
        scene.target
            ? Pass("unpack", bounds_, FORMULA(*scene.target, Unpacked(Load<Real>(held, x, y), it)))
            : Pass("background", bounds_,
                   SHADER(reference::Background<Real>(scene.width, scene.height, scene.background,
                                                      scene.background_image.get())));
    FrameAssumptions assumptions;
    for (const SceneElement& element : scene.elements) {
      std::visit([this](const auto& one) { this->Add(one); }, element);
      ++index_;
    }
    for (const auto& [index, made] : fields_)
      assumptions.fields[index] = {&made.first, &made.second};
    const Texture frames = AcceptableFrames(scene, assumptions);
    Judge("frame", {frame_, bounds_, FrameStorage(scene)}, [&](int x, int y) {
      return Between(frame_.Low(x, y), frames.Low(x, y), frames.High(x, y), Eigen::Array4d::Zero());
    });
  }

  std::string alarms;
  double worst_store = 0;  // in levels, of a blur

 private:
  void Judge(std::string_view pass, const glassproof::Drawing& drawing,
             const Shader<Interval>& expected) {
    auto result =
        glassproof::Judge({.expected = expected, .pictures = false}, {&drawing, 1})[0].result;
    result.pass = pass;
    if (result.failure) alarms += Describe(result) + '\n';
    if (pass == "blur") worst_store = std::max(worst_store, result.worst_error);
  }

  // Like the verifier, it judges an 8-bit pass both before and after the store.
  Texture Pass(std::string_view pass, const Region& region, const auto& shader,
               std::optional<Encoding> own = {}) {
    const Encoding encoding = own.value_or(FrameStorage(scene_));
    const Shader<Number> run = shader(Number());
    const Shader<Interval> expected = shader(Interval());
    Texture unstored{Texture::Texels(region)}, stored = unstored;
    stored.encoding = encoding;
    ForEachPixel(region, [&](int x, int y) {
      const Vec4<Number> pixel = run(x, y);
      for (int c = 0; c < 4; ++c) {
        unstored.low(x, y)[c] = static_cast<float>(Value(pixel[c]));
        stored.low(x, y)[c] = static_cast<float>(Stored(Value(pixel[c]), encoding));
      }
    });
    if (encoding != Encoding::Float) Judge(pass, {unstored, region, Encoding::Float}, expected);
    Judge(pass, {stored, region, encoding}, expected);
    return stored;
  }

  // Far from the pixels that are `read`, it is left clear.
  Texture Blurred(const Texture& source, const BlurSpec& spec, const Region& read) {
    const Kernel kernel = spec.Weights();
    const Region part = read.Grown(2, 2).ClampedTo(source.Bounds());
    const Texture across =
        Pass("blur", part.Grown(0, Radius(kernel)) & source.Bounds(),
             SHADER(Blur<Real>(source, kernel, Axis::Horizontal, spec.border)), source.encoding);
    const Texture down =
        Pass("blur", part, SHADER(Blur<Real>(across, kernel, Axis::Vertical, spec.border)),
             source.encoding);
    const auto texel = [&](int x, int y) -> Eigen::Array4f {
      return part.Contains(x, y) ? down.low(x, y) : Eigen::Array4f::Zero().eval();
    };
    return {Texture::Texels::Of(source.Bounds(), texel), {}, source.encoding};
  }

  void Place(const Texture& part) {
    part.Bounds().ForEach([&](int x, int y) { frame_.low(x, y) = part.low(x, y); });
  }

  void Add(const PanelElement& element) {
    const GlassConfig& config = element.config;
    const std::vector<PanelElement> members = MembersOf(scene_, index_);
    if (members.empty()) return;
    if (config.stacked || blur_ != BlurOf(config)) {
      const bool shared = !config.stacked && config.blur_kernel == BlurKernel::Fixed;
      blurred_ = Blurred(config.stacked ? frame_ : background_, BlurOf(config),
                         shared ? bounds_ : ReadRegion(scene_, index_));
      blur_ = shared ? std::optional(BlurOf(config)) : std::nullopt;
    }
    const Region region = DrawnRegion(scene_, index_);
    const auto panel = [&]<class Real>(Real) {
      return Panel<Real>(config, members, scene_.light_angle);
    };
    for (const DebugView view :
         {DebugView::Sdf, DebugView::Lens, DebugView::Direction, DebugView::Refraction}) {
      Pass(NameOf(view), region,
           FORMULA(panel(Real()), it.Body(blurred_, PixelCentre<Real>(x, y), view)),
           Encoding::Float);
    }
    const Texture shadow =
        Pass("shadow", region, FORMULA(panel(Real()), it.Shadow(PixelCentre<Real>(x, y))));
    const Texture glass =
        Pass("glass", region, FORMULA(panel(Real()), it.Body(blurred_, PixelCentre<Real>(x, y))));
    const Texture transparency =
        Pass("transparency", region,
             FORMULA(panel(Real()),
                     it.Body(blurred_, PixelCentre<Real>(x, y), DebugView::Transparency)));
    Place(Pass("composite", region,
               FORMULA(config.opacity, Composite(Load<Real>(frame_, x, y), Load<Real>(shadow, x, y),
                                                 Glass<Real>{Load<Real>(glass, x, y),
                                                             Load<Real>(transparency, x, y)[3]},
                                                 it))));
  }

  void Add(const LayerElement& element) {
    const auto layer = [&]<class Real>(Real) { return Layer<Real>(element, scene_.light_angle); };
    const Region region = layer(0.0).DrawnRegion(bounds_);
    if (region.Empty() || IsEmpty(element.rect)) return;
    const Placement placement(element.rect);
    const Region grid = placement.Grid();
    Texture &mask = fields_[index_].first, &field = fields_[index_].second;
    mask = Pass("mask", grid, SHADER(Mask<Real>(*element.image, placement)), Encoding::Unorm8);
    const Texture seeds = NearestSeeds(
        Pass("seed", grid, SHADER(Seed<Real>(mask, element.config.outline)), Encoding::Float),
        grid);
    const Texture distance =
        Pass("distance", grid, SHADER(Distance<Real>(seeds, mask)), Encoding::Float);
    Texture smooth = distance;
    for (const Axis axis : {Axis::Horizontal, Axis::Vertical}) {
      smooth = Pass("smooth", grid, SHADER(Smooth<Real>(smooth, axis)), Encoding::Float);
    }
    field = Pass("normal", grid, SHADER(Normal<Real>(smooth, distance)), Encoding::Half);

    Texture cast;
    if (element.config.shadow.kind != ShadowKind::None) {
      const int margin = layer(0.0).ShadowMargin();
      cast = Blurred(Pass("silhouette", grid.Grown(margin, margin).Moved(margin, margin),
                          FORMULA(layer(Real()), it.Silhouette(mask, x, y)), Encoding::Unorm8),
                     BlurOf(element.config.shadow), layer(0.0).ShadowTexels(region));
    }
    const Texture frosted = Blurred(frame_, BlurOf(element.config), bounds_);
    Place(Pass(
        "composite", region,
        FORMULA(layer(Real()),
                Composite(Load<Real>(frame_, x, y), it.Shadow(cast, frame_, x, y),
                          it.Shade(mask, field, frosted, cast, x, y), element.config.opacity))));
  }

  const Scene& scene_;
  Region bounds_;
  Texture frame_, background_, blurred_;
  std::optional<BlurSpec> blur_;                       // of the background, if blurred_ holds it
  std::map<int, std::pair<Texture, Texture>> fields_;  // each layer's mask and normals
  int index_ = 0;
};

Trial TrialOf(const Device& one, const std::string& fixture) {
  device = one;
  return Trial(glassproof::ReadScene(glassproof::BuiltInFixtures() / (fixture + ".json")));
}

class Conforming : public testing::TestWithParam<Device> {};

TEST_P(Conforming, RaisesNoAlarmOnAnyFixture) {
  const auto fixtures = glassproof::FindScenes({});
  ASSERT_GT(fixtures.size(), 100u);
  for (const auto& fixture : fixtures)
    EXPECT_EQ(TrialOf(GetParam(), fixture.name).alarms, "") << fixture.name;
}

INSTANTIATE_TEST_SUITE_P(Devices, Conforming, testing::Values(kLikeAmd, kLikeWarp));

TEST(AnExportThroughFloat16, GoesBeyondTheSpecifiedStoreError) {
  EXPECT_NEAR(TrialOf(kLikeAmd, "smoke-panel").worst_store, 0.62, 0.005);
}

class BeyondTheModel : public testing::TestWithParam<Device> {};

TEST_P(BeyondTheModel, RaisesAnAlarm) { EXPECT_NE(TrialOf(GetParam(), "smoke-panel").alarms, ""); }

INSTANTIATE_TEST_SUITE_P(Devices, BeyondTheModel, testing::ValuesIn(kBeyondTheModel));

}  // namespace
}  // namespace simulated
